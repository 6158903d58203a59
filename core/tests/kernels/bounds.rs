//! The error bounds.

use logitkit_core::{Backend, logaddexp};

use crate::inputs::{SPECIALS, from_fn, uniform};
use crate::oracle::{Oracle, Precision, check_row};

crate::for_both_floats!(
    every_short_length,
    hard_sums,
    temperatures,
    extreme_magnitudes,
    pairs,
    sixteen_million_scores
);

fn every_short_length<T: Precision>() {
    for len in 0..=300 {
        for reach in [0.01, 1.0, 10.0, 100.0, 1000.0] {
            check_row::<T>(&uniform(len, reach), T::of(1.0));
        }
    }
}

/// Rows that plain sums, and sums rescaled block by block, get wrong.
fn hard_rows<T: Precision>(len: usize) -> impl Iterator<Item = Vec<T>> {
    let along = move |index| index as f64 / len as f64;
    // Each of these terms is just under half a step of the top's 1.
    let lost_beside_one = (0.49 * T::EPS).ln();
    (0..6).map(move |row| {
        from_fn(len, |index| match row {
            0 => 3.0 * along(index),
            1 => {
                if index == 0 {
                    0.0
                } else {
                    -17.0
                }
            }
            2 => {
                if index == len - 1 {
                    0.0
                } else {
                    lost_beside_one
                }
            }
            3 => {
                if index == len / 2 {
                    0.1
                } else {
                    -0.3
                }
            }
            4 => 200.0 * along(index) - 200.0,
            _ => -30.0 * along(index),
        })
    })
}

fn hard_sums<T: Precision>() {
    for len in [
        255, 257, 1000, 2049, 4097, 8193, 16_384, 16_385, 50_257, 300_001,
    ] {
        hard_rows::<T>(len).for_each(|row| check_row(&row, T::of(1.0)));
    }
}

fn sixteen_million_scores<T: Precision>() {
    let len = 1 << 24;
    for row in hard_rows::<T>(len).take(2).chain([uniform(len + 3, 80.0)]) {
        check_row(&row, T::of(1.0));
    }
}

fn temperatures<T: Precision>() {
    for t in [1e-30, 1e-3, 0.3, 0.7, 1.9, 50.0, 1e30] {
        for len in (0..40).chain([300, 20_000]) {
            check_row::<T>(&uniform(len, 5.0), T::of(t));
            check_row::<T>(&uniform(len, 60.0 * t), T::of(t));
        }
    }
}

fn extreme_magnitudes<T: Precision>() {
    for len in [2, 3, 50, 5000] {
        for t in [1.0, 0.5, 4.0] {
            check_row::<T>(&uniform(len, -T::LEAST), T::of(t));
            check_row::<T>(&uniform(len, T::LEAST_NORMAL), T::of(t));
            check_row::<T>(&from_fn(len, |_| T::LEAST), T::of(t));
            check_row::<T>(&from_fn(len, |index| 1e6 + index as f64 % 7.0), T::of(t));
        }
    }
}

fn pairs<T: Precision>() {
    let scores = [
        uniform(60, 1.0),
        uniform(61, 400.0),
        SPECIALS.map(T::of).into(),
        vec![T::of(0.0)],
    ]
    .concat();
    for &a in &scores {
        for &b in &scores {
            Oracle::new(&[a, b], T::of(1.0)).check_logsumexp(logaddexp(a, b), "logaddexp");
        }
    }
}

/// Beside a top of 0, a probability over that of the top is exp of its score, rounded once more.
#[test]
#[ignore = "takes a minute in a release build"]
fn exp_of_every_f32() {
    let mut row = vec![0.0_f32; 1 << 16];
    let mut output = row.clone();
    let mut worst = 0.0_f64;
    for first in ((-0.0_f32).to_bits()..=f32::NEG_INFINITY.to_bits()).step_by(row.len() - 1) {
        for (score, bits) in row[1..].iter_mut().zip(first..) {
            *score = f32::from_bits(bits.min(f32::NEG_INFINITY.to_bits()));
        }
        let right: Vec<f64> = row.iter().map(|&x| f64::from(x).exp()).collect();
        for backend in Backend::available() {
            backend.softmax_into(&row, &mut output).unwrap();
            for ((&x, &found), right) in row.iter().zip(&output).zip(&right) {
                if found == 0.0 && x < -64.0 {
                    continue;
                }
                let error =
                    (f64::from(found) / f64::from(output[0]) / right - 1.0).abs() / f32::EPS;
                let share = error / (3.0 - 0.65 * f64::from(x));
                assert!(
                    found.is_normal() && share <= 1.0,
                    "exp({x:e}) is {error} off on {backend:?}"
                );
                worst = worst.max(share);
            }
        }
    }
    println!("the worst error is {worst:.2} of (3 + 0.65 |x|) EPSILON");
}
