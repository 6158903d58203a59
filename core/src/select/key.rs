//! Scores as integers in the one [order](crate::order).

use crate::simd::Real;

/// An integer that is lower for a better score, and equal for an equal one.
#[inline(always)]
pub fn key_of<T: Real>(score: T) -> u64 {
    // Adding 0.0 turns -0.0 into it.
    let key = flip_positive::<T>((score + 0.into()).to_bits());
    if score.is_nan() { 0 } else { key }
}

/// The inverse of [`key_of`], from +inf to -inf.
#[inline(always)]
pub fn score_of<T: Real>(key: u64) -> T {
    T::from_bits(flip_positive::<T>(key))
}

/// The bits of negative floats already grow as their value falls. This makes the others do so too.
#[inline(always)]
fn flip_positive<T: Real>(bits: u64) -> u64 {
    let sign = 1 << (T::BITS - 1);
    if bits & sign == 0 {
        bits ^ (sign - 1)
    } else {
        bits
    }
}
