//! The calls for `f32` logits with no edits, each a line on [`Survivors`].

use rand_core::Rng;

use super::options::SamplingOptions;
use super::survivors::Survivors;
use crate::sampling::error::SamplingError;
use crate::simd::Backend;

/// Draws an index from the softmax of `logits`, as `options` reshape it.
///
/// It takes O(n) time and one word from the generator. A logit of -inf is never drawn, and logits
/// of +inf share the draw among them. A seed gives the same draws on the same [`Backend`].
///
/// ```
/// use logitkit_core::{SamplingOptions, logit_scratch_len, sample_logits};
/// use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};
///
/// let options = SamplingOptions { temperature: 0.8, top_k: 2, ..Default::default() };
/// let mut scratch = [0.0; logit_scratch_len(4)];
/// let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
/// let index = sample_logits(&[0.1, 2.0, -1.0, 1.5], options, &mut scratch, &mut rng)?;
/// assert!(index == 1 || index == 3);
/// # Ok::<(), logitkit_core::SamplingError>(())
/// ```
///
/// # Errors
/// There are no logits or more than `u32::MAX`; one is NaN; all are -inf; an option fails
/// [`SamplingOptions::check`]; or `scratch` is shorter than [`logit_scratch_len`](crate::logit_scratch_len).
pub fn sample_logits<R: Rng + ?Sized>(
    logits: &[f32],
    options: SamplingOptions,
    scratch: &mut [f32],
    rng: &mut R,
) -> Result<usize, SamplingError> {
    Backend::detect().sample_logits(logits, options, scratch, rng)
}

/// The index that [`sample_logits`] draws when the generator gives `word`.
///
/// # Errors
/// As for [`sample_logits`].
pub fn pick_logits(
    logits: &[f32],
    options: SamplingOptions,
    scratch: &mut [f32],
    word: u64,
) -> Result<usize, SamplingError> {
    Backend::detect().pick_logits(logits, options, scratch, word)
}

/// Writes the distribution that [`sample_logits`] draws from: 0 where a logit is filtered out.
///
/// ```
/// use logitkit_core::{SamplingOptions, surviving_probabilities};
///
/// let options = SamplingOptions { top_k: 2, ..Default::default() };
/// let mut out = [0.0; 4];
/// surviving_probabilities(&[1.0, 3.0, 3.0, 3.0], options, &mut [0.0; 8], &mut out)?;
/// assert_eq!(out, [0.0, 0.5, 0.5, 0.0]);
/// # Ok::<(), logitkit_core::SamplingError>(())
/// ```
///
/// # Errors
/// As for [`sample_logits`], or `out` is shorter than `logits`. It is then untouched.
pub fn surviving_probabilities(
    logits: &[f32],
    options: SamplingOptions,
    scratch: &mut [f32],
    out: &mut [f32],
) -> Result<(), SamplingError> {
    Backend::detect().surviving_probabilities(logits, options, scratch, out)
}

impl Backend {
    /// [`sample_logits`] on this back end.
    pub fn sample_logits<R: Rng + ?Sized>(
        self,
        logits: &[f32],
        options: SamplingOptions,
        scratch: &mut [f32],
        rng: &mut R,
    ) -> Result<usize, SamplingError> {
        self.pick_logits(logits, options, scratch, rng.next_u64())
    }

    /// [`pick_logits`] on this back end.
    pub fn pick_logits(
        self,
        logits: &[f32],
        options: SamplingOptions,
        scratch: &mut [f32],
        word: u64,
    ) -> Result<usize, SamplingError> {
        Ok(Survivors::unedited(self, logits, options, scratch)?.pick(word))
    }

    /// [`surviving_probabilities`] on this back end.
    pub fn surviving_probabilities(
        self,
        logits: &[f32],
        options: SamplingOptions,
        scratch: &mut [f32],
        out: &mut [f32],
    ) -> Result<(), SamplingError> {
        Survivors::unedited(self, logits, options, scratch)?.probabilities_into(out)
    }
}
