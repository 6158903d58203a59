//! tract's softmax operator, with its kernels looked up once.

use logitkit_rten_softmax::InstructionSet;
use tract_data::prelude::DatumType;
use tract_linalg::element_wise::ElementWise;
use tract_linalg::isa::{self, Isa, IsaSet};
use tract_linalg::reduce::{MapReduce, Reduce};
use tract_linalg::routines::{Func, RoutineFactory, SoftmaxRowsF32, best_for};

pub struct Tract {
    /// One kernel for the whole job, on the CPUs that have it.
    whole: Option<SoftmaxRowsF32>,
    max: Box<dyn Reduce<f32>>,
    exp_and_sum: Box<dyn MapReduce<f32, f32>>,
    scale: Box<dyn ElementWise<f32, f32>>,
}

impl Tract {
    pub fn new(instructions: InstructionSet) -> Self {
        use RoutineFactory::{F32MapReduce, F32Param, F32Reduce};

        let features = features(instructions);
        let best = |job| best_for(job, DatumType::F32, &features).map(|routine| &routine.factory);
        let (Some(F32Reduce(max)), Some(F32MapReduce(exp_and_sum)), Some(F32Param(scale))) = (
            best(Func::ReduceMax),
            best(Func::Softmax2),
            best(Func::MulByScalar),
        ) else {
            panic!("tract lacks a kernel of softmax for {features:?}");
        };
        let whole = match best(Func::SoftmaxRows) {
            Some(RoutineFactory::SoftmaxRowsF32 { run, .. }) => Some(*run),
            _ => None,
        };
        Self {
            whole,
            max: max(),
            exp_and_sum: exp_and_sum(),
            scale: scale(),
        }
    }

    pub fn softmax(&self, row: &mut [f32]) {
        if let Some(whole) = self.whole {
            return whole(row, row.len());
        }
        let (_, sum) = self.max_and_sum(row);
        self.scale.run_with_params(row, sum.recip()).unwrap();
    }

    /// Its kernels work only in place, so on a copy in `scratch`.
    pub fn logsumexp(&self, row: &[f32], scratch: &mut [f32]) -> f32 {
        scratch.copy_from_slice(row);
        let (max, sum) = self.max_and_sum(scratch);
        max + sum.ln()
    }

    fn max_and_sum(&self, row: &mut [f32]) -> (f32, f32) {
        let max = self.max.run(row).unwrap();
        (max, self.exp_and_sum.run_with_params(row, max).unwrap())
    }
}

/// This CPU's features, less the x86 ones that are newer than `instructions`.
fn features(instructions: InstructionSet) -> IsaSet {
    let newest = match instructions {
        InstructionSet::Avx2 => Isa::X86_64Avx2,
        InstructionSet::Portable if cfg!(target_arch = "x86_64") => Isa::X86_64,
        _ => return isa::native(),
    };
    let allowed = isa::native()
        .iter()
        .filter(|feature| feature.level() <= newest.level());
    allowed.fold(IsaSet::empty(), IsaSet::with)
}
