//! Proves tables exactly, by adding up their slots and trying the words at each slot's edges.

use logitkit_core::rand_core::Rng;
use logitkit_core::{AliasTable, SamplingError, Weight};

use crate::support::{assert_fits, rng, uniform, with_subnormals};

type Table = AliasTable<Vec<u64>>;

const UNITS: u64 = 1 << 31;

fn build<W: Weight>(weights: &[W]) -> Result<Table, SamplingError> {
    AliasTable::new(weights, vec![u64::MAX; weights.len()])
}

/// Each item's units, read from the documented format, after checking that `pick` agrees with it.
fn units(table: &Table) -> Vec<u64> {
    let all = table.len() as u128 * u128::from(UNITS);
    let first_word = |unit: u64| (u128::from(unit) << 64).div_ceil(all);
    let mut units = vec![0; table.len()];
    for (index, slot) in table.slots().iter().enumerate() {
        let start = index as u64 * UNITS;
        let (split, alias) = (start + (slot >> 32), *slot as u32 as usize);
        for (item, from, to) in [(index, start, split), (alias, split, start + UNITS)] {
            if from != to {
                units[item] += to - from;
                assert_eq!(table.pick(first_word(from) as u64), item);
                assert_eq!(table.pick((first_word(to) - 1) as u64), item);
            }
        }
    }
    units
}

/// Checks the table of `weights` against `exact`, which is in the same proportions.
#[track_caller]
fn prove_against<W: Weight>(weights: &[W], exact: &[f64]) {
    let table = build(weights).unwrap();
    AliasTable::from_slots(table.slots()).unwrap();
    let n = weights.len() as f64;
    let top = exact.iter().copied().fold(0.0, f64::max);
    let total: f64 = exact
        .chunks(4096)
        .map(|c| c.iter().map(|w| w / top).sum::<f64>())
        .sum();
    let mut reported = vec![f64::NAN; weights.len()];
    table.probabilities_into(&mut reported).unwrap();
    for (item, units) in units(&table).into_iter().enumerate() {
        let (share, p) = (units as f64 / (n * UNITS as f64), exact[item] / top / total);
        assert!(
            exact[item] > 0.0 || units == 0,
            "item {item} has no weight, but {units} units"
        );
        assert!(
            (share - p).abs() <= 0.5f64.powi(30) / n + 1e-9 * p,
            "item {item}: {share}, {p}"
        );
        assert_eq!(reported[item], share);
    }
    for item in [0, weights.len() / 2, weights.len() - 1] {
        assert_eq!(table.probability(item), reported[item]);
    }
    assert_eq!(table.probability(weights.len()), 0.0);
}

#[track_caller]
fn prove<W: Weight + Into<f64> + Sync>(weights: &[W]) {
    let shares_of_top = with_subnormals(true, || {
        let wide = weights.iter().map(|&w| w.into());
        let top = wide.clone().fold(0.0, f64::max);
        Vec::from_iter(wide.map(|w: f64| w / top))
    });
    prove_against(weights, &shares_of_top);
}

#[track_caller]
fn prove_u64(weights: &[u64]) {
    prove_against(
        weights,
        &weights.iter().map(|&w| w as f64).collect::<Vec<_>>(),
    );
}

#[test]
fn one_weight_among_many_zeros_is_always_drawn() {
    for (zeros, weight) in [(19_999, 0.7f32), (49_999, 0.1)] {
        let mut weights = vec![0.0; zeros];
        weights.push(weight);
        prove(&weights);
        assert_eq!(build(&weights).unwrap().probability(zeros), 1.0);
        weights.reverse();
        prove(&weights);
    }
}

#[test]
fn no_item_is_lost_among_2_to_the_24() {
    let mut weights = vec![2.0f32; 1 << 24];
    weights[1 << 23..].fill(1.0);
    prove(&weights);
}

#[test]
fn a_million_near_equal_weights() {
    let mut rng = rng(1);
    let noise: Vec<f64> = (0..1_000_000).map(|_| uniform(&mut rng)).collect();
    prove(&noise.iter().map(|u| 1.0 + u * 1e-9).collect::<Vec<_>>());
    prove(
        &noise
            .iter()
            .map(|u| (0.1 + u * 1e-7) as f32)
            .collect::<Vec<_>>(),
    );
}

#[test]
fn extreme_weights() {
    prove(&[f64::MAX; 2]);
    prove(&[f32::MAX; 5]);
    prove(&[u32::MAX; 7]);
    prove_u64(&[u64::MAX; 3]);
    prove_u64(&[u64::MAX, 1, 0, u64::MAX - 1, 1 << 63, 4]);
    prove(&[f64::MAX, 5e-324, 0.0, -0.0, 1.0]);
    prove(&[1, 2, 0, 5].map(f64::from_bits));
    prove(&[1, 2, 0, 5].map(f32::from_bits));
    prove(&[0x7F_FFFF, 0x80_0000, 0x100_0000, 0x40_0000].map(f32::from_bits));
}

#[test]
fn one_item() {
    prove(&[1u32]);
    prove(&[5e-324]);
    prove(&[f32::MAX]);
    prove_u64(&[u64::MAX]);
}

#[test]
fn evenly_spaced_words_give_each_index_exactly_its_weight() {
    let mut rng = rng(2);
    let mut weights = vec![0u32; 4096];
    for _ in 0..1 << 20 {
        weights[(uniform(&mut rng).powf(0.3) * 4096.0) as usize] += 1;
    }
    let floats: Vec<f32> = weights.iter().map(|&w| w as f32).collect();
    for table in [build(&weights).unwrap(), build(&floats).unwrap()] {
        for offset in [0, 1 << 43, (1 << 44) - 1] {
            let mut counts = vec![0; 4096];
            (0..1 << 20).for_each(|step| counts[table.pick((step << 44) + offset)] += 1);
            assert_eq!(counts, weights);
        }
    }
}

