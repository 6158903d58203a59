//! The distribution that the edits and the filters leave.

use rand_core::Rng;

use super::cut::Cut;
use super::edits::Edits;
use super::list::list;
use super::logit::TokenLogit;
use super::options::SamplingOptions;
use super::shortlist::{Ranking, Shortlist};
use super::{draw, filters};
use crate::invariant::Assured;
use crate::math::Temperature;
use crate::sampling::error::{SamplingError, check_count, claim};
use crate::sampling::weigher::{Weigher, weight_of};
use crate::select::find_top_k;
use crate::simd::Backend;
use crate::view::{Sink, Stream, wide_slice};

/// How many `f32` of scratch a draw from so many logits needs. Its contents never matter.
pub const fn logit_scratch_len(logits: usize) -> usize {
    logits.saturating_mul(2)
}

/// The same for logits that are edited or not `f32`, which need room for a copy.
pub const fn step_scratch_len(logits: usize) -> usize {
    logit_scratch_len(logits).saturating_add(logits)
}

/// One step's distribution over the tokens, to draw from or to look at.
///
/// ```
/// use logitkit_core::{Edits, SamplingOptions, Survivors, step_scratch_len};
///
/// let options = SamplingOptions { top_k: 2, ..Default::default() };
/// let edits = Edits { allowed: Some(&[0b1101]), ..Default::default() };
/// let mut scratch = [0.0; step_scratch_len(4)];
/// let mut survivors = Survivors::find(&[1.0, 9.0, 3.0, 3.0], options, &edits, &mut scratch)?;
///
/// let (mut tokens, mut probabilities) = ([0; 8], [0.0; 8]);
/// let count = survivors.list(&mut tokens, &mut probabilities);
/// assert_eq!((&tokens[..count], &probabilities[..count]), (&[2, 3][..], &[0.5, 0.5][..]));
/// # Ok::<(), logitkit_core::SamplingError>(())
/// ```
#[derive(Debug)]
pub struct Survivors<'a> {
    /// After the edits.
    logits: &'a [f32],
    weigher: Weigher,
    kept: Kept<'a>,
}

#[derive(Debug)]
enum Kept<'a> {
    Few(Shortlist<'a>),
    /// With the scratch that a draw needs.
    Many(Cut, &'a mut [f32]),
}

/// A token, with the log-probabilities that an OpenAI-style response reports.
///
/// They are the log-softmax of the edited logits. The temperature and the filters play no part, so
/// a greedy draw has them too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draw<'a> {
    /// The index that was drawn.
    pub token: usize,
    /// Its log-probability.
    pub log_probability: f32,
    /// The likeliest tokens, best first. None is masked, so they may be fewer than were asked for.
    pub top_tokens: &'a [usize],
    /// The log-probability of each.
    pub top_log_probabilities: &'a [f32],
}

impl<'a> Survivors<'a> {
    /// Applies `edits` and then `options` to `logits`, which are only read.
    ///
    /// `scratch` holds [`step_scratch_len`] `f32`, or [`logit_scratch_len`] for `f32` with no edits.
    ///
    /// # Errors
    /// There are no logits or more than `u32::MAX`; after the edits one is NaN or all are -inf;
    /// [`SamplingOptions::check`] or [`Edits::check`] fails; or `scratch` is too short.
    #[inline]
    pub fn find<L: TokenLogit>(
        logits: &'a [L],
        options: SamplingOptions,
        edits: &Edits,
        scratch: &'a mut [f32],
    ) -> Result<Self, SamplingError> {
        Self::find_on(Backend::detect(), logits, options, edits, scratch)
    }

    /// [`find`](Self::find) on `backend`.
    #[inline]
    pub fn find_on<L: TokenLogit>(
        backend: Backend,
        logits: &'a [L],
        options: SamplingOptions,
        edits: &Edits,
        scratch: &'a mut [f32],
    ) -> Result<Self, SamplingError> {
        edits.check(logits.len())?;
        let as_given = wide_slice(logits);
        if let Some(logits) = as_given.filter(|_| edits.are_none()) {
            return Self::unedited(backend, logits, options, scratch);
        }
        let scratch = claim(scratch, step_scratch_len(logits.len()))?;
        let (copy, scratch) = scratch.split_at_mut_checked(logits.len()).assured();
        let stream = match as_given {
            Some(logits) => Stream::apart(logits, Sink::new(copy)),
            None => {
                L::widen(backend, logits, copy);
                Stream::in_place(copy)
            }
        };
        edits.edit(backend, stream, scratch);
        Self::unedited(backend, copy, options, scratch)
    }

