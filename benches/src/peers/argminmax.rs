//! argminmax's searches, with the kernels that it picks on a CPU with no wider vectors.
//!
//! Its 128-bit kernels need SSE4.1. They still stand against our SSE2 ones, rather than its scalar loop.

#![allow(
    unsafe_code,
    reason = "argminmax's kernels for one instruction set are unsafe"
)]

use argminmax::{ArgMinMax, NaNArgMinMax};
#[cfg(target_arch = "x86_64")]
use argminmax::{
    dtype_strategy::{FloatIgnoreNaN, FloatReturnNaN, Int},
    scalar::{SCALAR, ScalarArgMinMax},
    simd::{AVX2, SIMDArgMinMax, SSE},
};
use logitkit_rten_softmax::InstructionSet;

type Search<T> = fn(&[T]) -> usize;

/// A type that argminmax searches. It skips NaN.
pub trait Argminmax: Sized {
    fn for_max(instructions: InstructionSet) -> Search<Self>;
    fn for_min(instructions: InstructionSet) -> Search<Self>;
}

/// `$method` of the kernels for the instructions, or else `$dispatched`, which takes the widest.
macro_rules! search {
    ($instructions:ident, $method:ident, $avx2:ty, $sse:ty, $dispatched:ident) => {
        match $instructions {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 if is_x86_feature_detected!("avx2") => {
                // SAFETY: the CPU has AVX2.
                |row| unsafe { <$avx2>::$method(row) }
            }
            #[cfg(target_arch = "x86_64")]
            #[allow(unused_unsafe, reason = "for f64 it picks its scalar loop")]
            InstructionSet::Portable if is_x86_feature_detected!("sse4.1") => {
                // SAFETY: the CPU has SSE4.1.
                |row| unsafe { <$sse>::$method(row) }
            }
            _ => |row| row.$dispatched(),
        }
    };
}

macro_rules! kernels {
    ($($score:ty: $avx2:ty, $sse:ty;)*) => {$(
        impl Argminmax for $score {
            fn for_max(instructions: InstructionSet) -> Search<Self> {
                search!(instructions, argmax, $avx2, $sse, argmax)
            }

            fn for_min(instructions: InstructionSet) -> Search<Self> {
                search!(instructions, argmin, $avx2, $sse, argmin)
            }
        }
    )*};
}

kernels! {
    f32: AVX2<FloatIgnoreNaN>, SSE<FloatIgnoreNaN>;
    f64: AVX2<FloatIgnoreNaN>, SCALAR<FloatIgnoreNaN>;
    i8: SSE<Int>, SSE<Int>;
    u8: SSE<Int>, SSE<Int>;
    i16: AVX2<Int>, SSE<Int>;
    i32: AVX2<Int>, SSE<Int>;
}

/// The form that returns a NaN, as ours does.
pub fn argmax_with_nan(instructions: InstructionSet) -> Search<f32> {
    search!(
        instructions,
        argmax,
        AVX2<FloatReturnNaN>,
        SSE<FloatReturnNaN>,
        nanargmax
    )
}
