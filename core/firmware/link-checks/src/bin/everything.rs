//! Links only if no public function of the core can panic.
//!
//! To find one that can, build this with `cargo rustc ... -- --emit=llvm-ir`, and search the `.ll`
//! file for calls into `core::panicking` and `core::slice::index`.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn _start() {
    link_checks::api::everything();
}
