//! Weighted draws without replacement beside rand and rand_distr.

use std::hint::black_box;

use logitkit::{DistinctSampler, Xoshiro256PlusPlus};
use rand::seq::index::sample_weighted;
use rand::{RngExt, SeedableRng};
use rand_distr::Distribution;
use rand_distr::weighted::WeightedTreeIndex;

use crate::checks::Frequencies;
use crate::{Case, Role, Runner, never_slower, timed};

const CHECKED_DRAWS: usize = 20_000;

/// Hands the cases of distinct draws to `runner`.
pub fn run(runner: &mut dyn Runner) {
    for (count, items) in [(3, 10), (10, 1000), (10, 100_000), (10_000, 100_000)] {
        let input = format!("{count} of {items}");
        runner.case("distinct, same weights", &input, &mut || {
            case(count, items, false)
        });
        runner.case("distinct, new weights", &input, &mut || {
            case(count, items, true)
        });
    }
}

fn case(count: usize, items: usize, rebuild: bool) -> Case<'static> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let weights: Vec<f64> = (0..items).map(|_| rng.random()).collect();
    let sets = 1000usize.div_ceil(count).min(1_000_000 / items);
    let mut case = Case::new(sets * count, never_slower(items));
    let expected = Frequencies::new(chances_of_inclusion(&weights, count));
    type Draw = Box<dyn FnMut(&[f64], &mut Xoshiro256PlusPlus, &mut [u32])>;
    let mut enter = |role, name, mut draw: Draw| {
        let (weights, mut rng, mut out) = (weights.clone(), rng.clone(), vec![0; count]);
        let mut drawn = Vec::new();
        while drawn.len() < CHECKED_DRAWS {
            draw(&weights, &mut rng, &mut out);
            out.sort_unstable();
            assert!(out.is_sorted_by(|a, b| a < b), "{name} drew an item twice");
            drawn.extend(out.iter().map(|&item| item as usize));
        }
        expected.check(name, drawn);
        case.add(role, name, move || {
            timed(|| (0..sets).for_each(|_| draw(&weights, &mut rng, black_box(&mut out))))
        });
    };

    let mut sampler = DistinctSampler::new(&weights).unwrap();
    let ours: Draw = Box::new(move |weights, rng, out| {
        if rebuild {
            sampler.rebuild(weights).unwrap();
        }
        sampler.fill(rng, out).unwrap();
    });
    enter(Role::Ours, "logitkit", ours);

    let reservoir: Draw = Box::new(move |weights, rng, out| {
        let items = sample_weighted(rng, items, |item| weights[item], count).unwrap();
        out.iter_mut()
            .zip(items)
            .for_each(|(draw, item)| *draw = item as u32);
    });
    enter(Role::Peer, "sample_weighted", reservoir);

    let mut tree = WeightedTreeIndex::<f64>::new(&weights).unwrap();
    let draw_and_remove: Draw = Box::new(move |weights, rng, out| {
        if rebuild {
            tree = WeightedTreeIndex::new(weights).unwrap();
        }
        for draw in &mut *out {
            *draw = tree.sample(rng) as u32;
            tree.update(*draw as usize, 0.0).unwrap();
        }
        if !rebuild {
            out.iter()
                .for_each(|&item| tree.update(item as usize, weights[item as usize]).unwrap());
        }
    });
    enter(Role::Peer, "WeightedTreeIndex", draw_and_remove);
    case
}

/// Each item's chance to be among `count` distinct draws, by Rosén's approximation: it is drawn if
/// its exponential clock rings before the time at which `count` are expected to have rung.
fn chances_of_inclusion(weights: &[f64], count: usize) -> Vec<f64> {
    let chances = |time: f64| weights.iter().map(move |weight| -(-weight * time).exp_m1());
    let mut time = 1.0;
    for _ in 0..30 {
        time *= count as f64 / chances(time).sum::<f64>();
    }
    chances(time).collect()
}
