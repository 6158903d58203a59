//! Finds where the best scores reach a given weight, with no sorting.

use core::ops::RangeInclusive;

use super::curve::{BLOCK, units};
use super::scan::{Nth, for_each_pair};
use crate::Backend;
use crate::simd::{FloatVector, Isa, Kernel};

/// What each score weighs.
#[derive(Clone, Copy)]
pub enum Weights<'a> {
    /// One each, so that a goal is a count.
    Ones,
    /// These, with a goal in [`units`].
    Each(&'a [f32]),
}

/// The place in the ranking where the scores so far reach a goal.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The score that reaches it, or less than any if all together do not.
    pub score: f32,
    /// How far the better scores fall short of it.
    pub shortfall: u64,
}

impl Cut {
    /// Bisects `bounds`, which hold every finite score and end at the best.
    ///
    /// Each pass halves the floats that are left, so 32 are always enough. It also moves the bound
    /// on to the nearest score, so ties and small sets need far fewer.
    pub fn find(
        backend: Backend,
        scores: &[f32],
        weights: Weights,
        bounds: RangeInclusive<f32>,
        goal: u64,
    ) -> Self {
        let (mut low, mut high) = bounds.into_inner();
        let mut above = 0;
        for _ in 0..32 {
            if low >= high {
                break;
            }
            let sides = backend.run(Split {
                scores,
                weights,
                pivot: halfway(low, high),
            });
            if sides.upper_weight >= goal {
                low = sides.upper_least;
            } else {
                (high, above) = (sides.lower_greatest, sides.upper_weight);
            }
        }
        Self {
            score: high,
            shortfall: goal - above,
        }
    }

    /// Makes -inf of the scores below the cut, and of those at it but the first `ties`, or first one.
    pub fn apply(self, backend: Backend, scores: &mut [f32], ties: usize) {
        let first_dropped = backend.run(Nth {
            scores,
            within: self.score..=self.score,
            n: ties.max(1),
        });
        let (front, back) = scores.split_at_mut(first_dropped.min(scores.len()));
        drop_below(front, self.score);
        drop_below(back, self.score.next_up());
    }
}

/// Makes -inf of the scores below `least`.
pub fn drop_below(scores: &mut [f32], least: f32) {
    for score in scores {
        *score = if *score < least {
            f32::NEG_INFINITY
        } else {
            *score
        };
    }
}

/// The middle one of the floats above `low` and up to `high`.
fn halfway(low: f32, high: f32) -> f32 {
    // Numbers the floats in order, with both zeros at 0.
    let place = |x: f32| i64::from(x.abs().to_bits()) * if x < 0.0 { -1 } else { 1 };
    let middle = (place(low) + place(high) + 1) >> 1;
    let magnitude = f32::from_bits(middle.unsigned_abs() as u32);
    if middle < 0 { -magnitude } else { magnitude }
}

/// Sorts the scores into an upper side, those that are at least `pivot`, and a lower one.
struct Split<'a> {
    scores: &'a [f32],
    weights: Weights<'a>,
    pivot: f32,
}

struct Sides {
    upper_weight: u64,
    upper_least: f32,
    lower_greatest: f32,
}

impl Kernel for Split<'_> {
    type Output = Sides;

    #[inline(always)]
    fn run<I: Isa>(self) -> Sides {
        match self.weights {
            Weights::Ones => self.split::<I::F32, true>(self.scores),
            Weights::Each(weights) => self.split::<I::F32, false>(weights),
        }
    }
}

impl Split<'_> {
    #[inline(always)]
    fn split<V: FloatVector<Element = f32>, const ONES: bool>(&self, weights: &[f32]) -> Sides {
        let (pivot, nothing) = (V::splat(self.pivot), V::splat(f32::NEG_INFINITY));
        let (mut upper_weight, mut upper_negated, mut lower) = (0, nothing, nothing);
        for (scores, weights) in self.scores.chunks(BLOCK).zip(weights.chunks(BLOCK)) {
            let mut sum = V::zero();
            for_each_pair(
                scores,
                weights,
                #[inline(always)]
                |score: V, weight| {
                    let is_upper = score.not_below(pivot);
                    sum = sum + if ONES { V::one() } else { weight }.zero_unless(is_upper);
                    upper_negated =
                        upper_negated.fast_max(V::select(is_upper, V::zero() - score, nothing));
                    lower = lower.fast_max(V::select(is_upper, nothing, score));
                },
            );
            let sum = sum
                .fold(
                    #[inline(always)]
                    |a, b| a + b,
                )
                .first();
            upper_weight += if ONES {
                u64::from(sum as u16)
            } else {
                units(sum)
            };
        }
        Sides {
            upper_weight,
            upper_least: -upper_negated.reduce_max(),
            lower_greatest: lower.reduce_max(),
        }
    }
}
