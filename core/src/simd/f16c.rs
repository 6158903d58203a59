//! x86's conversions of `f16`. Each returns how many values it has done: whole vectors of them, or
//! none where the back end has no such instruction.

use core::mem::MaybeUninit;

use half::f16;

use super::backend::Backend;

#[cfg(target_arch = "x86_64")]
pub fn widen(backend: Backend, from: &[u16], to: &mut [f32]) -> usize {
    // SAFETY: the CPU has the instructions.
    unsafe {
        match x86::lanes(backend) {
            16 => x86::widen_16(from, to),
            8 => x86::widen_8(from, to),
            _ => 0,
        }
    }
}

#[cfg(target_arch = "x86_64")]
pub fn narrow(backend: Backend, from: &[f32], to: &mut [MaybeUninit<f16>]) -> usize {
    // SAFETY: the CPU has the instructions.
    unsafe {
        match x86::lanes(backend) {
            16 => x86::narrow_16(from, to),
            8 => x86::narrow_8(from, to),
            _ => 0,
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn widen(_: Backend, _: &[u16], _: &mut [f32]) -> usize {
    0
}

#[cfg(not(target_arch = "x86_64"))]
pub fn narrow(_: Backend, _: &[f32], _: &mut [MaybeUninit<f16>]) -> usize {
    0
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use core::arch::x86_64::*;
    use core::mem::{MaybeUninit, transmute};

    use half::f16;

    use crate::simd::backend::{Backend, Kind};

    cpufeatures::new!(features, "f16c");

    pub fn lanes(backend: Backend) -> usize {
        match backend.0 {
            Kind::Avx512 => 16,
            Kind::Avx2 if features::get() => 8,
            _ => 0,
        }
    }

    macro_rules! conversions {
        ($features:literal, $lanes:literal, $singles:ty, $halves:ty, $widen:ident: $from_f16:ident, $narrow:ident: $to_f16:ident) => {
            #[target_feature(enable = $features)]
            pub fn $widen(from: &[u16], to: &mut [f32]) -> usize {
                let pairs = from.as_chunks().0.iter().zip(to.as_chunks_mut().0);
                let done = pairs.len() * $lanes;
                for (&from, to) in pairs {
                    // SAFETY: each pair of types is of one size, and any bits are valid in both.
                    *to = unsafe {
                        transmute::<$singles, [f32; $lanes]>($from_f16(transmute::<
                            [u16; $lanes],
                            $halves,
                        >(from)))
                    };
                }
                done
            }

            #[target_feature(enable = $features)]
            pub fn $narrow(from: &[f32], to: &mut [MaybeUninit<f16>]) -> usize {
                let pairs = from.as_chunks().0.iter().zip(to.as_chunks_mut().0);
                let done = pairs.len() * $lanes;
                for (&from, to) in pairs {
                    // SAFETY: as above.
                    *to = unsafe {
                        let halves = $to_f16::<_MM_FROUND_TO_NEAREST_INT>(transmute::<
                            [f32; $lanes],
                            $singles,
                        >(from));
                        transmute::<$halves, [MaybeUninit<f16>; $lanes]>(halves)
                    };
                }
                done
            }
        };
    }

    conversions!("avx512f", 16, __m512, __m256i, widen_16: _mm512_cvtph_ps, narrow_16: _mm512_cvtps_ph);
    conversions!("f16c", 8, __m256, __m128i, widen_8: _mm256_cvtph_ps, narrow_8: _mm256_cvtps_ph);
}
