//! Draws without replacement.

use logitkit_core::rand_core::Rng;
use logitkit_core::{DistinctTable, SamplingError, Weight, distinct_storage_len};

use crate::support::{Stuck, assert_fits, rng, uniform};

fn build<W: Weight>(weights: &[W]) -> DistinctTable<Vec<f64>> {
    DistinctTable::new(weights, vec![f64::NAN; distinct_storage_len(weights.len())]).unwrap()
}

/// Checks how often each ordered triple comes up against the product of its three chances.
#[track_caller]
fn assert_triples_fit<W: Weight>(weights: &[W], exact: &[f64]) {
    let n = weights.len();
    let chance = |item: usize, drawn: &[usize]| {
        let left = (0..n)
            .filter(|other| !drawn.contains(other))
            .map(|other| exact[other]);
        if drawn.contains(&item) {
            0.0
        } else {
            exact[item] / left.sum::<f64>()
        }
    };
    let triples = (0..n * n * n).map(|cell| (cell / n / n, cell / n % n, cell % n));
    let expected = triples.map(|(a, b, c)| chance(a, &[]) * chance(b, &[a]) * chance(c, &[a, b]));

    let (mut table, mut rng) = (build(weights), rng(1));
    let (mut counts, mut draws) = (vec![0; n * n * n], [0; 3]);
    for _ in 0..100_000 {
        table.fill(&mut rng, &mut draws).unwrap();
        counts[draws.iter().fold(0, |cell, &draw| cell * n + draw as usize)] += 1;
    }
    assert_fits(&counts, &expected.collect::<Vec<_>>());
}

#[test]
fn ordered_triples_have_the_right_chances() {
    let weights = [5u32, 1, 0, 2, 9, 3, 1, 4, 0, 7, 2];
    let exact = weights.map(f64::from);
    assert_triples_fit(&weights, &exact);
    assert_triples_fit(&weights.map(|w| u64::from(w) << 60), &exact);
    assert_triples_fit(&weights.map(f32::from_bits), &exact);
    assert_triples_fit(&weights.map(|w| f64::from_bits(w.into())), &exact);
    assert_triples_fit(&exact.map(|w| f64::MAX / 10.0 * w), &exact);
}

#[test]
fn first_draws_from_a_deep_tree_follow_the_weights() {
    let weights: Vec<u32> = (0..1000).map(|item| item * 7 % 10).collect();
    let (mut table, mut rng, mut counts) = (build(&weights), rng(5), [0; 1000]);
    for _ in 0..100_000 {
        let mut draws = [0; 2];
        table.fill(&mut rng, &mut draws).unwrap();
        counts[draws[0] as usize] += 1;
    }
    assert_fits(
        &counts,
        &weights
            .iter()
            .map(|&w| f64::from(w) / 4500.0)
            .collect::<Vec<_>>(),
    );
}

#[test]
fn small_weights_keep_their_ratios_once_a_huge_one_is_drawn() {
    let weights = [1e-200, 1e100, 3e-200, 2e-200, 0.0];
    assert_triples_fit(&weights, &weights);
}

#[test]
fn ratios_hold_down_to_the_stated_limit() {
    let exact = [1e-200, 1e100, 3e-200, 2e-200];
    assert_triples_fit(&[1e-292, 1e308, 3e-292, 2e-292], &exact);
}

#[test]
fn any_words_draw_each_positive_weight_once() {
    let mut rng = rng(2);
    for len in 1..130 {
        let mut weight = || match rng.next_u32() % 5 {
            0 => 0.0,
            1 => 5e-324,
            2 => f64::from_bits(rng.next_u64() % f64::MAX.to_bits()),
            _ => uniform(&mut rng),
        };
        let mut weights: Vec<f64> = (0..len).map(|_| weight()).collect();
        weights[len / 3] = [0.5, f64::MAX][len % 2];
        let positive: Vec<u32> = (0..len as u32)
            .filter(|&i| weights[i as usize].to_bits() > 0)
            .collect();
        let mut table = build(&weights);
        for rng in [
            &mut Stuck(0) as &mut dyn Rng,
            &mut Stuck(u64::MAX),
            &mut rng,
        ] {
            let mut draws = vec![0; positive.len()];
            table.fill(rng, &mut draws).unwrap();
            draws.sort();
            assert_eq!(draws, positive);
        }
    }
}

/// A change to these values is a breaking change.
#[test]
fn draws_are_pinned_and_leave_the_table_as_it_was() {
    let mut table = build(&(0..1000).map(|w| w as f32 * 0.1).collect::<Vec<_>>());
    for _ in 0..2 {
        let mut draws = [0; 6];
        table.fill(&mut rng(42), &mut draws).unwrap();
        assert_eq!(draws, [97, 716, 423, 946, 994, 883]);
        table.fill(&mut rng(3), &mut [0; 900]).unwrap();
    }
}

#[test]
fn each_bad_input_gets_its_error_and_changes_nothing() {
    use SamplingError::*;
    let mut table = DistinctTable::new(&[0u32, 2, 0], [0.0; 9]).unwrap();
    assert_eq!(table.rebuild::<f32>(&[]), Err(Empty));
    assert_eq!(table.rebuild(&[0u32]), Err(AllZero));
    assert_eq!(table.rebuild(&[1.0, -1.0]), Err(Negative { index: 1 }));
    assert_eq!(table.rebuild(&[f32::NAN]), Err(NaN { index: 0 }));
    assert_eq!(table.rebuild(&[f64::INFINITY]), Err(Infinite { index: 0 }));
    assert_eq!(
        table.rebuild(&[1u64; 9]),
        Err(StorageTooSmall {
            needed: 16,
            found: 9
        })
    );
    let mut draws = [9; 2];
    assert_eq!(
        table.fill(&mut rng(4), &mut draws),
        Err(TooFewItems {
            needed: 2,
            found: 1
        })
    );
    table.fill(&mut rng(4), &mut []).unwrap();
    table.fill(&mut rng(4), &mut draws[..1]).unwrap();
    assert_eq!(draws, [1, 9]);
}
