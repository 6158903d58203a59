//! rten's dispatch, with the caller's choice of instructions.

use rten_simd::SimdOp;

/// The instructions of one of logitkit's back ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    /// AVX-512 F, BW, DQ and VL.
    Avx512,
    /// AVX2 and FMA.
    Avx2,
    /// What every CPU of the target has: on x86-64, SSE2.
    Portable,
}

impl InstructionSet {
    /// Runs `op`, compiled for these instructions. Panics if the CPU lacks them.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub fn eval<Op: SimdOp>(self, op: Op) -> Op::Output {
        use rten_simd::isa::{Avx2Isa, Avx512Isa, GenericIsa};

        #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,f16c")]
        fn avx512<Op: SimdOp>(isa: Avx512Isa, op: Op) -> Op::Output {
            op.eval(isa)
        }
        #[target_feature(enable = "avx2,fma,f16c")]
        fn avx2<Op: SimdOp>(isa: Avx2Isa, op: Op) -> Op::Output {
            op.eval(isa)
        }
        match self {
            // SAFETY: rten hands out this token only if the CPU has those features.
            Self::Avx512 => unsafe { avx512(Avx512Isa::new().expect("the CPU has AVX-512"), op) },
            // SAFETY: as above.
            Self::Avx2 => unsafe { avx2(Avx2Isa::new().expect("the CPU has AVX2"), op) },
            Self::Portable => op.eval(GenericIsa::new()),
        }
    }

    /// Runs `op`. Only x86-64 has a choice of instructions.
    #[cfg(not(target_arch = "x86_64"))]
    #[inline]
    pub fn eval<Op: SimdOp>(self, op: Op) -> Op::Output {
        op.dispatch()
    }
}
