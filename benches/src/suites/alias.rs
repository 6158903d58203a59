//! Alias tables beside rand_distr, on the same generator.

use std::hint::black_box;
use std::rc::Rc;

use logitkit::{AliasSampler, Weight, Xoshiro256PlusPlus};
use logitkit_rten_softmax::rten_softmax;
use rand::distr::weighted::WeightedIndex;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::Distribution;
use rand_distr::weighted::{AliasableWeight, WeightedAliasIndex};

use crate::{Case, Role, Runner, timed};

type Generator = Xoshiro256PlusPlus;

const SIZES: [usize; 8] = [2, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
const DRAWS: usize = 4096;

/// Hands the alias cases to `runner`.
pub fn run(runner: &mut dyn Runner) {
    for items in SIZES {
        let input = format!("{items} items");
        let target = (items <= 100_000).then_some(5.0);
        runner.case("alias sample", &input, &mut || sample(items, target));
        let target = target.or((items == 10_000_000).then_some(3.5));
        runner.case("alias fill", &input, &mut || fill(items, target));
    }
    for items in SIZES {
        runner.case("alias build", &format!("{items} f32, uniform"), &mut || {
            build(items, uniform)
        });
    }
    runner.case("alias build", "50257 logits", &mut || from_logits(50_257));
    for items in [100_000, 3_000_000] {
        let mut case = |input: &str, make: &mut dyn FnMut() -> Case<'static>| {
            runner.case("alias build", &format!("{items} {input}"), make);
        };
        case("f32, Zipf shuffled", &mut || build(items, shuffled_zipf));
        case("f32, Zipf in order", &mut || {
            build(items, |items, _| zipf(items))
        });
        case("f32, equal", &mut || {
            build(items, |items, _| vec![0.1f32; items])
        });
        case("f64, uniform", &mut || {
            build(items, |n, rng| converted(n, rng, f64::from))
        });
        case("u32, uniform", &mut || {
            build(items, |n, rng| converted(n, rng, |w| (w * 1e3) as u32))
        });
    }
}

fn uniform(items: usize, rng: &mut Generator) -> Vec<f32> {
    (0..items).map(|_| rng.random()).collect()
}

fn converted<W>(items: usize, rng: &mut Generator, convert: fn(f32) -> W) -> Vec<W> {
    uniform(items, rng).into_iter().map(convert).collect()
}

/// Word counts to the power 0.75, as in negative sampling.
fn zipf(items: usize) -> Vec<f32> {
    (1..=items).map(|rank| (rank as f32).powf(-0.75)).collect()
}

fn shuffled_zipf(items: usize, rng: &mut Generator) -> Vec<f32> {
    let mut weights = zipf(items);
    weights.shuffle(rng);
    weights
}

fn sample(items: usize, target: Option<f64>) -> Case<'static> {
    draws(items, target, |sampler, rng, out| {
        out.fill_with(|| sampler.sample(rng) as u32)
    })
}

fn fill(items: usize, target: Option<f64>) -> Case<'static> {
    draws(items, target, AliasSampler::fill)
}

fn draws(
    items: usize,
    target: Option<f64>,
    ours: impl Fn(&AliasSampler, &mut Generator, &mut [u32]) + 'static,
) -> Case<'static> {
    let weights: Rc<[f32]> = uniform(items, &mut Generator::seed_from_u64(1)).into();
    let mut case = Case::new(DRAWS, target);
    let sampler = AliasSampler::new(&weights).unwrap();
    enter(
        &mut case,
        Role::Ours,
        "logitkit",
        &weights,
        move |rng, out| ours(&sampler, rng, out),
    );
    let alias = WeightedAliasIndex::new(weights.to_vec()).unwrap();
    enter(
        &mut case,
        Role::Peer,
        "WeightedAliasIndex",
        &weights,
        move |rng, out| {
            out.fill_with(|| alias.sample(rng) as u32);
        },
    );
    let cumulative = WeightedIndex::new(weights.iter()).unwrap();
    enter(
        &mut case,
        Role::Peer,
        "WeightedIndex",
        &weights,
        move |rng, out| {
            out.fill_with(|| cumulative.sample(rng) as u32);
        },
    );
    enter_generator(&mut case);
    case
}

