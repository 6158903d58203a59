//! The portable back end: SSE2, NEON or wasm simd128, as `wide` picks at compile time.

use wide::{f32x4, f64x2, i8x16, i16x8, i32x4, u8x16};

use super::{FloatVector, Isa, Real, Vector};

pub struct Portable;

impl Isa for Portable {
    type F32 = f32x4;
    type F64 = f64x2;
    type I8 = i8x16;
    type U8 = u8x16;
    type I16 = i16x8;
    type I32 = i32x4;
}

/// The part of [`Vector`] that is the same for every element type. In all these macros, `Self::`
/// reaches `wide`'s own method, which goes before the trait's.
macro_rules! storage {
    ($element:ty, $lanes:literal) => {
        type Element = $element;
        type Array = [$element; $lanes];

        #[inline(always)]
        fn splat(value: $element) -> Self {
            Self::splat(value)
        }
        #[inline(always)]
        fn load(lanes: &Self::Array) -> Self {
            Self::from_array(*lanes)
        }
        #[inline(always)]
        fn to_array(self) -> Self::Array {
            Self::to_array(self)
        }
    };
}

macro_rules! integers {
    ($vector:ty, $element:ty, $lanes:literal) => {
        impl Vector for $vector {
            storage!($element, $lanes);

            #[inline(always)]
            fn max(self, other: Self) -> Self {
                Self::max(self, other)
            }
            #[inline(always)]
            fn min(self, other: Self) -> Self {
                Self::min(self, other)
            }
            #[inline(always)]
            fn matches(self, wanted: Self) -> u64 {
                self.simd_eq(wanted).to_bitmask().into()
            }
            #[inline(always)]
            fn reduce_max(self) -> $element {
                Self::reduce_max(self)
            }
            #[inline(always)]
            fn reduce_min(self) -> $element {
                Self::reduce_min(self)
            }
        }
    };
}

macro_rules! floats {
    ($vector:ty, $element:ty, $lanes:literal) => {
        impl Vector for $vector {
            storage!($element, $lanes);

            // What `fast_max` makes of NaN differs by target. All bits set is a NaN on each.
            #[inline(always)]
            fn max(self, other: Self) -> Self {
                Self::fast_max(self, other) | self.is_nan() | other.is_nan()
            }
            #[inline(always)]
            fn min(self, other: Self) -> Self {
                Self::fast_min(self, other) | self.is_nan() | other.is_nan()
            }
            #[inline(always)]
            fn matches(self, wanted: Self) -> u64 {
                Self::bits(self.simd_eq(wanted) | self.is_nan())
            }
            #[inline(always)]
            fn reduce_max(self) -> $element {
                self.fold(Vector::max).first()
            }
            #[inline(always)]
            fn reduce_min(self) -> $element {
                self.fold(Vector::min).first()
            }
        }

        impl FloatVector for $vector {
            type Mask = Self;

            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self::mul_add(self, factor, addend)
            }
            #[inline(always)]
            fn fast_max(self, other: Self) -> Self {
                Self::fast_max(self, other)
            }
            #[inline(always)]
            fn equal(self, other: Self) -> Self {
                self.simd_eq(other)
            }
            #[inline(always)]
            fn not_below(self, other: Self) -> Self {
                !self.simd_lt(other)
            }
            #[inline(always)]
            fn not_at_most(self, other: Self) -> Self {
                !self.simd_le(other)
            }
            #[inline(always)]
            fn both(a: Self, b: Self) -> Self {
                a & b
            }
            #[inline(always)]
            fn bits(mask: Self) -> u64 {
                mask.to_bitmask().into()
            }
            #[inline(always)]
            fn select(mask: Self, yes: Self, no: Self) -> Self {
                mask.select(yes, no)
            }
            #[inline(always)]
            fn zero_unless(self, keep: Self) -> Self {
                self & keep
            }
            #[inline(always)]
            fn pow2(_: Self, biased: Self, keep: Self) -> Self {
                Self::from_bits(biased.to_bits() << <$element>::FRACTION_BITS) & keep
            }
            #[inline(always)]
            fn exponent(self) -> Self {
                let field = Self::from_bits(self.to_bits() >> <$element>::FRACTION_BITS);
                (field | Self::splat(<$element>::ROUNDER)) - Self::pow2_bias()
            }
        }
    };
}

floats!(f32x4, f32, 4);
floats!(f64x2, f64, 2);
integers!(i8x16, i8, 16);
integers!(u8x16, u8, 16);
integers!(i16x8, i16, 8);
integers!(i32x4, i32, 4);
