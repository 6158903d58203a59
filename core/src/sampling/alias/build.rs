//! Builds a table in three steps, each in place in the slots: weights to 64-bit integers, those to
//! whole units that exactly fill the table, and the units to slots.

use super::pairing::{PENDING, pair_up};
use super::slot::UNITS;
use crate::invariant::Assured;
use crate::math::Temperature;
use crate::sampling::error::{SamplingError, claim};
use crate::sampling::weigher::{Weigher, best};
use crate::sampling::weight::{Number, Scale, Weight, compiled_here, largest};
use crate::simd::{Backend, Isa, Kernel};

/// Builds the table of `weights` at the start of `slots`, which an error leaves untouched.
pub(super) fn from_weights<W: Weight>(
    weights: &[W],
    slots: &mut [u64],
) -> Result<(), SamplingError> {
    compiled_here!(from_numbers(weights, slots: &mut [u64]) -> Result<(), SamplingError>)
}

fn from_numbers<W: Number>(weights: &[W], slots: &mut [u64]) -> Result<(), SamplingError> {
    let scale = Scale::new(largest(weights)?);
    let slots = claim(slots, weights.len())?;
    let backend = Backend::detect();
    let total = backend.run(ToIntegers {
        weights,
        scale,
        slots,
    });
    backend.run(ToSlots { slots, total });
    Ok(())
}

/// Like [`from_weights`], for the softmax of `logits`.
pub(super) fn from_logits(
    backend: Backend,
    logits: &[f32],
    slots: &mut [u64],
) -> Result<(), SamplingError> {
    const BATCH: usize = 128;
    let weigher = Weigher {
        backend,
        top: best(backend, logits)?,
        temperature: Temperature::one(),
    };
    let slots = claim(slots, logits.len())?;
    let (mut total, mut weights) = (0, [0.0; BATCH]);
    let mut batches = logits.chunks(BATCH);
    for slots in slots.chunks_mut(BATCH) {
        let weights = weights.get_mut(..slots.len()).assured();
        weigher.weigh(batches.next().assured(), f32::NEG_INFINITY, weights);
        total += backend.run(ToIntegers {
            weights,
            scale: Scale::new(1f32),
            slots,
        });
    }
    backend.run(ToSlots { slots, total });
    Ok(())
}

/// Scales the weights by the power of two that sets the top bit of the largest, and adds them up.
///
/// This kernel and the next are plain loops, which the compiler vectorises for each back end.
struct ToIntegers<'a, W> {
    weights: &'a [W],
    scale: Scale,
    slots: &'a mut [u64],
}

impl<W: Number> Kernel for ToIntegers<'_, W> {
    type Output = u128;

    #[inline(always)]
    fn run<I: Isa>(self) -> u128 {
        // Sums of halves cannot overflow, so there is no carry to stop vectorising.
        let (mut high, mut low) = (0, 0);
        for (slot, &weight) in self.slots.iter_mut().zip(self.weights) {
            *slot = self.scale.integer(weight);
            high += *slot >> 32;
            low += *slot & 0xFFFF_FFFF;
        }
        (u128::from(high) << 32) + u128::from(low)
    }
}

/// Finishes the table from what [`ToIntegers`] left.
struct ToSlots<'a> {
    slots: &'a mut [u64],
    total: u128,
}

impl Kernel for ToSlots<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        apportion(self.slots, self.total);
        pair_up(self.slots);
    }
}

/// Replaces integer weights, the largest at least 2^63, with their shares of the table's units.
///
/// Each item gets the step that it makes in the running total, scaled and rounded up. So a zero
/// gets nothing, no share is a whole unit off, and rounding errors do not add up. The scale is at
/// most 2^-63 too small, which is less than a unit over the whole table: it is filled exactly.
#[inline(always)]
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
        let digit = (remainder << 32).checked_div(total).assured();
        remainder = (remainder << 32) - digit * total;
        scale = scale << 32 | digit as u64;
    }
    (scale, shift)
}
