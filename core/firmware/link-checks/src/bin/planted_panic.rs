//! Must fail to link, or the other programs prove nothing by linking.

#![no_std]
#![no_main]

#[unsafe(no_mangle)]
extern "C" fn _start() {
    link_checks::keep![<[f32]>::split_at];
}
