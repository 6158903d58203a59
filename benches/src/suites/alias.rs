//! Alias tables beside rand_distr, on the same generator.

use std::hint::black_box;
use std::rc::Rc;

use logitkit::{AliasSampler, Weight, Xoshiro256PlusPlus};
use rand::distr::weighted::WeightedIndex;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::Distribution;
use rand_distr::weighted::{AliasableWeight, WeightedAliasIndex};

use crate::checks::{self, Frequencies};
use crate::peers::{Softmax, padded};
use crate::{Case, Role, Runner, Setup, never_slower, timed};

type Generator = Xoshiro256PlusPlus;

const SIZES: [usize; 8] = [2, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
const DRAWS: usize = 4096;
const CHECKED_DRAWS: usize = 50_000;
const BUILD_TARGET: Option<f64> = Some(1.5);

/// Hands the alias cases to `runner`.
pub fn run(runner: &mut dyn Runner, setup: Setup) {
    for items in SIZES {
        let input = format!("{items} items");
        let target = match items {
            ..=100_000 => Some(5.0),
            10_000_000 => Some(3.5),
            _ => never_slower(items),
        };
        runner.case("alias sample", &input, &mut || sample(items, target));
        runner.case("alias fill", &input, &mut || fill(items, target));
    }
    for items in SIZES {
        runner.case("alias build", &format!("{items} f32, uniform"), &mut || {
            build(items, uniform)
        });
    }
    runner.case("alias build", "50257 logits", &mut || {
        from_logits(setup, 50_257)
    });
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
    let weights = uniform(items, &mut Generator::seed_from_u64(1));
    let expected = Frequencies::new(weights.iter().copied());
    let mut case = Case::new(DRAWS, target);
    let sampler = AliasSampler::new(&weights).unwrap();
    enter(
        &mut case,
        Role::Ours,
        "logitkit",
        &expected,
        move |rng, out| ours(&sampler, rng, out),
    );
    let alias = WeightedAliasIndex::new(weights.clone()).unwrap();
    enter(
        &mut case,
        Role::Peer,
        "WeightedAliasIndex",
        &expected,
        move |rng, out| {
            out.fill_with(|| alias.sample(rng) as u32);
        },
    );
    let cumulative = WeightedIndex::new(&weights).unwrap();
    enter(
        &mut case,
        Role::Peer,
        "WeightedIndex",
        &expected,
        move |rng, out| {
            out.fill_with(|| cumulative.sample(rng) as u32);
        },
    );
    enter_generator(&mut case);
    case
}

/// Enters a contender whose draws are as frequent as `expected`.
fn enter(
    case: &mut Case,
    role: Role,
    name: &str,
    expected: &Frequencies,
    fill: impl Fn(&mut Generator, &mut [u32]) + 'static,
) {
    let (mut rng, mut out) = (Generator::seed_from_u64(2), vec![0; CHECKED_DRAWS]);
    fill(&mut rng, &mut out);
    expected.check(name, out.iter().map(|&item| item as usize));
    out.truncate(DRAWS);
    case.add(role, name, move || {
        timed(|| fill(&mut rng, black_box(&mut out)))
    });
}

/// rand_distr's table is private, so its draws are checked.
fn check_peer<W: AliasableWeight>(
    name: &str,
    table: WeightedAliasIndex<W>,
    expected: &Frequencies,
) {
    let draws = table.sample_iter(Generator::seed_from_u64(2));
    expected.check(name, draws.take(CHECKED_DRAWS));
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
    let first = &sets[0];
    checks::alias_table(&AliasSampler::new(first).unwrap(), first);
    let mut sampler = AliasSampler::new(&[1.0]).unwrap();
    sampler.rebuild(first).unwrap();
    // On a copy, since a sampler that was asked for a probability rebuilds more slowly.
    checks::alias_table(&sampler.clone(), first);
    let (table, expected) = (
        WeightedAliasIndex::new(first.clone()),
        Frequencies::new(first.iter().copied()),
    );
    check_peer("WeightedAliasIndex", table.unwrap(), &expected);

    let mut case = Case::new(items * count, BUILD_TARGET);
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

fn from_logits(setup: Setup, items: usize) -> Case<'static> {
    let logits = converted(items, &mut Generator::seed_from_u64(4), |uniform| {
        8.0 * uniform
    });
    checks::alias_table_from_logits(
        &AliasSampler::from_logits_on(setup.backend, &logits).unwrap(),
        &logits,
    );
    let expected = Frequencies::new(logits.iter().map(|&logit| f64::from(logit).exp()));

    let (mut case, copy) = (Case::new(items, BUILD_TARGET), logits.clone());
    case.add(Role::Ours, "logitkit", move || {
        timed(|| AliasSampler::from_logits_on(setup.backend, &copy).unwrap())
    });
    for softmax in Softmax::all(setup) {
        let name = format!("{} + WeightedAliasIndex", softmax.name());
        let build = move |mut logits: Vec<f32>| {
            softmax.in_place(&mut logits, 0..items);
            logits.truncate(items);
            WeightedAliasIndex::new(logits).unwrap()
        };
        let logits = padded(logits.clone());
        check_peer(&name, build(logits.clone()), &expected);
        case.add(Role::Peer, &name, move || {
            let owned = logits.clone();
            timed(|| build(owned))
        });
    }
    case
}
