//! The kernels on one row of scores.

use crate::simd::InOut;
use crate::softmax::Normalize;
use crate::{Backend, Float, RunningLogSumExp, Score, ScoreError};

/// Turns scores into probabilities, in place.
///
/// A score of -inf gets exactly 0, also when all are -inf. Scores of +inf share the whole equally.
/// One NaN makes every result NaN. No result is subnormal.
///
/// With `m` the maximum, the relative error for a score `x` is at most `(16 + m - x) * EPSILON`, at
/// any length. A score more than 64 below `m` (640 for `f64`) may get 0.
///
/// ```
/// # use logitkit_core as logitkit;
/// let mut scores = [1.0_f32, f32::NEG_INFINITY, 1.0];
/// logitkit::softmax(&mut scores);
/// assert_eq!(scores, [0.5, 0.0, 0.5]);
/// ```
#[inline]
pub fn softmax<T: Float>(scores: &mut [T]) {
    Backend::detect().softmax(scores);
}

/// [`softmax`] into another buffer.
///
/// # Errors
///
/// If `output` is not as long as `scores`.
#[inline]
pub fn softmax_into<T: Float>(scores: &[T], output: &mut [T]) -> Result<(), ScoreError> {
    Backend::detect().softmax_into(scores, output)
}

/// [`softmax`] of `scores / temperature`, at no extra cost.
///
/// # Errors
///
/// If `temperature` is not between 1e-30 and 1e30.
#[inline]
pub fn softmax_with_temperature<T: Float>(
    scores: &mut [T],
    temperature: T,
) -> Result<(), ScoreError> {
    Backend::detect().softmax_with_temperature(scores, temperature)
}

/// [`softmax_with_temperature`] into another buffer.
///
/// # Errors
///
/// If `temperature` is not between 1e-30 and 1e30, or `output` is not as long as `scores`.
#[inline]
pub fn softmax_into_with_temperature<T: Float>(
    scores: &[T],
    temperature: T,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Backend::detect().softmax_into_with_temperature(scores, temperature, output)
}

/// Turns scores into the logarithms of their probabilities, in place.
///
/// Special values follow [`softmax`]. The relative error is at most `16 * EPSILON`. For the top
/// score, whose result can be tiny, add its lead over the runner-up to the 16.
///
/// ```
/// # use logitkit_core as logitkit;
/// let mut scores = [0.0_f32, -40.0];
/// logitkit::log_softmax(&mut scores);
/// assert!((scores[0] / -4.248354e-18 - 1.0).abs() < 1e-5);
/// assert_eq!(scores[1], -40.0);
/// ```
#[inline]
pub fn log_softmax<T: Float>(scores: &mut [T]) {
    Backend::detect().log_softmax(scores);
}

/// [`log_softmax`] into another buffer.
///
/// # Errors
///
/// If `output` is not as long as `scores`.
#[inline]
pub fn log_softmax_into<T: Float>(scores: &[T], output: &mut [T]) -> Result<(), ScoreError> {
    Backend::detect().log_softmax_into(scores, output)
}

/// [`log_softmax`] of `scores / temperature`, at no extra cost.
///
/// # Errors
///
/// If `temperature` is not between 1e-30 and 1e30.
#[inline]
pub fn log_softmax_with_temperature<T: Float>(
    scores: &mut [T],
    temperature: T,
) -> Result<(), ScoreError> {
    Backend::detect().log_softmax_with_temperature(scores, temperature)
}

/// [`log_softmax_with_temperature`] into another buffer.
///
/// # Errors
///
/// If `temperature` is not between 1e-30 and 1e30, or `output` is not as long as `scores`.
#[inline]
pub fn log_softmax_into_with_temperature<T: Float>(
    scores: &[T],
    temperature: T,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Backend::detect().log_softmax_into_with_temperature(scores, temperature, output)
}

/// The logarithm of the sum of e to each score, without overflow.
///
/// It is -inf for no scores, and NaN if any is NaN.
///
/// ```
/// # use logitkit_core as logitkit;
/// assert_eq!(logitkit::logsumexp(&[1000.0_f64, 1000.0]), 1000.0 + 2_f64.ln());
/// ```
#[inline]
pub fn logsumexp<T: Float>(scores: &[T]) -> T {
    Backend::detect().logsumexp(scores)
}

/// The index of the first NaN, or else of the first greatest score. `None` for no scores.
///
/// ```
/// # use logitkit_core as logitkit;
/// assert_eq!(logitkit::argmax(&[1.0, 3.0, 3.0]), Some(1));
/// assert_eq!(logitkit::argmax(&[-7_i8, -9]), Some(0));
/// ```
#[inline]
pub fn argmax<T: Score>(scores: &[T]) -> Option<usize> {
    Backend::detect().argmax(scores)
}

