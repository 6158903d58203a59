//! The functions that the flash budget is for, and nothing else.

#![no_std]
#![no_main]

use link_checks::{AnyWords, keep};
use logitkit_core::{AliasTable, argmax, softmax};

#[unsafe(no_mangle)]
extern "C" fn _start() {
    keep![
        softmax::<f32>,
        argmax::<f32>,
        AliasTable::<&[u64]>::sample::<AnyWords>,
        AliasTable::<&[u64]>::fill::<AnyWords>,
    ];
}
