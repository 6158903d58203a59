//! rten's log-softmax, in a crate of its own for the reason that `rten-softmax` gives.

use rten_simd::SimdOp;

/// Replaces scores with their log-softmax.
#[inline(never)]
pub fn rten_log_softmax(row: &mut [f32]) {
    rten_vecmath::LogSoftmax::new_mut(row).dispatch();
}
