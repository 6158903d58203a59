//! rten's softmax, in a crate of its own.
//!
//! Its `Softmax` and `LogSoftmax` share a loop. In a crate that uses both, the compiler leaves that
//! loop out of line, where it has no vector instructions, and softmax runs over three times slower.

use rten_simd::SimdOp;

/// Replaces scores with their softmax.
#[inline(never)]
pub fn rten_softmax(row: &mut [f32]) {
    rten_vecmath::Softmax::new_mut(row).dispatch();
}
