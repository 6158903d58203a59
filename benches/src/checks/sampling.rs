//! The checks of alias tables and of draws from logits.

use logitkit::{AliasSampler, AliasTable, SamplingOptions};

use super::{Frequencies, sampling_oracle as oracle};
use crate::Role;

/// Holds every item's share of the table to its documented bound.
pub fn alias_table<W: Copy + Into<f64>>(sampler: &AliasSampler, weights: &[W]) {
    let total: f64 = weights.iter().map(|&weight| weight.into()).sum();
    let unit = 0.5_f64.powi(30) / weights.len() as f64;
    for (item, &weight) in weights.iter().enumerate() {
        let (found, right) = (sampler.probability(item), weight.into() / total);
        assert!(
            (found - right).abs() <= unit + 1e-9 * right,
            "item {item} has a share of {found:e}, not {right:e}"
        );
    }
}

/// The oracle takes the core's table, so the sampler must have the same slots as one that passes.
pub fn alias_table_from_logits(sampler: &AliasSampler, logits: &[f32]) {
    let table = AliasTable::from_logits(logits, vec![0; logits.len()]).unwrap();
    oracle::check_table_from_logits(logits, &table);
    assert!(
        sampler.slots() == table.slots(),
        "the table from logits is wrong"
    );
}

/// Holds our survivors and their probabilities to their bounds, and returns a check of a
/// contender's draws from these logits.
pub fn logit_draws(
    logits: &[f32],
    options: SamplingOptions,
) -> impl Fn(Role, &str, &mut dyn FnMut() -> usize) {
    const MOST_DRAWS: usize = 10_000;
    let (order, weights) = oracle::ranked(logits, options.temperature);
    oracle::check_ranked(logits, &order, &weights, options);
    let logits = logits.to_vec();
    move |role, name, draw| {
        let width = order.len();
        let documented = 1e-5;
        // A peer's plain sum may move the cut by half an epsilon a logit. Some sort for each draw,
        // so they make fewer.
        let (slack, draws) = match role {
            Role::Ours => (documented, MOST_DRAWS),
            _ => (
                documented + width as f64 * f64::from(f32::EPSILON) / 2.0,
                (20_000_000 / width).clamp(200, MOST_DRAWS),
            ),
        };
        let mut surviving = vec![0.0; width];
        for rank in 0..oracle::survivors(&logits, &order, &weights, options, slack) {
            surviving[order[rank]] = weights[rank];
        }
        Frequencies::new(surviving).check(name, (0..draws).map(|_| draw()));
    }
}
