//! Infinities, NaN and masks.

use logitkit_core::Backend;

use crate::inputs::{SPECIALS, bits, from_fn, sprinkled, uniform};
use crate::oracle::{Precision, check_row};

const INF: f32 = f32::INFINITY;

crate::for_both_floats!(each_value_in_each_place, mixtures, long_rows);

fn each_value_in_each_place<T: Precision>() {
    for len in 1..=300 {
        let mut scores = uniform::<T>(len, 4.0);
        for place in 0..len {
            let ordinary = scores[place];
            for special in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1e30] {
                scores[place] = T::of(special);
                check_row(&scores, T::of(1.0));
            }
            scores[place] = ordinary;
        }
    }
}

fn mixtures<T: Precision>() {
    for len in 1..=70 {
        check_row::<T>(&sprinkled(len, 5), T::of(1.0));
        for a in SPECIALS {
            for b in SPECIALS {
                check_row::<T>(
                    &from_fn(len, |index| if index == len / 3 { a } else { b }),
                    T::of(1.0),
                );
                check_row::<T>(
                    &from_fn(len, |index| if index % 2 == 0 { a } else { b }),
                    T::of(0.7),
                );
            }
        }
    }
}

fn long_rows<T: Precision>() {
    for special in SPECIALS {
        for stretch in [
            0..1,
            19_000..19_001,
            42_999..43_000,
            0..19_000,
            3000..43_000,
            0..43_000,
        ] {
            let mut scores = uniform::<T>(43_000, 4.0);
            scores[stretch].fill(T::of(special));
            check_row(&scores, T::of(1.0));
        }
    }
}

#[test]
fn rows_too_long_for_the_caches() {
    for special in [INF, -INF, f32::NAN] {
        let mut scores = vec![-INF; (4 << 20) + 5];
        scores[70_000..70_003].fill(special);
        check_row(&scores, 1.0);
    }
}

#[test]
fn documented_values() {
    let mut one_high = vec![-17.0; 131_072];
    one_high[0] = 0.0;
    // Scores, then the first softmax, the first log-softmax and the logsumexp.
    let table: [(&[f32], [f32; 3]); 6] = [
        (&[-INF, -INF], [0.0, -INF, -INF]),
        (&[5.0, -INF, -1e30], [1.0, 0.0, 5.0]),
        (&[INF, 3.0, INF, INF, INF], [0.25, -1.386_294_4, INF]),
        (&[-1e10; 11], [1.0 / 11.0, -2.397_895_3, -1e10]),
        (&[0.0, -40.0], [1.0, -4.248_354e-18, 4.248_354e-18]),
        (&one_high, [0.994_603, -0.005_411_6, 0.005_411_6]),
    ];
    for backend in Backend::available() {
        assert_eq!(backend.logsumexp::<f32>(&[]), -INF);
        for (scores, right) in table {
            let (mut plain, mut logs) = (scores.to_vec(), scores.to_vec());
            backend.softmax(&mut plain);
            backend.log_softmax(&mut logs);
            let found = [plain[0], logs[0], backend.logsumexp(scores)];
            let near =
                |(found, right): (&f32, f32)| *found == right || (found / right - 1.0).abs() < 1e-5;
            assert!(
                found.iter().zip(right).all(near),
                "{found:?} is not {right:?} on {backend:?}"
            );
        }
    }
}

#[test]
fn any_nan_counts() {
    for payload in [0x7f80_0001, 0x7fc0_01ff, 0xffff_ffff, 0x7fc0_0180] {
        for backend in Backend::available() {
            let mut scores = [1.0, f32::from_bits(payload), 2.0];
            backend.softmax(&mut scores);
            assert_eq!(bits(&scores), [None; 3]);
        }
    }
}
