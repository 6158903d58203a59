//! One draw from logits, beside the usual samplers on each peer's softmax.

use std::hint::black_box;
use std::ops::Range;

use logitkit::{SamplingOptions, Xoshiro256PlusPlus, logit_scratch_len};
use rand::SeedableRng;
use rand_distr::{Distribution, Normal};

use crate::checks;
use crate::peers::{Method, Sampler, Softmax, padded};
use crate::{Case, Role, Runner, Setup, data, never_slower, timed};

type Generator = Xoshiro256PlusPlus;

pub(super) const VOCABULARY: usize = 50_257;
pub(super) const PLAIN: SamplingOptions = SamplingOptions {
    temperature: 1.0,
    top_k: 0,
    top_p: 1.0,
    min_p: 0.0,
    keep_ties: false,
    temperature_last: false,
    min_p_first: false,
};
pub(super) const FILTERS: [(&str, SamplingOptions); 5] = [
    ("draw from logits", PLAIN),
    (
        "top-k 40, top-p 0.95",
        SamplingOptions {
            top_k: 40,
            top_p: 0.95,
            ..PLAIN
        },
    ),
    (
        "top-p 0.95",
        SamplingOptions {
            top_p: 0.95,
            ..PLAIN
        },
    ),
    (
        "min-p 0.05",
        SamplingOptions {
            min_p: 0.05,
            ..PLAIN
        },
    ),
    (
        "top-k 5000",
        SamplingOptions {
            top_k: 5000,
            ..PLAIN
        },
    ),
];

type Rows = fn() -> Vec<f32>;

/// Logits that slow a careless sampler.
pub(super) const HARD: [(&str, Rows); 8] = [
    ("nearly flat", || normal(VOCABULARY, 0.1)),
    ("flat", || normal(VOCABULARY, 0.0)),
    ("tied", || changed(0.5, |_, x| x.round().min(1.0))),
    ("rounded to bf16", || {
        changed(3.0, |_, x| f32::from_bits((x - 60.0).to_bits() & !0xFFFF))
    }),
    ("spread", || normal(VOCABULARY, 25.0)),
    ("masked", || changed(3.0, |_, x| mask_half(x))),
    ("ascending", || ascending(VOCABULARY)),
    ("every eighth rising", || {
        changed(
            0.0,
            |at, _| if at % 8 == 0 { at as f32 / 4096.0 } else { 0.0 },
        )
    }),
];

/// Hands the cases of draws from logits to `runner`.
pub fn run(runner: &mut dyn Runner, setup: Setup) {
    for (filter, (operation, options)) in FILTERS.into_iter().enumerate() {
        let mut enter = |input: &str, width, rows: &dyn Fn() -> Vec<f32>| {
            let input = format!("{width} {input}");
            runner.case(operation, &input, &mut || {
                case(setup, rows(), width, options)
            });
        };
        if let Some(rows) = data::scores(data::LOGITS) {
            enter("real", VOCABULARY, &|| rows.clone());
        }
        enter("normal", VOCABULARY, &|| normal(VOCABULARY, 3.0));
        if filter < 3 {
            for (name, rows) in HARD {
                enter(name, VOCABULARY, &rows);
            }
            for width in [10, 100, 1000, 262_144] {
                enter("normal", width, &|| normal(width, 3.0));
            }
        }
    }
}

/// Enough rows that no branch predictor can learn them.
pub(super) fn normal(width: usize, deviation: f32) -> Vec<f32> {
    let logits = Normal::new(0.0, deviation)
        .unwrap()
        .sample_iter(Generator::seed_from_u64(1));
    logits
        .take(width * 100_000usize.div_ceil(width).max(4))
        .collect()
}

/// Normal logits, each changed in the light of its index.
fn changed(deviation: f32, change: fn(usize, f32) -> f32) -> Vec<f32> {
    let logits = normal(VOCABULARY, deviation).into_iter().enumerate();
    logits
        .map(|(at, logit)| change(at % VOCABULARY, logit))
        .collect()
}

fn mask_half(logit: f32) -> f32 {
    if logit.to_bits() & 1 == 0 {
        logit
    } else {
        f32::NEG_INFINITY
    }
}

fn ascending(width: usize) -> Vec<f32> {
    let mut rows = normal(width, 3.0);
    rows.chunks_mut(width)
        .for_each(|row| row.sort_by(f32::total_cmp));
    rows
}

fn case(setup: Setup, rows: Vec<f32>, width: usize, options: SamplingOptions) -> Case<'static> {
    let mut case = Case::new(rows.len() / width, never_slower(width));
    let check = checks::logit_draws(&rows[..width], options);

    // A draw may overwrite its logits, which are fresh in the cache as a model leaves them.
    type Draw = Box<dyn FnMut(&mut [f32], Range<usize>, &mut Generator) -> usize>;
    let mut enter = |role, name: &str, mut draw: Draw| {
        let (rows, mut rng) = (rows.clone(), Generator::seed_from_u64(2));
        let batch_len = width * 1000usize.div_ceil(width);
        let mut batch = padded(vec![0.0; batch_len]);
        check(role, name, &mut || {
            batch[..width].copy_from_slice(&rows[..width]);
            draw(&mut batch, 0..width, &mut rng)
        });
        case.add(role, name, move || {
            let times = rows.chunks(batch_len).map(|fresh| {
                batch[..batch_len].copy_from_slice(fresh);
                timed(|| {
                    for start in (0..batch_len).step_by(width) {
                        black_box(draw(&mut batch, start..start + width, &mut rng));
                    }
                })
            });
            times.sum()
        });
    };

    let mut scratch = vec![0.0; logit_scratch_len(width)];
    let ours: Draw = Box::new(move |all, row, rng| {
        setup
            .backend
            .sample_logits(&all[row], options, &mut scratch, rng)
            .unwrap()
    });
    enter(Role::Ours, "logitkit", ours);
    for method in Method::all(options, width) {
        for softmax in Softmax::all(setup) {
            let name = format!("{} + {}", softmax.name(), method.name());
            let mut sampler = Sampler::new(setup.instructions, softmax, method, options);
            let peer: Draw = Box::new(move |all, row, rng| sampler.draw(all, row, rng));
            enter(Role::Peer, &name, peer);
        }
    }
    case
}
