//! The types that vectors hold.

use core::fmt::Debug;
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::lanes::MAX_FLOAT_LANES;
use super::vector::{FloatVector, Isa, Vector};

/// A type of score.
pub trait Element: Copy + PartialOrd + Debug + Send + Sync + 'static {
    /// This type's vector in an instruction set.
    type Vector<I: Isa>: Vector<Element = Self>;

    /// Nothing is less.
    const LOWEST: Self;
    /// Nothing is greater.
    const HIGHEST: Self;

    /// Whether this is NaN.
    #[inline(always)]
    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }
}

macro_rules! elements {
    ($($type:ty: $vector:ident, $lowest:ident, $highest:ident;)*) => {$(
        impl Element for $type {
            type Vector<I: Isa> = I::$vector;
            const LOWEST: Self = Self::$lowest;
            const HIGHEST: Self = Self::$highest;
        }
    )*};
}

elements! {
    f32: F32, NEG_INFINITY, INFINITY;
    f64: F64, NEG_INFINITY, INFINITY;
    i8: I8, MIN, MAX;
    u8: U8, MIN, MAX;
    i16: I16, MIN, MAX;
    i32: I32, MIN, MAX;
}

/// A floating-point type of score.
pub trait Real:
    Element
    + Default
    + From<u8>
    + From<f32>
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// [`Element::Vector`], known to hold floats.
    type Floats<I: Isa>: FloatVector<Element = Self>;

    /// The width of the type.
    const BITS: u32;
    /// The width of the field below the exponent.
    const FRACTION_BITS: u32;
    /// What the exponent field of 1.0 holds.
    const EXPONENT_BIAS: Self;
    /// Adding this rounds a small number to a whole one, which the sum's low bits then hold.
    const ROUNDER: Self;
    /// The least finite number.
    const MIN: Self;
    /// The step from 1.0 to the next number.
    const EPSILON: Self;
    /// As many of each as a vector can have lanes, for making masks.
    const ZEROS_THEN_ONES: &[Self];

    /// The nearest value. Meant for constants, so that `f32` code needs no `f64` at run time.
    fn nearest(value: f64) -> Self;
    /// The nearest value.
    fn from_count(count: usize) -> Self;
    /// The representation, in the low bits.
    fn to_bits(self) -> u64;
    /// The value that the low bits represent.
    fn from_bits(bits: u64) -> Self;
    /// e to this power.
    fn exp(self) -> Self;
    /// That less 1, to full precision however small.
    fn exp_m1(self) -> Self;
}

macro_rules! real {
    ($type:ty, $bits:ty, $vector:ident, $exp:path, $exp_m1:path) => {
        impl Real for $type {
            type Floats<I: Isa> = I::$vector;

            const BITS: u32 = <$bits>::BITS;
            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;
            const EXPONENT_BIAS: Self = (Self::MAX_EXP - 1) as Self;
            const ROUNDER: Self = 1.5 / Self::EPSILON;
            const MIN: Self = Self::MIN;
            const EPSILON: Self = Self::EPSILON;
            const ZEROS_THEN_ONES: &[Self] =
                [[0.0; MAX_FLOAT_LANES], [1.0; MAX_FLOAT_LANES]].as_flattened();

            #[inline(always)]
            fn nearest(value: f64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn from_count(count: usize) -> Self {
                count.cast_signed() as Self
            }
            #[inline(always)]
            fn to_bits(self) -> u64 {
                self.to_bits().into()
            }
            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }
            #[inline(always)]
            fn exp(self) -> Self {
                $exp(self)
            }
            #[inline(always)]
            fn exp_m1(self) -> Self {
                $exp_m1(self)
            }
        }
    };
}

real!(f32, u32, F32, libm::expf, libm::expm1f);
real!(f64, u64, F64, libm::exp, libm::expm1);
