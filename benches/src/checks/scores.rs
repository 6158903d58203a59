//! The checks of the score kernels. Each function works out one row's right answers.

use std::cmp::Ordering;
use std::collections::HashSet;

use logitkit::{quantized, to_vec};

use super::kernel_oracle::{Oracle, Precision, first_best, ranking};
use super::quantized_oracle;
use crate::Role;

/// Panics if a contender's answers for one row are wrong.
pub type Check<A> = Box<dyn Fn(Role, &str, &[A])>;

/// What a peer's exp and its few other roundings may lose, in epsilons.
const ROUNDINGS: f64 = 16.0;

pub fn softmax<T: Precision>(row: &[T], temperature: T) -> Check<T> {
    let (oracle, plain) = (
        Oracle::new(row, temperature),
        PlainSum::new(row, temperature),
    );
    Box::new(move |role, name, found| match role {
        Role::Ours => oracle.check_softmax(found, name),
        _ => plain.check_softmax(found, name),
    })
}

pub fn log_softmax<T: Precision>(row: &[T]) -> Check<T> {
    let (oracle, plain) = (Oracle::new(row, T::of(1.0)), PlainSum::new(row, T::of(1.0)));
    Box::new(move |role, name, found| match role {
        Role::Ours => oracle.check_log_softmax(found, name),
        _ => plain.check_logarithms(found, &plain.logarithms, name),
    })
}

pub fn logsumexp<T: Precision>(row: &[T]) -> Check<T> {
    let (oracle, plain) = (Oracle::new(row, T::of(1.0)), PlainSum::new(row, T::of(1.0)));
    Box::new(move |role, name, found| match role {
        Role::Ours => oracle.check_logsumexp(found[0], name),
        _ => plain.check_logarithms(found, &[plain.max - plain.logarithms[plain.top]], name),
    })
}

/// Of each score in a row's first half, and that in the same place of its second.
pub fn logaddexp<T: Precision>(row: &[T]) -> Check<T> {
    let row = row.to_vec();
    Box::new(move |role, name, found| {
        let (a, b) = row.split_at(row.len() / 2);
        for (index, &found) in found.iter().enumerate() {
            logsumexp(&[a[index], b[index]])(role, name, &[found]);
        }
    })
}

/// What to expect of a peer, which adds up its terms with no compensation.
struct PlainSum {
    /// The row's log-softmax by our `f64` kernel, which shares nothing with any peer.
    logarithms: Vec<f64>,
    top: usize,
    max: f64,
    /// How far off the sum's logarithm may be. An addition loses at most half an epsilon of the
    /// sum, and never more than its term.
    drift: f64,
}

impl PlainSum {
    fn new<T: Precision>(row: &[T], temperature: T) -> Self {
        let scores: Vec<f64> = row
            .iter()
            .map(|score| score.wide() / temperature.wide())
            .collect();
        let logarithms = to_vec::log_softmax(&scores);
        let top = first_best(&scores, Ordering::Greater).unwrap();
        let lost: f64 = logarithms
            .iter()
            .map(|share| share.exp().min(T::EPS / 2.0))
            .sum();
        Self {
            logarithms,
            top,
            max: scores[top],
            drift: -(-lost).ln_1p(),
        }
    }

    /// The sum's error scales the whole row alike. So it is allowed for once, at the top score, and
    /// every other result must be in close proportion to that one.
    fn check_softmax<T: Precision>(&self, found: &[T], name: &str) {
        let (top, top_logarithm) = (found[self.top].wide(), self.logarithms[self.top]);
        let allowed = self.drift + (ROUNDINGS - top_logarithm) * T::EPS;
        assert_close(name, self.top, top.ln(), top_logarithm, allowed);
        let negligible = (-T::NEGLIGIBLE).exp();
        for (index, (found, logarithm)) in found.iter().zip(&self.logarithms).enumerate() {
            let right = top * (logarithm - top_logarithm).exp();
            let epsilons = ROUNDINGS - 2.0 * logarithm.max(-T::NEGLIGIBLE);
            assert_close(
                name,
                index,
                found.wide(),
                right,
                epsilons * T::EPS * right + negligible,
            );
        }
    }

    fn check_logarithms<T: Precision>(&self, found: &[T], right: &[f64], name: &str) {
        for (index, (found, &right)) in found.iter().zip(right).enumerate() {
            let allowed = self.drift + (ROUNDINGS + self.max.abs() + right.abs()) * T::EPS;
            assert_close(name, index, found.wide(), right, allowed);
        }
    }
}

fn assert_close(name: &str, index: usize, found: f64, right: f64, allowed: f64) {
    assert!(
        found == right || (right.is_finite() && (found - right).abs() <= allowed),
        "{name} gives {found:e} at {index}, not {right:e} within {allowed:e}"
    );
}

/// The oracle holds the one-row kernel to 0.6 of a step. Ours must equal that, and a peer, which
/// rounds on its own, be within a step of it.
pub fn quantized_softmax(row: &[i8], scale: f32) -> Check<i8> {
    quantized_oracle::check(row, scale);
    let mut right = row.to_vec();
    quantized::softmax(&mut right, scale).unwrap();
    Box::new(move |role, name, found| {
        let steps = if role == Role::Ours { 0.0 } else { 1.0 };
        for (index, (&found, &right)) in found.iter().zip(&right).enumerate() {
            assert_close(name, index, found.into(), right.into(), steps);
        }
    })
}

/// Argmax if the `Greater` score is wanted, and argmin if the `Less`.
pub fn extreme<T: PartialOrd>(row: &[T], wanted: Ordering) -> Check<usize> {
    let right = first_best(row, wanted).unwrap();
    Box::new(move |_, name, found| assert_eq!(found, [right], "{name} picks the wrong score"))
}

pub fn rank<T: Precision>(row: &[T], label: usize) -> Check<usize> {
    let right = ranking(row).iter().position(|&index| index == label);
    Box::new(move |_, name, found| assert_eq!(Some(found[0]), right, "{name} gives the wrong rank"))
}

/// Ours must rank ties by index. A peer may leave them in any order.
pub fn top_k<T: Precision>(row: &[T], k: usize) -> Check<usize> {
    let (row, right) = (row.to_vec(), ranking(row)[..k].to_vec());
    Box::new(move |role, name, found| {
        for (rank, (&found, &right)) in found.iter().zip(&right).enumerate() {
            let tied = role != Role::Ours && row[found] == row[right];
            assert!(
                found == right || tied,
                "{name} has {found} at rank {rank}, not {right}"
            );
        }
        assert_eq!(
            HashSet::<_>::from_iter(found).len(),
            k,
            "{name} repeats an index"
        );
    })
}
