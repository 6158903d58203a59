//! From scores to weights.

use super::scan::{for_each, total};
use crate::invariant::Assured;
use crate::math::{Temperature, exp};
use crate::sampling::error::check_count;
use crate::sampling::weight::Number;
use crate::simd::{FloatVector, Isa, Kernel};
use crate::view::{Sink, Stream};
use crate::{Backend, SamplingError};

/// How many weights are added as floats. Those sums are added as integers, with no further error.
pub const BLOCK: usize = 256;

/// The integer units in a weight of 1. A `u64` holds the sum of any `u32::MAX` weights.
pub const UNIT: f32 = (1u64 << 31) as f32;

/// A weight, or a sum of weights, in whole units, rounded down.
#[inline(always)]
pub fn units(weight: f32) -> u64 {
    // A cast would saturate, which the compiler does not vectorise.
    let parts = weight.parts();
    parts
        .mantissa
        .unbounded_shr((1f32.parts().exponent + 32).wrapping_sub(parts.exponent))
}

/// Checks the logits, and gives the best with its index.
pub fn best(backend: Backend, logits: &[f32]) -> Result<(usize, f32), SamplingError> {
    check_count(logits.len())?;
    let index = backend.argmax(logits).assured();
    match logits.get(index) {
        Some(&top) if top > f32::NEG_INFINITY => Ok((index, top)),
        Some(top) if top.is_nan() => Err(SamplingError::NaN { index }),
        _ => Err(SamplingError::AllZero),
    }
}

/// Gives a score the weight `exp((score - top) / temperature)`, which is 1 for the best.
#[derive(Clone, Copy)]
pub struct Curve {
    pub backend: Backend,
    /// The best logit.
    pub top: f32,
    temperature: Temperature<f32>,
}

impl Curve {
    pub fn new(backend: Backend, top: f32, temperature: Temperature<f32>) -> Self {
        Self {
            backend,
            top,
            temperature,
        }
    }

    /// The least finite score that has at least this weight, or else `top`.
    pub fn least_score(self, weight: f32) -> f32 {
        let gap = libm::logf(weight.min(1.0)) / self.temperature.inverse;
        let nearest = self.top + gap;
        if nearest - self.top < gap {
            nearest.next_up()
        } else {
            nearest
        }
        .max(f32::MIN)
    }

    /// The weight of one score.
    pub fn weight(self, score: f32) -> f32 {
        self.weigh(&[score], &mut [0.0]).iter().sum()
    }

    /// Writes each score's weight at the start of `out`.
    pub fn weigh<'a>(self, scores: &[f32], out: &'a mut [f32]) -> &'a [f32] {
        let out = out.get_mut(..scores.len()).assured();
        if self.top == f32::INFINITY {
            out.iter_mut()
                .zip(scores)
                .for_each(|(weight, &score)| *weight = (score == self.top).into());
        } else {
            self.backend.run(Weigh {
                curve: self,
                scores,
                out,
            });
        }
        out
    }

    /// Writes the weight of each [`BLOCK`] of scores at the start of `out`. `top` is finite.
    pub fn weigh_blocks<'a>(self, scores: &[f32], out: &'a mut [f32]) -> &'a [f32] {
        let out = out.get_mut(..scores.len().div_ceil(BLOCK)).assured();
        self.backend.run(WeighBlocks {
            curve: self,
            scores,
            out,
        });
        out
    }

    /// The weight of all the scores. `top` is finite.
    pub fn total(self, scores: &[f32], spare: &mut [f32]) -> f32 {
        self.weigh_blocks(scores, spare)
            .iter()
            .map(|&sum| units(sum))
            .sum::<u64>() as f32
            / UNIT
    }

    #[inline(always)]
    fn at<V: FloatVector<Element = f32>>(&self, scores: V) -> V {
        exp(scores - V::splat(self.top), self.temperature)
    }
}

struct Weigh<'a> {
    curve: Curve,
    scores: &'a [f32],
    out: &'a mut [f32],
}

impl Kernel for Weigh<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { curve, scores, out } = self;
        Stream::apart(scores, Sink::new(out)).map(
            #[inline(always)]
            |scores: I::F32| curve.at(scores),
        );
    }
}

struct WeighBlocks<'a> {
    curve: Curve,
    scores: &'a [f32],
    out: &'a mut [f32],
}

impl Kernel for WeighBlocks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { curve, scores, out } = self;
        let mut blocks = scores.chunks(BLOCK);
        for out in out {
            let block = blocks.next().assured();
            let mut sum = I::F32::zero();
            for_each(
                block,
                #[inline(always)]
                |scores| sum = sum + curve.at(scores),
            );
            *out = total(sum);
        }
    }
}
