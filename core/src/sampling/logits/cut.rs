//! A place in the ranking of the logits, known without sorting them.

use super::scan::Band;
use crate::invariant::Assured;
use crate::sampling::weigher::{Weigher, units};
use crate::select::Keyed;
use crate::simd::Backend;

/// Keeps the logits above `score`, and the first `ties` of those that equal it.
///
/// Counting the ties spares weighing them one by one, which keeps flat logits cheap. A logit of
/// -inf is never kept, and one of +inf only as a tie.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub score: f32,
    pub ties: usize,
}

impl Cut {
    /// Keeps the logits from `least` up.
    pub fn at_least(least: f32) -> Self {
        let score = (-least).just_above().map_or(least, |above| -above);
        Self { score, ties: 0 }
    }

    /// The same, with those at `least` counted as ties.
    pub fn with_all_ties(backend: Backend, logits: &[f32], least: f32) -> Self {
        let mut cut = Self {
            score: least,
            ties: 0,
        };
        cut.ties = cut.tied().count(backend, logits);
        cut
    }

    /// Keeps all that can be drawn from logits whose best is `top`.
    pub fn none(backend: Backend, logits: &[f32], top: f32) -> Self {
        match top {
            f32::INFINITY => Self::with_all_ties(backend, logits, top),
            _ => Self::at_least(f32::MIN),
        }
    }

    /// Keeps what both keep.
    pub fn and(self, other: Self) -> Self {
        if other.score > self.score || (other.score == self.score && other.ties < self.ties) {
            other
        } else {
            self
        }
    }

    /// The scores above the cut's own.
    pub fn above(self) -> Band {
        Band {
            above: self.score,
            up_to: f32::INFINITY,
        }
    }

    /// The scores that equal it.
    pub fn tied(self) -> Band {
        Band {
            above: Self::at_least(self.score).score,
            up_to: self.score,
        }
    }

    /// How many logits it keeps.
    pub fn count(self, backend: Backend, logits: &[f32]) -> usize {
        self.above().count(backend, logits) + self.ties
    }

    /// Their weight, in units.
    pub fn total(self, weigher: Weigher, logits: &[f32]) -> u64 {
        weigher.total(logits, self.score) + units(self.weight_of_ties(weigher))
    }

    pub fn weight_of_ties(self, weigher: Weigher) -> f32 {
        match self.ties {
            0 => 0.0,
            ties => ties as f32 * weigher.weight(self.score),
        }
    }

    /// Writes each logit's weight, or 0 if it is not kept. `out` is as long as `logits`.
    pub fn weigh(self, weigher: Weigher, logits: &[f32], out: &mut [f32]) {
        let end_of_ties = self.ties.checked_sub(1).map_or(0, |last| {
            self.tied()
                .nth(weigher.backend, logits, last)
                .ok()
                .assured()
                + 1
        });
        let (front, back) = logits.split_at_checked(end_of_ties).assured();
        let (front_out, back_out) = out.split_at_mut_checked(end_of_ties).assured();
        if !front.is_empty() {
            weigher.weigh(front, self.tied().above, front_out);
        }
        weigher.weigh(back, self.score, back_out);
    }
}
