//! The quantised softmax's promises, checked in plain `f64` arithmetic.
//!
//! The fuzz targets include this file too.

use logitkit_core::{Backend, quantized};

/// Holds one row to its bound and its order, with the same results on every back end.
#[track_caller]
pub fn check(scores: &[i8], scale: f32) {
    let mut results = scores.to_vec();
    quantized::softmax(&mut results, scale).unwrap();
    for backend in Backend::available() {
        let mut output = vec![0; scores.len()];
        backend
            .quantized_softmax_into(scores, scale, &mut output)
            .unwrap();
        assert!(output == results, "{backend:?} differs at scale {scale}");
    }

    // Each level that occurs, from the top: how often, and its result.
    let mut levels = [(0.0, None); 256];
    let max = scores.iter().copied().max().unwrap_or(0);
    for (&score, &result) in scores.iter().zip(&results) {
        let (count, known) = &mut levels[usize::from(max.abs_diff(score))];
        *count += 1.0;
        assert_eq!(*known.get_or_insert(result), result);
    }
    assert!(levels.iter().rev().filter_map(|level| level.1).is_sorted());
    let term = |gap: usize| (-f64::from(scale) * gap as f64).exp();
    let sum: f64 = (0..256).map(|gap| levels[gap].0 * term(gap)).sum();
    for (gap, (_, result)) in levels.into_iter().enumerate() {
        let exact = (256.0 * term(gap) / sum - 128.0).min(127.0);
        assert!(
            result.is_none_or(|result| (f64::from(result) - exact).abs() <= 0.6),
            "{result:?} for {exact}, {gap} below the top of {} scores at scale {scale}",
            scores.len()
        );
    }
}
