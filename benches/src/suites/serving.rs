//! A whole serving step beside llama.cpp's chain, and what each setting costs on hard logits.

use std::env;
use std::hint::black_box;

use logitkit::{
    Backend, Bias, Edits, Penalties, SamplingOptions, Survivors, Xoshiro256PlusPlus,
    step_scratch_len,
};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};

use super::logits::{FILTERS, HARD, PLAIN, VOCABULARY, normal};
use crate::checks::{Frequencies, sampling_oracle as oracle};
use crate::peers::LlamaChain;
use crate::{Case, Role, Runner, Setup, data, timed};

/// llama.cpp's default settings.
const CHAIN: SamplingOptions = SamplingOptions {
    temperature: 0.8,
    top_k: 40,
    top_p: 0.95,
    min_p: 0.05,
    temperature_last: true,
    ..PLAIN
};

/// What is done with the survivors, given room for a list.
type Use = fn(Survivors, u64, &mut [usize], &mut [f32]) -> usize;

const DRAW: Use = |mut survivors, word, _, _| survivors.pick(word);
const LIST: Use = |mut survivors, _, tokens, numbers| survivors.list(tokens, numbers);
const REPORT: Use =
    |mut survivors, word, tokens, numbers| survivors.draw(word, &mut tokens[..5], numbers).token;

/// Hands the cases of serving steps to `runner`.
pub fn run(runner: &mut dyn Runner, setup: Setup) {
    let backend = setup.backend;
    let mut inputs =
        Vec::from([VOCABULARY, 151_936].map(|width| ("normal", width, normal(width, 3.0))));
    inputs.extend(data::scores(data::LOGITS).map(|rows| ("real", VOCABULARY, rows)));
    for (name, width, rows) in &inputs {
        let (input, width) = (format!("{width} {name}"), *width);
        if let Some(path) = env::var_os("LLAMA_LIB") {
            for (operation, edited, target) in [
                ("serving step", true, 8.0),
                ("serving, no edits", false, 1.0),
            ] {
                runner.case(operation, &input, &mut || {
                    let step = Step::new(backend, rows, width, CHAIN, edited);
                    let chain = LlamaChain::load(&path, width, CHAIN, &step.edits());
                    beside_llama(
                        step,
                        chain.expect("LLAMA_LIB names llama.cpp's library"),
                        target,
                    )
                });
            }
        }
        let step = |options| Step::new(backend, rows, width, options, false);
        for (operation, options, job, target) in [
            (
                "serving rule: a list against a draw, top-k",
                CHAIN,
                LIST,
                Some(1.0 / 1.5),
            ),
            (
                "serving rule: a list against a draw, min-p",
                FILTERS[3].1,
                LIST,
                Some(1.0 / 1.5),
            ),
            (
                "serving rule: log-probabilities against a draw",
                CHAIN,
                REPORT,
                None,
            ),
        ] {
            runner.case(operation, &input, &mut || {
                duel((step(options), job), step(options), target)
            });
        }
    }

    let vllm = SamplingOptions {
        keep_ties: true,
        min_p_first: true,
        temperature_last: false,
        ..CHAIN
    };
    let settings = FILTERS.map(|(name, options)| (name, options, false));
    for (setting, options, edited) in settings
        .into_iter()
        .chain([("keep_ties", vllm, false), ("whole step", CHAIN, true)])
    {
        let step = |rows: &[f32]| Step::new(backend, rows, VOCABULARY, options, edited);
        for (name, rows) in HARD {
            let operation = format!("serving rule: against normal logits, {setting}");
            runner.case(&operation, &format!("{VOCABULARY} {name}"), &mut || {
                duel((step(&rows()), DRAW), step(&inputs[0].2), Some(1.0 / 3.0))
            });
        }
    }
    for width in [10, 1000, VOCABULARY] {
        runner.case(
            "serving, one draw from weights",
            &width.to_string(),
            &mut || from_weights(width),
        );
    }
}

/// Rows of logits, and a request.
#[derive(Clone)]
struct Step {
    backend: Backend,
    rows: Vec<f32>,
    width: usize,
    options: SamplingOptions,
    bias: Vec<Bias>,
    history: Vec<u32>,
    allowed: Option<Vec<u32>>,
}

