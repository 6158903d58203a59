//! Changes to single logits, which come before every filter.

use core::hint::select_unpredictable;

use crate::invariant::Assured;
use crate::sampling::error::{SamplingError, claim};
use crate::simd::{Backend, FloatVector, Isa, Kernel, Vector};
use crate::view::Stream;

/// What to add to one token's logit.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bias {
    /// The logit's index.
    pub token: u32,
    /// A finite number, or -inf to ban the token.
    pub value: f32,
}

/// What a token loses for having been seen. They apply in the order of the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Penalties {
    /// Divides a positive logit and multiplies a negative one. Above 0; 1 changes nothing.
    pub repetition: f32,
    /// Is subtracted once.
    pub presence: f32,
    /// Is subtracted once for each sighting.
    pub frequency: f32,
    /// Only so many of the history's last tokens count. The default, `usize::MAX`, is all.
    pub window: usize,
}

impl Default for Penalties {
    fn default() -> Self {
        Self {
            repetition: 1.0,
            presence: 0.0,
            frequency: 0.0,
            window: usize::MAX,
        }
    }
}

impl Penalties {
    /// Checks the penalties, as every use of them does.
    ///
    /// # Errors
    /// One is not finite, or `repetition` is not above 0.
    pub fn check(&self) -> Result<(), SamplingError> {
        let all = [self.repetition, self.presence, self.frequency];
        let valid = all.iter().all(|penalty| penalty.is_finite()) && self.repetition > 0.0;
        valid.then_some(()).ok_or(SamplingError::BadPenalty)
    }

    fn are_off(&self) -> bool {
        (self.repetition, self.presence, self.frequency) == (1.0, 0.0, 0.0)
    }

    fn apply(&self, logit: f32, sightings: u32) -> f32 {
        let repeated = match logit > 0.0 {
            true => logit / self.repetition,
            false => logit * self.repetition,
        };
        // An infinite logit stays, even if the penalty overflows too.
        match sightings > 0 && repeated.is_finite() {
            true => repeated - (self.presence + self.frequency * sightings as f32),
            false => repeated,
        }
    }
}

/// A request's changes to the logits: a bias, then penalties, and a grammar's mask.
///
/// The bias and the penalties cost what their lists are long, whatever the vocabulary.
///
/// ```
/// use logitkit_core::{Bias, Edits, Penalties};
///
/// let edits = Edits {
///     bias: &[Bias { token: 0, value: 0.5 }],
///     penalties: Penalties { repetition: 2.0, frequency: 0.25, ..Default::default() },
///     history: &[1, 1],
///     allowed: Some(&[0b011]),
///     ..Default::default()
/// };
/// let mut logits = [1.0, 4.0, 9.0];
/// edits.apply(&mut logits, &mut [0.0; 3])?;
/// assert_eq!(logits, [1.5, 1.5, f32::NEG_INFINITY]);
/// # Ok::<(), logitkit_core::SamplingError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edits<'a> {
    /// Is added. A token that is listed twice gets both.
    pub bias: &'a [Bias],
    /// What the tokens of `history` lose.
    pub penalties: Penalties,
    /// The tokens so far, oldest first.
    pub history: &'a [u32],
    /// Tokens that count for the repetition penalty alone, as a prompt does in vLLM.
    pub prompt: &'a [u32],
    /// Bit `i % 32` of word `i / 32` is set if token `i` is allowed. The others become -inf.
    pub allowed: Option<&'a [u32]>,
}

impl<'a> Edits<'a> {
    /// Edits `logits` in place. `scratch` is as long at least, and its contents never matter.
    ///
    /// # Errors
    /// The edits fail [`check`](Self::check), or `scratch` is too short. `logits` is then untouched.
    pub fn apply(&self, logits: &mut [f32], scratch: &mut [f32]) -> Result<(), SamplingError> {
        self.check(logits.len())?;
        let scratch = claim(scratch, logits.len())?;
        self.edit(Backend::detect(), Stream::in_place(logits), scratch);
        Ok(())
    }

