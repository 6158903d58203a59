//! The AVX2 and FMA back end.

use core::arch::x86_64::*;

use super::element::Real;
use super::lanes::Lanes;
use super::vector::{FloatVector, Isa, Kernel, PowerTable, Vector};
use super::x86::{arithmetic, binary, instructions, spreads, storage};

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
    fn mask_of(bits: u32) -> F32x8 {
        let own = I32x8::load(&Lanes::from_fn(|lane| 1 << lane));
        let set = instructions!(_mm256_and_si256(I32x8::splat(bits as i32).0, own.0));
        F32x8(instructions!(_mm256_castsi256_ps(own.equal(I32x8(set)).0)))
    }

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
        moves: $splat:ident $maskload:ident $load_halves:ident $store_halves:ident,
        bits: $to_bits:ident $from_bits:ident $shift_left:ident $shift_right:ident $add_bits:ident,
        steps: $steps:literal,
    ) => {
        #[derive(Clone, Copy)]
        struct $vector($register);

        arithmetic!($vector, $add, $sub, $mul, $div);

        impl $vector {
            const FRACTION_BITS: i32 = <$element>::FRACTION_BITS as i32;

            binary!(or: $or);

            /// Yes in the first `count` lanes.
            #[inline(always)]
            fn first_lanes(count: usize) -> Self {
                let lanes = I32x8::load(&Lanes::from_fn(|word| (word * $lanes / 8) as i32));
                let within = instructions!(_mm256_cmpgt_epi32(I32x8::splat(count as i32).0, lanes.0));
                Self(instructions!($from_bits(within)))
            }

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
                let within = Self::first_lanes(elements.len());
                // SAFETY: as for `instructions!`, and only lanes within `elements` are read.
                let loaded = unsafe { $maskload(elements.as_ptr(), $to_bits(within.0)) };
                Self::select(within, Self(loaded), Self::splat(padding))
            }
        }

        impl FloatVector for $vector {
            const POW2_STEPS: u8 = $steps;
            const FUSED: bool = true;
            const SHUFFLE_LANES: usize = $lanes / 2;

            binary!(zero_unless: $and, and: $and);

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
            fn steps_to_exponent(self) -> Self {
                const SHIFT: i32 = $vector::FRACTION_BITS - u8::ilog2($steps) as i32;
                Self(instructions!($from_bits($shift_left::<SHIFT>($to_bits(self.0)))))
            }
            #[inline(always)]
            fn look_up(self, table: &PowerTable) -> Self {
                let table = I32x8::load(&Lanes::from_fn(|word| table[word].cast_signed())).0;
                Self(instructions!($from_bits(_mm256_permutevar8x32_epi32(table, $to_bits(self.0)))))
            }
            #[inline(always)]
            fn add_bits(self, other: Self) -> Self {
                Self(instructions!($from_bits($add_bits($to_bits(self.0), $to_bits(other.0)))))
            }
            #[inline(always)]
            unsafe fn load_spans(first: *const $element, stride: usize) -> Self {
                // SAFETY: as for `instructions!`, and the caller's promise.
                Self(unsafe { $load_halves(first.add(stride), first) })
            }
            #[inline(always)]
            unsafe fn store_spans(self, first: *mut $element, stride: usize) {
                // SAFETY: as for `instructions!`, and the caller's promise.
                unsafe { $store_halves(first.add(stride), first, self.0) }
            }
            #[inline(always)]
            fn exponent(self) -> Self {
                let field = instructions!($shift_right::<{ Self::FRACTION_BITS }>($to_bits(self.0)));
                let field = Self(instructions!($from_bits(field)));
                let rounder = <$element>::ROUNDER;
                field.or(Self::splat(rounder)) - Self::splat(rounder + <$element>::EXPONENT_BIAS)
            }
        }
    };
}

floats! {
    F32x8, f32, 8, __m256,
    arithmetic: _mm256_add_ps _mm256_sub_ps _mm256_mul_ps _mm256_div_ps _mm256_fmadd_ps _mm256_max_ps _mm256_min_ps,
    masks: _mm256_cmp_ps _mm256_and_ps _mm256_or_ps _mm256_blendv_ps _mm256_movemask_ps,
    moves: _mm256_set1_ps _mm256_maskload_ps _mm256_loadu2_m128 _mm256_storeu2_m128,
    bits: _mm256_castps_si256 _mm256_castsi256_ps _mm256_slli_epi32 _mm256_srli_epi32 _mm256_add_epi32,
    steps: 8,
}

floats! {
    F64x4, f64, 4, __m256d,
    arithmetic: _mm256_add_pd _mm256_sub_pd _mm256_mul_pd _mm256_div_pd _mm256_fmadd_pd _mm256_max_pd _mm256_min_pd,
    masks: _mm256_cmp_pd _mm256_and_pd _mm256_or_pd _mm256_blendv_pd _mm256_movemask_pd,
    moves: _mm256_set1_pd _mm256_maskload_pd _mm256_loadu2_m128d _mm256_storeu2_m128d,
    bits: _mm256_castpd_si256 _mm256_castsi256_pd _mm256_slli_epi64 _mm256_srli_epi64 _mm256_add_epi64,
    steps: 1,
}
