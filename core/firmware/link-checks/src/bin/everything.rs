//! Links only if no public function of the core can panic.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn _start() {
    link_checks::api::everything();
}