#[test]
fn seeded_random_weights() {
    let mut rng = rng(3);
    for len in (1..300).chain([1000, 4097, 70_001]) {
        for spread in [0, 2, 12, 64] {
            let mut word = || rng.next_u64().unbounded_shr(rng.next_u32() % (spread + 1));
            let mut words: Vec<u64> = (0..len).map(|_| word()).collect();
            words
                .iter_mut()
                .filter(|word| **word % 5 == 0)
                .for_each(|word| *word = 0);
            words[len / 2] |= 1 << 62;
            prove_u64(&words);
            prove(&words.iter().map(|&w| (w >> 61) as u32).collect::<Vec<_>>());
            prove(&words.iter().map(|&w| w as f32 * 1e-30).collect::<Vec<_>>());
            prove(
                &words
                    .iter()
                    .map(|&w| f64::from_bits(w >> 2))
                    .collect::<Vec<_>>(),
            );
        }
    }
}

#[test]
fn each_bad_input_gets_its_error_and_keeps_the_old_table() {
    use SamplingError::*;
    let mut table = AliasTable::new(&[1u32, 2, 3], [0; 4]).unwrap();
    let before = table;
    let cases: [(&[f32], _); 9] = [
        (&[], Empty),
        (&[0.0, -0.0], AllZero),
        (&[1.0, -1e-45], Negative { index: 1 }),
        (&[f32::NEG_INFINITY, f32::NAN], Negative { index: 0 }),
        (&[1.0, -0.0, f32::NAN], NaN { index: 2 }),
        (&[-f32::NAN], NaN { index: 0 }),
        (&[0.0, f32::INFINITY], Infinite { index: 1 }),
        (&[f32::INFINITY, -1.0], Infinite { index: 0 }),
        (
            &[1.0; 5],
            StorageTooSmall {
                needed: 5,
                found: 4,
            },
        ),
    ];
    for (weights, error) in cases {
        let wide: Vec<f64> = with_subnormals(true, || weights.iter().map(|&w| w.into()).collect());
        assert_eq!(table.rebuild(weights), Err(error));
        assert_eq!(table.rebuild(&wide), Err(error));
    }
    assert_eq!(table.rebuild(&[0u32; 2]), Err(AllZero));
    assert_eq!(table.rebuild(&[0u64; 2]), Err(AllZero));
    assert_eq!(table.slots(), before.slots());
    assert_eq!(
        table.probabilities_into(&mut [0.0; 2]),
        Err(StorageTooSmall {
            needed: 3,
            found: 2
        })
    );
}

#[test]
fn a_rebuild_may_change_the_length() {
    let mut storage = [0; 8];
    let mut table = AliasTable::new(&[1u32; 5], &mut storage).unwrap();
    for weights in [&[3u32, 1][..], &[1, 2, 3, 4, 5, 6, 7, 8]] {
        table.rebuild(weights).unwrap();
        assert_eq!(table.slots(), build(weights).unwrap().slots());
    }
}

#[test]
fn stored_slots_are_checked() {
    let error = |slots| AliasTable::from_slots(slots).err();
    assert_eq!(error(&[]), Some(SamplingError::Empty));
    assert_eq!(error(&[0, 2]), Some(SamplingError::BadSlot { index: 1 }));
    assert_eq!(
        error(&[1 << 63, 1]),
        Some(SamplingError::BadSlot { index: 0 })
    );
}

#[test]
fn fill_sample_and_pick_agree() {
    for len in [1, 7, 1000, 600_000] {
        let table = build(&(1..=len).collect::<Vec<u32>>()).unwrap();
        for count in [0, 1, 15, 16, 17, 64, 333] {
            let (mut filler, mut sampler, mut words) = (rng(4), rng(4), rng(4));
            let mut draws = vec![0; count];
            table.fill(&mut filler as &mut dyn Rng, &mut draws);
            for draw in draws {
                assert_eq!(draw as usize, table.sample(&mut sampler));
                assert_eq!(draw as usize, table.pick(words.next_u64()));
            }
            assert_eq!(filler, words);
        }
    }
}

#[test]
fn draws_follow_the_weights() {
    let table = build(&(0..100).collect::<Vec<u32>>()).unwrap();
    let (mut rng, mut counts) = (rng(5), [0; 100]);
    (0..200_000).for_each(|_| counts[table.sample(&mut rng)] += 1);
    assert_fits(
        &counts,
        &(0..100).map(|w| f64::from(w) / 4950.0).collect::<Vec<_>>(),
    );
}

/// A change to these values is a breaking change.
#[test]
fn draws_are_pinned() {
    let mut draws = [0; 12];
    build(&[0.1f32, 0.0, 2.5, 0.7, 1.0, 0.3])
        .unwrap()
        .fill(&mut rng(42), &mut draws);
    assert_eq!(draws, [4, 2, 2, 4, 4, 3, 2, 3, 2, 2, 3, 5]);

    let mut rng = rng(43);
    let weights: Vec<f64> = (0..10_000).map(|_| uniform(&mut rng)).collect();
    let table = build(&weights).unwrap();
    let hash = |hash: u64, value: u64| (hash ^ value).wrapping_mul(0x100_0000_01B3).rotate_left(7);
    let slots = table.slots().iter().copied().fold(0, hash);
    let draws = (0..10_000)
        .map(|_| table.sample(&mut rng) as u64)
        .fold(0, hash);
    assert_eq!((slots, draws), (3750297944610046882, 15731509279932175756));
}