    pub(super) fn unedited(
        backend: Backend,
        logits: &'a [f32],
        options: SamplingOptions,
        scratch: &'a mut [f32],
    ) -> Result<Self, SamplingError> {
        options.check()?;
        check_count(logits.len())?;
        let scratch = claim(scratch, logit_scratch_len(logits.len()))?;
        let weighers = |top| {
            [options.filter_temperature(), options.draw_temperature()].map(|temperature| Weigher {
                backend,
                top,
                temperature,
            })
        };
        let found = |weigher, kept| Self {
            logits,
            weigher,
            kept,
        };

        let (top, cut) = if Ranking::suits(logits.len(), &options) {
            let mut ranking = Ranking::EMPTY;
            ranking.fill(backend, logits, &options)?;
            let Some(tie) = ranking.overflowing_tie else {
                let [for_filters, weigher] = weighers(ranking.top);
                ranking.filter(for_filters, &options);
                return Ok(found(weigher, Kept::Few(ranking.store(weigher, scratch))));
            };
            (ranking.top, Cut::with_all_ties(backend, logits, tie))
        } else {
            filters::top_k(backend, logits, &options)?
        };
        let [for_filters, weigher] = weighers(top);
        let cut = filters::top_p_and_min_p(for_filters, logits, &options, cut, scratch);
        Ok(found(weigher, Kept::Many(cut, scratch)))
    }

    /// The index that `word` draws. Uniformly random words give each index its probability.
    pub fn pick(&mut self, word: u64) -> usize {
        match &mut self.kept {
            Kept::Few(list) => list.pick(self.weigher.backend, word),
            Kept::Many(cut, spare) => draw::pick(self.weigher, self.logits, *cut, spare, word),
        }
    }

    /// Draws an index: `pick(rng.next_u64())`.
    pub fn sample<R: Rng + ?Sized>(&mut self, rng: &mut R) -> usize {
        self.pick(rng.next_u64())
    }

    /// [`pick`](Self::pick) with log-probabilities, and as many top tokens as both buffers hold.
    pub fn draw<'b>(
        &mut self,
        word: u64,
        top_tokens: &'b mut [usize],
        top_log_probabilities: &'b mut [f32],
    ) -> Draw<'b> {
        let Weigher { backend, top, .. } = self.weigher;
        let unfiltered = Cut::none(backend, self.logits, top);
        let weigher = Weigher {
            temperature: Temperature::one(),
            ..self.weigher
        };
        let log_total = libm::logf(weight_of(unfiltered.total(weigher, self.logits)));
        let token = self.pick(word);
        let log_probability = |token: usize| match self.logits.get(token).copied().assured() {
            logit if logit == top => 0.0 - log_total,
            logit => logit - top - log_total,
        };

        let wanted = top_tokens.len().min(top_log_probabilities.len());
        let mut count = find_top_k(backend, self.logits, top_tokens.get_mut(..wanted).assured());
        let possible = top_tokens.iter().take(count).map(|&at| log_probability(at));
        let possible = possible.take_while(|&value| value > f32::NEG_INFINITY);
        count = (top_log_probabilities.iter_mut().zip(possible))
            .map(|(slot, value)| *slot = value)
            .fold(0, |count, ()| count + 1);
        Draw {
            token,
            log_probability: log_probability(token),
            top_tokens: top_tokens.get(..count).assured(),
            top_log_probabilities: top_log_probabilities.get(..count).assured(),
        }
    }

    /// How many tokens survive: one at least, and none whose logit is -inf.
    pub fn count(&self) -> usize {
        match &self.kept {
            Kept::Few(list) => list.weights.len(),
            Kept::Many(cut, _) => cut.count(self.weigher.backend, self.logits),
        }
    }

    /// Writes the survivors and their probabilities, best first, and returns how many. If the
    /// buffers cannot hold them all, they get the best.
    pub fn list(&mut self, tokens: &mut [usize], probabilities: &mut [f32]) -> usize {
        let room = tokens.len().min(probabilities.len());
        let tokens = tokens.get_mut(..room).assured();
        match &mut self.kept {
            Kept::Few(list) => {
                for (slots, entry) in tokens.iter_mut().zip(probabilities).zip(list.entries()) {
                    (*slots.0, *slots.1) = entry;
                }
                room.min(list.weights.len())
            }
            Kept::Many(cut, spare) => list(
                self.weigher,
                self.logits,
                *cut,
                spare,
                tokens,
                probabilities,
            ),
        }
    }

    /// Writes every token's probability: 0 where it did not survive.
    ///
    /// # Errors
    /// `out` is shorter than the logits. It is then untouched.
    pub fn probabilities_into(&self, out: &mut [f32]) -> Result<(), SamplingError> {
        let out = claim(out, self.logits.len())?;
        match &self.kept {
            Kept::Few(list) => {
                out.fill(0.0);
                for (token, probability) in list.entries() {
                    *out.get_mut(token).assured_or(&mut 0.0) = probability;
                }
            }
            Kept::Many(cut, _) => {
                let scale = 1.0 / weight_of(cut.total(self.weigher, self.logits));
                cut.weigh(self.weigher, self.logits, out);
                out.iter_mut().for_each(|weight| *weight *= scale);
            }
        }
        Ok(())
    }
}
