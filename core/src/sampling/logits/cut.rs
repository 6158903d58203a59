//! Finds where the best scores reach a given weight, with no sorting.

use core::ops::RangeInclusive;

use super::curve::{BLOCK, Curve, UNIT, units};
use super::scan::{DropBelow, Gather, Nth, for_each, for_each_pair, total};
use crate::Backend;
use crate::invariant::Assured;
use crate::simd::{FloatVector, Isa, Kernel, Vector};

/// So few scores that comparing each with all the others is faster than bisection.
pub const FEW: usize = 48;

/// The place in the ranking where the scores so far reach a goal.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The score that reaches it.
    pub score: f32,
    /// How far the better scores fall short of it. If all fall short, enough to keep every tie.
    pub shortfall: u64,
}

impl Cut {
    /// Bisects `bounds`, which hold every finite score and end at the best.
    ///
    /// With a `curve` the goal is in [`units`] of weight, and otherwise it is a count. `spare` is
    /// as long as `scores` at least.
    ///
    /// Each pass halves the floats within the bounds, so 32 are always enough. It also moves the
    /// bound on to the nearest score, so ties need far fewer. Whenever most scores have dropped out
    /// of the bounds, the search goes on in a copy of the others.
    pub fn find<'a>(
        backend: Backend,
        mut scores: &'a [f32],
        mut spare: &'a mut [f32],
        curve: Option<Curve>,
        bounds: RangeInclusive<f32>,
        mut goal: u64,
    ) -> Self {
        let (mut low, mut high) = bounds.into_inner();
        let mut passes = 0..32;
        while low < high {
            let weights = curve.map(|curve| curve.weigh(scores, spare));
            if scores.len() <= FEW {
                return backend.run(AllPairs {
                    scores,
                    weights,
                    low,
                    goal,
                });
            }
            let (mut from_low, mut above, mut weight_above) = (scores.len(), 0, 0);
            while from_low - above > scores.len() / 8 {
                if low >= high || passes.next().is_none() {
                    return Self {
                        score: high,
                        shortfall: goal - weight_above,
                    };
                }
                let upper = backend.run(Split {
                    scores,
                    weights,
                    pivot: halfway(low, high),
                });
                if upper.weight >= goal {
                    (low, from_low) = (upper.least, upper.count);
                } else if upper.next_below >= low {
                    (high, above, weight_above) = (upper.next_below, upper.count, upper.weight);
                } else {
                    return Self {
                        score: low,
                        shortfall: u64::MAX,
                    };
                }
            }
            let (out, rest) = spare.split_at_mut((from_low - above).min(spare.len()));
            // That count includes any -inf, which stay behind.
            let (_, count) = backend.run(Gather {
                scores,
                within: low..=high,
                out,
                enough: usize::MAX,
            });
            scores = out.get(..count).assured();
            (spare, goal) = (rest, goal - weight_above);
        }
        Self {
            score: high,
            shortfall: goal,
        }
    }

    /// Makes -inf of the scores below the cut, and of those at it but the first `ties`, or first one.
    pub fn apply(self, backend: Backend, scores: &mut [f32], ties: usize) {
        let end = backend.run(Nth {
            scores,
            within: self.score..=self.score,
            n: ties.max(1),
        });
        let (front, back) = scores.split_at_mut(end.min(scores.len()));
        backend.run(DropBelow {
            scores: front,
            least: self.score,
        });
        backend.run(DropBelow {
            scores: back,
            least: self.score.next_up(),
        });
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

/// Describes the scores that are at least `pivot`. With no `weights`, their weight is their count.
struct Split<'a> {
    scores: &'a [f32],
    weights: Option<&'a [f32]>,
    pivot: f32,
}

struct Upper {
    count: usize,
    weight: u64,
    least: f32,
    /// The best of the other scores.
    next_below: f32,
}

impl Kernel for Split<'_> {
    type Output = Upper;

    #[inline(always)]
    fn run<I: Isa>(self) -> Upper {
        match self.weights {
            Some(weights) => self.upper::<I::F32, true>(weights),
            None => self.upper::<I::F32, false>(self.scores),
        }
    }
}

impl Split<'_> {
    #[inline(always)]
    fn upper<V: FloatVector<Element = f32>, const WEIGHED: bool>(&self, weights: &[f32]) -> Upper {
        let (pivot, nothing) = (V::splat(self.pivot), V::splat(f32::NEG_INFINITY));
        let (mut count, mut weight, mut least_negated, mut next_below) = (0, 0, nothing, nothing);
        let mut weights = weights.chunks(BLOCK);
        for scores in self.scores.chunks(BLOCK) {
            let weights = weights.next().assured();
            let (mut counts, mut sums) = (V::zero(), V::zero());
            for_each_pair(
                scores,
                weights,
                #[inline(always)]
                |score: V, weight| {
                    let is_upper = score.not_below(pivot);
                    counts = counts + V::one().zero_unless(is_upper);
                    sums = sums + weight.zero_unless(is_upper);
                    least_negated =
                        least_negated.fast_max(V::select(is_upper, V::zero() - score, nothing));
                    next_below = next_below.fast_max(V::select(is_upper, nothing, score));
                },
            );
            count += usize::from(total(counts) as u16);
            weight = if WEIGHED {
                weight + units(total(sums))
            } else {
                count as u64
            };
        }
        Upper {
            count,
            weight,
            least: -least_negated.reduce_max(),
            next_below: next_below.reduce_max(),
        }
    }
}

/// Finds the cut from the weight that lies above each score.
struct AllPairs<'a> {
    scores: &'a [f32],
    weights: Option<&'a [f32]>,
    low: f32,
    goal: u64,
}

impl Kernel for AllPairs<'_> {
    type Output = Cut;

    #[inline(always)]
    fn run<I: Isa>(self) -> Cut {
        let goal = self.goal.max(1) as f32 / if self.weights.is_some() { UNIT } else { 1.0 };
        let nothing = I::F32::splat(f32::NEG_INFINITY);
        let (mut least_negated, mut most_above) = (nothing, I::F32::zero());
        for_each(
            self.scores,
            #[inline(always)]
            |scores: I::F32| {
                let mut above = I::F32::zero();
                for (index, &other) in self.scores.iter().enumerate() {
                    let weight = self
                        .weights
                        .and_then(|weights| weights.get(index))
                        .unwrap_or(&1.0);
                    above = above
                        + I::F32::splat(*weight)
                            .zero_unless(I::F32::splat(other).not_at_most(scores));
                }
                let stays = I::F32::both(
                    I::F32::splat(goal).not_at_most(above),
                    scores.not_below(I::F32::splat(self.low)),
                );
                least_negated =
                    least_negated.fast_max(I::F32::select(stays, I::F32::zero() - scores, nothing));
                most_above = most_above.fast_max(above.zero_unless(stays));
            },
        );
        let above = most_above.reduce_max();
        let above = if self.weights.is_some() {
            units(above)
        } else {
            (above as u8).into()
        };
        Cut {
            score: -least_negated.reduce_max(),
            shortfall: self.goal.saturating_sub(above),
        }
    }
}
