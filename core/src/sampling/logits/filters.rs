//! The filters as cuts, for when many logits may survive.

use super::cut::Cut;
use super::options::SamplingOptions;
use super::top_p::cut_at_weight;
use crate::sampling::error::SamplingError;
use crate::sampling::weigher::{Weigher, best, weight_of};
use crate::select::{Threshold, find_threshold};
use crate::simd::Backend;

/// Checks the logits, and gives the best with top-k's cut.
pub fn top_k(
    backend: Backend,
    logits: &[f32],
    options: &SamplingOptions,
) -> Result<(f32, Cut), SamplingError> {
    let (k, keep_ties) = options.top_k_of(logits.len());
    let found = (k < logits.len()).then(|| find_threshold(backend, logits, k));
    let Some((top, threshold)) = found.flatten().filter(|found| found.0 > f32::NEG_INFINITY) else {
        let top = best(backend, logits)?;
        return Ok((top, Cut::none(backend, logits, top)));
    };
    let cut = match threshold {
        Threshold::Clean(least) => Cut::at_least(least),
        Threshold::Tied { score, .. } if keep_ties => Cut::with_all_ties(backend, logits, score),
        Threshold::Tied { score, above } => Cut {
            score,
            ties: k - above,
        },
    };
    Ok((top, cut.and(Cut::none(backend, logits, top))))
}

/// Applies top-p and min-p to what top-k's `cut` keeps. `spare` is twice as long as `logits`.
pub fn top_p_and_min_p(
    weigher: Weigher,
    logits: &[f32],
    options: &SamplingOptions,
    cut: Cut,
    spare: &mut [f32],
) -> Cut {
    let likely = cut.and(Cut::at_least(weigher.least_logit(options.min_p)));
    if options.top_p == 1.0 {
        return likely;
    }
    let total = if options.min_p_first { likely } else { cut }.total(weigher, logits);
    // All the logits below this weight together have less than 1 - top_p of the total.
    let negligible = (1.0 - options.top_p) * weight_of(total) / logits.len() as f32;
    let bound = likely.and(Cut::at_least(weigher.least_logit(negligible)));
    cut_at_weight(weigher, logits, spare, bound, options.top_p_of(total))
}
