//! The number types that serve as weights.
//!
//! They are checked and taken apart as integers, which spares microcontrollers float emulation.

use super::error::{SamplingError, check_count};
use crate::simd::{Backend, Isa, Kernel};

/// A type of weight: `f32`, `f64`, `u32` or `u64`.
///
/// Weights are finite and not negative, and need not add up to anything in particular.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Weight: Copy + Sealed {}

pub(crate) trait Sealed: Sized {
    fn typed(weights: &[Self]) -> Typed<'_>;
}

/// Weights whose type is known.
pub(crate) enum Typed<'a> {
    F32(&'a [f32]),
    F64(&'a [f64]),
    U32(&'a [u32]),
    U64(&'a [u64]),
}

/// Calls a function that is generic over [`Number`] from one that is generic over [`Weight`].
///
/// Called directly, it would be compiled in the user's crate, at the user's optimisation level. This
/// goes through a plain function for each type, which is compiled here.
macro_rules! compiled_here {
    ($function:ident($weights:ident, $other:ident: $type:ty) -> $output:ty) => {{
        use $crate::sampling::weight::{Sealed, Typed};
        macro_rules! call {
            ($number:ty, $typed:ident) => {{
                fn plain(weights: &[$number], other: $type) -> $output {
                    $function(weights, other)
                }
                plain($typed, $other)
            }};
        }
        match Sealed::typed($weights) {
            Typed::F32(weights) => call!(f32, weights),
            Typed::F64(weights) => call!(f64, weights),
            Typed::U32(weights) => call!(u32, weights),
            Typed::U64(weights) => call!(u64, weights),
        }
    }};
}
pub(super) use compiled_here;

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

    /// The magnitude of a valid weight. A normal float's mantissa has its top bit set.
    fn parts(self) -> Parts;

    /// What is wrong with this weight, were it at `index`.
    fn fault(self, index: usize) -> Option<SamplingError>;
}

/// Turns weights into integers, all by one power of two.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    headroom: u32,
    exponent: u32,
}

impl Scale {
    /// Sets the top bit of the `largest` weight.
    pub fn new<W: Number>(largest: W) -> Self {
        let Parts { mantissa, exponent } = largest.parts();
        let headroom = mantissa.leading_zeros();
        Self { headroom, exponent }
    }

    /// Leaves room for the sum of `count` weights.
    pub fn for_sums<W: Number>(largest: W, count: usize) -> Self {
        let mut scale = Self::new(largest);
        scale.exponent += usize::BITS - count.leading_zeros();
        scale
    }

    #[inline(always)]
    pub fn integer<W: Number>(self, weight: W) -> u64 {
        let Parts { mantissa, exponent } = weight.parts();
        (mantissa << self.headroom).unbounded_shr(self.exponent - exponent)
    }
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

macro_rules! weights {
    ($($number:ty: $variant:ident),*) => {$(
        impl Weight for $number {}

        impl Sealed for $number {
            #[inline(always)]
            fn typed(weights: &[Self]) -> Typed<'_> {
                Typed::$variant(weights)
            }
        }
    )*};
}

float!(f32, u32);
float!(f64, u64);
integer!(u32);
integer!(u64);
weights!(f32: F32, f64: F64, u32: U32, u64: U64);
