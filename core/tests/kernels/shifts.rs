//! Rows that make a guessed or shared shift fail.

use logitkit_core::{Backend, Rows};

use crate::inputs::{bits, from_fn, uniform, words};
use crate::oracle::{Oracle, Precision, check_row};

crate::for_both_floats!(
    a_rise_anywhere,
    rows_far_apart,
    lone_scores,
    near_the_furthest_shift
);

/// In place too, where a rise finds the scores before it overwritten.
fn check_in_place<T: Precision>(scores: &[T]) {
    check_row(scores, T::of(1.0));
    for backend in Backend::available() {
        let (mut in_place, mut apart) = (scores.to_vec(), scores.to_vec());
        backend.softmax(&mut in_place);
        backend.softmax_into(scores, &mut apart).unwrap();
        assert!(bits(&in_place) == bits(&apart), "on {backend:?}");
    }
}

fn a_rise_anywhere<T: Precision>() {
    let far = T::NEGLIGIBLE;
    for len in [40, 300, 700, 5000] {
        for rise in [0.3, 0.9, 1.1, 1.2, 1.4, 2.0, 2.3, 1e4, 1e30].map(|times| times * far) {
            for place in [1, 17, len / 3, len / 2, len - 20, len - 1] {
                let mut scores = uniform::<T>(len, 3.0);
                scores[place] = T::of(rise);
                check_in_place(&scores);
                scores[place] = T::of(-rise);
                check_in_place(&scores);
            }
            // A hill, whose slope has scores just within and just past the shift's reach.
            check_in_place::<T>(&from_fn(len, |at| {
                rise * (3.0 * at as f64 / len as f64).sin()
            }));
        }
    }
}

/// Each row is right, and has the bits that it has alone, wherever its neighbours lie.
fn rows_far_apart<T: Precision>() {
    for width in [8, 9, 17, 31, 64, 100, 256, 500] {
        for (apart, spread) in [(0.5, 1.0), (1.0, 1.5), (2.0, 0.05), (1e3, 1.0)] {
            let mut scores = uniform::<T>(width * 70, spread * T::NEGLIGIBLE);
            for (row, word) in scores.chunks_mut(width).zip(words(width)) {
                let level = apart * T::NEGLIGIBLE * (word as i64 as f64 / i64::MAX as f64);
                row.iter_mut()
                    .for_each(|score| *score = T::of(score.wide() + level));
            }
            for backend in Backend::available() {
                let mut together = scores.clone();
                Rows::of(width)
                    .backend(backend)
                    .softmax(&mut together)
                    .unwrap();
                for (row, found) in scores.chunks(width).zip(together.chunks(width)) {
                    Oracle::new(row, T::of(1.0)).check_softmax(found, backend.name());
                    let mut alone = row.to_vec();
                    backend.softmax(&mut alone);
                    assert_eq!(bits(found), bits(&alone), "on {backend:?}");
                }
            }
        }
    }
}

/// Its term is not 1, but its share must be.
fn lone_scores<T: Precision>() {
    for len in [8, 33, 1000] {
        for (index, score) in uniform::<T>(400, 90.0).into_iter().enumerate() {
            let mut scores = vec![T::of([f64::NEG_INFINITY, -1e30][index % 2]); len];
            scores[[0, len / 2, len - 1][index % 3]] = score;
            check_in_place(&scores);
        }
    }
}

fn near_the_furthest_shift<T: Precision>() {
    for level in (80_000..84_000)
        .step_by(97)
        .flat_map(|level| [level, -level])
    {
        for len in [20, 600] {
            let scores = from_fn::<T>(2 * len, |at| f64::from(level) + (at * at % 83) as f64);
            check_in_place(&scores[..len]);
            for backend in Backend::available() {
                let (mut together, mut alone) = (scores.clone(), scores.clone());
                Rows::of(len)
                    .backend(backend)
                    .softmax(&mut together)
                    .unwrap();
                alone.chunks_mut(len).for_each(|row| backend.softmax(row));
                assert_eq!(bits(&together), bits(&alone), "on {backend:?}");
            }
        }
    }
}
