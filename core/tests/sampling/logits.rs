//! Draws from logits, against a reference in f64 that sorts them.

use logitkit_core::rand_core::Rng;
use logitkit_core::{
    AliasTable, Backend, SamplingError, SamplingOptions, Survivors, logit_scratch_len,
};

use crate::oracle::{check_ranked, check_table_from_logits, ranked, scratch, survivors};
use crate::support::{assert_fits, rng, uniform};

const INF: f32 = f32::INFINITY;

fn options(temperature: f32, top_k: usize, top_p: f32, min_p: f32) -> SamplingOptions {
    SamplingOptions {
        temperature,
        top_k,
        top_p,
        min_p,
        ..Default::default()
    }
}

fn check(logits: &[f32], temperatures: &[f32]) {
    let len = logits.len();
    for &temperature in temperatures {
        let (order, weights) = ranked(logits, temperature);
        for (top_k, top_p, min_p) in [
            (0, 1.0, 0.0),
            (1, 1.0, 0.0),
            (2, 1.0, 0.0),
            (40, 1.0, 0.0),
            (len / 2, 1.0, 0.0),
            (len - 1, 1.0, 0.0),
            (len - len / 30, 0.999, 0.0),
            (usize::MAX, 0.9, 0.0),
            (0, 0.0, 0.0),
            (0, 0.3, 0.0),
            (0, 0.95, 0.0),
            (0, 0.9999, 0.0),
            (0, 1.0, 0.05),
            (0, 1.0, 1.0),
            (40, 0.95, 0.0),
            (0, 0.8, 0.01),
            (7, 0.9, 0.3),
            (1000, 0.99, 0.001),
            (100, 0.9, 0.02),
        ] {
            let ours = options(temperature, top_k, top_p, min_p);
            let vllm = SamplingOptions {
                keep_ties: true,
                min_p_first: true,
                ..ours
            };
            check_ranked(logits, &order, &weights, ours);
            check_ranked(logits, &order, &weights, vllm);
        }
    }
}

/// Logits with a long tail, around `centre`.
fn logistic(len: usize, centre: f64, spread: f64) -> Vec<f32> {
    let mut rng = rng(len as u64);
    let draws = (0..len).map(|_| uniform(&mut rng));
    draws
        .map(|u| (centre + spread * (u / (1.0 - u)).ln()) as f32)
        .collect()
}

fn lengths() -> impl Iterator<Item = usize> {
    (1..70).chain([127, 255, 256, 257, 511, 700, 1025, 4097, 20_011])
}

#[test]
fn survivors_of_random_logits() {
    for len in lengths() {
        check(&logistic(len, 0.0, 1.0), &[0.0, 0.6, 1.0, 30.0]);
        check(&logistic(len, -70.0, 12.0), &[1.0]);
    }
}

#[test]
fn survivors_of_ties_and_flat_logits() {
    for len in lengths() {
        check(&vec![-3.5; len], &[0.0, 1.0]);
        // Rounding leaves both 0.0 and -0.0, which tie.
        check(
            &logistic(len, 0.0, 0.4)
                .iter()
                .map(|x| x.round())
                .collect::<Vec<_>>(),
            &[1.0, 0.0],
        );
        check(&logistic(len, 1.0, 1e-7), &[1.0]);
    }
}

#[test]
fn survivors_of_sorted_and_masked_logits() {
    for len in lengths() {
        let mut logits = logistic(len, 5.0, 1.0);
        logits.sort_by(f32::total_cmp);
        check(&logits, &[1.0]);
        logits.reverse();
        logits
            .iter_mut()
            .skip(1)
            .step_by(2)
            .for_each(|logit| *logit = -INF);
        check(&logits, &[1.0]);
        logits
            .iter_mut()
            .skip(5)
            .for_each(|logit| *logit = [-INF, -1e30, f32::MIN][len % 3]);
        logits.rotate_left(len / 3);
        check(&logits, &[0.8]);
    }
}

