//! Softmax for quantised models.

use logitkit_core::quantized;

use crate::buffer::transform;
use crate::status::Status;

/// Turns quantised logits into quantised probabilities in `out`, which may be `scores` itself.
///
/// `scale` is that of the logits, whose zero point does not matter. A result `q` stands for
/// `(q + 128) / 256`, as in TensorFlow Lite. No floating point is spent on a score.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_softmax_i8(
    scores: *const i8,
    len: usize,
    scale: f32,
    out: *mut i8,
) -> Status {
    transform(
        (scores, len, out),
        &[],
        |scores| quantized::softmax(scores, scale),
        |scores, out| quantized::softmax_into(scores, scale, out),
    )
}

/// `logitkit_softmax_i8` of each row of a row-major matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_softmax_i8(
    scores: *const i8,
    len: usize,
    width: usize,
    scale: f32,
    out: *mut i8,
) -> Status {
    transform(
        (scores, len, out),
        &[],
        |scores| quantized::rows_softmax(scores, width, scale),
        |scores, out| quantized::rows_softmax_into(scores, width, scale, out),
    )
}
