//! The number types that serve as weights.
//!
//! They are checked and taken apart as integers, which spares microcontrollers float emulation.

use super::SamplingError;
use super::error::check_count;
use crate::simd::{Backend, Isa, Kernel};

/// A type of weight: `f32`, `f64`, `u32` or `u64`.
///
/// Weights are finite and not negative, and need not add up to anything in particular.
pub trait Weight: Sealed {}

impl Weight for f32 {}
impl Weight for f64 {}
impl Weight for u32 {}
impl Weight for u64 {}

/// Forwards to functions that are not generic, so that they are compiled and optimised here.
pub trait Sealed: Copy {
    /// See [`crate::alias::build::from_weights`].
    fn build_table(weights: &[Self], slots: &mut [u64]) -> Result<(), SamplingError>;

    /// See [`super::distinct::build`].
    fn build_tree(weights: &[Self], sums: &mut [f64]) -> Result<usize, SamplingError>;
}

/// A weight's magnitude: `mantissa * 2^exponent`, times a constant of the weight's type.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    pub mantissa: u64,
    pub exponent: u32,
}

/// What the algorithms need of a weight.
pub(crate) trait Number: Copy {
    /// An integer as wide as the weight.
    type Rank: Copy + Ord + Default;

    /// Orders valid weights by size, with the invalid ones above them all.
    fn rank(self) -> Self::Rank;

    /// The weight that has this rank, unless it is invalid.
    fn of_rank(rank: Self::Rank) -> Option<Self>;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The magnitude of a valid weight. A normal float's mantissa has its top bit set.
    fn parts(self) -> Parts;

    /// What is wrong with this weight, were it at `index`.
    fn fault(self, index: usize) -> Option<SamplingError>;
}

/// Checks the weights, and returns the largest.
pub(crate) fn largest<W: Number>(weights: &[W]) -> Result<W, SamplingError> {
    check_count(weights.len())?;
    let top = Backend::detect().run(TopRank(weights));
    match W::of_rank(top) {
        Some(weight) if top > W::Rank::default() => Ok(weight),
        _ => {
            let fault = weights
                .iter()
                .enumerate()
                .find_map(|(index, weight)| weight.fault(index));
            Err(fault.unwrap_or(SamplingError::AllZero))
        }
    }
}

struct TopRank<'a, W>(&'a [W]);

impl<W: Number> Kernel for TopRank<'_, W> {
    type Output = W::Rank;

    /// The compiler vectorises this by itself.
    #[inline(always)]
    fn run<I: Isa>(self) -> W::Rank {
        self.0
            .iter()
            .fold(W::Rank::default(), |top, weight| top.max(weight.rank()))
    }
}

macro_rules! float {
    ($float:ty, $bits:ty) => {
        impl Number for $float {
            type Rank = $bits;

            fn rank(self) -> $bits {
                // Clears the sign of -0.0 alone, in a way that the compiler vectorises.
                self.to_bits() & (self.to_bits().wrapping_sub(1) | <$bits>::MAX >> 1)
            }

            fn of_rank(rank: $bits) -> Option<Self> {
                (rank < <$float>::INFINITY.to_bits()).then(|| Self::from_bits(rank))
            }

            fn to_f64(self) -> f64 {
                self.into()
            }

            fn parts(self) -> Parts {
                const FRACTION_BITS: u32 = <$float>::MANTISSA_DIGITS - 1;
                let bits = self.abs().to_bits();
                // A subnormal has the smallest normal exponent, and no leading one.
                let exponent = ((bits >> FRACTION_BITS) as u32).max(1);
                let mantissa = bits - (<$bits>::from(exponent - 1) << FRACTION_BITS);
                Parts {
                    mantissa: u64::from(mantissa) << (63 - FRACTION_BITS),
                    exponent,
                }
            }

            fn fault(self, index: usize) -> Option<SamplingError> {
                match Self::of_rank(self.rank()) {
                    Some(_) => None,
                    None if self.is_nan() => Some(SamplingError::NaN { index }),
                    None if self.is_sign_negative() => Some(SamplingError::Negative { index }),
                    None => Some(SamplingError::Infinite { index }),
                }
            }
        }
    };
}

macro_rules! integer {
    ($integer:ty) => {
        impl Number for $integer {
            type Rank = Self;

            fn rank(self) -> Self {
                self
            }

            fn of_rank(rank: Self) -> Option<Self> {
                Some(rank)
            }

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn parts(self) -> Parts {
                Parts {
                    mantissa: self.into(),
                    exponent: 0,
                }
            }

            fn fault(self, _: usize) -> Option<SamplingError> {
                None
            }
        }
    };
}

macro_rules! forward {
    ($($weight:ty),*) => {$(
        impl Sealed for $weight {
            fn build_table(weights: &[Self], slots: &mut [u64]) -> Result<(), SamplingError> {
                crate::alias::build::from_weights(weights, slots)
            }

            fn build_tree(weights: &[Self], sums: &mut [f64]) -> Result<usize, SamplingError> {
                super::distinct::build(weights, sums)
            }
        }
    )*};
}

float!(f32, u32);
float!(f64, u64);
integer!(u32);
integer!(u64);
forward!(f32, f64, u32, u64);
