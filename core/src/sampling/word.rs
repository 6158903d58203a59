//! What a draw makes of its one random word.

/// A number below `count`. The word's high bits matter most.
#[inline(always)]
pub fn below(count: u64, word: u64) -> u64 {
    ((u128::from(word) * u128::from(count)) >> 64) as u64
}

/// A word for a second choice, after one that took a run of words.
#[inline(always)]
pub fn reuse(word: u64) -> u64 {
    // 2^64 over the golden ratio, which spreads any run of words evenly over all words.
    word.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
