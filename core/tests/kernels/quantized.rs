//! The quantised softmax against plain `f64` arithmetic.

use logitkit_core::{ScoreError, quantized};

use crate::inputs::words;
use crate::quantized_oracle::check;

/// From those that flatten any row to those that leave only its maximum.
fn scales() -> impl Iterator<Item = f32> {
    let usual = (-60..30).map(|power| 1.2_f32.powi(power));
    usual.chain([1e-45, f32::MIN_POSITIVE, 1e-10, 1e10, f32::MAX])
}

fn random(len: usize) -> Vec<i8> {
    words(len).take(len).map(|word| word as i8).collect()
}

#[test]
fn random_rows() {
    for len in (0..70).chain([255, 511, 512, 513, 1025, 5000]) {
        scales().for_each(|scale| check(&random(len), scale));
    }
}

#[test]
fn every_gap_of_a_pair() {
    for other in i8::MIN..=i8::MAX {
        scales().for_each(|scale| check(&[other, i8::MAX], scale));
    }
}

#[test]
fn equal_scores() {
    for len in (1..=1100).chain([70_000]) {
        check(&vec![i8::MIN; len], 0.1);
    }
}

/// One top score, and a crowd whose terms only add up to as much.
fn check_crowd(len: usize) {
    for gap in [1, 77, 255] {
        let mut scores = vec![i8::MAX.wrapping_sub_unsigned(gap); len];
        scores[len / 2] = i8::MAX;
        check(&scores, (len as f32).ln() / f32::from(gap));
    }
}

#[test]
fn tiny_terms_add_up() {
    (3..300).chain([4000, 100_000]).for_each(check_crowd);
}

#[test]
fn sixteen_million_scores() {
    check_crowd(1 << 24);
}

#[test]
fn rows_are_independent() {
    for width in 1..40 {
        let scores = random(7 * width);
        let mut expected = scores.clone();
        for row in expected.chunks_mut(width) {
            quantized::softmax(row, 0.03).unwrap();
        }
        let (mut in_place, mut apart) = (scores.clone(), vec![0; scores.len()]);
        quantized::rows_softmax(&mut in_place, width, 0.03).unwrap();
        quantized::rows_softmax_into(&scores, width, 0.03, &mut apart).unwrap();
        assert_eq!((&in_place, &apart), (&expected, &expected));
    }
}

#[test]
fn wrong_arguments_leave_the_buffers_alone() {
    let mut buffer = [1, 2, 3, 4];
    for scale in [0.0, -0.1, f32::INFINITY, f32::NAN] {
        let results = [
            quantized::softmax(&mut buffer, scale),
            quantized::softmax_into(&[0; 4], scale, &mut buffer),
            quantized::rows_softmax(&mut buffer, 2, scale),
            quantized::rows_softmax_into(&[0; 4], 2, scale, &mut buffer),
        ];
        assert_eq!(results, [Err(ScoreError::Scale); 4]);
    }
    let partial = ScoreError::PartialRow { len: 4, width: 3 };
    for (width, error) in [(0, ScoreError::ZeroWidth), (3, partial)] {
        let results = [
            quantized::rows_softmax(&mut buffer, width, 0.1),
            quantized::rows_softmax_into(&[0; 4], width, 0.1, &mut buffer),
        ];
        assert_eq!(results, [Err(error); 2]);
    }
    let results = [
        quantized::softmax_into(&[0; 6], 0.1, &mut buffer),
        quantized::rows_softmax_into(&[0; 6], 2, 0.1, &mut buffer),
    ];
    let (needed, found) = (6, 4);
    assert_eq!(
        results,
        [Err(ScoreError::OutputLength { needed, found }); 2]
    );
    assert_eq!(buffer, [1, 2, 3, 4]);
}
