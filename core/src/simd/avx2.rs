//! The AVX2 and FMA back end.

use core::arch::x86_64::*;

use super::transpose::Pattern;
use super::x86::{arithmetic, binary, instructions, spreads, storage};
use super::{FloatVector, Isa, Kernel, Lanes, Real, Vector};

cpufeatures::new!(features, "avx2", "fma", "bmi1", "bmi2", "popcnt");

#[inline]
pub fn is_available() -> bool {
    features::get()
}

#[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

struct Avx2;

impl Isa for Avx2 {
    type F32 = F32x8;
    type F64 = F64x4;
    type I8 = I8x32;
    type U8 = U8x32;
    type I16 = I16x16;
    type I32 = I32x8;

    #[inline(always)]
    fn compress(lanes: F32x8, keep: u64) -> Option<F32x8> {
        let sources = SET_BITS[usize::from(keep as u8)];
        let sources = instructions!(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(sources)));
        Some(F32x8(instructions!(_mm256_permutevar8x32_ps(
            lanes.0, sources
        ))))
    }
}

/// The places of the set bits of each byte, one in each byte of the entry, lowest first.
static SET_BITS: [i64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1usize);
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as i64;
        byte += 1;
    }
    table
};

macro_rules! integers {
    ($vector:ident, $element:ty, $lanes:literal, $splat:ident, $max:ident, $min:ident, $equal:ident, $bits:ident) => {
        #[derive(Clone, Copy)]
        struct $vector(__m256i);

        impl Vector for $vector {
            type Mask = Self;

            storage!($element, $lanes, __m256i);
            binary!(fast_max: $max, fast_min: $min, equal: $equal);
            spreads!(integers);

            #[inline(always)]
            fn splat(value: $element) -> Self {
                Self(instructions!($splat(value as _)))
            }
            #[inline(always)]
            fn unordered(self, _: Self) -> Self {
                Self::splat(0)
            }
            #[inline(always)]
            fn either(a: Self, b: Self) -> Self {
                Self(instructions!(_mm256_or_si256(a.0, b.0)))
            }
            #[inline(always)]
            fn bits(mask: Self) -> u64 {
                instructions!($bits(mask.0)).cast_unsigned().into()
            }
        }
    };
}

integers! { I8x32, i8, 32, _mm256_set1_epi8, _mm256_max_epi8, _mm256_min_epi8, _mm256_cmpeq_epi8, _mm256_movemask_epi8 }
integers! { U8x32, u8, 32, _mm256_set1_epi8, _mm256_max_epu8, _mm256_min_epu8, _mm256_cmpeq_epi8, _mm256_movemask_epi8 }
integers! { I16x16, i16, 16, _mm256_set1_epi16, _mm256_max_epi16, _mm256_min_epi16, _mm256_cmpeq_epi16, movemask_epi16 }
integers! { I32x8, i32, 8, _mm256_set1_epi32, _mm256_max_epi32, _mm256_min_epi32, _mm256_cmpeq_epi32, movemask_epi32 }

#[inline]
#[target_feature(enable = "avx2")]
fn movemask_epi16(mask: __m256i) -> i32 {
    let (low, high) = (
        _mm256_castsi256_si128(mask),
        _mm256_extracti128_si256::<1>(mask),
    );
    _mm_movemask_epi8(_mm_packs_epi16(low, high))
}

#[inline]
#[target_feature(enable = "avx2")]
fn movemask_epi32(mask: __m256i) -> i32 {
    _mm256_movemask_ps(_mm256_castsi256_ps(mask))
}

