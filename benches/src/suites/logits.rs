//! One draw from logits, beside softmax with `WeightedIndex` and beside samplers that sort.

use std::hint::black_box;

use logitkit::{Backend, SamplingOptions, Xoshiro256PlusPlus, logit_scratch_len};
use logitkit_rten_softmax::rten_softmax;
use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Normal};

use crate::{Case, Role, Runner, data, timed};

type Generator = Xoshiro256PlusPlus;

const VOCABULARY: usize = 50_257;
const PLAIN: SamplingOptions = SamplingOptions {
    temperature: 1.0,
    top_k: 0,
    top_p: 1.0,
    min_p: 0.0,
};
const FILTERS: [(&str, SamplingOptions); 5] = [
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

/// Hands the cases of draws from logits to `runner`.
pub fn run(runner: &mut dyn Runner) {
    for (filter, (operation, options)) in FILTERS.into_iter().enumerate() {
        let mut enter = |input: &str, width, target, rows: &dyn Fn() -> Vec<f32>| {
            let input = format!("{width} {input}");
            runner.case(operation, &input, &mut || {
                case(rows(), width, options, target)
            });
        };
        if let Some(rows) = data::scores(data::LOGITS) {
            enter("real", VOCABULARY, (filter < 3).then_some(10.0), &|| {
                rows.clone()
            });
        }
        enter("normal", VOCABULARY, (filter == 0).then_some(10.0), &|| {
            normal(VOCABULARY, 3.0)
        });
        if filter < 3 {
            enter("nearly flat", VOCABULARY, None, &|| normal(VOCABULARY, 0.1));
            enter("flat", VOCABULARY, None, &|| normal(VOCABULARY, 0.0));
            enter("tied", VOCABULARY, None, &|| {
                normal(VOCABULARY, 0.5)
                    .iter()
                    .map(|x| x.round().min(1.0))
                    .collect()
            });
            enter("spread", VOCABULARY, None, &|| normal(VOCABULARY, 25.0));
            enter("masked", VOCABULARY, None, &|| {
                normal(VOCABULARY, 3.0).into_iter().map(mask_half).collect()
            });
            enter("ascending", VOCABULARY, None, &|| ascending(VOCABULARY));
            for width in [10, 100, 1000, 262_144] {
                enter("normal", width, None, &|| normal(width, 3.0));
            }
        }
    }
}

/// Enough rows that no branch predictor can learn them.
fn normal(width: usize, deviation: f32) -> Vec<f32> {
    let logits = Normal::new(0.0, deviation)
        .unwrap()
        .sample_iter(Generator::seed_from_u64(1));
    logits
        .take(width * 100_000usize.div_ceil(width).max(4))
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

fn case(
    rows: Vec<f32>,
    width: usize,
    options: SamplingOptions,
    target: Option<f64>,
) -> Case<'static> {
    let mut case = Case::new(rows.len() / width, target);
    let mut scratch = vec![0.0; logit_scratch_len(width)];
    let mut survivors = vec![0.0; width];
    logitkit::surviving_probabilities(&rows[..width], options, &mut scratch, &mut survivors)
        .unwrap();

    // A draw may overwrite its logits, which are fresh in the cache as a model leaves them.
    type Draw = Box<dyn FnMut(&mut [f32], &mut Generator) -> usize>;
    let mut enter = |role, name: &str, mut draw: Draw| {
        let (rows, mut row, mut rng) =
            (rows.clone(), vec![0.0; width], Generator::seed_from_u64(2));
        for _ in 0..5 {
            row.copy_from_slice(&rows[..width]);
            assert!(
                survivors[draw(&mut row, &mut rng)] > 0.0,
                "{name} drew a logit that is cut"
            );
        }
        let mut batch = vec![0.0; width * 1000usize.div_ceil(width)];
        case.add(role, name, move || {
            let times = rows.chunks(batch.len()).map(|fresh| {
                batch.copy_from_slice(fresh);
                timed(|| {
                    batch
                        .chunks_mut(width)
                        .for_each(|row| _ = black_box(draw(row, &mut rng)))
                })
            });
            times.sum()
        });
    };

    for backend in Backend::available() {
        let role = if backend == Backend::detect() {
            Role::Ours
        } else {
            Role::Reference
        };
        let mut scratch = scratch.clone();
        enter(
            role,
            backend.name(),
            Box::new(move |row, rng| {
                backend
                    .sample_logits(row, options, &mut scratch, rng)
                    .unwrap()
            }),
        );
    }
    if options == PLAIN {
        enter(
            Role::Peer,
            "rten softmax + WeightedIndex",
            Box::new(|row, rng| {
                rten_softmax(row);
                WeightedIndex::new(&*row).unwrap().sample(rng)
            }),
        );
        enter(
            Role::Reference,
            "rten softmax + a running sum",
            Box::new(|row, rng| {
                rten_softmax(row);
                let mut left: f32 = rng.random();
                let index = row.iter().position(|p| {
                    left -= p;
                    left < 0.0
                });
                index.unwrap_or(0)
            }),
        );
    } else {
        let mut sorter = Sorter {
            options,
            select_first: false,
            keys: Vec::new(),
        };
        if (1..width).contains(&options.top_k) || options.min_p > 0.0 {
            let mut sorter = Sorter {
                select_first: true,
                ..sorter.clone()
            };
            enter(
                Role::Peer,
                "select, then sort",
                Box::new(move |row, rng| sorter.sample(row, rng)),
            );
        }
        enter(
            Role::Peer,
            "sort",
            Box::new(move |row, rng| sorter.sample(row, rng)),
        );
    }
    case
}

/// The usual sampler, at temperature 1 and with no allocation: sort, then walk down the ranking.
#[derive(Clone)]
struct Sorter {
    options: SamplingOptions,
    /// Whether to apply top-k and min-p first, and sort only what they leave.
    select_first: bool,
    /// A logit and its index in one integer, the least for the best: the fastest way to sort them.
    keys: Vec<u64>,
}

impl Sorter {
    fn sample(&mut self, logits: &mut [f32], rng: &mut Generator) -> usize {
        let SamplingOptions {
            top_k,
            top_p,
            min_p,
            ..
        } = self.options;
        let key =
            |(logit, index): (&f32, u64)| u64::from(flip((logit + 0.0).to_bits())) << 32 | index;
        let keys = &mut self.keys;
        keys.clear();
        if self.select_first && min_p > 0.0 {
            let floor = logits.iter().copied().fold(f32::MIN, f32::max) + min_p.ln();
            keys.extend(
                logits
                    .iter()
                    .zip(0..)
                    .filter(|pair| *pair.0 >= floor)
                    .map(key),
            );
        } else {
            keys.extend(logits.iter().zip(0..logits.len() as u64).map(key));
        }
        if self.select_first && top_k > 0 {
            keys.select_nth_unstable(top_k);
            keys.truncate(top_k);
        }
        keys.sort_unstable();
        keys.truncate(if top_k > 0 { top_k } else { usize::MAX });

        let ranked = &mut logits[..keys.len()];
        for (logit, key) in ranked.iter_mut().zip(&*keys) {
            *logit = f32::from_bits(flip((key >> 32) as u32));
        }
        rten_softmax(ranked);
        let (least, mut sum, mut kept) = (ranked[0] * min_p, 0.0, 0);
        while kept < ranked.len() && sum < top_p && ranked[kept] >= least {
            sum += ranked[kept];
            ranked[kept] = sum;
            kept += 1;
        }
        let point = rng.random::<f32>() * sum;
        keys[ranked[..kept].partition_point(|&sum| sum < point)] as u32 as usize
    }
}

/// Turns a float's bits into an integer that falls as the float rises, and back.
fn flip(bits: u32) -> u32 {
    if bits >> 31 == 0 {
        bits ^ (u32::MAX >> 1)
    } else {
        bits
    }
}
