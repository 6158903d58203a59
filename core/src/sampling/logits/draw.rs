//! Picks a score in proportion to its weight: first a block, then a score within it.

use super::curve::{BLOCK, Curve, units};

/// 2^64 over the golden ratio. Multiplying by it spreads any run of words evenly over all words.
const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// The index of the score that `word` draws. `spare` is as long as `scores` at least.
pub fn pick(curve: Curve, scores: &[f32], spare: &mut [f32], word: u64) -> usize {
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
fn choose(weights: &[f32], scale: f32, word: u64) -> usize {
    let shares = || weights.iter().map(|weight| units(weight * scale));
    let target = ((u128::from(word) * u128::from(shares().sum::<u64>())) >> 64) as u64;
    let mut sum = 0;
    let chosen = shares().position(|share| {
        sum += share;
        sum > target
    });
    chosen.unwrap_or(0)
}
