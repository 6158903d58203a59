//! rten's softmax, in a crate of its own.
//!
//! The compiler leaves a loop with two callers out of line, where it has no vector instructions,
//! and softmax then runs over three times slower. `LogSoftmax` would be a second caller.

#![allow(unsafe_code, reason = "it calls rten as rten's own dispatch does")]

mod instruction_set;

use std::mem::MaybeUninit;
use std::ptr;

pub use instruction_set::InstructionSet;
use rten_vecmath::Softmax;

/// Replaces scores with their softmax.
#[inline]
pub fn softmax(instructions: InstructionSet, row: &mut [f32]) {
    run(instructions, Softmax::new_mut(row));
}

/// Writes the softmax of `row` to `output`.
#[inline]
pub fn softmax_into(instructions: InstructionSet, row: &[f32], output: &mut [f32]) {
    // SAFETY: the layouts are the same, and rten writes only initialised floats.
    let output = unsafe { &mut *(ptr::from_mut(output) as *mut [MaybeUninit<f32>]) };
    run(instructions, Softmax::new(row, output));
}

#[inline(never)]
fn run(instructions: InstructionSet, softmax: Softmax) {
    instructions.eval(softmax);
}
