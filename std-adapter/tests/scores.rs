//! The owning forms of the score kernels.

use logitkit::rand_core::{Rng, SeedableRng};
use logitkit::{Float, ScoreError, Xoshiro256PlusPlus, order, ranking, to_vec};

fn check_ranking<T: Float>(scores: &[T]) {
    let mut pairs: Vec<(T, u32)> = scores.iter().copied().zip(0..).collect();
    pairs.sort_by(order::by_score);
    assert!(
        ranking(scores)
            .into_iter()
            .eq(pairs.iter().map(|pair| pair.1 as usize))
    );
}

#[test]
fn ranking_is_a_stable_comparison_sort() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let few = [
        f64::NAN,
        -f64::NAN,
        f64::INFINITY,
        -f64::INFINITY,
        0.0,
        -0.0,
        1.0,
        1.0 + 1e-15,
    ];
    for len in [0, 1, 10, 255, 256, 20_000] {
        let scores: Vec<f64> = (0..len)
            .map(|_| match rng.next_u32() % 3 {
                0 => few[rng.next_u32() as usize % few.len()],
                1 => f64::from(rng.next_u32() as i32),
                _ => f64::from_bits(rng.next_u64()),
            })
            .collect();
        check_ranking(&scores);
        check_ranking(&scores.iter().map(|&score| score as f32).collect::<Vec<_>>());
    }
}

#[test]
fn forms_that_return_a_vec() {
    const MASK: f64 = f64::NEG_INFINITY;
    let scores = [2.0, MASK, MASK, 5.0];
    assert_eq!(to_vec::softmax(&scores[..2]), [1.0, 0.0]);
    assert_eq!(to_vec::log_softmax(&scores[..2]), [0.0, MASK]);
    assert_eq!(to_vec::top_k(&scores, usize::MAX), [3, 0, 1, 2]);
    assert_eq!(
        to_vec::rows::softmax(&scores, 2),
        Ok(vec![1.0, 0.0, 0.0, 1.0])
    );
    assert_eq!(
        to_vec::rows::log_softmax(&scores, 2),
        Ok(vec![0.0, MASK, MASK, 0.0])
    );
    assert_eq!(to_vec::rows::logsumexp(&scores, 2), Ok(vec![2.0, 5.0]));
    assert_eq!(to_vec::rows::argmax(&scores, 0), Err(ScoreError::ZeroWidth));
    assert_eq!(
        to_vec::rows::logsumexp(&scores, 3),
        Err(ScoreError::PartialRow { len: 4, width: 3 })
    );
}

/// Users bound their generic code by a numeric trait too, whose methods must not clash with ours.
#[test]
fn float_brings_no_numeric_methods() {
    trait Numeric: Sized {
        fn exp(self) -> Self;
        fn from(whole: u8) -> Self;
    }
    impl Numeric for f64 {
        fn exp(self) -> Self {
            f64::exp(self)
        }
        fn from(whole: u8) -> Self {
            whole.into()
        }
    }
    fn sum_of_one_exp<T: Float + Numeric>() -> T {
        logitkit::logsumexp(&[T::from(0)]).exp()
    }
    assert_eq!(sum_of_one_exp::<f64>(), 1.0);
}
