//! Draws from logits, with the scratch on the heap.

use logitkit_core::rand_core::Rng;
use logitkit_core::{Backend, SamplingError, SamplingOptions, logit_scratch_len};

use super::storage_for;

/// Draws indices from logits, with temperature, top-k, top-p and min-p.
///
/// This is [`sample_logits`](crate::sample_logits) with scratch of its own, 8 bytes a logit. It
/// allocates only when it is given more logits than ever before.
///
/// ```
/// use logitkit::{LogitSampler, SamplingOptions, Xoshiro256PlusPlus, rand_core::SeedableRng};
///
/// let mut sampler = LogitSampler::new(SamplingOptions { top_p: 0.9, ..Default::default() })?;
/// let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
/// let token = sampler.sample(&[0.1, 6.0, -1.0, 5.5], &mut rng)?;
/// assert!(token == 1 || token == 3);
/// # Ok::<(), logitkit::SamplingError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LogitSampler {
    options: SamplingOptions,
    backend: Backend,
    scratch: Vec<f32>,
}

impl Default for LogitSampler {
    fn default() -> Self {
        Self {
            options: SamplingOptions::default(),
            backend: Backend::detect(),
            scratch: Vec::new(),
        }
    }
}

impl LogitSampler {
    /// A sampler with these options.
    ///
    /// # Errors
    /// An option fails [`SamplingOptions::check`].
    pub fn new(options: SamplingOptions) -> Result<Self, SamplingError> {
        options.check()?;
        Ok(Self {
            options,
            ..Self::default()
        })
    }

    /// Runs on `backend`. With [`Backend::portable`], a seed gives one build the same draws on every
    /// machine.
    #[must_use]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The options in force.
    pub fn options(&self) -> SamplingOptions {
        self.options
    }

    /// Changes the options, and keeps the scratch.
    ///
    /// # Errors
    /// An option fails [`SamplingOptions::check`]. The old ones then stay.
    pub fn set_options(&mut self, options: SamplingOptions) -> Result<(), SamplingError> {
        options.check()?;
        self.options = options;
        Ok(())
    }

    /// Draws an index: `pick(logits, rng.next_u64())`.
    ///
    /// # Errors
    /// There are no logits or more than `u32::MAX`, one is NaN, or all are -inf.
    pub fn sample<R: Rng + ?Sized>(
        &mut self,
        logits: &[f32],
        rng: &mut R,
    ) -> Result<usize, SamplingError> {
        self.pick(logits, rng.next_u64())
    }

    /// The index that `word` draws. Uniformly random words give each index its probability.
    ///
    /// # Errors
    /// As for [`sample`](Self::sample).
    pub fn pick(&mut self, logits: &[f32], word: u64) -> Result<usize, SamplingError> {
        self.backend
            .pick_logits(logits, self.options, self.scratch_for(logits)?, word)
    }

    /// Writes the distribution that draws come from: 0 where a logit is filtered out.
    ///
    /// # Errors
    /// As for [`sample`](Self::sample), or `out` is shorter than `logits`. It is then untouched.
    pub fn probabilities_into(
        &mut self,
        logits: &[f32],
        out: &mut [f32],
    ) -> Result<(), SamplingError> {
        self.backend
            .surviving_probabilities(logits, self.options, self.scratch_for(logits)?, out)
    }

    fn scratch_for(&mut self, logits: &[f32]) -> Result<&mut [f32], SamplingError> {
        let needed = logit_scratch_len(logits.len());
        if self.scratch.len() < needed {
            self.scratch = storage_for(logits.len(), needed)?;
        }
        Ok(&mut self.scratch)
    }
}
