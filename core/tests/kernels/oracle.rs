//! The documented behaviour and error bounds, worked out the slow way in compensated `f64`.
//!
//! The fuzz targets include this file too.

use std::cmp::Ordering;

use logitkit_core::{Backend, Float};

/// What the oracle needs to know of `f32` and `f64`.
pub trait Precision: Float {
    const EPS: f64;
    const LEAST: f64;
    const LEAST_NORMAL: f64;
    /// How far below the maximum a score may count as -inf.
    const NEGLIGIBLE: f64;

    fn of(value: f64) -> Self;

    fn wide(self) -> f64 {
        self.into()
    }
}

impl Precision for f32 {
    const EPS: f64 = f32::EPSILON as f64;
    const LEAST: f64 = f32::MIN as f64;
    const LEAST_NORMAL: f64 = f32::MIN_POSITIVE as f64;
    const NEGLIGIBLE: f64 = 64.0;

    fn of(value: f64) -> Self {
        value as f32
    }
}

impl Precision for f64 {
    const EPS: f64 = f64::EPSILON;
    const LEAST: f64 = f64::MIN;
    const LEAST_NORMAL: f64 = f64::MIN_POSITIVE;
    const NEGLIGIBLE: f64 = 640.0;

    fn of(value: f64) -> Self {
        value
    }
}

/// The right answers for one row at one temperature.
pub struct Oracle {
    /// `(score - max) / t` of each score: 0 at the top, even when that is +inf.
    gaps: Vec<f64>,
    /// `exp` of each gap.
    terms: Vec<f64>,
    /// The maximum over the temperature.
    max: f64,
    /// The sum of all terms but one top.
    rest: f64,
    /// The top's lead over the runner-up, or 0 where no finite one exists.
    lead: f64,
    epsilon: f64,
    /// The absolute error that negligible scores may cause.
    neglected: f64,
}

impl Oracle {
    pub fn new<T: Precision>(scores: &[T], temperature: T) -> Self {
        let t = temperature.wide();
        let top = first_best(scores, Ordering::Greater);
        let max = top.map_or(f64::NEG_INFINITY, |top| scores[top].wide());
        let (gaps, terms): (Vec<_>, Vec<_>) = scores
            .iter()
            .map(|x| gap_and_term(x.wide(), max, t))
            .unzip();
        let others = || (0..scores.len()).filter(|&index| Some(index) != top);
        let lead = -others()
            .map(|index| gaps[index])
            .fold(f64::NEG_INFINITY, f64::max);
        Self {
            max: max / t,
            rest: exact_sum(others().map(|index| terms[index])),
            lead: if lead.is_finite() { lead } else { 0.0 },
            epsilon: if t == 1.0 { T::EPS } else { 2.0 * T::EPS },
            neglected: if lead.is_finite() {
                scores.len() as f64 * (-T::NEGLIGIBLE).exp()
            } else {
                0.0
            },
            gaps,
            terms,
        }
    }

    #[track_caller]
    pub fn check_softmax<T: Precision>(&self, found: &[T], context: &str) {
        assert_eq!(found.len(), self.gaps.len());
        for (index, found) in found.iter().map(|found| found.wide()).enumerate() {
            let (gap, right) = (self.gaps[index], self.terms[index] / (1.0 + self.rest));
            let allowed = if self.rest == 0.0 && self.lead == 0.0 {
                0.0
            } else {
                (16.0 - gap) * self.epsilon * right
            };
            let flushed = found == 0.0 && gap < -T::NEGLIGIBLE;
            let subnormal = found != 0.0 && found < T::LEAST_NORMAL;
            assert!(
                (flushed || close(found, right, allowed)) && !subnormal,
                "softmax[{index}] of {} is {found:e}, not {right:e} ({context})",
                self.gaps.len()
            );
        }
    }

    #[track_caller]
    pub fn check_log_softmax<T: Precision>(&self, found: &[T], context: &str) {
        assert_eq!(found.len(), self.gaps.len());
        for (index, found) in found.iter().map(|found| found.wide()).enumerate() {
            let right = self.gaps[index] - self.rest.ln_1p();
            let allowed = match self.gaps[index] {
                0.0 => (16.0 + self.lead) * self.epsilon * -right + self.neglected,
                _ => 16.0 * self.epsilon * -right,
            };
            let overflowed = found == f64::NEG_INFINITY && right - allowed < T::LEAST;
            assert!(
                overflowed || close(found, right, allowed),
                "log_softmax[{index}] of {} is {found:e}, not {right:e} ({context})",
                self.gaps.len()
            );
        }
    }