    /// Checks the edits for so many logits, as every use of them does.
    ///
    /// # Errors
    /// A bias is NaN or +inf; the penalties fail [`Penalties::check`]; a token that counts has no
    /// logit; or the mask has too few words.
    pub fn check(&self, logits: usize) -> Result<(), SamplingError> {
        self.penalties.check()?;
        let bad = |bias: &Bias| bias.value.is_nan() || bias.value == f32::INFINITY;
        if let Some(index) = self.bias.iter().position(bad) {
            return Err(SamplingError::BadBias { index });
        }
        let [history, prompt] = self.seen();
        let biased = self.bias.iter().map(|bias| &bias.token);
        if let Some(&token) = biased.chain(history).chain(prompt).max()
            && token as usize >= logits
        {
            return Err(SamplingError::NoSuchToken { token, logits });
        }
        let needed = logits.div_ceil(32);
        match self.allowed.map(<[u32]>::len) {
            Some(found) if found < needed => Err(SamplingError::ShortMask { needed, found }),
            _ => Ok(()),
        }
    }

    /// Whether they leave every logit as it is.
    pub(super) fn are_none(&self) -> bool {
        let unseen = self.seen().iter().all(|tokens| tokens.is_empty());
        self.bias.is_empty() && unseen && self.allowed.is_none()
    }

    /// Applies edits that have been checked. `scratch` has an `f32` for each logit.
    pub(super) fn edit(&self, backend: Backend, logits: Stream<f32>, scratch: &mut [f32]) {
        // The mask goes with the copy. The other edits leave its -inf alone.
        let logits = match self.allowed {
            Some(allowed) => backend.run(Mask(logits, allowed)),
            None => logits.copy(),
        };
        for &Bias { token, value } in self.bias {
            // A ban holds for a logit of +inf too.
            change(logits, token, |logit| {
                value + if value.is_finite() { logit } else { 0.0 }
            });
        }
        self.penalise(logits, scratch);
    }

    /// Counts sightings in the bits of `counts`. Only those of seen tokens are cleared or read.
    fn penalise(&self, logits: &mut [f32], counts: &mut [f32]) {
        const DONE: u32 = u32::MAX;
        let seen @ [history, _] = self.seen();
        for tokens in seen {
            tokens
                .iter()
                .for_each(|&token| _ = change(counts, token, |_| 0.0));
        }
        for &token in history {
            change(counts, token, |count| {
                f32::from_bits((count.to_bits() + 1).min(DONE - 1))
            });
        }
        for tokens in seen {
            for &token in tokens {
                let count = change(counts, token, |_| f32::from_bits(DONE)).to_bits();
                change(logits, token, |logit| {
                    select_unpredictable(count == DONE, logit, self.penalties.apply(logit, count))
                });
            }
        }
    }

    /// The parts of the history and of the prompt that count.
    fn seen(&self) -> [&'a [u32]; 2] {
        if self.penalties.are_off() {
            return [&[], &[]];
        }
        let start = self.history.len().saturating_sub(self.penalties.window);
        [self.history.get(start..).assured(), self.prompt]
    }
}

/// Replaces a token's value with `new` of it, and gives the old one.
#[inline(always)]
fn change(values: &mut [f32], token: u32, new: impl FnOnce(f32) -> f32) -> f32 {
    let value = values.get_mut(token as usize);
    value
        .map(|value| core::mem::replace(value, new(*value)))
        .assured()
}

/// Makes -inf of the logits whose bit is clear.
struct Mask<'a, 'b>(Stream<'a, f32>, &'b [u32]);

impl<'a> Kernel for Mask<'a, '_> {
    type Output = &'a mut [f32];

    #[inline(always)]
    fn run<I: Isa>(self) -> &'a mut [f32] {
        let Self(logits, words) = self;
        let (mut start, last_start) = (0, logits.len().saturating_sub(I::F32::LANES));
        let word = |index: usize| u64::from(words.get(index).copied().unwrap_or(0));
        logits.map(
            #[inline(always)]
            |logits: I::F32| {
                // The last vector steps back to end with the logits, so it may straddle two words.
                let bits = match start < last_start {
                    true => word(start / 32) >> (start % 32),
                    false => {
                        (word(last_start / 32 + 1) << 32 | word(last_start / 32))
                            >> (last_start % 32)
                    }
                };
                start += I::F32::LANES;
                I::F32::select(
                    I::mask_of(bits as u32),
                    logits,
                    I::F32::splat(f32::NEG_INFINITY),
                )
            },
        )
    }
}