#[test]
fn infinite_logits_share_the_draw() {
    for len in lengths() {
        let mut logits = logistic(len, 0.0, 1.0);
        logits
            .iter_mut()
            .skip(len / 2)
            .step_by(7)
            .for_each(|logit| *logit = INF);
        check(&logits, &[0.0, 1.0]);
    }
}

#[test]
fn extreme_logits_and_temperatures() {
    check(&[-1e10; 11], &[1.0]);
    check(&[f32::MAX, f32::MIN, 0.0, f32::MAX, -INF], &[1e-3, 1.0]);
    check(&[f32::MIN, -INF, f32::MIN], &[1.0, 1e30]);
    check(&[1.0, 3.0, -INF, 2.0, 3.0], &[1e-30, 1e30]);
}

#[test]
fn survivors_of_mixed_magnitudes_under_random_options() {
    let mut rng = rng(7);
    for _ in 0..3000 {
        let len = 1 + rng.next_u32() as usize % [8, 100, 1500][rng.next_u32() as usize % 3];
        let mut pool = logistic(1 + rng.next_u32() as usize % len, 0.0, 1.0);
        for logit in pool.iter_mut() {
            *logit = match rng.next_u32() % 8 {
                0 => -f32::from_bits(rng.next_u32() % INF.to_bits()),
                1 => f32::from_bits(rng.next_u32() % 1f32.to_bits()),
                2 => [0.0, -0.0, -INF, 1e-45][rng.next_u32() as usize % 4],
                _ => *logit,
            };
        }
        let mut logits: Vec<f32> = (0..len)
            .map(|_| pool[rng.next_u32() as usize % pool.len()])
            .collect();
        logits[len / 2] = logits[len / 2].max(-1.0);
        let mut maybe = |off: f64| {
            if rng.next_u32() < 1 << 31 {
                off
            } else {
                uniform(&mut rng)
            }
        };
        let temperature = 10f64.powf(4.0 * maybe(0.5) - 2.0) as f32;
        let top_k = (maybe(0.0).powi(3) * len as f64) as usize;
        let options = options(
            temperature,
            top_k,
            maybe(1.0) as f32,
            maybe(0.0).powi(4) as f32,
        );
        let [keep_ties, temperature_last, min_p_first] = [(); 3].map(|()| rng.next_u32() < 1 << 31);
        let options = SamplingOptions {
            keep_ties,
            temperature_last,
            min_p_first,
            ..options
        };
        let (order, weights) = ranked(&logits, temperature);
        check_ranked(&logits, &order, &weights, options);
    }
}

#[test]
fn a_sum_that_equals_top_p_has_reached_it() {
    let count = |probabilities: &[f32], top_p, masked: usize, backend| {
        let mut logits = Vec::from_iter(probabilities.iter().map(|p| p.ln()));
        logits.extend(vec![-INF; masked]);
        let (options, mut scratch) = (options(1.0, 0, top_p, 0.0), scratch(logits.len()));
        let found =
            Survivors::find_on(backend, &logits, options, &Default::default(), &mut scratch);
        found.unwrap().count()
    };
    for backend in Backend::available() {
        for masked in [0, 300] {
            assert_eq!(count(&[0.3, 0.1, 0.1, 0.5], 0.8, masked, backend), 2);
            for (top_p, kept) in [(0.4, 1), (0.7, 2), (0.9, 3), (0.90001, 4)] {
                assert_eq!(count(&[0.1, 0.2, 0.3, 0.4], top_p, masked, backend), kept);
            }
            for kept in 1..100 {
                assert_eq!(
                    count(&[0.01; 100], kept as f32 / 100.0, masked, backend),
                    kept
                );
            }
        }
    }
}

