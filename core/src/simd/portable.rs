//! The portable back end: SSE2, NEON or wasm simd128, as `wide` picks at compile time.

use wide::{f32x4, f64x2, i8x16, i16x8, i32x4, u8x16};

use super::element::Real;
use super::fold::fold;
use super::vector::{FloatVector, Isa, Vector};

pub struct Portable;

impl Isa for Portable {
    type F32 = f32x4;
    type F64 = f64x2;
    type I8 = i8x16;
    type U8 = u8x16;
    type I16 = i16x8;
    type I32 = i32x4;

    #[inline(always)]
    fn mask_of(bits: u32) -> f32x4 {
        let own = i32x4::from_array([1, 2, 4, 8]);
        wide::bytemuck::cast((i32x4::splat(bits as i32) & own).simd_eq(own))
    }
}

/// The part of [`Vector`] that is the same for every element type. In all these macros, `Self::`
/// reaches `wide`'s own method, which goes before the trait's.
macro_rules! common {
    ($element:ty, $lanes:literal) => {
        type Element = $element;
        type Array = [$element; $lanes];
        type Mask = Self;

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
        #[inline(always)]
        fn equal(self, other: Self) -> Self {
            self.simd_eq(other)
        }
        #[inline(always)]
        fn either(a: Self, b: Self) -> Self {
            a | b
        }
        #[inline(always)]
        fn bits(mask: Self) -> u64 {
            mask.to_bitmask().into()
        }
    };
}

macro_rules! integers {
    ($vector:ty, $element:ty, $lanes:literal) => {
        impl Vector for $vector {
            common!($element, $lanes);

            #[inline(always)]
            fn fast_max(self, other: Self) -> Self {
                Self::max(self, other)
            }
            #[inline(always)]
            fn fast_min(self, other: Self) -> Self {
                Self::min(self, other)
            }
            #[inline(always)]
            fn spread_max(self) -> Self {
                Self::splat(self.reduce_max())
            }
            #[inline(always)]
            fn spread_min(self) -> Self {
                Self::splat(self.reduce_min())
            }
            #[inline(always)]
            fn unordered(self, _: Self) -> Self {
                Self::splat(0)
            }
        }
    };
}

/// `wide` does not say what its fast maximum and minimum make of NaN, so these are each CPU's own
/// instruction, whose manual does: x86 gives the second operand, wasm the first and NEON the NaN.
macro_rules! extreme {
    ($method:ident: $x86:ident $wasm:ident $neon:ident) => {
        #[inline(always)]
        #[allow(
            clippy::missing_transmute_annotations,
            reason = "each CPU has its own types"
        )]
        fn $method(self, other: Self) -> Self {
            #[cfg(target_arch = "aarch64")]
            use core::arch::aarch64::$neon as instruction;
            #[cfg(target_arch = "wasm32")]
            use core::arch::wasm32::$wasm as instruction;
            #[cfg(target_arch = "x86")]
            use core::arch::x86::$x86 as instruction;
            #[cfg(target_arch = "x86_64")]
            use core::arch::x86_64::$x86 as instruction;
            use core::mem::transmute;

            let (a, b) = match cfg!(target_arch = "wasm32") {
                true => (other, self),
                false => (self, other),
            };
            // SAFETY: this module is compiled only where the target has the instruction. Its type
            // and `Self` are both 16 bytes, and any bits are a value of either.
            unsafe { transmute(instruction(transmute(a), transmute(b))) }
        }
    };
}

macro_rules! floats {
    ($vector:ty, $element:ty, $lanes:literal, max: [$($max:ident)*], min: [$($min:ident)*]) => {
        impl Vector for $vector {
            common!($element, $lanes);
            extreme!(fast_max: $($max)*);
            extreme!(fast_min: $($min)*);

            #[inline(always)]
            fn spread_max(self) -> Self {
                fold(self, Vector::fast_max)
            }
            #[inline(always)]
            fn spread_min(self) -> Self {
                fold(self, Vector::fast_min)
            }
            #[inline(always)]
            fn unordered(self, other: Self) -> Self {
                self.is_nan() | other.is_nan()
            }
        }

        impl FloatVector for $vector {
            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self::mul_add(self, factor, addend)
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
            fn select(mask: Self, yes: Self, no: Self) -> Self {
                mask.select(yes, no)
            }
            #[inline(always)]
            fn zero_unless(self, keep: Self) -> Self {
                self & keep
            }
            #[inline(always)]
            fn steps_to_exponent(self) -> Self {
                Self::from_bits(self.to_bits() << <$element>::FRACTION_BITS)
            }
            #[inline(always)]
            fn and(self, other: Self) -> Self {
                self & other
            }
            #[inline(always)]
            fn exponent(self) -> Self {
                let field = Self::from_bits(self.to_bits() >> <$element>::FRACTION_BITS);
                let rounder = <$element>::ROUNDER;
                (field | Self::splat(rounder)) - Self::splat(rounder + <$element>::EXPONENT_BIAS)
            }
        }
    };
}

floats!(f32x4, f32, 4, max: [_mm_max_ps f32x4_pmax vmaxq_f32], min: [_mm_min_ps f32x4_pmin vminq_f32]);
floats!(f64x2, f64, 2, max: [_mm_max_pd f64x2_pmax vmaxq_f64], min: [_mm_min_pd f64x2_pmin vminq_f64]);
integers!(i8x16, i8, 16);
integers!(u8x16, u8, 16);
integers!(i16x8, i16, 8);
integers!(i32x4, i32, 4);
