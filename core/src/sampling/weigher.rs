//! From logits to weights.

use super::error::{SamplingError, check_count};
use super::weight::Number;
use crate::invariant::Assured;
use crate::math::{Exp, Temperature};
use crate::simd::{Backend, FloatVector, Isa, Kernel, Lanes, Vector, fold, pipeline_over};
use crate::view::{Sink, Stream};

/// How many weights are added as floats. Those sums are added as [`units`], with no further error.
pub const BLOCK: usize = 256;

/// A weight, or a sum of weights, in whole steps of 2^-31. A `u64` holds the sum of any `u32::MAX`.
#[inline(always)]
pub fn units(weight: f32) -> u64 {
    // A cast would saturate, which the compiler does not vectorise.
    let parts = weight.parts();
    parts
        .mantissa
        .unbounded_shr((1f32.parts().exponent + 32).wrapping_sub(parts.exponent))
}

/// The inverse of [`units`].
pub fn weight_of(units: u64) -> f32 {
    units as f32 / (1u64 << 31) as f32
}

/// Checks the logits, and gives the best.
pub fn best(backend: Backend, logits: &[f32]) -> Result<f32, SamplingError> {
    check_count(logits.len())?;
    check_best(logits, backend.argmax(logits).assured())
}

/// Checks the logits by the one at `index`, the first in the one order, and gives that.
pub fn check_best(logits: &[f32], index: usize) -> Result<f32, SamplingError> {
    match logits.get(index) {
        Some(&top) if top > f32::NEG_INFINITY => Ok(top),
        Some(top) if top.is_nan() => Err(SamplingError::NaN { index }),
        _ => Err(SamplingError::AllZero),
    }
}

/// Gives a logit the weight `exp((logit - top) / temperature)`, which is 1 for the best.
///
/// If that is +inf, so that the formula fails, its equals weigh 1 and all others 0.
#[derive(Clone, Copy, Debug)]
pub struct Weigher {
    pub backend: Backend,
    /// The best logit.
    pub top: f32,
    pub temperature: Temperature<f32>,
}

impl Weigher {
    /// The least finite logit that has at least this weight, or else `top`.
    pub fn least_logit(self, weight: f32) -> f32 {
        if weight == 0.0 {
            return f32::MIN;
        }
        let gap = libm::logf(weight.min(1.0)) / self.temperature.inverse;
        let nearest = self.top + gap;
        if nearest - self.top < gap {
            nearest.next_up()
        } else {
            nearest
        }
        .max(f32::MIN)
    }

    /// The weight of one logit.
    pub fn weight(self, logit: f32) -> f32 {
        let mut weight = [0.0];
        self.weigh(&[logit], f32::NEG_INFINITY, &mut weight);
        weight[0]
    }

    /// Writes each logit's weight, or 0 unless it is `above` a score. `out` is as long as `logits`.
    pub fn weigh(self, logits: &[f32], above: f32, out: &mut [f32]) {
        if self.top == f32::INFINITY {
            for (weight, &logit) in out.iter_mut().zip(logits) {
                *weight = (logit == self.top && logit > above).into();
            }
        } else {
            self.backend.run(Weigh(self.pass(logits, above, out)));
        }
    }

    /// Writes the sum of those weights for each [`BLOCK`]. No logit of +inf is `above`.
    pub fn weigh_blocks(self, logits: &[f32], above: f32, out: &mut [f32]) {
        if above < self.top {
            self.backend.run(WeighBlocks(self.pass(logits, above, out)));
        } else {
            out.fill(0.0);
        }
    }

    /// The sum of those sums, in [`units`].
    pub fn total(self, logits: &[f32], above: f32) -> u64 {
        const BATCH: usize = 32;
        let sum_of = |batch| {
            let mut sums = [0.0; BATCH];
            self.weigh_blocks(batch, above, &mut sums);
            let blocks = <[f32]>::len(batch).div_ceil(BLOCK);
            sums.into_iter().take(blocks).map(units).sum::<u64>()
        };
        logits.chunks(BATCH * BLOCK).map(sum_of).sum()
    }

    fn pass<'a>(self, logits: &'a [f32], above: f32, out: &'a mut [f32]) -> Pass<'a> {
        Pass {
            weigher: self,
            logits,
            above,
            out,
        }
    }

    #[inline(always)]
    fn exp<V: FloatVector<Element = f32>>(self) -> Exp<V, true> {
        Exp::below(V::splat(self.top), self.temperature)
    }
}

struct Pass<'a> {
    weigher: Weigher,
    logits: &'a [f32],
    above: f32,
    out: &'a mut [f32],
}

struct Weigh<'a>(Pass<'a>);

impl Kernel for Weigh<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let (exp, above) = (self.0.weigher.exp(), I::F32::splat(self.0.above));
        Stream::apart(self.0.logits, Sink::new(self.0.out)).map(
            #[inline(always)]
            |logits: I::F32| exp.term(logits).zero_unless(logits.not_at_most(above)),
        );
    }
}

struct WeighBlocks<'a>(Pass<'a>);

impl Kernel for WeighBlocks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(Pass { above, .. }) = self;
        let (exp, mut blocks) = (self.0.weigher.exp(), self.0.logits.chunks(BLOCK));
        for out in self.0.out {
            let Some(block) = blocks.next() else { break };
            // After a filter, most blocks have no survivor, which is cheap to see.
            let wanted = above == f32::NEG_INFINITY || any_above::<I::F32>(block, above);
            *out = match wanted {
                true => sum_above::<I::F32>(block, above, exp),
                false => 0.0,
            };
        }
    }
}

#[inline(always)]
fn any_above<V: FloatVector<Element = f32>>(block: &[f32], above: f32) -> bool {
    let above = V::splat(above);
    let Some(whole) = block.first_chunk::<BLOCK>() else {
        return block
            .iter()
            .fold(false, |any, &x| any | (x > above.first()));
    };
    let mut best = [above; 4];
    for quad in V::Array::split(whole).as_chunks::<4>().0 {
        for (best, lanes) in best.iter_mut().zip(quad) {
            *best = best.fast_max(V::load(lanes));
        }
    }
    let [a, b, c, d] = best;
    V::bits(a.fast_max(b).fast_max(c.fast_max(d)).not_at_most(above)) != 0
}

#[inline(always)]
fn sum_above<V: FloatVector<Element = f32>>(block: &[f32], above: f32, exp: Exp<V, true>) -> f32 {
    let (above, mut sum) = (V::splat(above), V::zero());
    let vectors = V::Array::split(block);
    if let Some(rest @ [_, ..]) = block.get(vectors.len() * V::LANES..) {
        let rest = V::load_partial(rest, f32::NEG_INFINITY);
        sum = exp.term(rest).zero_unless(rest.not_at_most(above));
    }
    pipeline_over::<V, _, _, _>(
        vectors,
        #[inline(always)]
        |lanes| (exp.round(V::load(lanes)), V::load(lanes).not_at_most(above)),
        #[inline(always)]
        |(rounded, wanted)| (exp.split(rounded), wanted),
        #[inline(always)]
        |(split, wanted)| {
            let [power, fraction] = exp.factors(split);
            sum = power.zero_unless(wanted).mul_add(fraction, sum);
        },
    );
    fold(sum, V::add).first()
}
