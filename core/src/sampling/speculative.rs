//! Speculative decoding's check of one drafted token.

use core::ops::Range;

use rand_core::Rng;

use super::error::SamplingError;
use super::once::{locate, pick_weights};
use super::weight::{Scale, largest};
use super::word::reuse;
use crate::invariant::Assured;
use crate::simd::{Backend, Isa, Kernel};

/// What becomes of a drafted token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It stands.
    Accepted,
    /// This other token takes its place, and the later drafts are void.
    Resampled(usize),
}

/// Checks a `token` that was drawn from the probabilities `draft`, so that the outcome follows
/// `target`.
///
/// It is accepted with probability `min(1, target[token] / draft[token])`. If it is not, another is
/// drawn in proportion to `max(0, target - draft)`. Each list is first divided by its sum. It takes
/// O(n) time, no memory and one word from the generator.
///
/// # Errors
/// The lists differ in length; one is not valid as weights, or its sum is not within 1% of 1; or
/// `draft` gives `token` no probability.
pub fn sample_speculative<R: Rng + ?Sized>(
    token: usize,
    draft: &[f32],
    target: &[f32],
    rng: &mut R,
) -> Result<Verdict, SamplingError> {
    pick_speculative(token, draft, target, rng.next_u64())
}

/// The verdict of [`sample_speculative`] when the generator gives `word`. Low words accept.
///
/// ```
/// use logitkit_core::{Verdict, pick_speculative};
///
/// let (draft, target) = ([0.8, 0.2], [0.4, 0.6]);
/// assert_eq!(pick_speculative(0, &draft, &target, 0), Ok(Verdict::Accepted));
/// assert_eq!(pick_speculative(0, &draft, &target, u64::MAX), Ok(Verdict::Resampled(1)));
/// ```
///
/// # Errors
/// As for [`sample_speculative`].
pub fn pick_speculative(
    token: usize,
    draft: &[f32],
    target: &[f32],
    word: u64,
) -> Result<Verdict, SamplingError> {
    if draft.len() != target.len() {
        let (draft, target) = (draft.len(), target.len());
        return Err(SamplingError::UnequalLengths { draft, target });
    }
    let scale = Scale::for_sums(2f32, draft.len());
    let factors = [normaliser(draft, scale)?, normaliser(target, scale)?];
    let (drafted, wanted) = match (draft.get(token), target.get(token)) {
        (Some(&drafted), Some(&wanted)) if drafted > 0.0 => (drafted, wanted),
        _ => return Err(SamplingError::NotDrafted { token }),
    };
    let uniform = (word >> 40) as f32 / (1 << 24) as f32;
    // The same products as in `Excess`, so a token that can be refused cannot be drawn again.
    let (drafted, wanted) = (drafted * factors[0], wanted * factors[1]);
    if uniform < wanted / drafted {
        return Ok(Verdict::Accepted);
    }
    let excess = |part: Range<usize>| {
        Backend::detect().run(Excess {
            draft: draft.get(part.clone()).assured(),
            target: target.get(part).assured(),
            factors,
            scale,
        })
    };
    // With no excess, the lists are equal but for rounding.
    let resampled = locate(draft.len(), reuse(word), excess);
    Ok(match resampled {
        None if wanted > 0.0 => Verdict::Accepted,
        _ => Verdict::Resampled(resampled.map_or_else(|| pick_weights(target, word), Ok)?),
    })
}

/// Checks the probabilities, and gives one over their sum.
fn normaliser(probabilities: &[f32], scale: Scale) -> Result<f32, SamplingError> {
    let in_range = largest(probabilities)? < 2.0;
    let factor = in_range.then(|| scale.integer(1f32) as f32 / scale.sum(probabilities) as f32);
    let near_one = |factor: &f32| (0.99..=1.01).contains(&(1.0 / factor));
    factor.filter(near_one).ok_or(SamplingError::NotNormalised)
}

/// The sum of `max(0, target - draft)`, as integers.
struct Excess<'a> {
    draft: &'a [f32],
    target: &'a [f32],
    factors: [f32; 2],
    scale: Scale,
}

impl Kernel for Excess<'_> {
    type Output = u64;

    /// The compiler vectorises this by itself.
    #[inline(always)]
    fn run<I: Isa>(self) -> u64 {
        let pairs = self.draft.iter().zip(self.target);
        pairs.fold(0, |sum, (drafted, wanted)| {
            let excess = wanted * self.factors[1] - drafted * self.factors[0];
            sum + self.scale.integer(if excess > 0.0 { excess } else { 0.0 })
        })
    }
}
