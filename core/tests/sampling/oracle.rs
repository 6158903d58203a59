//! Draws from logits, worked out in `f64` by sorting them.
//!
//! The fuzz targets include this file too.

use logitkit_core::rand_core::{Rng, SeedableRng};
use logitkit_core::{AliasTable, Backend, Edits, SamplingOptions, Survivors, logit_scratch_len};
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

/// The logits after `edits`, one token at a time.
#[allow(dead_code, reason = "not every file that includes this one edits")]
pub fn edited(logits: &[f32], edits: &Edits) -> Vec<f32> {
    let penalties = edits.penalties;
    let edit = |(token, &(mut logit)): (u32, &f32)| {
        for bias in edits.bias.iter().filter(|bias| bias.token == token) {
            logit += bias.value;
        }
        let window = edits.history.iter().rev().take(penalties.window);
        let sightings = window.filter(|&&seen| seen == token).count();
        if sightings > 0 || edits.prompt.contains(&token) {
            logit = if logit > 0.0 {
                logit / penalties.repetition
            } else {
                logit * penalties.repetition
            };
        }
        if sightings > 0 {
            logit -= sightings as f32 * penalties.frequency + penalties.presence;
        }
        match edits.allowed {
            Some(words) if words[token as usize / 32] >> (token % 32) & 1 == 0 => f32::NEG_INFINITY,
            _ => logit,
        }
    };
    (0..).zip(logits).map(edit).collect()
}

/// How many of the ranked logits survive, with `top_p` and `min_p` moved by `slack`.
pub fn survivors(
    logits: &[f32],
    order: &[usize],
    drawn_by: &[f64],
    options: SamplingOptions,
    slack: f64,
) -> usize {
    let untempered = options.temperature_last.then(|| ranked(logits, 1.0).1);
    let weights = untempered.as_deref().unwrap_or(drawn_by);
    let mut count = match options.top_k {
        _ if options.temperature == 0.0 => 1,
        0 => order.len(),
        top_k if options.keep_ties => {
            let kth = logits[order[top_k.min(order.len()) - 1]];
            logits.iter().filter(|&&logit| logit >= kth).count()
        }
        top_k => top_k.min(order.len()),
    };
    // The cut is made on logits, at a logarithm that is rounded unless `min_p` is 1.
    let min_p = match f64::from(options.min_p) {
        1.0 => 1.0,
        min_p => (min_p * (1.0 - 2.0 * slack)).min(1.0),
    };
    let likely = weights.partition_point(|&weight| weight >= min_p);
    if options.min_p_first {
        count = count.min(likely);
    }
    if options.top_p < 1.0 {
        let goal = (f64::from(options.top_p) + slack) * weights[..count].iter().sum::<f64>();
        let mut sum = 0.0;
        let crossing = weights[..count].iter().position(|weight| {
            sum += weight;
            sum >= goal
        });
        count = crossing.map_or(count, |crossing| crossing + 1);
    }
    // As in softmax, a logit more than 64 below the best may count as nothing.
    let least = if slack < 0.0 { (-64f64).exp() } else { 1e-300 };
    drawn_by[..count.min(likely)].partition_point(|&weight| weight >= least)
}

/// Checks the surviving set, its probabilities, its list, and that draws stay inside it.
pub fn check_ranked(logits: &[f32], order: &[usize], weights: &[f64], options: SamplingOptions) {
    let allowed = [-1e-5, 1e-5].map(|slack| survivors(logits, order, weights, options, slack));
    let allowed = allowed[0]..=allowed[1];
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
        let found = Survivors::find_on(backend, logits, options, &Edits::default(), &mut scratch);
        let mut found = found.unwrap();
        let (mut tokens, mut probabilities) = ([0; 100], [0.0; 100]);
        let listed = found.list(&mut tokens, &mut probabilities);
        assert!(
            listed == found.count().min(100) && found.count() >= count,
            "{context}"
        );
        assert_eq!(tokens[..listed], order[..listed], "{context}");
        for (&token, p) in tokens[..listed].iter().zip(probabilities) {
            assert!(logits[token] > f32::NEG_INFINITY, "{context}");
            assert!(
                (p - out[token]).abs() <= 1e-6 * p,
                "item {token}: {context}"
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
            let index = found.pick(word);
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
