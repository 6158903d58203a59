//! `f16` and `bf16`, which are computed in `f32`.
//!
//! The loops have no branches, so the compiler puts them in each back end's lanes.

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};

use super::sink::Sink;
use super::source::{Narrow, Stored};
use crate::simd::{Backend, Isa, Kernel, f16c};

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = f32::INFINITY.to_bits();

trait Half: Copy {
    fn to_single(self) -> f32;
    fn from_single(single: f32) -> Self;
}

impl Half for bf16 {
    #[inline(always)]
    fn to_single(self) -> f32 {
        f32::from_bits(u32::from(self.to_bits()) << 16)
    }

    #[inline(always)]
    fn from_single(single: f32) -> Self {
        let rounded = shift_to_nearest(single.to_bits(), 16);
        // Rounding could carry a NaN round to 0.
        Self::from_bits(if single.is_nan() {
            Self::NAN.to_bits().into()
        } else {
            rounded
        } as u16)
    }
}

/// How many more bits of fraction an `f32` has than an `f16`, and how much higher an exponent field.
const FRACTION: u32 = 13;
const REBIAS: u32 = (127 - 15) << 23;
const LEAST_NORMAL: f32 = f16::MIN_POSITIVE.to_f32_const();

impl Half for f16 {
    #[inline(always)]
    fn to_single(self) -> f32 {
        let (sign, magnitude) = (self.to_bits() & 0x8000, self.to_bits() & 0x7fff);
        let normal = (u32::from(magnitude) << FRACTION) + REBIAS;
        let bits = match magnitude {
            ..0x400 => (f32::from(magnitude) * (LEAST_NORMAL / 1024.0)).to_bits(),
            0x7c00.. => normal | INFINITY,
            _ => normal,
        };
        f32::from_bits(u32::from(sign) << 16 | bits)
    }

    #[inline(always)]
    fn from_single(single: f32) -> Self {
        let (sign, magnitude) = (single.to_bits() & SIGN, single.abs());
        let bits = if magnitude < LEAST_NORMAL {
            // Beside a half, the step of an `f32` is that of a subnormal `f16`.
            (magnitude + 0.5).to_bits() - 0.5_f32.to_bits()
        } else if magnitude.is_nan() {
            Self::NAN.to_bits().into()
        } else {
            shift_to_nearest(magnitude.to_bits().wrapping_sub(REBIAS), FRACTION)
                .min(Self::INFINITY.to_bits().into())
        };
        Self::from_bits((sign >> 16 | bits) as u16)
    }
}

/// Drops the low bits. Ties go to even.
#[inline(always)]
fn shift_to_nearest(bits: u32, count: u32) -> u32 {
    bits.wrapping_add((1 << (count - 1)) - 1 + (bits >> count & 1)) >> count
}

struct Widen<'a, H>(&'a [H], &'a mut [f32]);

impl<H: Half> Kernel for Widen<'_, H> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        widen(self.0, self.1);
    }
}

/// As arguments, the buffers are known to lie apart.
#[inline(always)]
fn widen<H: Half>(from: &[H], to: &mut [f32]) {
    for (to, from) in to.iter_mut().zip(from) {
        *to = from.to_single();
    }
}

struct Round<'a, H>(&'a [f32], Sink<'a, H>);

impl<H: Half> Kernel for Round<'_, H> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        for (slot, &single) in self.1.slots().iter_mut().zip(self.0) {
            slot.write(H::from_single(single));
        }
    }
}

impl Stored for bf16 {
    type Wide = f32;

    fn widen(backend: Backend, from: &[Self], to: &mut [f32]) {
        backend.run(Widen(from, to));
    }
}

impl Narrow<f32> for bf16 {
    fn narrow(backend: Backend, from: &[f32], mut to: Sink<Self>) {
        backend.run(Round(from, to.reborrow()));
    }
}

impl Stored for f16 {
    type Wide = f32;

    fn widen(backend: Backend, from: &[Self], to: &mut [f32]) {
        let done = f16c::widen(backend, from.reinterpret_cast(), to);
        if let (Some(from @ [_, ..]), Some(to)) = (from.get(done..), to.get_mut(done..)) {
            widen(from, to);
        }
    }
}

impl Narrow<f32> for f16 {
    fn narrow(backend: Backend, from: &[f32], mut to: Sink<Self>) {
        let done = f16c::narrow(backend, from, to.reborrow().slots());
        to.take(done);
        to.extend(
            from.iter()
                .skip(done)
                .map(|&single| Self::from_single(single)),
        );
    }
}
