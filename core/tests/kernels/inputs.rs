//! Seeded scores.

use logitkit_core::rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::oracle::Precision;

pub const SPECIALS: [f64; 7] = [
    f64::NAN,
    -f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    -1e30,
    1e30,
    -0.0,
];

pub fn words(seed: usize) -> impl Iterator<Item = u64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed as u64);
    std::iter::repeat_with(move || rng.next_u64())
}

/// Evenly spread between `-reach` and `reach`.
pub fn uniform<T: Precision>(len: usize, reach: f64) -> Vec<T> {
    let scale = reach / i64::MAX as f64;
    words(len)
        .take(len)
        .map(|word| T::of(word as i64 as f64 * scale))
        .collect()
}

pub fn from_fn<T: Precision>(len: usize, score: impl Fn(usize) -> f64) -> Vec<T> {
    (0..len).map(|index| T::of(score(index))).collect()
}

/// Ordinary scores, with a special value about once in `period`.
pub fn sprinkled<T: Precision>(len: usize, period: u64) -> Vec<T> {
    let mut scores = uniform(len, 8.0);
    for (score, word) in scores.iter_mut().zip(words(!len)) {
        if word % period == 0 {
            *score = T::of(SPECIALS[(word >> 32) as usize % SPECIALS.len()]);
        }
    }
    scores
}

/// For comparing results exactly. All NaNs are alike.
pub fn bits<T: Precision>(values: &[T]) -> Vec<Option<u64>> {
    values
        .iter()
        .map(|value| Some(value.wide()).filter(|x| !x.is_nan()).map(f64::to_bits))
        .collect()
}