impl Step {
    /// If `edited`: 16 biases, penalties on 64 tokens, and a mask that allows a random half.
    fn new(
        backend: Backend,
        rows: &[f32],
        width: usize,
        options: SamplingOptions,
        edited: bool,
    ) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut tokens = |count| {
            Vec::from_iter(
                (0..count * usize::from(edited)).map(|_| rng.random_range(0..width as u32)),
            )
        };
        let bias = tokens(16)
            .into_iter()
            .map(|token| Bias { token, value: 2.0 });
        Self {
            backend,
            rows: rows.to_vec(),
            width,
            options,
            bias: bias.collect(),
            history: tokens(64),
            allowed: edited.then(|| rng.random_iter().take(width.div_ceil(32)).collect()),
        }
    }

    fn edits(&self) -> Edits<'_> {
        Edits {
            bias: &self.bias,
            penalties: Penalties {
                repetition: 1.1,
                presence: 0.5,
                frequency: 0.25,
                window: 64,
            },
            history: &self.history,
            prompt: &[],
            allowed: self.allowed.as_deref(),
        }
    }

    fn survivors<'a>(&self, row: &'a [f32], scratch: &'a mut [f32]) -> Survivors<'a> {
        Survivors::find_on(self.backend, row, self.options, &self.edits(), scratch).unwrap()
    }

    /// The first row's distribution, which is held to the oracle's.
    fn checked_distribution(&self) -> Vec<f32> {
        let (row, mut scratch) = (
            &self.rows[..self.width],
            vec![0.0; step_scratch_len(self.width)],
        );
        let edited = oracle::edited(row, &self.edits());
        let (order, weights) = oracle::ranked(&edited, self.options.temperature);
        oracle::check_ranked(&edited, &order, &weights, self.options);
        let (mut found, mut right) = (edited.clone(), edited.clone());
        self.survivors(row, &mut scratch)
            .probabilities_into(&mut found)
            .unwrap();
        self.backend
            .surviving_probabilities(&edited, self.options, &mut scratch, &mut right)
            .unwrap();
        assert!(found == right, "the edits are wrong");
        found
    }

    /// Times `job` on each row, which is fresh in the cache as a model leaves it.
    fn enter(
        self,
        case: &mut Case,
        role: Role,
        name: &str,
        mut job: impl FnMut(&Self, &[f32]) -> usize + 'static,
    ) {
        let mut row = vec![0.0; self.width];
        case.add(role, name, move || {
            let times = self.rows.chunks(self.width).map(|fresh| {
                row.copy_from_slice(fresh);
                timed(|| job(&self, &row))
            });
            times.sum()
        });
    }

    fn enter_ours(self, case: &mut Case, role: Role, name: &str, job: Use) {
        let (mut scratch, mut rng) = (
            vec![0.0; step_scratch_len(self.width)],
            Xoshiro256PlusPlus::seed_from_u64(2),
        );
        let (mut tokens, mut numbers) = ([0; 256], [0.0; 256]);
        self.enter(case, role, name, move |step, row| {
            job(
                step.survivors(row, &mut scratch),
                rng.random(),
                &mut tokens,
                &mut numbers,
            )
        });
    }
}

fn beside_llama(step: Step, mut chain: LlamaChain, target: f64) -> Case<'static> {
    let ours = step.checked_distribution();
    let (_, theirs) = chain.step(&step.rows[..step.width], step.allowed.as_deref());
    assert_eq!(theirs.len(), ours.iter().filter(|&&p| p > 0.0).count());
    for survivor in theirs {
        let error = ours[survivor.token as usize] / survivor.probability - 1.0;
        assert!(error.abs() < 1e-4, "llama.cpp has {survivor:?}");
    }
    let mut case = Case::new(step.rows.len() / step.width, Some(target));
    step.clone()
        .enter_ours(&mut case, Role::Ours, "logitkit", DRAW);
    step.enter(&mut case, Role::Peer, "llama.cpp", move |step, row| {
        chain.step(row, step.allowed.as_deref()).0
    });
    case
}

/// One of our jobs, beside our own draw as the yardstick.
fn duel((step, job): (Step, Use), yardstick: Step, target: Option<f64>) -> Case<'static> {
    step.checked_distribution();
    let mut case = Case::new(step.rows.len() / step.width, target);
    step.enter_ours(&mut case, Role::Ours, "logitkit", job);
    yardstick.enter_ours(&mut case, Role::Peer, "yardstick", DRAW);
    case
}

fn from_weights(width: usize) -> Case<'static> {
    type Draw = fn(&[f32], &mut Xoshiro256PlusPlus) -> usize;
    let draws: [(Role, &str, Draw); 3] = [
        (Role::Ours, "logitkit", |weights, rng| {
            logitkit::sample_weights(weights, rng).unwrap()
        }),
        (Role::Peer, "WeightedIndex", |weights, rng| {
            WeightedIndex::new(weights).unwrap().sample(rng)
        }),
        (Role::Peer, "sum, then running sum", |weights, rng| {
            let mut left = rng.random::<f32>() * weights.iter().sum::<f32>();
            let passed = weights.iter().position(|weight| {
                left -= weight;
                left < 0.0
            });
            passed.unwrap_or(weights.len() - 1)
        }),
    ];
    let rows = Vec::from_iter(normal(width, 1.0).into_iter().map(f32::exp));
    let mut case = Case::new(rows.len() / width, Some(1.0));
    for (role, name, draw) in draws {
        let (rows, mut rng) = (rows.clone(), Xoshiro256PlusPlus::seed_from_u64(2));
        let frequencies = Frequencies::new(rows[..width].iter().map(|&x| f64::from(x)));
        frequencies.check(name, (0..2000).map(|_| draw(&rows[..width], &mut rng)));
        case.add(role, name, move || {
            timed(|| {
                rows.chunks(width)
                    .for_each(|row| _ = black_box(draw(row, &mut rng)))
            })
        });
    }
    case
}
