//! What a cut keeps, as a sorted list.

use super::cut::Cut;
use crate::invariant::Assured;
use crate::sampling::weigher::{Weigher, units, weight_of};
use crate::select::find_top_k;

/// Writes the best that `cut` keeps and their probabilities, and returns how many. `probabilities`
/// is as long as `tokens` at least, and `spare` twice as long as `logits`.
pub fn list(
    weigher: Weigher,
    logits: &[f32],
    cut: Cut,
    spare: &mut [f32],
    tokens: &mut [usize],
    probabilities: &mut [f32],
) -> usize {
    let backend = weigher.backend;
    let logit = |token: usize| logits.get(token).copied().assured();
    let (copy, indices) = spare.split_at_mut_checked(logits.len()).assured();

    // As a rule all fit in the list, and sorting a copy of them saves two passes over the logits.
    let ties = cut.tied().indices(backend, logits).take(cut.ties);
    let mut kept = cut.above().indices(backend, logits).chain(ties);
    let mut count = 0;
    for ((copied, bits), token) in copy
        .iter_mut()
        .zip(&mut *indices)
        .take(tokens.len())
        .zip(&mut kept)
    {
        (*copied, *bits) = (logit(token), f32::from_bits(token as u32));
        count += 1;
    }
    let all_fit = count < tokens.len() || kept.next().is_none();
    let (copy, tokens) = (
        copy.get_mut(..count).assured(),
        tokens.get_mut(..count).assured(),
    );
    find_top_k(backend, if all_fit { copy } else { logits }, tokens);
    for (token, copied) in tokens.iter_mut().zip(&mut *copy) {
        if all_fit {
            *token = indices.get(*token).assured_or(&0.0).to_bits() as usize;
        }
        *copied = logit(*token);
    }

    let weights = probabilities.get_mut(..count).assured();
    weigher.weigh(copy, f32::NEG_INFINITY, weights);
    let total = weight_of(match all_fit {
        true => weights.chunks(8).map(|few| units(few.iter().sum())).sum(),
        false => cut.total(weigher, logits),
    });
    weights.iter_mut().for_each(|weight| *weight /= total);
    count
}
