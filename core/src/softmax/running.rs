//! A logsumexp that grows piece by piece.

use core::{fmt, mem};

use super::formulas::{rest, rough_rest};
use super::layout::{LOOK_AHEAD, Layout, Row};
use crate::Float;
use crate::math::{CompensatedSum, Temperature, ln_1p};
use crate::simd::{Backend, Isa, Kernel, Lane, Real, Vector};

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
pub struct RunningLogSumExp<T> {
    max: T,
    /// At most [`SLACK`] below `max`.
    anchor: T,
    /// The sum of `exp(score - anchor)` over all scores but one greatest.
    rest: CompensatedSum<Lane<T>>,
}

/// Moving the anchor rounds the sum, so it stays put while the maximum creeps up this far. By the
/// time it has moved a few times, the terms that were rounded are too small to matter.
const SLACK: u8 = 2;

impl<T: Float> RunningLogSumExp<T> {
    /// Takes in more scores.
    pub fn push(&mut self, scores: &[T]) {
        self.merge(&Backend::detect().running_logsumexp(scores));
    }
}

impl<T: Real> RunningLogSumExp<T> {
    /// A block's second pass finds it still in the first-level cache.
    pub(crate) const BLOCK: usize = LOOK_AHEAD / size_of::<T>();

    /// The logsumexp of no scores, -inf.
    pub fn new() -> Self {
        Self::from_max_and_rest(T::LOWEST, 0.into())
    }

    /// Takes in all the scores that `other` has.
    pub fn merge(&mut self, other: &Self) {
        self.merge_at(other, Temperature::one());
    }

    /// The logsumexp of the scores so far.
    pub fn value(&self) -> T {
        let (max, rest) = self.max_and_rest(Temperature::one());
        max + ln_1p(Lane(rest)).0
    }

    /// Reads `scores` from memory once, a block at a time, each with its own maximum.
    ///
    /// Only the block with the greatest maximum needs the slower, exact sum. So the best block yet
    /// is held back, and summed roughly once another has beaten it.
    pub(crate) fn of(backend: Backend, scores: &[T], temperature: Temperature<T>) -> Self {
        let mut blocks = scores.chunks(Self::BLOCK).map(|scores| Block {
            scores,
            max: backend.run(Max(scores)),
            temperature,
        });
        let mut sum = Self::new();
        let Some(mut best) = blocks.next() else {
            return sum;
        };
        for mut block in blocks {
            if block.max > best.max {
                mem::swap(&mut block, &mut best);
            }
            let exact = block.max == T::HIGHEST;
            sum.merge_at(&block.sum(backend, exact), temperature);
        }
        sum.merge_at(&best.sum(backend, true), temperature);
        sum
    }

    /// The maximum, and the sum of `exp((score - max) / t)` over all scores but one greatest.
    pub(crate) fn max_and_rest(&self, temperature: Temperature<T>) -> (T, T) {
        (
            self.max,
            self.rest.value().0 * weight(self.anchor, self.max, temperature).0,
        )
    }

    #[inline(always)]
    fn from_max_and_rest(max: T, rest: T) -> Self {
        Self {
            max,
            anchor: max,
            rest: CompensatedSum::new(Lane(rest)),
        }
    }

    fn merge_at(&mut self, other: &Self, temperature: Temperature<T>) {
        let (max, runner_up) = if other.max > self.max {
            (other.max, self.max)
        } else {
            (self.max, other.max)
        };
        // The heavier sum has more to lose by rounding, so it keeps its anchor if it can.
        let anchors = if other.rest.exceeds(self.rest) {
            [other.anchor, self.anchor]
        } else {
            [self.anchor, other.anchor]
        };
        let near = |&anchor: &T| (max - anchor) * temperature.inverse <= SLACK.into();
        let anchor = anchors.into_iter().find(near).unwrap_or(max);

        let [ours, theirs] =
            [&*self, other].map(|sum| sum.rest.times(weight(sum.anchor, anchor, temperature)));
        let (mut rest, lighter) = if theirs.exceeds(ours) {
            (theirs, ours)
        } else {
            (ours, theirs)
        };
        rest.add(lighter.value() + weight(runner_up, anchor, temperature));
        *self = Self { max, anchor, rest };
    }
}

/// `exp((score - anchor) / t)`, and 1 for equal infinities.
fn weight<T: Real>(score: T, anchor: T, temperature: Temperature<T>) -> Lane<T> {
    Lane(if score == anchor {
        1.into()
    } else {
        ((score - anchor) * temperature.inverse).exp()
    })
}

impl<T: Real> Default for RunningLogSumExp<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Real> fmt::Debug for RunningLogSumExp<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RunningLogSumExp")
            .field(&self.value())
            .finish()
    }
}

struct Max<'a, T>(&'a [T]);

impl<T: Real> Kernel for Max<'_, T> {
    type Output = T;

    #[inline(always)]
    fn run<I: Isa>(self) -> T {
        Row::<T::Floats<I>>::load(self.0, self.0.len())
            .max(self.0)
            .first()
    }
}

struct Block<'a, T> {
    scores: &'a [T],
    max: T,
    temperature: Temperature<T>,
}

impl<T: Real> Block<'_, T> {
    fn sum(&self, backend: Backend, exact: bool) -> RunningLogSumExp<T> {
        RunningLogSumExp::from_max_and_rest(self.max, backend.run(Rest { block: self, exact }))
    }
}

struct Rest<'a, T> {
    block: &'a Block<'a, T>,
    exact: bool,
}

impl<T: Real> Kernel for Rest<'_, T> {
    type Output = T;

    #[inline(always)]
    fn run<I: Isa>(self) -> T {
        let Block {
            scores,
            max,
            temperature,
        } = *self.block;
        let (row, max) = (
            Row::<T::Floats<I>>::load(scores, scores.len()),
            Vector::splat(max),
        );
        let rest = if self.exact {
            rest(&row, scores, max, temperature)
        } else {
            rough_rest(&row, scores, max, temperature)
        };
        rest.first()
    }
}
