//! No rival has a logsumexp, but two hand out the kernels that make one.

use std::ops::Range;

use super::{Tract, Xnnpack};
use crate::Setup;

/// A rival's first two kernels of softmax, and room for the terms that they store.
pub struct LogSumExp {
    kernels: Kernels,
    terms: Vec<f32>,
}

enum Kernels {
    Xnnpack(Xnnpack),
    Tract(Tract),
}

impl LogSumExp {
    pub fn all(setup: Setup, width: usize) -> impl Iterator<Item = Self> {
        let tract = Kernels::Tract(Tract::new(setup.instructions));
        let all = setup
            .xnnpack
            .map(Kernels::Xnnpack)
            .into_iter()
            .chain([tract]);
        all.map(move |kernels| Self {
            kernels,
            terms: vec![0.0; width],
        })
    }

    pub fn name(&self) -> &'static str {
        match self.kernels {
            Kernels::Xnnpack(_) => "XNNPACK's kernels",
            Kernels::Tract(_) => "tract's kernels",
        }
    }

    #[inline(always)]
    pub fn of(&mut self, all: &[f32], row: Range<usize>) -> f32 {
        match &self.kernels {
            Kernels::Xnnpack(xnnpack) => xnnpack.logsumexp(all, row, &mut self.terms),
            Kernels::Tract(tract) => tract.logsumexp(&all[row], &mut self.terms),
        }
    }
}
