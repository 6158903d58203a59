//! Picks a score in proportion to its weight: first a block, then a score within it.

use super::curve::{BLOCK, Curve, units};
use crate::simd::{Isa, Kernel};

/// 2^64 over the golden ratio. Multiplying by it spreads any run of words evenly over all words.
const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// The index of the score that `word` draws. `spare` is as long as `scores` at least.
pub fn pick(curve: Curve, scores: &[f32], spare: &mut [f32], word: u64) -> usize {
    let choose = |weights: &[f32], scale, word| {
        curve.backend.run(Choose {
            weights,
            scale,
            word,
        })
    };
    if scores.len() <= BLOCK {
        return choose(curve.weigh(scores, spare), 1.0, word);
    }
    let sums = curve.weigh_blocks(scores, spare);
    let index = choose(sums, 1.0, word);
    let (Some(block), Some(&sum)) = (scores.chunks(BLOCK).nth(index), sums.get(index)) else {
        return 0;
    };
    index * BLOCK
        + choose(
            curve.weigh(block, spare),
            1.0 / sum,
            word.wrapping_mul(SPREAD),
        )
}

/// The weight that `word / 2^64` points at. `scale` brings their sum to about 1 or more.
///
/// The running sum is an integer, so that a small weight is not lost after a large one, and a
/// weight of zero is never chosen.
struct Choose<'a> {
    weights: &'a [f32],
    scale: f32,
    word: u64,
}

impl Kernel for Choose<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(self) -> usize {
        const STRIDE: usize = 16;
        let total = self.sum(self.weights);
        let mut offset = ((u128::from(self.word) * u128::from(total)) >> 64) as u64;
        let mut index = 0;
        for stride in self.weights.as_chunks::<STRIDE>().0 {
            let Some(rest) = offset.checked_sub(self.sum(stride)) else {
                break;
            };
            (offset, index) = (rest, index + STRIDE);
        }
        let mut sum = 0;
        for &weight in self.weights.iter().skip(index).take(STRIDE) {
            sum += units(weight * self.scale);
            index += usize::from(sum <= offset);
        }
        index
    }
}

impl Choose<'_> {
    /// The compiler vectorises this by itself.
    #[inline(always)]
    fn sum(&self, weights: &[f32]) -> u64 {
        weights
            .iter()
            .fold(0, |sum, weight| sum + units(weight * self.scale))
    }
}
