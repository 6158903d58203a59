//! The calls of [`Rows`] that pick by the one [order](crate::order).

use super::call::Rows;
use super::kernels::WideKernels;
use super::outputs::Outputs;
use super::score::Score;
use crate::error::ScoreError;
use crate::view::{View, check_labels, check_output};

impl<O: Outputs> Rows<'_, O> {
    /// The [`argmax`](crate::argmax) of each row. `indices` has one element a row.
    #[inline]
    pub fn argmax<T: Score>(
        self,
        scores: &[T],
        indices: &mut [O::Slot<usize>],
    ) -> Result<(), ScoreError> {
        let (view, indices) = (
            self.picking::<T>(scores, 1, indices.len())?,
            O::sink(indices),
        );
        match view.is_plain() {
            true => T::argmax(view.backend, scores, view.shape.width, indices),
            false => T::Wide::staged_argmax(&view, &scores, indices),
        }
        Ok(())
    }

    /// The [`argmin`](crate::argmin) of the scores that each row sees. `indices` has one element a row.
    #[inline]
    pub fn argmin<T: Score>(
        self,
        scores: &[T],
        indices: &mut [O::Slot<usize>],
    ) -> Result<(), ScoreError> {
        let (view, indices) = (
            self.picking::<T>(scores, 1, indices.len())?,
            O::sink(indices),
        );
        match view.is_plain() {
            true => T::argmin(view.backend, scores, view.shape.width, indices),
            false => T::Wide::staged_argmin(&view, &scores, indices),
        }
        Ok(())
    }

    /// The [`top_k`](crate::top_k) of each row, best first. `indices` has `k` elements for the first
    /// row, then `k` for the next. `k` must be at most the width.
    #[inline]
    pub fn top_k<T: Score>(
        self,
        scores: &[T],
        k: usize,
        indices: &mut [O::Slot<usize>],
    ) -> Result<(), ScoreError> {
        let (view, indices) = (
            self.picking::<T>(scores, k, indices.len())?,
            O::sink(indices),
        );
        match view.is_plain() {
            _ if k == 0 => {}
            true => T::top_k(view.backend, scores, &view.shape, k, indices),
            false => T::Wide::staged_top_k(&view, &scores, k, indices),
        }
        Ok(())
    }

    /// The place of each row's label in the order of [`top_k`](Self::top_k), from 0. So a row is right
    /// in its top 5 if its rank is below 5.
    ///
    /// A label of `u32::MAX` is ignored, with a rank of `usize::MAX`. Any other that is not below the
    /// width is an error.
    #[inline]
    pub fn rank_of<T: Score>(
        self,
        scores: &[T],
        labels: &[u32],
        ranks: &mut [O::Slot<usize>],
    ) -> Result<(), ScoreError> {
        let (view, ranks) = (self.picking::<T>(scores, 1, ranks.len())?, O::sink(ranks));
        check_labels(&view.shape, labels)?;
        match view.is_plain() {
            true => T::ranks(view.backend, scores, view.shape.width, labels, ranks),
            false => T::Wide::staged_ranks(&view, &scores, labels, ranks),
        }
        Ok(())
    }

    /// Checks a call that writes `k` picks a row to so many `slots`.
    #[inline(always)]
    fn picking<T: Score>(
        &self,
        scores: &[T],
        k: usize,
        slots: usize,
    ) -> Result<View<'_, T::Wide>, ScoreError> {
        let view = self.view(scores.len())?;
        if k > view.shape.width {
            return Err(ScoreError::TopK);
        }
        check_output(view.shape.rows * k, slots)?;
        Ok(view)
    }
}
