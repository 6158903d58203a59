//! Applies the filters.

use super::candidates::Candidates;
use super::curve::{Curve, UNIT, best, units};
use super::cut::{Cut, FEW};
use super::scan::{DropBelow, Peaks};
use super::{SamplingOptions, draw, logit_scratch_len};
use crate::invariant::Assured;
use crate::math::Temperature;
use crate::sampling::error::{check_count, claim};
use crate::{Backend, SamplingError};

/// The logits that the filters leave.
pub struct Survivors<'a> {
    logits: &'a [f32],
    candidates: Candidates,
    /// The candidates in order, with -inf for those that were cut.
    scores: &'a [f32],
    curve: Curve,
    /// Scratch, as long as `logits`.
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
        check_count(logits.len())?;
        let scratch = claim(scratch, logit_scratch_len(logits.len()))?;
        let (scores, spare) = scratch.split_at_mut_checked(logits.len()).assured();
        let SamplingOptions { top_p, min_p, .. } = options;
        // The one valid temperature that the kernels refuse is 0.
        let (temperature, top_k) = match Temperature::new(options.temperature) {
            Ok(temperature) if options.top_k == 0 => (temperature, usize::MAX),
            Ok(temperature) => (temperature, options.top_k),
            Err(_) => (Temperature::one(), 1),
        };
        if top_k == 1 {
            let candidates = Candidates::Best(best(backend, logits)?.0);
            return Ok(Self {
                logits,
                candidates,
                scores: &[0.0],
                curve: Curve::new(backend, 0.0, temperature),
                spare,
            });
        }
        let (top, top_k_floor) = top_and_floor(backend, logits, top_k, spare)?;
        let mut curve = Curve::new(backend, top, temperature);

        // A floor that no survivor is below, as high as can be had cheaply.
        let mut total = None;
        let mut floor = if top == f32::INFINITY {
            top
        } else if top_k < logits.len() || (top_p < 1.0 && logits.len() <= FEW) {
            top_k_floor
        } else if top_p < 1.0 {
            // All the logits below this weight together have less than 1 - top_p of the total.
            let negligible =
                (1.0 - top_p) * *total.insert(curve.total(logits, spare)) / logits.len() as f32;
            curve.least_score(negligible.max(min_p))
        } else if min_p > 0.0 {
            curve.least_score(min_p)
        } else {
            let candidates = Candidates::All;
            return Ok(Self {
                logits,
                candidates,
                scores: logits,
                curve,
                spare,
            });
        };
        let (candidates, scores) = Candidates::gather(backend, logits, floor, top_k, scores);
        if top == f32::INFINITY {
            // Those that share the draw count as equal finite scores from here on.
            scores.fill(0.0);
            (curve.top, floor) = (0.0, 0.0);
        }

        if top_k < scores.len() {
            keep_count(curve, scores, spare, floor, top_k);
        }
        if top_p < 1.0 {
            let total = total.unwrap_or_else(|| curve.total(scores, spare));
            keep_weight(curve, scores, spare, floor, top_p * total);
        }
        if min_p > 0.0 {
            let least = curve.least_score(min_p);
            backend.run(DropBelow { scores, least });
        }
        Ok(Self {
            logits,
            candidates,
            scores,
            curve,
            spare,
        })
    }

    /// The index of the logit that `word` draws.
    pub fn pick(self, word: u64) -> usize {
        let n = if self.scores.len() == 1 {
            0
        } else {
            draw::pick(self.curve, self.scores, self.spare, word)
        };
        self.candidates.index_of(self.curve.backend, self.logits, n)
    }

    /// Writes each logit's probability.
    pub fn write_probabilities(self, out: &mut [f32]) {
        let scale = 1.0 / self.curve.total(self.scores, self.spare);
        let mut weights = self.curve.weigh(self.scores, self.spare).iter();
        for (index, (probability, &logit)) in out.iter_mut().zip(self.logits).enumerate() {
            let weight = if self.candidates.holds(index, logit) {
                weights.next()
            } else {
                None
            };
            *probability = weight.map_or(0.0, |weight| weight * scale);
        }
    }
}

/// Makes -inf of all but the best `count` scores. No finite one is below `floor`.
fn keep_count(curve: Curve, scores: &mut [f32], spare: &mut [f32], floor: f32, count: usize) {
    let bounds = floor..=curve.top;
    let cut = Cut::find(curve.backend, scores, spare, None, bounds, count as u64);
    cut.apply(curve.backend, scores, cut.shortfall as usize);
}

/// Makes -inf of all but the fewest best scores that have this weight.
fn keep_weight(curve: Curve, scores: &mut [f32], spare: &mut [f32], floor: f32, weight: f32) {
    let (bounds, goal) = (floor..=curve.top, units(weight));
    let cut = Cut::find(curve.backend, scores, spare, Some(curve), bounds, goal);
    let ties = libm::ceilf(cut.shortfall as f32 / UNIT / curve.weight(cut.score));
    cut.apply(curve.backend, scores, ties as usize);
}

/// Checks the logits. Gives the best, and a score that `top_k` of them reach, and seldom many more.
/// That is the least finite one if `top_k` is too large to gain by it, or too few are finite.
///
/// With the logits laid out in rows, both come from the columns' peaks, and so from one pass.
fn top_and_floor(
    backend: Backend,
    logits: &[f32],
    top_k: usize,
    spare: &mut [f32],
) -> Result<(f32, f32), SamplingError> {
    let columns = top_k.saturating_mul(2).saturating_add(127) & !63;
    if let Some((peaks, spare)) = spare.split_at_mut_checked(columns)
        && spare.len() >= columns
    {
        backend.run(Peaks { logits, peaks });
        if let Ok((_, top)) = best(backend, peaks) {
            return Ok((
                top,
                Cut::find(backend, peaks, spare, None, f32::MIN..=top, top_k as u64).score,
            ));
        }
    }
    Ok((best(backend, logits)?.1, f32::MIN))
}