    /// `fused` is for the loss that comes with a gradient.
    #[track_caller]
    pub fn check_loss<T: Precision>(&self, label: usize, found: T, fused: bool, context: &str) {
        let (found, gap) = (found.wide(), self.gaps[label]);
        let right = self.rest.ln_1p() - gap;
        let lead = if gap == 0.0 { self.lead } else { 0.0 };
        let allowed =
            (if fused { 48.0 } else { 16.0 } + lead) * self.epsilon * right + self.neglected;
        let overflowed = found == f64::INFINITY && -right - allowed < T::LEAST;
        assert!(
            overflowed || close(found, right, allowed),
            "the loss at {label} of {} is {found:e}, not {right:e} ({context})",
            self.gaps.len()
        );
    }

    #[track_caller]
    pub fn check_gradient<T: Precision>(&self, label: usize, t: T, found: &[T], context: &str) {
        assert_eq!(found.len(), self.gaps.len());
        let is_top = self.gaps[label] == 0.0;
        for (index, found) in found
            .iter()
            .map(|found| found.wide() * t.wide())
            .enumerate()
        {
            let (gap, share) = (self.gaps[index], self.terms[index] / (1.0 + self.rest));
            let (right, allowed) = match (index == label, is_top) {
                (true, true) => (-self.rest / (1.0 + self.rest), 32.0 + self.lead),
                (true, false) => (share - 1.0, 32.0),
                (false, _) => (share, 18.0 - gap),
            };
            let allowed = if right == 0.0 {
                0.0
            } else {
                allowed * self.epsilon * right.abs()
            };
            assert!(
                close(found, right, allowed + self.neglected),
                "gradient[{index}] of {} is {found:e}, not {right:e} ({context})",
                self.gaps.len()
            );
        }
    }

    #[track_caller]
    pub fn check_logsumexp<T: Precision>(&self, found: T, context: &str) {
        let (found, above_max) = (found.wide(), self.rest.ln_1p());
        let right = self.max + above_max;
        let allowed = if above_max == 0.0 && self.epsilon == T::EPS {
            0.0
        } else {
            (self.max.abs() + (16.0 + self.lead) * above_max) * self.epsilon
        };
        assert!(
            close(found, right, allowed + self.neglected),
            "logsumexp of {} is {found:e}, not {right:e} ({context})",
            self.gaps.len()
        );
    }
}

/// Holds softmax, log-softmax and logsumexp of one row to their bounds, on every back end.
#[track_caller]
pub fn check_row<T: Precision>(scores: &[T], temperature: T) {
    let oracle = Oracle::new(scores, temperature);
    let mut output = scores.to_vec();
    for backend in Backend::available() {
        backend
            .softmax_into_with_temperature(scores, temperature, &mut output)
            .unwrap();
        oracle.check_softmax(&output, backend.name());
        backend
            .log_softmax_into_with_temperature(scores, temperature, &mut output)
            .unwrap();
        oracle.check_log_softmax(&output, backend.name());
        if temperature.wide() == 1.0 {
            oracle.check_logsumexp(backend.logsumexp(scores), backend.name());
        }
    }
}

/// The first NaN, or else the first score that no other is `wanted` than.
pub fn first_best<T: PartialOrd>(scores: &[T], wanted: Ordering) -> Option<usize> {
    let nan = scores.iter().position(|x| x.partial_cmp(x).is_none());
    let beats = |a: usize, b: usize| scores[a].partial_cmp(&scores[b]) == Some(wanted);
    nan.or((0..scores.len()).reduce(|best, next| if beats(next, best) { next } else { best }))
}

/// All indices, best first: the NaNs, then a stable sort of the others.
pub fn ranking<T: Precision>(scores: &[T]) -> Vec<usize> {
    let (mut nans, mut numbers): (Vec<_>, Vec<_>) =
        (0..scores.len()).partition(|&index| scores[index].wide().is_nan());
    numbers.sort_by(|&a, &b| scores[b].partial_cmp(&scores[a]).unwrap());
    nans.append(&mut numbers);
    nans
}

fn close(found: f64, right: f64, allowed: f64) -> bool {
    found == right
        || (found.is_nan() && right.is_nan())
        || (right.is_finite() && (found - right).abs() <= allowed)
}

fn gap_and_term(score: f64, max: f64, t: f64) -> (f64, f64) {
    if score == max && max != f64::NEG_INFINITY {
        return (0.0, 1.0);
    } else if score == f64::NEG_INFINITY && !max.is_nan() {
        return (score, 0.0);
    }
    // Halved, so that the difference cannot overflow. `error` is what its two roundings lose.
    let (half, lost) = two_sum(score / 2.0, -max / 2.0);
    let gap = half / t * 2.0;
    let error = ((-gap / 2.0).mul_add(t, half) + lost) / t * 2.0;
    let term = gap.exp();
    (
        gap,
        if term > 0.0 {
            term.mul_add(error, term)
        } else {
            term
        },
    )
}

fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let of_b = sum - a;
    (sum, (a - (sum - of_b)) + (b - of_b))
}

fn exact_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let (sum, lost) = terms.fold((0.0, 0.0), |(sum, lost), term| {
        let (sum, error) = two_sum(sum, term);
        (sum, lost + error)
    });
    sum + lost
}
