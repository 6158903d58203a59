//! The logits that may survive, and the way back from one of them to its index.

use super::scan::{Gather, Nth};
use crate::Backend;

/// The logits above `floor`, and those at it that come before `ties_end`.
#[derive(Clone, Copy)]
pub struct Candidates {
    floor: f32,
    ties_end: usize,
    /// How many candidates come before `ties_end`.
    early: usize,
}

impl Candidates {
    /// Every logit that is at least `floor`.
    pub fn all_from(floor: f32) -> Self {
        Self {
            floor,
            ties_end: usize::MAX,
            early: usize::MAX,
        }
    }

    /// Copies the logits from `floor` up to the start of `out`. Once it has `top_k`, later ones at
    /// the floor cannot survive and are left out, which keeps flat logits cheap.
    pub fn gather<'a>(
        backend: Backend,
        logits: &[f32],
        floor: f32,
        top_k: usize,
        out: &'a mut [f32],
    ) -> (Self, &'a mut [f32]) {
        let (ties_end, early) = backend.run(Gather {
            scores: logits,
            within: floor..=f32::INFINITY,
            out,
            enough: top_k,
        });
        let (_, late) = backend.run(Gather {
            scores: logits.get(ties_end..).unwrap_or_default(),
            within: floor.next_up()..=f32::INFINITY,
            out: out.get_mut(early..).unwrap_or_default(),
            enough: usize::MAX,
        });
        (
            Self {
                floor,
                ties_end,
                early,
            },
            out.get_mut(..early + late).unwrap_or_default(),
        )
    }

    /// Whether the logit at `index` is a candidate.
    pub fn holds(self, index: usize, logit: f32) -> bool {
        logit
            >= if index < self.ties_end {
                self.floor
            } else {
                self.floor.next_up()
            }
    }

    /// The index of the candidate that has `n` others before it.
    pub fn index_of(self, backend: Backend, logits: &[f32], n: usize) -> usize {
        let (start, least, n) = match n.checked_sub(self.early) {
            None => (0, self.floor, n),
            Some(n) => (self.ties_end, self.floor.next_up(), n),
        };
        let scores = logits.get(start..).unwrap_or_default();
        start
            + backend.run(Nth {
                scores,
                within: least..=f32::INFINITY,
                n,
            })
    }
}
