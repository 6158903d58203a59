//! What the programs in `bin` share. They are linked, never run, and none links if it can panic.

#![no_std]

pub mod api;

use core::hint::black_box;
use core::panic::PanicInfo;

use logitkit_core::rand_core::{Infallible, TryRng};

#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    // SAFETY: nothing defines this, so no program that could call it comes to exist.
    unsafe extern "C" {
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}

/// Hides each function's address from the optimiser, which must then keep it fit for any arguments.
#[macro_export]
macro_rules! keep {
    ($($function:expr),* $(,)?) => {
        $(core::hint::black_box($function as *const ());)*
    };
}

/// A generator that may return any word.
pub struct AnyWords;

impl TryRng for AnyWords {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(black_box(0))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(black_box(0))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        black_box(bytes);
        Ok(())
    }
}
