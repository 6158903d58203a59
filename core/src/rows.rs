//! The kernels on each row of a row-major matrix, `width` scores a row.
//!
//! A row gets the same bits as from the function of the same name at the crate's root, whatever the
//! other rows hold. Short rows are many times faster here, since they share the vectors.
//!
//! Every function returns a [`ScoreError`], and leaves the buffers as they were, if `width` is 0,
//! the last row is partial or the output's length is not the result's.
//!
//! ```
//! # use logitkit_core as logitkit;
//! let mut scores = [0.0_f32, 0.0, f32::NEG_INFINITY, 3.0];
//! logitkit::rows::softmax(&mut scores, 2)?;
//! assert_eq!(scores, [0.5, 0.5, 0.0, 1.0]);
//! # Ok::<(), logitkit::ScoreError>(())
//! ```

use crate::simd::InOut;
use crate::softmax::Normalize;
use crate::{Backend, Float, Score, ScoreError};

/// [`softmax`](crate::softmax) of each row.
#[inline]
pub fn softmax<T: Float>(scores: &mut [T], width: usize) -> Result<(), ScoreError> {
    Backend::detect().rows_softmax(scores, width)
}

/// [`softmax`] into another buffer.
#[inline]
pub fn softmax_into<T: Float>(
    scores: &[T],
    width: usize,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Backend::detect().rows_softmax_into(scores, width, output)
}

/// [`softmax`] of `scores / temperature`, which must be between 1e-30 and 1e30.
#[inline]
pub fn softmax_with_temperature<T: Float>(
    scores: &mut [T],
    width: usize,
    temperature: T,
) -> Result<(), ScoreError> {
    Backend::detect().rows_softmax_with_temperature(scores, width, temperature)
}

/// [`softmax_with_temperature`] into another buffer.
#[inline]
pub fn softmax_into_with_temperature<T: Float>(
    scores: &[T],
    width: usize,
    temperature: T,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Backend::detect().rows_softmax_into_with_temperature(scores, width, temperature, output)
}

/// [`log_softmax`](crate::log_softmax) of each row.
#[inline]
pub fn log_softmax<T: Float>(scores: &mut [T], width: usize) -> Result<(), ScoreError> {
    Backend::detect().rows_log_softmax(scores, width)
}

/// [`log_softmax`] into another buffer.
#[inline]
pub fn log_softmax_into<T: Float>(
    scores: &[T],
    width: usize,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Backend::detect().rows_log_softmax_into(scores, width, output)
}

/// [`log_softmax`] of `scores / temperature`, which must be between 1e-30 and 1e30.
#[inline]
pub fn log_softmax_with_temperature<T: Float>(
    scores: &mut [T],
    width: usize,
    temperature: T,
) -> Result<(), ScoreError> {
    Backend::detect().rows_log_softmax_with_temperature(scores, width, temperature)
}

/// [`log_softmax_with_temperature`] into another buffer.
#[inline]
pub fn log_softmax_into_with_temperature<T: Float>(
    scores: &[T],
    width: usize,
    temperature: T,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Backend::detect().rows_log_softmax_into_with_temperature(scores, width, temperature, output)
}

/// [`logsumexp`](crate::logsumexp) of each row. `output` has one element a row.
#[inline]
pub fn logsumexp<T: Float>(scores: &[T], width: usize, output: &mut [T]) -> Result<(), ScoreError> {
    Backend::detect().rows_logsumexp(scores, width, output)
}

/// [`argmax`](crate::argmax) of each row. `indices` has one element a row.
#[inline]
pub fn argmax<T: Score>(
    scores: &[T],
    width: usize,
    indices: &mut [usize],
) -> Result<(), ScoreError> {
    Backend::detect().rows_argmax(scores, width, indices)
}

impl Backend {
    /// [`rows::softmax`](softmax) on this back end.
    #[inline]
    pub fn rows_softmax<T: Float>(self, scores: &mut [T], width: usize) -> Result<(), ScoreError> {
        self.rows_softmax_with_temperature(scores, width, T::UNIT_TEMPERATURE)
    }

