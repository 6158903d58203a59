//! The kernels that must pull in no `f64` emulation.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn _start() {
    link_checks::api::f32_and_integer_kernels();
}
