//! The AVX-512 back end.

use core::arch::x86_64::*;
use core::mem::MaybeUninit;

use super::element::Real;
use super::lanes::{Lanes, Pattern};
use super::vector::{FloatVector, Isa, Kernel, PowerTable, Vector};
use super::x86::{arithmetic, binary, instructions, spreads, storage};

cpufeatures::new!(
    features, "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx2", "fma", "bmi1", "bmi2",
    "popcnt"
);

#[inline]
pub fn is_available() -> bool {
    features::get()
}

#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,bmi1,bmi2,popcnt")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

struct Avx512;

impl Isa for Avx512 {
    type F32 = F32x16;
    type F64 = F64x8;
    type I8 = I8x64;
    type U8 = U8x64;
    type I16 = I16x32;
    type I32 = I32x16;

    #[inline(always)]
    fn mask_of(bits: u32) -> __mmask16 {
        bits as u16
    }

    #[inline(always)]
    fn compress(lanes: F32x16, keep: u64) -> Option<F32x16> {
        Some(F32x16(instructions!(_mm512_mask_compress_ps(
            lanes.0,
            keep as u16,
            lanes.0
        ))))
    }
}

/// The mask of the first `count` lanes, for a `count` below 64.
#[inline(always)]
fn first_lanes(count: usize) -> u64 {
    !u64::MAX.wrapping_shl(count as u32)
}

/// The part of [`Vector`] that is the same for integers and floats.
macro_rules! common {
    ($element:ty, $mask:ty, $splat:ident, $masked_load:ident) => {
        type Mask = $mask;

        const MASKED_LOADS: bool = true;

        #[inline(always)]
        fn either(a: $mask, b: $mask) -> $mask {
            a | b
        }
        #[inline(always)]
        fn bits(mask: $mask) -> u64 {
            mask.into()
        }
        #[inline(always)]
        fn splat(value: $element) -> Self {
            Self(instructions!($splat(value as _)))
        }
        #[inline(always)]
        fn load_partial(elements: &[$element], padding: $element) -> Self {
            let (padding, within) = (Self::splat(padding), first_lanes(elements.len()));
            // SAFETY: as for `instructions!`, and only lanes within `elements` are read.
            Self(unsafe { $masked_load(padding.0, within as _, elements.as_ptr().cast()) })
        }
    };
}

macro_rules! integers {
    ($vector:ident, $element:ty, $lanes:literal, $mask:ty, $splat:ident, $masked_load:ident, $max:ident, $min:ident, $equal:ident) => {
        #[derive(Clone, Copy)]
        struct $vector(__m512i);

        impl Vector for $vector {
            storage!($element, $lanes, __m512i);
            common!($element, $mask, $splat, $masked_load);
            binary!(fast_max: $max, fast_min: $min);
            spreads!(integers);

            #[inline(always)]
            fn equal(self, other: Self) -> $mask {
                instructions!($equal(self.0, other.0))
            }
            #[inline(always)]
            fn unordered(self, _: Self) -> $mask {
                0
            }
        }
    };
}

integers! { I8x64, i8, 64, __mmask64, _mm512_set1_epi8, _mm512_mask_loadu_epi8, _mm512_max_epi8, _mm512_min_epi8, _mm512_cmpeq_epi8_mask }
integers! { U8x64, u8, 64, __mmask64, _mm512_set1_epi8, _mm512_mask_loadu_epi8, _mm512_max_epu8, _mm512_min_epu8, _mm512_cmpeq_epi8_mask }
integers! { I16x32, i16, 32, __mmask32, _mm512_set1_epi16, _mm512_mask_loadu_epi16, _mm512_max_epi16, _mm512_min_epi16, _mm512_cmpeq_epi16_mask }
integers! { I32x16, i32, 16, __mmask16, _mm512_set1_epi32, _mm512_mask_loadu_epi32, _mm512_max_epi32, _mm512_min_epi32, _mm512_cmpeq_epi32_mask }

