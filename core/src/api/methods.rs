//! Short forms of [`Rows::backend`].

use super::call::Rows;
use super::row::{best_of, only, pairs};
use super::score::{Float, Logit, Score};
use crate::error::ScoreError;
use crate::invariant::Assured;
use crate::simd::Backend;

impl Backend {
    /// [`softmax`](crate::softmax) on this back end.
    #[inline]
    pub fn softmax<T: Logit>(self, scores: &mut [T]) {
        Rows::ONE.backend(self).softmax(scores).ok().assured();
    }

    /// [`softmax_into`](crate::softmax_into) on this back end.
    #[inline]
    pub fn softmax_into<T: Float>(self, scores: &[T], output: &mut [T]) -> Result<(), ScoreError> {
        Rows::ONE.backend(self).softmax_into(scores, output)
    }

    /// [`softmax_with_temperature`](crate::softmax_with_temperature) on this back end.
    #[inline]
    pub fn softmax_with_temperature<T: Float>(
        self,
        scores: &mut [T],
        temperature: T,
    ) -> Result<(), ScoreError> {
        Rows::ONE
            .temperature(temperature)
            .backend(self)
            .softmax(scores)
    }

    /// [`softmax_into_with_temperature`](crate::softmax_into_with_temperature) on this back end.
    #[inline]
    pub fn softmax_into_with_temperature<T: Float>(
        self,
        scores: &[T],
        temperature: T,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        Rows::ONE
            .temperature(temperature)
            .backend(self)
            .softmax_into(scores, output)
    }

    /// [`log_softmax`](crate::log_softmax) on this back end.
    #[inline]
    pub fn log_softmax<T: Logit>(self, scores: &mut [T]) {
        Rows::ONE.backend(self).log_softmax(scores).ok().assured();
    }

    /// [`log_softmax_into`](crate::log_softmax_into) on this back end.
    #[inline]
    pub fn log_softmax_into<T: Float>(
        self,
        scores: &[T],
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        Rows::ONE.backend(self).log_softmax_into(scores, output)
    }

    /// [`log_softmax_with_temperature`](crate::log_softmax_with_temperature) on this back end.
    #[inline]
    pub fn log_softmax_with_temperature<T: Float>(
        self,
        scores: &mut [T],
        temperature: T,
    ) -> Result<(), ScoreError> {
        Rows::ONE
            .temperature(temperature)
            .backend(self)
            .log_softmax(scores)
    }

    /// [`log_softmax_into_with_temperature`](crate::log_softmax_into_with_temperature) on this back end.
    #[inline]
    pub fn log_softmax_into_with_temperature<T: Float>(
        self,
        scores: &[T],
        temperature: T,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        Rows::ONE
            .temperature(temperature)
            .backend(self)
            .log_softmax_into(scores, output)
    }

    /// [`logsumexp`](crate::logsumexp) on this back end.
    #[inline]
    pub fn logsumexp<T: Float>(self, scores: &[T]) -> T {
        only(|sum| Rows::ONE.backend(self).logsumexp(scores, sum)).assured()
    }

    /// [`logaddexp_into`](crate::logaddexp_into) on this back end.
    #[inline]
    pub fn logaddexp_into<T: Float>(
        self,
        a: &[T],
        b: &[T],
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        pairs(self, a, b, output)
    }

    /// [`argmax`](crate::argmax) on this back end.
    #[inline]
    pub fn argmax<T: Score>(self, scores: &[T]) -> Option<usize> {
        only(|index| Rows::ONE.backend(self).argmax(scores, index))
    }

    /// [`argmin`](crate::argmin) on this back end.
    #[inline]
    pub fn argmin<T: Score>(self, scores: &[T]) -> Option<usize> {
        only(|index| Rows::ONE.backend(self).argmin(scores, index))
    }

    /// [`top_k`](crate::top_k) on this back end.
    #[inline]
    pub fn top_k<T: Score>(self, scores: &[T], indices: &mut [usize]) -> usize {
        best_of(Rows::ONE.backend(self), scores, indices)
    }

    /// [`rows::softmax`](crate::rows::softmax) on this back end.
    #[inline]
    pub fn rows_softmax<T: Float>(self, scores: &mut [T], width: usize) -> Result<(), ScoreError> {
        Rows::of(width).backend(self).softmax(scores)
    }

    /// [`rows::softmax_into`](crate::rows::softmax_into) on this back end.
    #[inline]
    pub fn rows_softmax_into<T: Float>(
        self,
        scores: &[T],
        width: usize,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        Rows::of(width).backend(self).softmax_into(scores, output)
    }

    /// [`rows::softmax_with_temperature`](crate::rows::softmax_with_temperature) on this back end.
    #[inline]
    pub fn rows_softmax_with_temperature<T: Float>(
        self,
        scores: &mut [T],
        width: usize,
        temperature: T,
    ) -> Result<(), ScoreError> {
        Rows::of(width)
            .temperature(temperature)
            .backend(self)
            .softmax(scores)
    }

    /// [`rows::softmax_into_with_temperature`](crate::rows::softmax_into_with_temperature) on this back end.
    #[inline]
    pub fn rows_softmax_into_with_temperature<T: Float>(
        self,
        scores: &[T],
        width: usize,
        temperature: T,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        Rows::of(width)
            .temperature(temperature)
            .backend(self)
            .softmax_into(scores, output)
    }

    /// [`rows::log_softmax`](crate::rows::log_softmax) on this back end.
    #[inline]
    pub fn rows_log_softmax<T: Float>(
        self,
        scores: &mut [T],
        width: usize,
    ) -> Result<(), ScoreError> {
        Rows::of(width).backend(self).log_softmax(scores)
    }

    /// [`rows::log_softmax_into`](crate::rows::log_softmax_into) on this back end.
    #[inline]
    pub fn rows_log_softmax_into<T: Float>(
        self,
        scores: &[T],
        width: usize,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        Rows::of(width)
            .backend(self)
            .log_softmax_into(scores, output)
    }

    /// [`rows::log_softmax_with_temperature`](crate::rows::log_softmax_with_temperature) on this back end.
    #[inline]
    pub fn rows_log_softmax_with_temperature<T: Float>(
        self,
        scores: &mut [T],
        width: usize,
        temperature: T,
    ) -> Result<(), ScoreError> {
        Rows::of(width)
            .temperature(temperature)
            .backend(self)
            .log_softmax(scores)
    }

    /// [`rows::log_softmax_into_with_temperature`](crate::rows::log_softmax_into_with_temperature) on this back end.
    #[inline]
    pub fn rows_log_softmax_into_with_temperature<T: Float>(
        self,
        scores: &[T],
        width: usize,
        temperature: T,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        Rows::of(width)
            .temperature(temperature)
            .backend(self)
            .log_softmax_into(scores, output)
    }

    /// [`rows::logsumexp`](crate::rows::logsumexp) on this back end.
    #[inline]
    pub fn rows_logsumexp<T: Float>(
        self,
        scores: &[T],
        width: usize,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        Rows::of(width).backend(self).logsumexp(scores, output)
    }

    /// [`rows::argmax`](crate::rows::argmax) on this back end.
    #[inline]
    pub fn rows_argmax<T: Score>(
        self,
        scores: &[T],
        width: usize,
        indices: &mut [usize],
    ) -> Result<(), ScoreError> {
        Rows::of(width).backend(self).argmax(scores, indices)
    }
}