#[test]
fn a_draw_reports_the_log_softmax_whatever_the_filters() {
    for len in lengths() {
        let mut logits = logistic(len, -70.0, 2.0);
        logits
            .iter_mut()
            .skip(1)
            .step_by(2)
            .for_each(|logit| *logit = -INF);
        let (order, weights) = ranked(&logits, 1.0);
        let total: f64 = weights.iter().sum();
        let right =
            |token: usize| f64::from(logits[token]) - f64::from(logits[order[0]]) - total.ln();
        let (mut tokens, mut values, mut scratch) = ([0; 20], [0.0; 20], scratch(len));
        for options in [options(0.0, 0, 1.0, 0.0), options(3.0, 0, 0.9, 0.0)] {
            let mut found =
                Survivors::find(&logits, options, &Default::default(), &mut scratch).unwrap();
            let draw = found.draw(u64::MAX / 3, &mut tokens, &mut values);
            assert_eq!(draw.token, found.pick(u64::MAX / 3));
            assert_eq!(draw.top_tokens, &order[..len.div_ceil(2).min(20)]);
            let top = draw.top_tokens.iter().zip(draw.top_log_probabilities);
            for (&token, &value) in top.chain([(&draw.token, &draw.log_probability)]) {
                assert!(
                    (f64::from(value) - right(token)).abs() < 1e-5,
                    "{token} of {len}"
                );
            }
        }
    }
}

#[test]
fn min_p_at_the_very_ratio_of_a_logit() {
    for gap in (1..640).map(|tenths| -0.1 * tenths as f32) {
        for temperature in [0.3, 1.0, 7.0] {
            let near = [-1e-4, 0.0, 1e-4].map(|offset| (gap + offset) * temperature);
            let logits = [near[0], near[1], near[2], 0.0];
            let (order, weights) = ranked(&logits, temperature);
            let options = options(temperature, 0, 1.0, gap.exp());
            check_ranked(&logits, &order, &weights, options);
        }
    }
}

#[test]
fn a_million_logits() {
    let logits = logistic(1 << 20, 0.0, 0.5);
    let (order, weights) = ranked(&logits, 1.0);
    for (top_k, top_p) in [(0, 0.9), (300_000, 1.0), (50, 0.9)] {
        check_ranked(&logits, &order, &weights, options(1.0, top_k, top_p, 0.0));
    }
}

fn assert_draws_fit(logits: &[f32], options: SamplingOptions, draws: usize) {
    let (order, weights) = ranked(logits, options.temperature);
    let weights = &weights[..survivors(logits, &order, &weights, options, 0.0)];
    let (mut expected, total) = (vec![0.0; logits.len()], weights.iter().sum::<f64>());
    order
        .iter()
        .zip(weights)
        .for_each(|(&index, weight)| expected[index] = weight / total);
    let (mut scratch, mut rng) = (scratch(logits.len()), rng(1));
    for backend in Backend::available() {
        let mut counts = vec![0; logits.len()];
        for _ in 0..draws {
            counts[backend
                .sample_logits(logits, options, &mut scratch, &mut rng)
                .unwrap()] += 1;
        }
        assert_fits(&counts, &expected);
    }
}

#[test]
fn draws_follow_the_surviving_distribution() {
    let tied: Vec<f32> = logistic(300, 0.0, 0.5).iter().map(|x| x.round()).collect();
    for logits in [
        logistic(5, 0.0, 1.0),
        logistic(700, 9.0, 0.5),
        tied,
        vec![0.0, INF, 1.0, INF],
    ] {
        assert_draws_fit(&logits, SamplingOptions::default(), 10_000);
        assert_draws_fit(&logits, options(0.7, 40, 0.951, 0.0), 10_000);
        assert_draws_fit(&logits, options(1.5, 0, 0.901, 0.0), 10_000);
        assert_draws_fit(&logits, options(1.0, 0, 1.0, 0.1), 10_000);
        let flags = SamplingOptions {
            keep_ties: true,
            temperature_last: true,
            ..options(2.0, 30, 1.0, 0.0)
        };
        assert_draws_fit(&logits, flags, 10_000);
    }
}