macro_rules! floats {
    (
        $vector:ident, $element:ty, $lanes:literal, $register:ty, $mask:ty,
        arithmetic: $add:ident $sub:ident $mul:ident $div:ident $fma:ident $max:ident $min:ident,
        masks: $compare:ident $blend:ident,
        moves: $splat:ident $masked_load:ident $masked_store:ident $permute:ident,
        bits: $to_bits:ident $from_bits:ident $and:ident $shift_left:ident $add_bits:ident $exponent:ident,
    ) => {
        #[derive(Clone, Copy)]
        struct $vector($register);

        arithmetic!($vector, $add, $sub, $mul, $div);

        impl $vector {
            #[inline(always)]
            fn compare<const PREDICATE: i32>(self, other: Self) -> $mask {
                instructions!($compare::<PREDICATE>(self.0, other.0))
            }
        }

        impl Vector for $vector {
            storage!($element, $lanes, $register);
            common!($element, $mask, $splat, $masked_load);
            spreads!(floats);

            binary!(fast_max: $max, fast_min: $min);

            #[inline(always)]
            fn equal(self, other: Self) -> $mask {
                self.compare::<_CMP_EQ_OQ>(other)
            }
            #[inline(always)]
            fn unordered(self, other: Self) -> $mask {
                self.compare::<_CMP_UNORD_Q>(other)
            }
        }

        impl FloatVector for $vector {
            /// One permute looks an entry up in two registers.
            const POW2_STEPS: u8 = 2 * $lanes;
            const FUSED: bool = true;

            binary!(and: $and);

            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self(instructions!($fma(self.0, factor.0, addend.0)))
            }
            #[inline(always)]
            fn not_below(self, other: Self) -> $mask {
                self.compare::<_CMP_NLT_UQ>(other)
            }
            #[inline(always)]
            fn not_at_most(self, other: Self) -> $mask {
                self.compare::<_CMP_NLE_UQ>(other)
            }
            #[inline(always)]
            fn both(a: $mask, b: $mask) -> $mask {
                a & b
            }
            #[inline(always)]
            fn select(mask: $mask, yes: Self, no: Self) -> Self {
                Self(instructions!($blend(mask, no.0, yes.0)))
            }
            #[inline(always)]
            fn steps_to_exponent(self) -> Self {
                const SHIFT: u32 = <$element>::FRACTION_BITS - $vector::POW2_STEPS.ilog2();
                Self(instructions!($from_bits($shift_left::<SHIFT>($to_bits(self.0)))))
            }
            #[inline(always)]
            fn look_up(self, table: &PowerTable) -> Self {
                let low = I32x16::load(&Lanes::from_fn(|word| table[word].cast_signed()));
                let high = I32x16::load(&Lanes::from_fn(|word| table[16 + word].cast_signed()));
                Self(instructions!($permute($from_bits(low.0), $to_bits(self.0), $from_bits(high.0))))
            }
            #[inline(always)]
            fn add_bits(self, other: Self) -> Self {
                Self(instructions!($from_bits($add_bits($to_bits(self.0), $to_bits(other.0)))))
            }
            #[inline(always)]
            fn permute(self, other: Self, pattern: &Pattern) -> Self {
                let mut lanes = I32x16::load(pattern).0;
                if $lanes == 8 {
                    lanes = instructions!(_mm512_cvtepi32_epi64(_mm512_castsi512_si256(lanes)));
                }
                Self(instructions!($permute(self.0, lanes, other.0)))
            }
            #[inline(always)]
            fn exponent(self) -> Self {
                Self(instructions!($exponent(self.0)))
            }
            #[inline(always)]
            fn store_partial(self, slots: &mut [MaybeUninit<$element>]) {
                let within = first_lanes(slots.len());
                // SAFETY: as for `instructions!`, and only lanes within `slots` are written.
                unsafe { $masked_store(slots.as_mut_ptr().cast(), within as _, self.0) }
            }
        }
    };
}

floats! {
    F32x16, f32, 16, __m512, __mmask16,
    arithmetic: _mm512_add_ps _mm512_sub_ps _mm512_mul_ps _mm512_div_ps _mm512_fmadd_ps _mm512_max_ps _mm512_min_ps,
    masks: _mm512_cmp_ps_mask _mm512_mask_blend_ps,
    moves: _mm512_set1_ps _mm512_mask_loadu_ps _mm512_mask_storeu_ps _mm512_permutex2var_ps,
    bits: _mm512_castps_si512 _mm512_castsi512_ps _mm512_and_ps _mm512_slli_epi32 _mm512_add_epi32 _mm512_getexp_ps,
}

floats! {
    F64x8, f64, 8, __m512d, __mmask8,
    arithmetic: _mm512_add_pd _mm512_sub_pd _mm512_mul_pd _mm512_div_pd _mm512_fmadd_pd _mm512_max_pd _mm512_min_pd,
    masks: _mm512_cmp_pd_mask _mm512_mask_blend_pd,
    moves: _mm512_set1_pd _mm512_mask_loadu_pd _mm512_mask_storeu_pd _mm512_permutex2var_pd,
    bits: _mm512_castpd_si512 _mm512_castsi512_pd _mm512_and_pd _mm512_slli_epi64 _mm512_add_epi64 _mm512_getexp_pd,
}
