//! One draw from weights, and speculative decoding's verdict.

use logitkit_core::rand_core::Rng;
use logitkit_core::{
    SamplingError, Verdict, pick_speculative, pick_weights, sample_speculative, sample_weights,
};

use crate::support::{assert_fits, rng, uniform};

/// Probabilities of which about a third are 0.
fn probabilities(len: usize, seed: u64) -> Vec<f32> {
    let mut rng = rng(seed);
    let mut weights = Vec::from_iter((0..len).map(|_| (uniform(&mut rng) - 0.3).max(0.0).powi(3)));
    weights[seed as usize % len] += 0.1;
    let total: f64 = weights.iter().sum();
    weights.iter().map(|x| (x / total) as f32).collect()
}

#[test]
fn a_word_draws_the_item_under_its_point() {
    for len in (1..40).chain([255, 256, 257, 5000]) {
        let mut rng = rng(len);
        let mut weights = Vec::from_iter((0..len).map(|_| rng.next_u32() % 4 * 1000));
        weights[len as usize / 2] += 1;
        let total: u128 = weights.iter().map(|&x| u128::from(x)).sum();
        for word in [0, u64::MAX]
            .into_iter()
            .chain((0..50).map(|_| rng.next_u64()))
        {
            let (point, mut sum) = ((u128::from(word) * total) >> 64, 0);
            let right = weights.iter().position(|&weight| {
                sum += u128::from(weight);
                sum > point
            });
            let as_floats = |factor: f64| weights.iter().map(move |&x| f64::from(x) * factor);
            let singles = Vec::from_iter(as_floats(0.5).map(|x| x as f32));
            let longs = Vec::from_iter(weights.iter().map(|&x| u64::from(x) << 50));
            let found = [
                pick_weights(&weights, word),
                pick_weights(&longs, word),
                pick_weights(&singles, word),
                pick_weights(&Vec::from_iter(as_floats(2f64.powi(1010))), word),
            ];
            assert_eq!(found, [Ok(right.unwrap()); 4], "{len} weights, {word:#x}");
        }
    }
}

#[test]
fn speculative_tokens_follow_the_target() {
    for len in [2, 7, 300] {
        let (draft, target, mut rng) = (probabilities(len, 1), probabilities(len, 2), rng(3));
        let (mut counts, mut verdicts) = (vec![0; len], [0; 2]);
        for _ in 0..50_000 {
            let token = sample_weights(&draft, &mut rng).unwrap();
            let verdict = sample_speculative(token, &draft, &target, &mut rng).unwrap();
            verdicts[usize::from(verdict == Verdict::Accepted)] += 1;
            match verdict {
                Verdict::Accepted => counts[token] += 1,
                Verdict::Resampled(other) => counts[other] += 1,
            }
        }
        assert_fits(
            &counts,
            &Vec::from_iter(target.iter().map(|&p| f64::from(p))),
        );
        let overlap: f32 = draft.iter().zip(&target).map(|(a, b)| a.min(*b)).sum();
        assert_fits(&verdicts, &[1.0 - overlap, overlap].map(f64::from));
    }
}

#[test]
fn an_equal_draft_always_stands_and_an_impossible_token_never() {
    let same = probabilities(100, 5);
    for word in [0, u64::MAX] {
        assert_eq!(
            pick_speculative(5, &same, &same, word),
            Ok(Verdict::Accepted)
        );
        for drafted in [0.5, 1e-30] {
            let verdict = pick_speculative(0, &[drafted, 1.0 - drafted], &[0.0, 1.0], word);
            assert_eq!(verdict, Ok(Verdict::Resampled(1)));
        }
    }
}

#[test]
fn each_bad_input_gets_its_error() {
    use SamplingError::*;
    assert_eq!(pick_weights::<f32>(&[], 0), Err(Empty));
    assert_eq!(pick_weights(&[0u32, 0], 0), Err(AllZero));
    assert_eq!(pick_weights(&[1.0f64, -1.0], 0), Err(Negative { index: 1 }));
    let verdict = |token, target: &[f32]| pick_speculative(token, &[1.0, 0.0], target, 0);
    assert_eq!(
        verdict(0, &[1.0]),
        Err(UnequalLengths {
            draft: 2,
            target: 1
        })
    );
    assert_eq!(verdict(0, &[1.0, f32::NAN]), Err(NaN { index: 1 }));
    assert_eq!(verdict(0, &[0.5, 0.4]), Err(NotNormalised));
    assert_eq!(verdict(0, &[3.0, 1e30]), Err(NotNormalised));
    assert_eq!(verdict(1, &[0.5, 0.5]), Err(NotDrafted { token: 1 }));
    assert_eq!(verdict(2, &[0.5, 0.5]), Err(NotDrafted { token: 2 }));
}