/// The index of the first NaN, or else of the first least score. `None` for no scores.
#[inline]
pub fn argmin<T: Score>(scores: &[T]) -> Option<usize> {
    Backend::detect().argmin(scores)
}

/// Fills `indices` with those of the best scores, best first in the [one order](crate::order).
///
/// Returns how many it wrote, which is the shorter of the two lengths. It takes O(n log k) time at
/// worst and O(n + k log k) as a rule.
///
/// ```
/// # use logitkit_core as logitkit;
/// let mut best = [0; 2];
/// assert_eq!(logitkit::top_k(&[0.1, 0.7, 0.2], &mut best), 2);
/// assert_eq!(best, [1, 2]);
/// ```
#[inline]
pub fn top_k<T: Float>(scores: &[T], indices: &mut [usize]) -> usize {
    Backend::detect().top_k(scores, indices)
}

/// [`logsumexp`] of two scores.
#[inline]
pub fn logaddexp<T: Float>(a: T, b: T) -> T {
    T::logaddexp(a, b)
}

impl Backend {
    /// [`softmax`] on this back end.
    #[inline]
    pub fn softmax<T: Float>(self, scores: &mut [T]) {
        let (io, temperature) = (InOut::in_place(scores), T::unit_temperature());
        T::softmax(self, &mut Normalize { io, temperature });
    }

    /// [`softmax_into`] on this back end.
    #[inline]
    pub fn softmax_into<T: Float>(self, scores: &[T], output: &mut [T]) -> Result<(), ScoreError> {
        self.softmax_into_with_temperature(scores, T::UNIT_TEMPERATURE, output)
    }

    /// [`softmax_with_temperature`] on this back end.
    #[inline]
    pub fn softmax_with_temperature<T: Float>(
        self,
        scores: &mut [T],
        temperature: T,
    ) -> Result<(), ScoreError> {
        let (io, temperature) = (InOut::in_place(scores), T::temperature(temperature)?);
        T::softmax(self, &mut Normalize { io, temperature });
        Ok(())
    }

    /// [`softmax_into_with_temperature`] on this back end.
    #[inline]
    pub fn softmax_into_with_temperature<T: Float>(
        self,
        scores: &[T],
        temperature: T,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        ScoreError::check_output(scores.len(), output.len())?;
        let (io, temperature) = (InOut::apart(scores, output), T::temperature(temperature)?);
        T::softmax(self, &mut Normalize { io, temperature });
        Ok(())
    }

    /// [`log_softmax`] on this back end.
    #[inline]
    pub fn log_softmax<T: Float>(self, scores: &mut [T]) {
        let (io, temperature) = (InOut::in_place(scores), T::unit_temperature());
        T::log_softmax(self, &mut Normalize { io, temperature });
    }

    /// [`log_softmax_into`] on this back end.
    #[inline]
    pub fn log_softmax_into<T: Float>(
        self,
        scores: &[T],
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        self.log_softmax_into_with_temperature(scores, T::UNIT_TEMPERATURE, output)
    }

    /// [`log_softmax_with_temperature`] on this back end.
    #[inline]
    pub fn log_softmax_with_temperature<T: Float>(
        self,
        scores: &mut [T],
        temperature: T,
    ) -> Result<(), ScoreError> {
        let (io, temperature) = (InOut::in_place(scores), T::temperature(temperature)?);
        T::log_softmax(self, &mut Normalize { io, temperature });
        Ok(())
    }

    /// [`log_softmax_into_with_temperature`] on this back end.
    #[inline]
    pub fn log_softmax_into_with_temperature<T: Float>(
        self,
        scores: &[T],
        temperature: T,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        ScoreError::check_output(scores.len(), output.len())?;
        let (io, temperature) = (InOut::apart(scores, output), T::temperature(temperature)?);
        T::log_softmax(self, &mut Normalize { io, temperature });
        Ok(())
    }

    /// [`logsumexp`] on this back end.
    #[inline]
    pub fn logsumexp<T: Float>(self, scores: &[T]) -> T {
        T::logsumexp(self, scores)
    }

    /// [`argmax`] on this back end.
    #[inline]
    pub fn argmax<T: Score>(self, scores: &[T]) -> Option<usize> {
        T::argmax(self, scores)
    }

    /// [`argmin`] on this back end.
    #[inline]
    pub fn argmin<T: Score>(self, scores: &[T]) -> Option<usize> {
        T::argmin(self, scores)
    }

    /// [`top_k`] on this back end.
    #[inline]
    pub fn top_k<T: Float>(self, scores: &[T], indices: &mut [usize]) -> usize {
        T::top_k(self, scores, indices)
    }

    /// A running logsumexp of `scores`, worked out on this back end, to merge with others.
    #[inline]
    pub fn running_logsumexp<T: Float>(self, scores: &[T]) -> RunningLogSumExp<T> {
        T::running_logsumexp(self, scores)
    }
}