/// Enters a contender whose drawn items have the mean weight that they should.
fn enter(
    case: &mut Case,
    role: Role,
    name: &str,
    weights: &[f32],
    fill: impl Fn(&mut Generator, &mut [u32]) + 'static,
) {
    let (mut rng, mut out) = (Generator::seed_from_u64(2), vec![0; DRAWS]);
    fill(&mut rng, &mut out);
    let moment = |power| {
        weights
            .iter()
            .map(|&w| f64::from(w).powi(power))
            .sum::<f64>()
    };
    let drawn: f64 = out
        .iter()
        .map(|&item| f64::from(weights[item as usize]))
        .sum();
    assert!(
        (drawn / DRAWS as f64 - moment(2) / moment(1)).abs() < 0.02,
        "{name} is wrong"
    );
    case.add(role, name, move || {
        timed(|| fill(&mut rng, black_box(&mut out)))
    });
}

/// The floor: one word from the generator a draw.
fn enter_generator(case: &mut Case) {
    let (mut rng, mut out) = (Generator::seed_from_u64(2), vec![0u64; DRAWS]);
    case.add(Role::Reference, "generator alone", move || {
        timed(|| black_box(&mut out).fill_with(|| rng.random()))
    });
}

/// Builds from enough different weights that no branch predictor can learn them.
fn build<W: Weight + AliasableWeight + Into<f64> + 'static>(
    items: usize,
    weights: impl Fn(usize, &mut Generator) -> Vec<W>,
) -> Case<'static> {
    let mut rng = Generator::seed_from_u64(3);
    let count = 200_000usize.div_ceil(items);
    let sets: Rc<[Vec<W>]> = (0..count).map(|_| weights(items, &mut rng)).collect();
    let expected = sets[0][0].into() / sets[0].iter().map(|&w| w.into()).sum::<f64>();
    let mut sampler = AliasSampler::new(&sets[0]).unwrap();
    assert!((sampler.clone().probability(0) - expected).abs() < 1e-9);

    let mut case = Case::new(items * count, (items >= 100_000).then_some(1.5));
    let ours = sets.clone();
    case.add(Role::Ours, "logitkit", move || {
        timed(|| {
            ours.iter()
                .for_each(|set| drop(black_box(AliasSampler::new(set).unwrap())))
        })
    });
    let ours = sets.clone();
    case.add(Role::Reference, "logitkit rebuild", move || {
        timed(|| {
            ours.iter()
                .for_each(|set| black_box(&mut sampler).rebuild(set).unwrap())
        })
    });
    case.add(Role::Peer, "WeightedAliasIndex", move || {
        let owned = sets.to_vec();
        timed(|| {
            for set in owned {
                black_box(WeightedAliasIndex::new(set).unwrap());
            }
        })
    });
    case
}

fn from_logits(items: usize) -> Case<'static> {
    let logits = converted(items, &mut Generator::seed_from_u64(4), |uniform| {
        8.0 * uniform
    });
    let softmax = |mut logits: Vec<f32>| {
        rten_softmax(&mut logits);
        logits
    };
    let ours = AliasSampler::from_logits(&logits).unwrap().probability(0);
    assert!((ours / f64::from(softmax(logits.clone())[0]) - 1.0).abs() < 1e-4);

    let (mut case, copy) = (Case::new(items, None), logits.clone());
    case.add(Role::Ours, "logitkit", move || {
        timed(|| AliasSampler::from_logits(&copy).unwrap())
    });
    case.add(Role::Peer, "rten softmax + WeightedAliasIndex", move || {
        let owned = logits.clone();
        timed(|| WeightedAliasIndex::new(softmax(owned)).unwrap())
    });
    case
}
