//! Draws from logits, with the edits and the scratch on the heap.

use logitkit_core::rand_core::Rng;
use logitkit_core::{
    Backend, Bias, Draw, Edits, Penalties, SamplingError, SamplingOptions, Survivors, TokenLogit,
    step_scratch_len,
};

use super::storage_for;

/// Draws tokens from logits, with a bias, penalties, a mask, temperature, top-k, top-p and min-p.
///
/// This is [`Survivors`] with edits and scratch of its own, 12 bytes a logit. It allocates only to
/// grow. Every call applies the bias and the penalties, and only [`accept`](Self::accept) adds to the
/// history.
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
    request: Request,
    scratch: Vec<f32>,
    /// The list that the last call returned: its tokens, and a number for each.
    list: (Vec<usize>, Vec<f32>),
}

#[derive(Clone, Debug)]
struct Request {
    backend: Backend,
    options: SamplingOptions,
    bias: Vec<Bias>,
    penalties: Penalties,
    history: Vec<u32>,
    prompt: Vec<u32>,
}

impl Default for LogitSampler {
    fn default() -> Self {
        Self {
            request: Request {
                backend: Backend::detect(),
                options: SamplingOptions::default(),
                bias: Vec::new(),
                penalties: Penalties::default(),
                history: Vec::new(),
                prompt: Vec::new(),
            },
            scratch: Vec::new(),
            list: Default::default(),
        }
    }
}

impl LogitSampler {
    /// A sampler with these options.
    ///
    /// # Errors
    /// An option fails [`SamplingOptions::check`].
    pub fn new(options: SamplingOptions) -> Result<Self, SamplingError> {
        let mut sampler = Self::default();
        sampler.set_options(options)?;
        Ok(sampler)
    }

    /// Runs on `backend`. With [`Backend::portable`], a seed gives one build the same draws on every
    /// machine.
    #[must_use]
    pub fn backend(mut self, backend: Backend) -> Self {
        self.request.backend = backend;
        self
    }

    /// The options in force.
    pub fn options(&self) -> SamplingOptions {
        self.request.options
    }

    /// Changes the options, and keeps the scratch.
    ///
    /// # Errors
    /// An option fails [`SamplingOptions::check`]. The old ones then stay.
    pub fn set_options(&mut self, options: SamplingOptions) -> Result<(), SamplingError> {
        options.check()?;
        self.request.options = options;
        Ok(())
    }

    /// Replaces the bias.
    ///
    /// # Errors
    /// A value is NaN or +inf. The old bias then stays.
    pub fn set_bias(&mut self, bias: &[Bias]) -> Result<(), SamplingError> {
        Edits {
            bias,
            ..Edits::default()
        }
        .check(usize::MAX)?;
        bias.clone_into(&mut self.request.bias);
        Ok(())
    }

    /// Replaces the penalties.
    ///
    /// # Errors
    /// They fail [`Penalties::check`]. The old ones then stay.
    pub fn set_penalties(&mut self, penalties: Penalties) -> Result<(), SamplingError> {
        penalties.check()?;
        self.request.penalties = penalties;
        Ok(())
    }

    /// Replaces the tokens that count for the repetition penalty alone.
    pub fn set_prompt(&mut self, prompt: &[u32]) {
        prompt.clone_into(&mut self.request.prompt);
    }

    /// Adds a token to the history. One that has no logit is an error when it is penalised.
    pub fn accept(&mut self, token: usize) {
        self.request
            .history
            .push(token.try_into().unwrap_or(u32::MAX));
    }

    /// The history, oldest first: to start from a prompt, to take drafts back, or to clear.
    pub fn history_mut(&mut self) -> &mut Vec<u32> {
        &mut self.request.history
    }

    /// The distribution that the edits and the filters leave. `allowed` is as in [`Edits`].
    ///
    /// # Errors
    /// There are no logits or more than `u32::MAX`; after the edits one is NaN or all are -inf; a
    /// biased or penalised token has no logit; or the mask is too short.
    pub fn survivors<'a, L: TokenLogit>(
        &'a mut self,
        logits: &'a [L],
        allowed: Option<&[u32]>,
    ) -> Result<Survivors<'a>, SamplingError> {
        self.request.survivors(logits, allowed, &mut self.scratch)
    }

    /// Draws a token, with its log-probability and those of the `top_n` likeliest.
    ///
    /// # Errors
    /// As for [`survivors`](Self::survivors).
    pub fn draw<L: TokenLogit, R: Rng + ?Sized>(
        &mut self,
        logits: &[L],
        allowed: Option<&[u32]>,
        top_n: usize,
        rng: &mut R,
    ) -> Result<Draw<'_>, SamplingError> {
        let mut survivors = self.request.survivors(logits, allowed, &mut self.scratch)?;
        let (tokens, log_probabilities) = room_in(&mut self.list, top_n.min(logits.len()));
        Ok(survivors.draw(rng.next_u64(), tokens, log_probabilities))
    }

    /// The survivors and their probabilities, best first.
    ///
    /// # Errors
    /// As for [`survivors`](Self::survivors).
    pub fn shortlist<L: TokenLogit>(
        &mut self,
        logits: &[L],
        allowed: Option<&[u32]>,
    ) -> Result<(&[usize], &[f32]), SamplingError> {
        let mut survivors = self.request.survivors(logits, allowed, &mut self.scratch)?;
        let (tokens, probabilities) = room_in(&mut self.list, logits.len());
        let count = survivors.list(tokens, probabilities);
        Ok((&tokens[..count], &probabilities[..count]))
    }

    /// Draws an index: `pick(logits, rng.next_u64())`.
    ///
    /// # Errors
    /// As for [`survivors`](Self::survivors).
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
        Ok(self.survivors(logits, None)?.pick(word))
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
        self.survivors(logits, None)?.probabilities_into(out)
    }
}

impl Request {
    fn survivors<'a, L: TokenLogit>(
        &self,
        logits: &'a [L],
        allowed: Option<&[u32]>,
        scratch: &'a mut Vec<f32>,
    ) -> Result<Survivors<'a>, SamplingError> {
        let needed = step_scratch_len(logits.len());
        if scratch.len() < needed {
            *scratch = storage_for(logits.len(), needed)?;
        }
        let edits = Edits {
            bias: &self.bias,
            penalties: self.penalties,
            history: &self.history,
            prompt: &self.prompt,
            allowed,
        };
        Survivors::find_on(self.backend, logits, self.options, &edits, scratch)
    }
}

fn room_in(
    (tokens, numbers): &mut (Vec<usize>, Vec<f32>),
    len: usize,
) -> (&mut [usize], &mut [f32]) {
    if tokens.len() < len {
        (*tokens, *numbers) = (vec![0; len], vec![0.0; len]);
    }
    (&mut tokens[..len], &mut numbers[..len])
}
