//! The C interface of logitkit. `make header` turns it into `include/logitkit.h`, so the doc
//! comments of public items speak to C programmers.
//!
//! # Safety
//!
//! Every exported function has the same contract, which heads the header (see `cbindgen.toml`): a
//! pointer is null or valid for the length beside it, and nobody else uses what the call writes.
//! The functions only hand that promise on to `buffer`, which checks what can be checked.

#![cfg_attr(not(feature = "std"), no_std)]
#![allow(unsafe_code, reason = "this is a foreign boundary")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "one contract covers every function"
)]

// The header lists the functions in this order.
mod buffer;
mod call;
mod state;
mod status;

mod softmax;

mod quantized;
mod select;

mod rows;

mod rng;

mod alias;
mod distinct;
mod logits;
mod once;
mod step;
mod survivors;

#[cfg(feature = "std")]
mod labels;

/// The vector instructions in use: "avx512", "avx2" or "portable".
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_backend_name() -> *const core::ffi::c_char {
    let wanted = logitkit_core::Backend::detect().name().as_bytes();
    let mut names = [c"avx512", c"avx2"].into_iter();
    let name = names.find(|name| name.to_bytes() == wanted);
    name.unwrap_or(c"portable").as_ptr()
}

/// Nothing in the core can panic, but a static library must have a handler.
#[cfg(not(feature = "std"))]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
