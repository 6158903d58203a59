//! Every rival's `f32` softmax behind one call.

use std::ops::Range;

use logitkit_rten_softmax::{self as rten, InstructionSet};

use super::{Tract, Xnnpack, plain};
use crate::Setup;

/// An enum and not a trait object, so that a short row pays for no further call.
pub enum Softmax {
    Xnnpack(Xnnpack),
    Rten(InstructionSet),
    Tract(Tract),
    Plain,
}

impl Softmax {
    pub fn all(setup: Setup) -> impl Iterator<Item = Self> {
        let tract = Tract::new(setup.instructions);
        let others = [
            Self::Rten(setup.instructions),
            Self::Tract(tract),
            Self::Plain,
        ];
        setup.xnnpack.map(Self::Xnnpack).into_iter().chain(others)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Xnnpack(_) => "XNNPACK",
            Self::Rten(_) => "rten",
            Self::Tract(_) => "tract",
            Self::Plain => "plain loop",
        }
    }

    #[inline(always)]
    pub fn in_place(&self, all: &mut [f32], row: Range<usize>) {
        match self {
            Self::Xnnpack(xnnpack) => xnnpack.softmax(all, row),
            Self::Rten(instructions) => rten::softmax(*instructions, &mut all[row]),
            Self::Tract(tract) => tract.softmax(&mut all[row]),
            Self::Plain => plain::softmax(&mut all[row]),
        }
    }

    /// Writes to the same span of `output`.
    #[inline(always)]
    pub fn apart(&self, all: &[f32], row: Range<usize>, output: &mut [f32]) {
        let scores = &all[row.clone()];
        match self {
            Self::Xnnpack(xnnpack) => xnnpack.softmax_into(all, row, output),
            Self::Rten(instructions) => rten::softmax_into(*instructions, scores, &mut output[row]),
            Self::Tract(tract) => {
                output[row.clone()].copy_from_slice(scores);
                tract.softmax(&mut output[row]);
            }
            Self::Plain => plain::softmax_into(scores, &mut output[row]),
        }
    }
}
