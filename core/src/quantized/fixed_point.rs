//! The arithmetic of the quantised softmax.
//!
//! It needs no table, and no product is wider than the 32 bits that a Cortex-M0 makes in one
//! instruction. The loops are plain enough for the compiler to put in each back end's lanes.

use core::f32::consts::LOG2_E;

use crate::error::ScoreError;
use crate::simd::{Backend, Isa, Kernel};

/// Bits after the point in a [`Rate`] and in a [`Term`]'s mantissa.
const POINT: u32 = 18;
/// Bits after the point in a sum: what they drop of 2^40 terms is still too little to show.
const SUM_POINT: u32 = 54;
/// So many terms cannot overflow a sum.
const BLOCK: usize = 1 << (63 - SUM_POINT);

/// How many times a probability halves for each step that its logit falls.
#[derive(Clone, Copy)]
pub struct Rate(u32);

impl Rate {
    /// The only floating point of a call.
    #[inline]
    pub fn new(scale: f32) -> Result<Self, ScoreError> {
        if !(scale > 0.0 && scale.is_finite()) {
            return Err(ScoreError::Scale);
        }
        let rate = (scale * (LOG2_E * (1 << POINT) as f32) + 0.5) as u32;
        // After 64 halvings nothing is left, and 255 steps of that many still fit.
        Ok(Self(rate.min(64 << POINT)))
    }
}

/// `exp(scale * (score - max))`, as a mantissa between 1/2 and 1 that is then halved.
struct Term {
    mantissa: u32,
    halvings: u32,
}

impl Term {
    #[inline(always)]
    fn new(score: i8, max: i8, rate: Rate) -> Self {
        const X_POINT: u32 = 32 - POINT;
        let power = u32::from(max.wrapping_sub(score).cast_unsigned()) * rate.0;
        let x = (power % (1 << POINT)) >> (POINT - X_POINT);
        let times_x = |factor: u32| (factor * x) >> X_POINT;
        Self {
            // A fit of 2^-x within 1.1e-4. It is exact at 0 and 1, so its pieces join in order.
            mantissa: (1 << POINT) - times_x(181_252 - times_x(60_440 - times_x(10_260))),
            halvings: power >> POINT,
        }
    }

    #[inline(always)]
    fn addend(self) -> u64 {
        (u64::from(self.mantissa) << (SUM_POINT - POINT)) >> self.halvings.min(63)
    }

    /// The result, given one over the sum with 16 bits after the point.
    #[inline(always)]
    fn probability(self, reciprocal: u32) -> i8 {
        // The product has 31 bits after the point, of which 9 count half steps.
        let product = (self.mantissa >> (POINT - 15)) * reciprocal;
        let half_steps = product >> (self.halvings + 31 - 9).min(31);
        (half_steps.div_ceil(2).min(255) as i32 - 128) as i8
    }
}

/// The softmax of each of the whole rows, in place: the compiler vectorises a loop over one buffer, but
/// not one over two that may be the same.
pub fn normalize_rows(backend: Backend, scores: &mut [i8], width: usize, rate: Rate) {
    backend.run(Rows {
        scores,
        width,
        rate,
    });
}

struct Rows<'a> {
    scores: &'a mut [i8],
    width: usize,
    rate: Rate,
}

impl Kernel for Rows<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        for row in self.scores.chunks_mut(self.width.max(1)) {
            normalize(row, self.rate);
        }
    }
}

#[inline(always)]
fn normalize(row: &mut [i8], rate: Rate) {
    let mut max = i8::MIN;
    for &score in &*row {
        max = max.max(score);
    }
    let mut sum = 0_u64;
    for block in row.chunks(BLOCK) {
        let mut of_block = 0;
        for &score in block {
            of_block += Term::new(score, max, rate).addend();
        }
        // A sum that saturates is past 1,000, where every probability rounds to 0 anyway.
        sum = sum.saturating_add(of_block);
    }
    let reciprocal = u32::MAX / ((sum >> (SUM_POINT - 16)) as u32).max(1 << 16);
    for score in row {
        *score = Term::new(*score, max, rate).probability(reciprocal);
    }
}
