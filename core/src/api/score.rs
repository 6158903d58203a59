//! The types of score that the public functions take.

use core::fmt::Debug;

use super::any::AsBias;
use super::kernels::{FloatKernels, ScoreKernels};
use crate::view::{Narrow, Stored};

/// A type that argmax, argmin, top-k and ranks take: a [`Logit`], `i8`, `u8`, `i16` or `i32`.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Score: Copy + PartialOrd + Debug + Send + Sync + 'static + ScoreKernels {}

/// A type that softmax and its kin take: a [`Float`] or, with the `half` feature, `f16` or `bf16`.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Logit:
    Score
    + Default
    + Into<f64>
    + Stored<Wide = <Self as Logit>::Sum>
    + Narrow<<Self as Logit>::Sum>
    + AsBias
{
    /// What it is computed in, and what its sums and losses are: `f64` for `f64`, and else `f32`.
    type Sum: Float;
}

/// `f32` or `f64`.
///
/// It is only a bound, with nothing to call:
///
/// ```compile_fail,E0624
/// fn private<T: logitkit_core::Float>(a: T) -> T {
///     T::logaddexp(a, a)
/// }
/// ```
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Float: Logit<Sum = Self> + FloatKernels {}

/// A type for the results of scores of type `T`: `T` itself or, for a half float, `f32`.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait ResultOf<T: Logit>: Narrow<T::Sum> {}

impl<T: Logit> ResultOf<T> for T {}

impl Score for i8 {}
impl Score for u8 {}
impl Score for i16 {}
impl Score for i32 {}

macro_rules! logits {
    ($($type:ty: $sum:ty),*) => {$(
        impl Score for $type {}

        impl Logit for $type {
            type Sum = $sum;
        }
    )*};
}

logits!(f32: f32, f64: f64);
impl Float for f32 {}
impl Float for f64 {}

#[cfg(feature = "half")]
logits!(half::f16: f32, half::bf16: f32);
#[cfg(feature = "half")]
impl ResultOf<half::f16> for f32 {}
#[cfg(feature = "half")]
impl ResultOf<half::bf16> for f32 {}
