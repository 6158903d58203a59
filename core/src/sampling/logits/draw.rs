//! Picks a survivor in proportion to its weight: first a block, then a logit within it.

use super::cut::Cut;
use crate::invariant::Assured;
use crate::sampling::weigher::{BLOCK, Weigher, units};
use crate::sampling::word::{below, reuse};
use crate::simd::{Backend, Isa, Kernel};

/// The index that `word` draws from what `cut` keeps. `spare` is twice as long as `logits`.
pub fn pick(weigher: Weigher, logits: &[f32], cut: Cut, spare: &mut [f32], word: u64) -> usize {
    let backend = weigher.backend;
    if logits.len() <= BLOCK {
        let weights = spare.get_mut(..logits.len()).assured();
        cut.weigh(weigher, logits, weights);
        return choose(backend, weights, 1.0, word);
    }
    // The ties at the cut, wherever they lie, count as one more block.
    let sums = spare.get_mut(..=logits.len().div_ceil(BLOCK)).assured();
    if let Some((ties, blocks)) = sums.split_last_mut() {
        weigher.weigh_blocks(logits, cut.score, blocks);
        *ties = cut.weight_of_ties(weigher);
    }
    let number = choose(backend, sums, 1.0, word);
    let sum = sums.get(number).copied().assured();
    let Some(block) = logits.chunks(BLOCK).nth(number) else {
        let tie = below(cut.ties as u64, reuse(word)) as usize;
        return cut.tied().nth(backend, logits, tie).ok().assured();
    };
    let weights = spare.get_mut(..block.len()).assured();
    weigher.weigh(block, cut.score, weights);
    number * BLOCK + choose(backend, weights, 1.0 / sum, reuse(word))
}

/// The index of the weight that `word` draws. `scale` brings their sum to about 1 or more.
pub fn choose(backend: Backend, weights: &[f32], scale: f32, word: u64) -> usize {
    backend.run(Choose {
        weights,
        scale,
        word,
    })
}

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
        let mut offset = below(total, self.word);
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
