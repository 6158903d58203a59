//! Short forms of [`Rows::of`], for a row-major matrix with `width` scores a row.
//!
//! ```
//! # use logitkit_core as logitkit;
//! let mut scores = [0.0_f32, 0.0, f32::NEG_INFINITY, 3.0];
//! logitkit::rows::softmax(&mut scores, 2)?;
//! assert_eq!(scores, [0.5, 0.5, 0.0, 1.0]);
//! # Ok::<(), logitkit::ScoreError>(())
//! ```

use super::call::Rows;
use super::score::{Float, Score};
use crate::error::ScoreError;

/// [`softmax`](crate::softmax) of each row.
#[inline]
pub fn softmax<T: Float>(scores: &mut [T], width: usize) -> Result<(), ScoreError> {
    Rows::of(width).softmax(scores)
}

/// [`softmax`] into another buffer.
#[inline]
pub fn softmax_into<T: Float>(
    scores: &[T],
    width: usize,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Rows::of(width).softmax_into(scores, output)
}

/// [`softmax`] of `scores / temperature`, which must be between 1e-30 and 1e30.
#[inline]
pub fn softmax_with_temperature<T: Float>(
    scores: &mut [T],
    width: usize,
    temperature: T,
) -> Result<(), ScoreError> {
    Rows::of(width).temperature(temperature).softmax(scores)
}

/// [`softmax_with_temperature`] into another buffer.
#[inline]
pub fn softmax_into_with_temperature<T: Float>(
    scores: &[T],
    width: usize,
    temperature: T,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Rows::of(width)
        .temperature(temperature)
        .softmax_into(scores, output)
}

/// [`log_softmax`](crate::log_softmax) of each row.
#[inline]
pub fn log_softmax<T: Float>(scores: &mut [T], width: usize) -> Result<(), ScoreError> {
    Rows::of(width).log_softmax(scores)
}

/// [`log_softmax`] into another buffer.
#[inline]
pub fn log_softmax_into<T: Float>(
    scores: &[T],
    width: usize,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Rows::of(width).log_softmax_into(scores, output)
}

/// [`log_softmax`] of `scores / temperature`, which must be between 1e-30 and 1e30.
#[inline]
pub fn log_softmax_with_temperature<T: Float>(
    scores: &mut [T],
    width: usize,
    temperature: T,
) -> Result<(), ScoreError> {
    Rows::of(width).temperature(temperature).log_softmax(scores)
}

/// [`log_softmax_with_temperature`] into another buffer.
#[inline]
pub fn log_softmax_into_with_temperature<T: Float>(
    scores: &[T],
    width: usize,
    temperature: T,
    output: &mut [T],
) -> Result<(), ScoreError> {
    Rows::of(width)
        .temperature(temperature)
        .log_softmax_into(scores, output)
}

/// [`logsumexp`](crate::logsumexp) of each row. `output` has one element a row.
#[inline]
pub fn logsumexp<T: Float>(scores: &[T], width: usize, output: &mut [T]) -> Result<(), ScoreError> {
    Rows::of(width).logsumexp(scores, output)
}

/// [`argmax`](crate::argmax) of each row. `indices` has one element a row.
#[inline]
pub fn argmax<T: Score>(
    scores: &[T],
    width: usize,
    indices: &mut [usize],
) -> Result<(), ScoreError> {
    Rows::of(width).argmax(scores, indices)
}
