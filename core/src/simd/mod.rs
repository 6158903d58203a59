//! The vector back ends: the only code that names an instruction set.
//!
//! An algorithm is a [`Kernel`], written once against the traits in [`vector`]. A back end supplies
//! those traits' operations and nothing else, and [`Backend::run`] joins the two.
//!
//! Everything between `Kernel::run` and an instruction must be `#[inline(always)]`, closures too.
//! Only a back end's entry point enables its instructions, so what is left out of line runs
//! without them, many times slower.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
mod element;
#[cfg(feature = "half")]
pub mod f16c;
mod fold;
mod lanes;
mod loops;
mod one_lane;
#[cfg(any(
    target_feature = "sse2",
    target_feature = "simd128",
    all(target_feature = "neon", target_arch = "aarch64")
))]
mod portable;
mod prefetch;
mod transpose;
mod vector;
mod walk;
#[cfg(target_arch = "x86_64")]
mod x86;

/// Where a CPU has no vectors, one lane is faster than `wide`'s arrays.
#[cfg(not(any(
    target_feature = "sse2",
    target_feature = "simd128",
    all(target_feature = "neon", target_arch = "aarch64")
)))]
mod portable {
    pub use super::one_lane::OneLane as Portable;
}

pub use backend::Backend;
pub use element::{Element, Real};
pub use fold::{fold, fold_each};
pub use lanes::{Lanes, MAX_FLOAT_LANES, unroll};
pub use loops::{pipeline, pipeline_over, with_short_loops};
pub use one_lane::Lane;
pub use portable::Portable;
pub use prefetch::{CAN_PREFETCH, prefetch, prefetch_ahead};
pub(crate) use transpose::with_const_width;
pub use transpose::{WIDEST_COLUMNS, load_columns, spread_over_rows, store_columns};
pub use vector::{FloatVector, Isa, Kernel, PowerTable, Vector};
pub use walk::{SPAN, for_each_quad, last_marks, marks};

/// False on CPUs without vectors, where code that only pays off in lanes is left out of the flash.
pub const HAS_VECTORS: bool = <Portable as Isa>::F32::LANES > 1;
