//! Applies the filters.

use super::curve::{Curve, UNIT, units};
use super::cut::{Cut, Weights, drop_below};
use super::scan::{Gather, Nth, Peaks};
use super::{SamplingOptions, draw, logit_scratch_len};
use crate::math::Temperature;
use crate::sampling::error::claim;
use crate::{Backend, SamplingError};

/// The logits that the filters leave.
pub struct Survivors<'a> {
    backend: Backend,
    logits: &'a [f32],
    /// The first logits that are at least `floor`, in order, with -inf for those that were cut since.
    scores: &'a [f32],
    floor: f32,
    curve: Curve,
    /// Scratch, as long as `scores` at least.
    spare: &'a mut [f32],
}

impl<'a> Survivors<'a> {
    pub fn find(
        backend: Backend,
        logits: &'a [f32],
        options: SamplingOptions,
        scratch: &'a mut [f32],
    ) -> Result<Self, SamplingError> {
        options.check()?;
        let scratch = claim(scratch, logit_scratch_len(logits.len()))?;
        let (scores, spare) = scratch
            .split_at_mut_checked(logits.len())
            .unwrap_or_default();
        let SamplingOptions { top_p, min_p, .. } = options;
        // The one valid temperature that the kernels refuse is 0.
        let (temperature, top_k) = match Temperature::new(options.temperature) {
            Ok(temperature) => (temperature, options.top_k),
            Err(_) => (Temperature::one(), 1),
        };
        let mut curve = Curve::new(backend, logits, temperature)?;
        if top_k == 1 {
            let floor = core::mem::replace(&mut curve.top, 0.0);
            return Ok(Self {
                backend,
                logits,
                scores: &[0.0],
                floor,
                curve,
                spare,
            });
        }
        let top_k = Some(top_k).filter(|top_k| (1..logits.len()).contains(top_k));

        // A floor that no survivor is below, as high as can be had cheaply.
        let mut total = None;
        let floor = if curve.top == f32::INFINITY {
            curve.top
        } else if let Some(top_k) = top_k {
            top_k_floor(backend, logits, curve.top, top_k, spare)
        } else if top_p < 1.0 {
            // All the logits below this weight together have less than 1 - top_p of the total.
            let total = *total.insert(curve.total(logits, spare));
            let negligible = (1.0 - top_p) * total / logits.len() as f32;
            curve.least_score(negligible.max(min_p))
        } else if min_p > 0.0 {
            curve.least_score(min_p)
        } else {
            return Ok(Self {
                backend,
                logits,
                scores: logits,
                floor: f32::NEG_INFINITY,
                curve,
                spare,
            });
        };
        let count = backend.run(Gather {
            logits,
            floor,
            out: scores,
        });
        let scores = scores.get_mut(..count).unwrap_or_default();
        let mut least = floor;
        if curve.top == f32::INFINITY {
            // Those that share the draw count as equal finite scores from here on.
            scores.fill(0.0);
            (curve.top, least) = (0.0, 0.0);
        }

        if let Some(top_k) = top_k.filter(|&top_k| top_k < count) {
            let cut = Cut::find(
                backend,
                scores,
                Weights::Ones,
                least..=curve.top,
                top_k as u64,
            );
            cut.apply(backend, scores, cut.shortfall as usize);
        }
        if top_p < 1.0 {
            let total = total.unwrap_or_else(|| curve.total(scores, spare));
            let goal = units(total * top_p);
            let weights = Weights::Each(curve.weigh(scores, spare));
            let cut = Cut::find(backend, scores, weights, least..=curve.top, goal);
            let ties = libm::ceilf(cut.shortfall as f32 / UNIT / curve.weight(cut.score));
            cut.apply(backend, scores, ties as usize);
        }
        if min_p > 0.0 {
            drop_below(scores, curve.least_score(min_p));
        }
        Ok(Self {
            backend,
            logits,
            scores,
            floor,
            curve,
            spare,
        })
    }

    /// The index of the logit that `word` draws.
    pub fn pick(self, word: u64) -> usize {
        if self.scores.len() == 1 {
            return self.curve.best;
        }
        let n = draw::pick(self.curve, self.scores, self.spare, word);
        if self.scores.len() == self.logits.len() {
            return n;
        }
        self.backend.run(Nth {
            scores: self.logits,
            within: self.floor..=f32::INFINITY,
            n,
        })
    }

    /// Writes each logit's probability.
    pub fn write_probabilities(self, out: &mut [f32]) {
        let scale = 1.0 / self.curve.total(self.scores, self.spare);
        let mut weights = self.curve.weigh(self.scores, self.spare).iter();
        for (probability, &logit) in out.iter_mut().zip(self.logits) {
            let weight = if logit >= self.floor {
                weights.next()
            } else {
                None
            };
            *probability = weight.map_or(0.0, |weight| weight * scale);
        }
    }
}

/// A score that `top_k` logits reach at least, and seldom many more, unless too few are finite.
///
/// With the logits laid out in rows, it is the k-th best of the columns' peaks.
fn top_k_floor(backend: Backend, logits: &[f32], top: f32, top_k: usize, spare: &mut [f32]) -> f32 {
    let columns = top_k.saturating_mul(4).saturating_add(255) & !63;
    let Some(peaks) = spare
        .get_mut(..columns)
        .filter(|_| columns <= logits.len() / 2)
    else {
        return f32::MIN;
    };
    backend.run(Peaks { logits, peaks });
    Cut::find(backend, peaks, Weights::Ones, f32::MIN..=top, top_k as u64)
        .score
        .max(f32::MIN)
}
