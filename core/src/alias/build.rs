//! Builds a table in three steps, each in place in the slots: weights to 64-bit integers, those to
//! whole units that exactly fill the table, and the units to slots.

use super::pairing::{PENDING, pair_up};
use super::slot::UNITS;
use crate::sampling::SamplingError;
use crate::sampling::error::claim;
use crate::sampling::weight::{Number, largest};

/// Builds the table of `weights` at the start of `slots`, which an error leaves untouched.
pub(crate) fn from_weights<W: Number>(
    weights: &[W],
    slots: &mut [u64],
) -> Result<(), SamplingError> {
    let top = largest(weights)?.parts();
    let slots = claim(slots, weights.len())?;
    let headroom = top.mantissa.leading_zeros();
    let mut total = 0;
    for (slot, weight) in slots.iter_mut().zip(weights) {
        let parts = weight.parts();
        *slot = (parts.mantissa << headroom).unbounded_shr(top.exponent - parts.exponent);
        total += u128::from(*slot);
    }
    apportion(slots, total);
    pair_up(slots);
    Ok(())
}

/// Replaces integer weights, the largest at least 2^63, with their shares of the table's units.
///
/// Each item gets the step that it makes in the running total, scaled and rounded up. So a zero
/// gets nothing, no share is a whole unit off, and rounding errors do not add up. The scale is at
/// most 2^-63 too small, which is less than a unit over the whole table: it is filled exactly.
fn apportion(slots: &mut [u64], total: u128) {
    let (scale, shift) = ratio(slots.len() as u64 * UNITS, total);
    let mask = (1 << shift) - 1;
    // The fraction of a unit that is carried along, in two words. Starting it full rounds up.
    let (mut high, mut low) = (mask, u64::MAX);
    for slot in slots {
        let product = u128::from(*slot) * u128::from(scale) + u128::from(low);
        let share = (product >> 64) as u64;
        low = product as u64;
        high = (high & mask) + (share & mask);
        *slot = PENDING | ((share >> shift) + (high >> shift));
    }
}

/// `units / total` rounded down to `scale / 2^(64 + shift)`, with the top bit of `scale` set.
///
/// `total` is above `units` and below 2^96.
fn ratio(units: u64, total: u128) -> (u64, u32) {
    let units = u128::from(units);
    let mut shift = units.leading_zeros() - total.leading_zeros();
    shift -= u32::from(units << shift >= total);
    let (mut scale, mut remainder) = (0, units << shift);
    // Long division, by two digits of 32 bits.
    for _ in 0..2 {
        let digit = (remainder << 32).checked_div(total).unwrap_or(0);
        remainder = (remainder << 32) - digit * total;
        scale = scale << 32 | digit as u64;
    }
    (scale, shift)
}