macro_rules! floats {
    (
        $vector:ident, $element:ty, $lanes:literal, $register:ty,
        arithmetic: $add:ident $sub:ident $mul:ident $div:ident $fma:ident $max:ident $min:ident,
        masks: $compare:ident $and:ident $or:ident $blend:ident $movemask:ident,
        moves: $splat:ident $maskload:ident,
        bits: $to_bits:ident $from_bits:ident $shift_left:ident $shift_right:ident,
    ) => {
        #[derive(Clone, Copy)]
        struct $vector($register);

        arithmetic!($vector, $add, $sub, $mul, $div);

        impl $vector {
            const FRACTION_BITS: i32 = <$element>::FRACTION_BITS as i32;

            binary!(or: $or);

            #[inline(always)]
            fn compare<const PREDICATE: i32>(self, other: Self) -> Self {
                Self(instructions!($compare::<PREDICATE>(self.0, other.0)))
            }
        }

        impl Vector for $vector {
            type Mask = Self;

            storage!($element, $lanes, $register);
            binary!(fast_max: $max, fast_min: $min);
            spreads!(floats);

            const MASKED_LOADS: bool = true;

            #[inline(always)]
            fn splat(value: $element) -> Self {
                Self(instructions!($splat(value)))
            }
            #[inline(always)]
            fn equal(self, other: Self) -> Self {
                self.compare::<_CMP_EQ_OQ>(other)
            }
            #[inline(always)]
            fn unordered(self, other: Self) -> Self {
                self.compare::<_CMP_UNORD_Q>(other)
            }
            #[inline(always)]
            fn either(a: Self, b: Self) -> Self {
                a.or(b)
            }
            #[inline(always)]
            fn bits(mask: Self) -> u64 {
                instructions!($movemask(mask.0)).cast_unsigned().into()
            }
            #[inline(always)]
            fn load_partial(elements: &[$element], padding: $element) -> Self {
                // An empty slice may point at no memory, and QEMU reads the masked lanes too.
                if elements.is_empty() {
                    return Self::splat(padding);
                }
                let lanes = Self::load(&Lanes::from_fn(|lane| lane as $element));
                let within = Self::splat((elements.len() as u8).into()).not_at_most(lanes);
                // SAFETY: as for `instructions!`, and only lanes within `elements` are read.
                let loaded = unsafe { $maskload(elements.as_ptr(), $to_bits(within.0)) };
                Self::select(within, Self(loaded), Self::splat(padding))
            }
        }

        impl FloatVector for $vector {
            binary!(zero_unless: $and);

            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self(instructions!($fma(self.0, factor.0, addend.0)))
            }
            #[inline(always)]
            fn not_below(self, other: Self) -> Self {
                self.compare::<_CMP_NLT_UQ>(other)
            }
            #[inline(always)]
            fn not_at_most(self, other: Self) -> Self {
                self.compare::<_CMP_NLE_UQ>(other)
            }
            #[inline(always)]
            fn both(a: Self, b: Self) -> Self {
                a.zero_unless(b)
            }
            #[inline(always)]
            fn select(mask: Self, yes: Self, no: Self) -> Self {
                Self(instructions!($blend(no.0, yes.0, mask.0)))
            }
            #[inline(always)]
            fn pow2(_: Self, biased: Self, keep: Option<Self>) -> Self {
                let bits = instructions!($shift_left::<{ Self::FRACTION_BITS }>($to_bits(biased.0)));
                let power = Self(instructions!($from_bits(bits)));
                if let Some(keep) = keep { power.zero_unless(keep) } else { power }
            }
            #[inline(always)]
            fn permute(self, other: Self, pattern: &Pattern) -> Self {
                // The instruction moves 32-bit words, and takes the low three bits of each index.
                let words = match $lanes {
                    8 => core::array::from_fn(|word| pattern[word]),
                    _ => core::array::from_fn(|word| 2 * pattern[word / 2] + word as i32 % 2),
                };
                let words = I32x8::load(&words).0;
                let from_other = instructions!(_mm256_cmpgt_epi32(words, _mm256_set1_epi32(7)));
                let a = instructions!(_mm256_permutevar8x32_epi32($to_bits(self.0), words));
                let b = instructions!(_mm256_permutevar8x32_epi32($to_bits(other.0), words));
                Self(instructions!($from_bits(_mm256_blendv_epi8(a, b, from_other))))
            }
            #[inline(always)]
            fn exponent(self) -> Self {
                let field = instructions!($shift_right::<{ Self::FRACTION_BITS }>($to_bits(self.0)));
                let field = Self(instructions!($from_bits(field)));
                field.or(Self::splat(<$element>::ROUNDER)) - Self::pow2_bias()
            }
        }
    };
}

floats! {
    F32x8, f32, 8, __m256,
    arithmetic: _mm256_add_ps _mm256_sub_ps _mm256_mul_ps _mm256_div_ps _mm256_fmadd_ps _mm256_max_ps _mm256_min_ps,
    masks: _mm256_cmp_ps _mm256_and_ps _mm256_or_ps _mm256_blendv_ps _mm256_movemask_ps,
    moves: _mm256_set1_ps _mm256_maskload_ps,
    bits: _mm256_castps_si256 _mm256_castsi256_ps _mm256_slli_epi32 _mm256_srli_epi32,
}

floats! {
    F64x4, f64, 4, __m256d,
    arithmetic: _mm256_add_pd _mm256_sub_pd _mm256_mul_pd _mm256_div_pd _mm256_fmadd_pd _mm256_max_pd _mm256_min_pd,
    masks: _mm256_cmp_pd _mm256_and_pd _mm256_or_pd _mm256_blendv_pd _mm256_movemask_pd,
    moves: _mm256_set1_pd _mm256_maskload_pd,
    bits: _mm256_castpd_si256 _mm256_castsi256_pd _mm256_slli_epi64 _mm256_srli_epi64,
}
