//! The running logsumexp meets the bound however its scores are cut up and merged.

use logitkit_core::{Backend, RunningLogSumExp};

use crate::inputs::{from_fn, sprinkled, uniform};
use crate::oracle::{Oracle, Precision};

crate::for_both_floats!(any_pieces_in_any_order, special_values);

fn check<T: Precision>(scores: &[T], piece: usize) {
    let oracle = Oracle::new(scores, T::of(1.0));
    let mut pushed = RunningLogSumExp::new();
    scores.chunks(piece).for_each(|scores| pushed.push(scores));
    pushed.push(&[]);
    oracle.check_logsumexp(pushed.value(), "pushed");

    for backend in Backend::available() {
        let pieces: Vec<_> = scores
            .chunks(piece)
            .map(|scores| backend.running_logsumexp(scores))
            .collect();
        let into_each_piece = pieces
            .iter()
            .fold(RunningLogSumExp::new(), |sum, &piece| merged(piece, sum));
        oracle.check_logsumexp(into_each_piece.value(), "the sum merged into each piece");
        oracle.check_logsumexp(tree(&pieces).value(), "a tree of merges");
    }
}

fn merged<T: Precision>(mut a: RunningLogSumExp<T>, b: RunningLogSumExp<T>) -> RunningLogSumExp<T> {
    a.merge(&b);
    a
}

fn tree<T: Precision>(pieces: &[RunningLogSumExp<T>]) -> RunningLogSumExp<T> {
    match pieces.split_at(pieces.len() / 2) {
        ([], rest) => rest.first().copied().unwrap_or_default(),
        (left, right) => merged(tree(left), tree(right)),
    }
}

fn any_pieces_in_any_order<T: Precision>() {
    let len = 50_000;
    // These end near 0, where the bound is tightest.
    let ramp = |rise: f64| from_fn::<T>(len, |index| rise * (index as f64 / len as f64 - 1.0));
    for scores in [
        ramp(0.0),
        ramp(1e-3),
        ramp(1.0),
        ramp(30.0),
        ramp(1e5),
        ramp(-5.0),
        uniform(len, 3.0),
    ] {
        for piece in [1, 7, 1000, 20_000] {
            check(&scores, piece);
        }
    }
}

fn special_values<T: Precision>() {
    for len in 0..200 {
        check(&sprinkled::<T>(len, len as u64 / 2 + 1), 1 + len % 3);
        check(
            &from_fn::<T>(len, |index| {
                if index < 100 {
                    f64::NEG_INFINITY
                } else {
                    -40.0
                }
            }),
            3,
        );
    }
}