    /// [`rows::softmax_into`](softmax_into) on this back end.
    #[inline]
    pub fn rows_softmax_into<T: Float>(
        self,
        scores: &[T],
        width: usize,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        self.rows_softmax_into_with_temperature(scores, width, T::UNIT_TEMPERATURE, output)
    }

    /// [`rows::softmax_with_temperature`](softmax_with_temperature) on this back end.
    #[inline]
    pub fn rows_softmax_with_temperature<T: Float>(
        self,
        scores: &mut [T],
        width: usize,
        temperature: T,
    ) -> Result<(), ScoreError> {
        ScoreError::count_rows(scores.len(), width)?;
        let (io, temperature) = (InOut::in_place(scores), T::temperature(temperature)?);
        T::softmax_rows(self, &mut Normalize { io, temperature }, width);
        Ok(())
    }

    /// [`rows::softmax_into_with_temperature`](softmax_into_with_temperature) on this back end.
    #[inline]
    pub fn rows_softmax_into_with_temperature<T: Float>(
        self,
        scores: &[T],
        width: usize,
        temperature: T,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        ScoreError::count_rows(scores.len(), width)?;
        ScoreError::check_output(scores.len(), output.len())?;
        let (io, temperature) = (InOut::apart(scores, output), T::temperature(temperature)?);
        T::softmax_rows(self, &mut Normalize { io, temperature }, width);
        Ok(())
    }

    /// [`rows::log_softmax`](log_softmax) on this back end.
    #[inline]
    pub fn rows_log_softmax<T: Float>(
        self,
        scores: &mut [T],
        width: usize,
    ) -> Result<(), ScoreError> {
        self.rows_log_softmax_with_temperature(scores, width, T::UNIT_TEMPERATURE)
    }

    /// [`rows::log_softmax_into`](log_softmax_into) on this back end.
    #[inline]
    pub fn rows_log_softmax_into<T: Float>(
        self,
        scores: &[T],
        width: usize,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        self.rows_log_softmax_into_with_temperature(scores, width, T::UNIT_TEMPERATURE, output)
    }

    /// [`rows::log_softmax_with_temperature`](log_softmax_with_temperature) on this back end.
    #[inline]
    pub fn rows_log_softmax_with_temperature<T: Float>(
        self,
        scores: &mut [T],
        width: usize,
        temperature: T,
    ) -> Result<(), ScoreError> {
        ScoreError::count_rows(scores.len(), width)?;
        let (io, temperature) = (InOut::in_place(scores), T::temperature(temperature)?);
        T::log_softmax_rows(self, &mut Normalize { io, temperature }, width);
        Ok(())
    }

    /// [`rows::log_softmax_into_with_temperature`](log_softmax_into_with_temperature) on this back end.
    #[inline]
    pub fn rows_log_softmax_into_with_temperature<T: Float>(
        self,
        scores: &[T],
        width: usize,
        temperature: T,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        ScoreError::count_rows(scores.len(), width)?;
        ScoreError::check_output(scores.len(), output.len())?;
        let (io, temperature) = (InOut::apart(scores, output), T::temperature(temperature)?);
        T::log_softmax_rows(self, &mut Normalize { io, temperature }, width);
        Ok(())
    }

    /// [`rows::logsumexp`](logsumexp) on this back end.
    #[inline]
    pub fn rows_logsumexp<T: Float>(
        self,
        scores: &[T],
        width: usize,
        output: &mut [T],
    ) -> Result<(), ScoreError> {
        ScoreError::check_output(ScoreError::count_rows(scores.len(), width)?, output.len())?;
        T::logsumexp_rows(self, scores, width, output);
        Ok(())
    }

    /// [`rows::argmax`](argmax) on this back end.
    #[inline]
    pub fn rows_argmax<T: Score>(
        self,
        scores: &[T],
        width: usize,
        indices: &mut [usize],
    ) -> Result<(), ScoreError> {
        ScoreError::check_output(ScoreError::count_rows(scores.len(), width)?, indices.len())?;
        T::argmax_rows(self, scores, width, indices);
        Ok(())
    }
}
