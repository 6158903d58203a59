//! The sums of the pieces of a row, merged without losing precision.

use super::formulas::{Logs, Sums};
use crate::math::{CompensatedSum, Temperature};
use crate::simd::{Lane, Real};

/// The maximum and the [rest](super::formulas) of the scores so far.
#[derive(Clone, Copy)]
pub struct Tally<T> {
    max: T,
    /// At most [`SLACK`] below `max`.
    anchor: T,
    /// The sum of `exp(score - anchor)` over all scores but one greatest.
    rest: CompensatedSum<Lane<T>>,
}

/// Moving the anchor rounds the sum, so it stays put while the maximum creeps up this far. By the
/// time it has moved a few times, the terms that were rounded are too small to matter.
const SLACK: u8 = 2;

impl<T: Real> Tally<T> {
    #[inline(always)]
    pub fn new(max: T, rest: T) -> Self {
        Self {
            max,
            anchor: max,
            rest: CompensatedSum::new(Lane(rest)),
        }
    }

    pub fn empty() -> Self {
        Self::new(T::LOWEST, 0.into())
    }

    pub fn logsumexp(&self, temperature: Temperature<T>) -> T {
        self.logs(temperature).logsumexp(temperature).0
    }

    pub fn logs(&self, temperature: Temperature<T>) -> Logs<Lane<T>> {
        let (max, rest) = self.max_and_rest(temperature);
        Sums {
            max: Lane(max),
            rest: Lane(rest),
        }
        .logs()
    }

    /// The maximum, and the sum of `exp((score - max) / t)` over all scores but one greatest.
    pub fn max_and_rest(&self, temperature: Temperature<T>) -> (T, T) {
        (
            self.max,
            self.rest.value().0 * weight(self.anchor, self.max, temperature).0,
        )
    }

    pub fn merge(&mut self, other: &Self, temperature: Temperature<T>) {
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
