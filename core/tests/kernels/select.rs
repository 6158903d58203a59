//! Argmax, argmin, top-k and the comparators.

use std::cmp::Ordering::{Greater, Less};

use logitkit_core::{Backend, Score, order};

use crate::inputs::{SPECIALS, from_fn, sprinkled, uniform, words};
use crate::oracle::{Precision, first_best, ranking};

crate::for_both_floats!(extremes_of_floats, top_k_of_any_size, comparators);

#[track_caller]
fn check_extremes<T: Score>(scores: &[T]) {
    let right = (first_best(scores, Greater), first_best(scores, Less));
    for backend in Backend::available() {
        let found = (backend.argmax(scores), backend.argmin(scores));
        assert_eq!(found, right, "{} scores on {backend:?}", scores.len());
    }
}

/// Puts each of `specials` in each place of short rows and some of long ones, then takes matrices.
fn check_type<T: Score>(scores: impl Fn(usize) -> Vec<T>, specials: &[T]) {
    for len in (0..=300).chain([1023, 1025, 2049, 4097, 20_001]) {
        let mut scores = scores(len + 15);
        (0..16).for_each(|start| check_extremes(&scores[start..][..len]));
        for &special in specials {
            check_extremes(&vec![special; len]);
            for place in (0..len).rev().step_by(1 + len / 301 * 7) {
                let ordinary = std::mem::replace(&mut scores[place], special);
                check_extremes(&scores[..len]);
                scores[place] = ordinary;
            }
        }
    }
    for width in (1..=300).chain([5000]) {
        let mut scores = scores(width * 37);
        for (word, &special) in words(width).zip(specials.iter().cycle()).take(50) {
            scores[word as usize % (width * 37)] = special;
        }
        let right: Vec<_> = scores
            .chunks(width)
            .flat_map(|row| first_best(row, Greater))
            .collect();
        for backend in Backend::available() {
            let mut found = vec![usize::MAX; right.len()];
            backend.rows_argmax(&scores, width, &mut found).unwrap();
            assert_eq!(found, right, "width {width} on {backend:?}");
        }
    }
}

fn extremes_of_floats<T: Precision>() {
    let with_ties = |len| {
        uniform::<f64>(len, 40.0)
            .iter()
            .map(|x| T::of(x.round()))
            .collect()
    };
    check_type(
        with_ties,
        &[f64::NAN, -f64::NAN, f64::INFINITY, f64::NEG_INFINITY].map(T::of),
    );
    for len in (1..100).chain([5000, 9000]) {
        check_extremes::<T>(&sprinkled(len, 1 + len as u64 / 20));
        check_extremes::<T>(&from_fn(len, |index| [-0.0, 0.0][index % 2]));
        check_extremes::<T>(&from_fn(len, |index| [0.0, -0.0][index % 2]));
    }
}

#[test]
fn extremes_of_integers() {
    let random = |len| words(len).take(len);
    check_type(
        |len| random(len).map(|word| word as i8 / 2).collect(),
        &[i8::MIN, i8::MAX],
    );
    check_type(
        |len| random(len).map(|word| word as u8 / 2 + 64).collect(),
        &[0, u8::MAX],
    );
    check_type(
        |len| random(len).map(|word| word as i16).collect(),
        &[i16::MIN, i16::MAX],
    );
    check_type(
        |len| random(len).map(|word| word as i32).collect(),
        &[i32::MIN, i32::MAX],
    );
}

#[test]
fn rows_of_long_blocks() {
    let mut floats = uniform::<f32>(140_001, 5.0);
    let mut bytes = vec![0_i8; 530_001];
    // Each place comes before the last, so it must win the tie.
    for (place, special) in [
        (140_000, 9.0),
        (139_999, -9.0),
        (65_535, 9.0),
        (4096, -9.0),
        (1, 9.0),
        (70_000, f32::NAN),
    ] {
        floats[place] = special;
        bytes[place + 390_000] = special as i8;
        check_extremes(&floats[1..]);
        check_extremes(&bytes[1..]);
    }
}

#[test]
fn indices_past_2_to_the_24_are_exact() {
    let mut scores = vec![0.0_f32; (1 << 24) + 100];
    scores[(1 << 24) + 1] = 1.0;
    scores[(1 << 24) + 3] = -1.0;
    check_extremes(&scores);
}

/// The zeros are untouched pages, so this needs little memory.
#[test]
#[cfg(target_arch = "x86_64")]
fn indices_past_2_to_the_32_are_exact() {
    let mut scores = vec![0_u8; (1 << 32) + 10_000];
    scores[(1 << 32) + 77] = 1;
    for backend in Backend::available() {
        assert_eq!(backend.argmax(&scores), Some((1 << 32) + 77));
    }
}

fn top_k_of_any_size<T: Precision>() {
    for len in (0..140).chain([511, 512, 777, 5000]) {
        let rows: [Vec<T>; 8] = [
            uniform(len, 9.0),
            sprinkled(len, 3),
            sprinkled(len, 100),
            from_fn(len, |index| index as f64),
            from_fn(len, |index| -((index % 256) as f64)),
            from_fn(len, |index| [0.0, -0.0, -1.0][index % 3]),
            from_fn(len, |index| {
                if index % 50 == 49 {
                    1.0
                } else {
                    f64::NEG_INFINITY
                }
            }),
            from_fn(len, |_| SPECIALS[len % SPECIALS.len()]),
        ];
        for scores in rows {
            let right = ranking(&scores);
            for k in [0, 1, 2, 5, 40, 192, 193, len / 3, len, len + 1] {
                for backend in Backend::available() {
                    let mut found = vec![usize::MAX; k];
                    let count = backend.top_k(&scores, &mut found);
                    assert_eq!(
                        found[..count],
                        right[..k.min(len)],
                        "{k} of {len} on {backend:?}"
                    );
                    assert!(found[count..].iter().all(|&index| index == usize::MAX));
                }
            }
        }
    }
}

fn comparators<T: Precision>() {
    let scores = [
        sprinkled::<T>(500, 3),
        vec![T::of(0.0); 9],
        sprinkled(50, 2),
    ]
    .concat();
    let right = ranking(&scores);
    let mut pairs: Vec<(T, u32)> = scores.iter().copied().zip(0..).collect();
    let mut by_key = pairs.clone();
    pairs.sort_by(order::by_score);
    by_key.sort_by_key(|pair| order::key(pair.0));
    for sorted in [&pairs, &by_key] {
        assert!(
            sorted
                .iter()
                .map(|pair| pair.1 as usize)
                .eq(right.iter().copied())
        );
    }
    pairs.sort_unstable_by(order::by_integer);
    assert!(
        pairs
            .iter()
            .map(|pair| pair.1)
            .eq((0..scores.len() as u32).rev())
    );
}
