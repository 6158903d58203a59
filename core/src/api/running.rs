//! A logsumexp that grows piece by piece.

use core::fmt;

use super::score::Float;
use crate::simd::Backend;
use crate::softmax::{Matrix, Tally};

/// The logsumexp of scores that arrive in pieces: from a stream, from threads or from shards.
///
/// It meets the error bound of [`logsumexp`](crate::logsumexp) however the scores are cut up.
///
/// ```
/// # use logitkit_core as logitkit;
/// use logitkit::RunningLogSumExp;
///
/// let (mut here, mut elsewhere) = (RunningLogSumExp::new(), RunningLogSumExp::new());
/// here.push(&[0.0_f64, 0.0]);
/// here.push(&[0.0]);
/// elsewhere.push(&[0.0; 5]);
/// here.merge(&elsewhere);
/// assert!((here.value() - 8_f64.ln()).abs() < 1e-15);
/// ```
#[derive(Clone, Copy)]
pub struct RunningLogSumExp<T>(Tally<T>);

impl<T: Float> RunningLogSumExp<T> {
    /// The logsumexp of no scores, -inf.
    pub fn new() -> Self {
        Self(T::empty_tally())
    }

    /// Takes in more scores.
    pub fn push(&mut self, scores: &[T]) {
        self.merge(&Backend::detect().running_logsumexp(scores));
    }

    /// Takes in all the scores that `other` has.
    pub fn merge(&mut self, other: &Self) {
        T::merge(&mut self.0, &other.0, T::unit_temperature());
    }

    /// The logsumexp of the scores so far.
    pub fn value(&self) -> T {
        T::value(&self.0, T::unit_temperature())
    }
}

impl<T: Float> Default for RunningLogSumExp<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Float> fmt::Debug for RunningLogSumExp<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RunningLogSumExp")
            .field(&self.value())
            .finish()
    }
}

impl Backend {
    /// A running logsumexp of `scores`, worked out on this back end, to merge with others.
    #[inline]
    pub fn running_logsumexp<T: Float>(self, scores: &[T]) -> RunningLogSumExp<T> {
        let (width, temperature) = (scores.len(), T::unit_temperature());
        RunningLogSumExp(T::tally(
            self,
            &Matrix {
                scores,
                width,
                temperature,
            },
        ))
    }
}
