//! The built-in generator, or the caller's.

use core::convert::Infallible;
use core::ffi::c_void;
use core::mem::MaybeUninit;

use logitkit_core::SamplingError;
use logitkit_core::rand_core::{Rng as Generator, SeedableRng, TryRng, utils};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::buffer::{put, required};
use crate::state::State;
use crate::status::{Failure, Status};

/// A source of random words. It needs no freeing, and a copy carries on from the same place.
#[repr(C)]
#[derive(Debug)]
pub struct Rng {
    state: State,
}

enum Source {
    BuiltIn(Xoshiro256PlusPlus),
    Callers(Callback),
}

/// Sets up the built-in xoshiro256++. The words are those of Rust's `seed_from_u64`.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_rng_from_seed(seed: u64, rng: Option<&mut MaybeUninit<Rng>>) -> Status {
    Status::of(|| {
        let source = Source::BuiltIn(Xoshiro256PlusPlus::seed_from_u64(seed));
        State::write(required(rng)?, source);
        Ok(())
    })
}

/// Sets up the caller's generator: `next(context)` returns 64 uniformly random bits.
///
/// `next` must not throw or `longjmp`, nor touch the arguments of the call that runs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rng_from_callback(
    next: Option<unsafe extern "C" fn(context: *mut c_void) -> u64>,
    context: *mut c_void,
    rng: Option<&mut MaybeUninit<Rng>>,
) -> Status {
    Status::of(|| {
        let source = Source::Callers(Callback(required(next)?, context));
        State::write(required(rng)?, source);
        Ok(())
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
        Ok(match State::get_mut(rng.cast())? {
            Source::BuiltIn(built_in) => built_in.next_u64(),
            Source::Callers(callback) => callback.next_u64(),
        })
    }

    pub unsafe fn fill(
        rng: *mut Self,
        table: impl Draws,
        draws: &mut [u32],
    ) -> Result<(), Failure> {
        Ok(match State::get_mut(rng.cast())? {
            Source::BuiltIn(built_in) => table.fill(built_in, draws),
            Source::Callers(callback) => table.fill(callback, draws),
        }?)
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
