//! Draws from logits, worked out in `f64` by sorting them.
//!
//! The fuzz targets include this file too.

use logitkit_core::rand_core::{Rng, SeedableRng};
use logitkit_core::{AliasTable, Backend, SamplingOptions, logit_scratch_len};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Scratch that shows if anything is read before it is written.
pub fn scratch(len: usize) -> Vec<f32> {
    [f32::NAN, f32::INFINITY, 1e30]
        .into_iter()
        .cycle()
        .take(logit_scratch_len(len))
        .collect()
}

/// The logits' indices, best first, and their weights in that order.
pub fn ranked(logits: &[f32], temperature: f32) -> (Vec<usize>, Vec<f64>) {
    let mut order: Vec<usize> = (0..logits.len()).collect();
    order.sort_by(|&a, &b| logits[b].partial_cmp(&logits[a]).unwrap());
    let top = f64::from(logits[order[0]]);
    let weight = |&index: &usize| match f64::from(logits[index]) {
        logit if logit == top => 1.0,
        logit => ((logit - top) / f64::from(temperature))
            .exp()
            .min(1f64.next_down()),
    };
    let weights = order.iter().map(weight).collect();
    (order, weights)
}

/// How many of the ranked weights survive, with `top_p` and `min_p` moved by `slack`.
pub fn survivors(weights: &[f64], options: SamplingOptions, slack: f64) -> usize {
    let top_k = if options.temperature == 0.0 {
        1
    } else {
        options.top_k
    };
    let mut count = if top_k == 0 {
        weights.len()
    } else {
        top_k.min(weights.len())
    };
    if options.top_p < 1.0 {
        let goal = (f64::from(options.top_p) + slack) * weights[..count].iter().sum::<f64>();
        let mut sum = 0.0;
        let crossing = weights[..count].iter().position(|weight| {
            sum += weight;
            sum >= goal
        });
        count = crossing.map_or(count, |crossing| crossing + 1);
    }
    // The cut is made on logits, at a logarithm that is rounded unless `min_p` is 1.
    let min_p = match f64::from(options.min_p) {
        1.0 => 1.0,
        min_p => (min_p * (1.0 - 2.0 * slack)).min(1.0),
    };
    // As in softmax, a logit more than 64 below the best may count as nothing.
    let least = min_p.max(if slack < 0.0 { (-64f64).exp() } else { 1e-300 });
    weights[..count]
        .iter()
        .take_while(|&&weight| weight >= least)
        .count()
}

/// Checks the surviving set, its probabilities, and that draws stay inside it.
pub fn check_ranked(logits: &[f32], order: &[usize], weights: &[f64], options: SamplingOptions) {
    let allowed = survivors(weights, options, -1e-5)..=survivors(weights, options, 1e-5);
    let (mut scratch, mut out) = (scratch(logits.len()), vec![f32::NAN; logits.len()]);
    for backend in Backend::available() {
        let context = format!("{} logits, {options:?}, {}", logits.len(), backend.name());
        backend
            .surviving_probabilities(logits, options, &mut scratch, &mut out)
            .unwrap();
        let count = out.iter().filter(|&&p| p != 0.0).count();
        assert!(
            allowed.contains(&count),
            "{count} survive, not {allowed:?}: {context}"
        );
        let total: f64 = weights[..count].iter().sum();
        for (&index, weight) in order.iter().zip(&weights[..count]) {
            let error = f64::from(out[index]) * total / weight - 1.0;
            assert!(
                error.abs() < 3e-5,
                "item {index} is off by {error}: {context}"
            );
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(logits.len() as u64);
        for word in [
            0,
            u64::MAX,
            u64::MAX << 32,
            u64::MAX >> 32,
            rng.next_u64(),
            rng.next_u64(),
        ] {
            let index = backend
                .pick_logits(logits, options, &mut scratch, word)
                .unwrap();
            assert!(out[index] > 0.0, "{word:#x} drew item {index}: {context}");
        }
    }
}

/// Checks that `table` holds the softmax of `logits`.
pub fn check_table_from_logits(logits: &[f32], table: &AliasTable<Vec<u64>>) {
    let mut shares = vec![0.0; logits.len()];
    table.probabilities_into(&mut shares).unwrap();
    let (order, weights) = ranked(logits, 1.0);
    let (total, unit) = (
        weights.iter().sum::<f64>(),
        0.5f64.powi(30) / logits.len() as f64,
    );
    for (index, weight) in order.into_iter().zip(weights) {
        let bound = if weight > 0.0 {
            unit + 1e-5 * weight / total
        } else {
            0.0
        };
        assert!(
            (shares[index] - weight / total).abs() <= bound,
            "item {index}"
        );
    }
}
