//! `f16` and `bf16`, against the conversions of the `half` crate.

use logitkit_core::half::{bf16, f16};
use logitkit_core::{Backend, Rows};

use crate::layouts::Storage;
use crate::options;

macro_rules! for_both_halves {
    ($($module:ident::$test:ident),*) => {$(
        #[test]
        fn $test() {
            $module::$test::<f16>();
            $module::$test::<bf16>();
        }
    )*};
}

for_both_halves!(
    options::plain_rows,
    options::any_axis,
    options::strides_and_biases,
    options::causal_masks,
    options::special_values_in_each_place
);

/// The logsumexp of one score is that score. Beside a top of 0, a score far below is its log-softmax.
fn every_value<T: Storage<Sum = f32>>(from_bits: fn(u16) -> T) {
    let all: Vec<T> = (0..=u16::MAX).map(from_bits).collect();
    for backend in Backend::available() {
        let mut widened = vec![0.0; all.len()];
        Rows::of(1)
            .backend(backend)
            .logsumexp(&all, &mut widened)
            .unwrap();
        for (&found, &right) in widened.iter().zip(&all) {
            assert!(
                found == right.into() as f32 || (found.is_nan() && right.into().is_nan()),
                "{right:?}"
            );
        }

        // Halfway between neighbours, and just either side of that, is where rounding goes wrong.
        let lows = widened
            .windows(2)
            .map(|pair| pair[0].midpoint(pair[1]))
            .filter(|&low| low < -100.0);
        let lows = lows.flat_map(|low| [low.next_down(), low, low.next_up()]);
        let bias: Vec<f32> = [0.0].into_iter().chain(lows).collect();
        let mut rounded = vec![T::default(); bias.len()];
        Rows::of(bias.len())
            .bias(&bias)
            .backend(backend)
            .log_softmax(&mut rounded)
            .unwrap();
        assert!(
            rounded
                .iter()
                .zip(&bias)
                .all(|(&found, &right)| found == T::nearest(right.into()))
        );
    }
}

#[test]
fn conversions_are_exact_or_nearest() {
    every_value(f16::from_bits);
    every_value(bf16::from_bits);
}

#[test]
fn a_sum_outgrows_f16() {
    for backend in Backend::available() {
        let (scores, mut sum) = (vec![f16::ONE; 100_000], [0.0]);
        Rows::of(100_000)
            .backend(backend)
            .logsumexp(&scores, &mut sum)
            .unwrap();
        assert!((f64::from(sum[0]) - 1.0 - 1e5_f64.ln()).abs() < 2e-6);
    }
}

#[test]
fn the_short_forms_take_them() {
    let (mut scores, mut best) = ([1.0, f32::NEG_INFINITY, 1.0].map(bf16::from_f32), [9; 2]);
    assert_eq!(
        (
            logitkit_core::argmax(&scores),
            logitkit_core::argmin(&scores)
        ),
        (Some(0), Some(1))
    );
    assert_eq!(
        (logitkit_core::top_k(&scores, &mut best), best),
        (2, [0, 2])
    );
    logitkit_core::softmax(&mut scores);
    assert_eq!(scores.map(bf16::to_f32), [0.5, 0.0, 0.5]);
    logitkit_core::softmax::<f16>(&mut []);
}
