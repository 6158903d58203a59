//! The built-in generator, or the caller's.

use core::convert::Infallible;
use core::ffi::c_void;
use core::ptr;

use logitkit_core::SamplingError;
use logitkit_core::rand_core::{Rng as Generator, SeedableRng, TryRng, utils};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::buffer::{put, required};
use crate::status::{Failure, Status};

/// A source of random words. Its fields are private, and it needs no freeing.
///
/// A copy carries on from the same place. Zeroed, it is the built-in generator with seed 0.
#[repr(C)]
#[derive(Debug)]
pub struct Rng {
    state: [u8; 32],
    next: Option<unsafe extern "C" fn(context: *mut c_void) -> u64>,
    context: *mut c_void,
}

/// Sets up the built-in xoshiro256++. The words are those of Rust's `seed_from_u64`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rng_from_seed(seed: u64, rng: *mut Rng) -> Status {
    let state = Xoshiro256PlusPlus::seed_from_u64(seed).state();
    Status::of(|| {
        put(
            rng,
            Rng {
                state,
                next: None,
                context: ptr::null_mut(),
            },
        )
    })
}

/// Sets up the caller's generator: `next(context)` returns 64 uniformly random bits.
///
/// `next` must not throw or `longjmp`, nor touch the arguments of the call that runs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rng_from_callback(
    next: Option<unsafe extern "C" fn(context: *mut c_void) -> u64>,
    context: *mut c_void,
    rng: *mut Rng,
) -> Status {
    Status::of(|| {
        put(
            rng,
            Rng {
                state: [0; 32],
                next: Some(required(next)?),
                context,
            },
        )
    })
}

/// The next word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rng_next(rng: *mut Rng, word: *mut u64) -> Status {
    Status::of(|| put(word, Rng::next_word(rng)?))
}

/// A table that draws many times in one call. Its loop is compiled once for each kind of
/// generator, so the built-in one stays in registers.
pub trait Draws {
    fn fill(self, rng: &mut impl Generator, draws: &mut [u32]) -> Result<(), SamplingError>;
}

impl Rng {
    #[inline(always)]
    pub unsafe fn next_word(rng: *mut Self) -> Result<u64, Failure> {
        let rng = required(rng.as_mut())?;
        Ok(match rng.callback() {
            Some(mut callback) => callback.next_u64(),
            None => rng.with_built_in(Generator::next_u64),
        })
    }

    pub unsafe fn fill(
        rng: *mut Self,
        table: impl Draws,
        draws: &mut [u32],
    ) -> Result<(), Failure> {
        let rng = required(rng.as_mut())?;
        Ok(match rng.callback() {
            Some(mut callback) => table.fill(&mut callback, draws),
            None => rng.with_built_in(|built_in| table.fill(built_in, draws)),
        }?)
    }

    fn callback(&self) -> Option<Callback> {
        Some(Callback(self.next?, self.context))
    }

    #[inline(always)]
    fn with_built_in<T>(&mut self, job: impl FnOnce(&mut Xoshiro256PlusPlus) -> T) -> T {
        let mut built_in = Xoshiro256PlusPlus::from_seed(self.state);
        let result = job(&mut built_in);
        self.state = built_in.state();
        result
    }
}

struct Callback(unsafe extern "C" fn(*mut c_void) -> u64, *mut c_void);

impl TryRng for Callback {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.next_u64() >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        // SAFETY: the caller gave the function and its context together.
        Ok(unsafe { self.0(self.1) })
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}