#[test]
fn a_table_from_logits_holds_their_softmax() {
    let specials = [
        vec![0.0, -INF, -1e30, 1.0],
        vec![INF, 3.0, INF],
        vec![-1e10; 11],
    ];
    for logits in lengths()
        .map(|len| logistic(len, -50.0, 3.0))
        .chain(specials)
    {
        let table = AliasTable::from_logits(&logits, vec![0; logits.len()]).unwrap();
        check_table_from_logits(&logits, &table);
    }
}

#[test]
fn each_bad_input_gets_its_error_and_changes_nothing() {
    use SamplingError::*;
    let refuses = |logits: &[f32], options, error| {
        let (mut scratch, mut out) = (scratch(logits.len()), vec![7.0; logits.len()]);
        for backend in Backend::available() {
            assert_eq!(
                backend.pick_logits(logits, options, &mut scratch, 0),
                Err(error)
            );
            let result = backend.surviving_probabilities(logits, options, &mut scratch, &mut out);
            assert_eq!(result, Err(error));
            assert!(out.iter().all(|&p| p == 7.0));
        }
    };
    let mut table = AliasTable::new(&[1u32, 3], [0; 300]).unwrap();
    let mut refuses_logits = |logits: &[f32], error| {
        for options in [
            options(0.0, 0, 1.0, 0.0),
            options(1.0, 0, 1.0, 0.0),
            options(1.0, 3, 0.9, 0.1),
        ] {
            refuses(logits, options, error);
        }
        assert_eq!(table.rebuild_from_logits(logits), Err(error));
        assert_eq!(table.probability(1), 0.75);
    };
    refuses_logits(&[], Empty);
    for len in [1, 5, 16, 33, 300] {
        refuses_logits(&vec![-INF; len], AllZero);
        for (index, others) in
            (0..len).flat_map(|index| [(index, 1.0), (index, INF), (index, -INF)])
        {
            let mut logits = vec![others; len];
            logits[index] = f32::NAN;
            refuses_logits(&logits, NaN { index });
        }
    }
    for bad in [-0.1, 1e-31, 1e31, INF, f32::NAN] {
        refuses(&[1.0], options(bad, 0, 1.0, 0.0), BadTemperature);
    }
    for bad in [-0.1, 1.1, f32::NAN] {
        refuses(&[1.0], options(1.0, 0, bad, 0.0), BadTopP);
        refuses(&[1.0], options(1.0, 0, 1.0, bad), BadMinP);
    }

    let (backend, options, needed) = (
        Backend::detect(),
        SamplingOptions::default(),
        logit_scratch_len(2),
    );
    let result = backend.pick_logits(&[1.0; 2], options, &mut scratch(2)[1..], 0);
    assert_eq!(
        result,
        Err(StorageTooSmall {
            needed,
            found: needed - 1
        })
    );
    let result = backend.surviving_probabilities(&[1.0; 2], options, &mut scratch(2), &mut [0.0]);
    assert_eq!(
        result,
        Err(StorageTooSmall {
            needed: 2,
            found: 1
        })
    );
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_logits() {
    let folder = std::env::var("LOGITKIT_DATA").unwrap();
    let read = |name| -> Vec<f32> {
        let bytes = std::fs::read(format!("{folder}/scores/{name}")).unwrap();
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect()
    };
    let tokens = read("distilgpt2-logits-8x50257.f32");
    for row in tokens.chunks(50_257) {
        check(row, &[0.0, 0.7, 1.0, 2.0]);
    }
    assert_draws_fit(&tokens[..50_257], options(0.9, 40, 0.95, 0.0), 3000);
    assert_draws_fit(&tokens[..50_257], SamplingOptions::default(), 3000);
    for row in read("xgboost-margins-1797x10.f32").chunks(10) {
        check(row, &[1.0]);
    }
}
