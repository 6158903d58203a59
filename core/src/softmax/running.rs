//! A logsumexp that grows piece by piece.

use core::{fmt, mem};

use super::formulas::{rest, rough_rest_and_next_max};
use super::layout::{Layout, Row};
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
    /// The logsumexp of no scores, -inf.
    pub fn new() -> Self {
        T::running_empty()
    }

    /// Takes in more scores.
    pub fn push(&mut self, scores: &[T]) {
        self.merge(&Backend::detect().running_logsumexp(scores));
    }

    /// Takes in all the scores that `other` has.
    pub fn merge(&mut self, other: &Self) {
        T::running_merge(self, other);
    }

    /// The logsumexp of the scores so far.
    pub fn value(&self) -> T {
        T::running_value(self)
    }
}

impl<T: Real> RunningLogSumExp<T> {
    /// Long enough to pay for a merge, short enough for its second pass to find it in cache.
    pub(crate) const BLOCK: usize = (32 << 10) / size_of::<T>();

    pub(crate) fn empty() -> Self {
        Self::from_max_and_rest(T::LOWEST, 0.into())
    }

    pub(crate) fn log_of_sum(&self) -> T {
        let (max, rest) = self.max_and_rest(Temperature::one());
        max + ln_1p(Lane(rest)).0
    }

    /// Reads `scores` from memory once, a block at a time, each with its own maximum.
    ///
    /// Only the block with the greatest maximum needs the slower, exact sum. So the best block yet
    /// is held back, and summed roughly once another has beaten it.
    pub(crate) fn of(backend: Backend, scores: &[T], temperature: Temperature<T>) -> Self {
        let mut blocks = scores.chunks(Self::BLOCK);
        let mut next_block = || blocks.next().unwrap_or_default();
        let with_max = |scores| Block {
            scores,
            max: backend.run(Max(scores)),
            temperature,
        };
        let (mut best, mut block) = (with_max(next_block()), with_max(next_block()));
        let mut sum = Self::empty();
        while !block.scores.is_empty() {
            if block.max > best.max {
                mem::swap(&mut block, &mut best);
            }
            let next = next_block();
            let [mut rest, next_max] = backend.run(RoughRest {
                block: &block,
                next,
            });
            if block.max == T::HIGHEST {
                rest = backend.run(ExactRest(&block));
            }
            sum.merge_at(&Self::from_max_and_rest(block.max, rest), temperature);
            (block.scores, block.max) = (next, next_max);
        }
        sum.merge_at(
            &Self::from_max_and_rest(best.max, backend.run(ExactRest(&best))),
            temperature,
        );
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

    pub(crate) fn merge_at(&mut self, other: &Self, temperature: Temperature<T>) {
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

struct ExactRest<'a, T>(&'a Block<'a, T>);

impl<T: Real> Kernel for ExactRest<'_, T> {
    type Output = T;

    #[inline(always)]
    fn run<I: Isa>(self) -> T {
        let Block {
            scores,
            max,
            temperature,
        } = *self.0;
        let row = Row::<T::Floats<I>>::load(scores, scores.len());
        rest(&row, scores, Vector::splat(max), temperature).first()
    }
}

struct RoughRest<'a, T> {
    block: &'a Block<'a, T>,
    next: &'a [T],
}

impl<T: Real> Kernel for RoughRest<'_, T> {
    type Output = [T; 2];

    #[inline(always)]
    fn run<I: Isa>(self) -> [T; 2] {
        let Block {
            scores,
            max,
            temperature,
        } = *self.block;
        let [rest, next_max] =
            rough_rest_and_next_max(scores, T::Floats::<I>::splat(max), self.next, temperature);
        [rest.first(), next_max.first()]
    }
}
