//! The kernels in forms that return a new `Vec`.
//!
//! ```
//! let scores = [1.0_f32, 3.0, 3.0, f32::NEG_INFINITY];
//! assert_eq!(logitkit::to_vec::softmax(&scores[1..]), [0.5, 0.5, 0.0]);
//! assert_eq!(logitkit::to_vec::top_k(&scores, 3), [1, 2, 0]);
//! assert_eq!(logitkit::to_vec::rows::argmax(&scores, 2)?, [1, 0]);
//! # Ok::<(), logitkit::ScoreError>(())
//! ```

use crate::Float;

/// [`softmax`](crate::softmax) of `scores`.
pub fn softmax<T: Float>(scores: &[T]) -> Vec<T> {
    let mut results = scores.to_vec();
    crate::softmax(&mut results);
    results
}

/// [`log_softmax`](crate::log_softmax) of `scores`.
pub fn log_softmax<T: Float>(scores: &[T]) -> Vec<T> {
    let mut results = scores.to_vec();
    crate::log_softmax(&mut results);
    results
}

/// The indices of the `k` best scores, or of all if there are fewer, as [`top_k`](crate::top_k).
pub fn top_k<T: Float>(scores: &[T], k: usize) -> Vec<usize> {
    let mut indices = vec![0; k.min(scores.len())];
    crate::top_k(scores, &mut indices);
    indices
}

/// The [matrix kernels](crate::rows), which fail for a width of 0 or a partial last row.
pub mod rows {
    use crate::{Float, Score, ScoreError, rows};

    /// Softmax of each row.
    pub fn softmax<T: Float>(scores: &[T], width: usize) -> Result<Vec<T>, ScoreError> {
        let mut results = scores.to_vec();
        rows::softmax(&mut results, width).map(|()| results)
    }

    /// Log-softmax of each row.
    pub fn log_softmax<T: Float>(scores: &[T], width: usize) -> Result<Vec<T>, ScoreError> {
        let mut results = scores.to_vec();
        rows::log_softmax(&mut results, width).map(|()| results)
    }

    /// Logsumexp of each row.
    pub fn logsumexp<T: Float>(scores: &[T], width: usize) -> Result<Vec<T>, ScoreError> {
        let mut results = vec![T::default(); scores.len().checked_div(width).unwrap_or(0)];
        rows::logsumexp(scores, width, &mut results).map(|()| results)
    }

    /// Argmax of each row.
    pub fn argmax<T: Score>(scores: &[T], width: usize) -> Result<Vec<usize>, ScoreError> {
        let mut indices = vec![0; scores.len().checked_div(width).unwrap_or(0)];
        rows::argmax(scores, width, &mut indices).map(|()| indices)
    }
}
