//! The logits that may survive, and the way back from one of them to its index.

use super::scan::{Gather, Nth};
use crate::Backend;
use crate::invariant::Assured;

/// Which logits may survive.
#[derive(Clone, Copy)]
pub enum Candidates {
    All,
    /// The one at this index.
    Best(usize),
    /// Those above `floor`, and those at it before `ties_end`. `early` of them come before that.
    From {
        floor: f32,
        ties_end: usize,
        early: usize,
    },
}

impl Candidates {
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
            scores: logits.get(ties_end..).assured(),
            within: floor.next_up()..=f32::INFINITY,
            out: out.get_mut(early..).assured(),
            enough: usize::MAX,
        });
        let out = out.get_mut(..early + late).assured();
        (
            if out.len() == logits.len() {
                Self::All
            } else {
                Self::From {
                    floor,
                    ties_end,
                    early,
                }
            },
            out,
        )
    }

    /// Whether the logit at `index` is a candidate.
    pub fn holds(self, index: usize, logit: f32) -> bool {
        match self {
            Self::All => true,
            Self::Best(best) => index == best,
            Self::From {
                floor, ties_end, ..
            } if index < ties_end => logit >= floor,
            Self::From { floor, .. } => logit >= floor.next_up(),
        }
    }

    /// The index of the candidate that has `n` others before it.
    pub fn index_of(self, backend: Backend, logits: &[f32], n: usize) -> usize {
        let (start, least, n) = match self {
            Self::All => return n,
            Self::Best(best) => return best,
            Self::From { floor, early, .. } if n < early => (0, floor, n),
            Self::From {
                floor,
                ties_end,
                early,
            } => (ties_end, floor.next_up(), n - early),
        };
        let scores = logits.get(start..).assured();
        start
            + backend.run(Nth {
                scores,
                within: least..=f32::INFINITY,
                n,
            })
    }
}
