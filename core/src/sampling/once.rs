//! One draw from weights, with no table.
//!
//! The plain way adds the weights up, takes a random point below the sum, and adds them up again
//! until it passes that point. Here the sums are integers, so they can be taken in any order, in
//! vectors, and the second pass narrows in on the point a part at a time.

use core::ops::Range;

use rand_core::Rng;

use super::error::SamplingError;
use super::weight::{Number, Scale, Weight, compiled_here, largest};
use super::word::below;
use crate::invariant::Assured;
use crate::simd::{Backend, Isa, Kernel};

/// Draws an index in proportion to `weights`, which may be probabilities.
///
/// It takes O(n) time, no memory and one word from the generator, and is the same on every target.
/// For more than a few draws from the same weights, an [`AliasTable`](crate::AliasTable) is faster.
///
/// # Errors
/// There are no weights or more than `u32::MAX`; all are zero; or one is negative, NaN or infinite.
pub fn sample_weights<W: Weight, R: Rng + ?Sized>(
    weights: &[W],
    rng: &mut R,
) -> Result<usize, SamplingError> {
    pick_weights(weights, rng.next_u64())
}

/// The index that [`sample_weights`] draws when the generator gives `word`. It grows with `word`.
///
/// ```
/// assert_eq!(logitkit_core::pick_weights(&[0.25f32, 0.0, 0.75], u64::MAX / 2), Ok(2));
/// ```
///
/// # Errors
/// As for [`sample_weights`].
pub fn pick_weights<W: Weight>(weights: &[W], word: u64) -> Result<usize, SamplingError> {
    compiled_here!(pick(weights, word: u64) -> Result<usize, SamplingError>)
}

fn pick<W: Number>(weights: &[W], word: u64) -> Result<usize, SamplingError> {
    let scale = Scale::for_sums(largest(weights)?, weights.len());
    let sum = |part: Range<usize>| scale.sum(weights.get(part).assured());
    Ok(locate(weights.len(), word, sum).assured())
}

/// The item that `word` draws of `len`, given the weight of any part of them. `None` if all are 0.
#[inline]
pub(super) fn locate(len: usize, word: u64, sum: impl Fn(Range<usize>) -> u64) -> Option<usize> {
    const PARTS: usize = 16;
    let (mut items, mut point) = (0..len, None);
    loop {
        let step = items.len().div_ceil(PARTS).next_power_of_two();
        let part = |number: usize| {
            let start = items.start.saturating_add(number * step).min(items.end);
            start..start.saturating_add(step).min(items.end)
        };
        let (mut ends, mut total) = ([0; PARTS], 0);
        for (number, end) in ends.iter_mut().enumerate() {
            total += sum(part(number));
            *end = total;
        }
        let offset = point.unwrap_or(below(total, word));
        let passed = ends.iter().filter(|&&end| end <= offset).count();
        ends.get(passed)?;
        point = Some(offset - ends.get(passed.wrapping_sub(1)).unwrap_or(&0));
        items = part(passed);
        if step == 1 {
            return Some(items.start);
        }
    }
}

impl Scale {
    /// The sum of the weights as integers.
    #[inline]
    pub(super) fn sum<W: Number>(self, weights: &[W]) -> u64 {
        match weights {
            [] => 0,
            &[weight] => self.integer(weight),
            _ => Backend::detect().run(Sum(self, weights)),
        }
    }
}

struct Sum<'a, W>(Scale, &'a [W]);

impl<W: Number> Kernel for Sum<'_, W> {
    type Output = u64;

    /// The compiler vectorises this by itself.
    #[inline(always)]
    fn run<I: Isa>(self) -> u64 {
        let Self(scale, weights) = self;
        weights.iter().fold(0, |sum, &x| sum + scale.integer(x))
    }
}
