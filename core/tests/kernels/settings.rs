//! What `Rows` adds to the short forms.

use std::mem::MaybeUninit;

use logitkit_core::{Backend, Rows, ScoreError};

use crate::inputs::{bits, sprinkled, uniform};
use crate::oracle::{Oracle, Precision};

crate::for_both_floats!(logsumexp_at_a_temperature, uninitialised_outputs);

fn logsumexp_at_a_temperature<T: Precision>() {
    for backend in Backend::available() {
        for (width, t) in [(1, 0.5), (3, 0.7), (10, 4.0), (50, 0.01), (2000, 30.0)] {
            let (scores, mut sums) = (uniform::<T>(width * 37, 9.0), [T::default(); 37]);
            let rows = Rows::of(width).temperature(T::of(t)).backend(backend);
            rows.logsumexp(&scores, &mut sums).unwrap();
            for (row, sum) in scores.chunks(width).zip(sums) {
                Oracle::new(row, T::of(t)).check_logsumexp(sum, backend.name());
            }
        }
    }
}

#[expect(
    unsafe_code,
    reason = "it reads what the calls promise to have written"
)]
fn uninitialised_outputs<T: Precision>() {
    for backend in Backend::available() {
        for width in [1, 5, 9, 16, 77, 1031] {
            let (rows, scores) = (
                Rows::of(width).backend(backend),
                sprinkled::<T>(width * 19, 500),
            );
            let mut slots = vec![MaybeUninit::<T>::uninit(); scores.len()];
            let mut right = scores.clone();
            rows.softmax(&mut right).unwrap();
            rows.uninit().softmax_into(&scores, &mut slots).unwrap();
            // SAFETY: a call that succeeds writes every slot.
            let found: Vec<T> = slots
                .iter()
                .map(|slot| unsafe { slot.assume_init() })
                .collect();
            assert_eq!(bits(&found), bits(&right));
        }
    }
}

#[test]
fn one_value_serves_every_type() {
    let rows = Rows::of(2).temperature(0.1);
    let (mut singles, mut doubles, mut best) = ([0.0_f32, 1.0], [0.0_f64, 1.0], [9; 2]);
    rows.log_softmax(&mut singles).unwrap();
    rows.log_softmax(&mut doubles).unwrap();
    rows.argmax(&[1_i8, 2, 4, 3], &mut best).unwrap();
    assert!((singles[0] + 10.000_045).abs() < 1e-5);
    // A temperature rounded to `f32` would be off by 1e-7.
    assert!((doubles[0] + 10.000_045_398_899_218).abs() < 1e-13);
    assert_eq!(best, [1, 0]);
}

#[test]
fn only_calls_that_use_a_temperature_check_it() {
    let (rows, mut sums, mut best) = (Rows::of(2).temperature(0.0), [7.0_f32], [9]);
    assert_eq!(
        rows.logsumexp(&[0.0_f32, 1.0], &mut sums),
        Err(ScoreError::Temperature)
    );
    assert_eq!(rows.argmax(&[0.0, 1.0], &mut best), Ok(()));
    assert_eq!((sums, best), ([7.0], [1]));
}

#[test]
fn the_portable_back_end_is_the_last() {
    assert_eq!(Backend::available().last(), Some(Backend::portable()));
}
