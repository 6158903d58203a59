//! The kernels on one row of scores.

use super::call::Rows;
use super::score::{Float, Logit, Score};
use crate::error::ScoreError;
use crate::invariant::Assured;
use crate::simd::Backend;
use crate::view::{Sink, Stream, check_output, span_mut};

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
pub fn softmax<T: Logit>(scores: &mut [T]) {
    Rows::ONE.softmax(scores).ok().assured();
}

/// [`softmax`] into another buffer.
///
/// # Errors
///
/// If `output` is not as long as `scores`.
#[inline]
pub fn softmax_into<T: Float>(scores: &[T], output: &mut [T]) -> Result<(), ScoreError> {
    Rows::ONE.softmax_into(scores, output)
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
    Rows::ONE.temperature(temperature).softmax(scores)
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
    Rows::ONE
        .temperature(temperature)
        .softmax_into(scores, output)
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
pub fn log_softmax<T: Logit>(scores: &mut [T]) {
    Rows::ONE.log_softmax(scores).ok().assured();
}

/// [`log_softmax`] into another buffer.
///
/// # Errors
///
/// If `output` is not as long as `scores`.
#[inline]
pub fn log_softmax_into<T: Float>(scores: &[T], output: &mut [T]) -> Result<(), ScoreError> {
    Rows::ONE.log_softmax_into(scores, output)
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
    Rows::ONE.temperature(temperature).log_softmax(scores)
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
    Rows::ONE
        .temperature(temperature)
        .log_softmax_into(scores, output)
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
    only(|sum| Rows::ONE.logsumexp(scores, sum)).assured()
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
    only(|index| Rows::ONE.argmax(scores, index))
}

/// The index of the first NaN, or else of the first least score. `None` for no scores.
#[inline]
pub fn argmin<T: Score>(scores: &[T]) -> Option<usize> {
    only(|index| Rows::ONE.argmin(scores, index))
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
pub fn top_k<T: Score>(scores: &[T], indices: &mut [usize]) -> usize {
    best_of(Rows::ONE, scores, indices)
}

/// [`logsumexp`] of two scores.
#[inline]
pub fn logaddexp<T: Float>(a: T, b: T) -> T {
    T::logaddexp(a, b)
}

/// [`logaddexp`] of each pair, in the vectors. Its last bits can differ from those of that function.
///
/// # Errors
///
/// If `b` or `output` is not as long as `a`.
#[inline]
pub fn logaddexp_into<T: Float>(a: &[T], b: &[T], output: &mut [T]) -> Result<(), ScoreError> {
    pairs(Backend::detect(), a, b, output)
}

#[inline(always)]
pub(super) fn pairs<T: Float>(
    backend: Backend,
    a: &[T],
    b: &[T],
    output: &mut [T],
) -> Result<(), ScoreError> {
    if a.len() != b.len() {
        return Err(ScoreError::InputLength {
            needed: a.len(),
            found: b.len(),
        });
    }
    check_output(a.len(), output.len())?;
    T::logaddexp_each(backend, Stream::apart(a, Sink::new(output)), b);
    Ok(())
}

/// Fills as many `indices` as there are scores for, and returns how many.
#[inline(always)]
pub(super) fn best_of<T: Score>(row: Rows, scores: &[T], indices: &mut [usize]) -> usize {
    let k = indices.len().min(scores.len());
    row.top_k(scores, k, span_mut(indices, 0, k)).ok().assured();
    k
}

/// The result of a call that writes one.
#[inline(always)]
pub(super) fn only<R: Default>(call: impl FnOnce(&mut [R]) -> Result<(), ScoreError>) -> Option<R> {
    let mut result = R::default();
    call(core::slice::from_mut(&mut result)).ok()?;
    Some(result)
}
