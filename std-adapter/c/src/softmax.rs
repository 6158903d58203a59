//! Softmax and its relatives.

use logitkit_core::{self as kit, Float, Rows};

use crate::buffer::{apart, input, output_beside, put};
use crate::call;
use crate::status::Status;

/// Writes the softmax of `scores / temperature` to `out`, which may be `scores` itself.
///
/// The temperature is from 1e-30 to 1e30, and 1 for the plain softmax. A score of -inf gets
/// exactly 0, scores of +inf share the whole, and one NaN makes every result NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_softmax_f32(
    scores: *const f32,
    len: usize,
    temperature: f32,
    out: *mut f32,
) -> Status {
    call::softmax(
        &whole(len).temperature(temperature).into(),
        (scores, len),
        out,
    )
}

/// `logitkit_softmax_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_softmax_f64(
    scores: *const f64,
    len: usize,
    temperature: f64,
    out: *mut f64,
) -> Status {
    call::softmax(
        &whole(len).temperature(temperature).into(),
        (scores, len),
        out,
    )
}

/// Like `logitkit_softmax_f32`, but writes the logarithms of the probabilities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_log_softmax_f32(
    scores: *const f32,
    len: usize,
    temperature: f32,
    out: *mut f32,
) -> Status {
    call::log_softmax(
        &whole(len).temperature(temperature).into(),
        (scores, len),
        out,
    )
}

/// `logitkit_log_softmax_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_log_softmax_f64(
    scores: *const f64,
    len: usize,
    temperature: f64,
    out: *mut f64,
) -> Status {
    call::log_softmax(
        &whole(len).temperature(temperature).into(),
        (scores, len),
        out,
    )
}

/// The logarithm of the sum of e to each score, without overflow. It is -inf for no scores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_logsumexp_f32(
    scores: *const f32,
    len: usize,
    out: *mut f32,
) -> Status {
    logsumexp(scores, len, out)
}

/// `logitkit_logsumexp_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_logsumexp_f64(
    scores: *const f64,
    len: usize,
    out: *mut f64,
) -> Status {
    logsumexp(scores, len, out)
}

/// The logsumexp of two scores.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_logaddexp_f32(a: f32, b: f32) -> f32 {
    kit::logaddexp(a, b)
}

/// `logitkit_logaddexp_f32` for `double`.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_logaddexp_f64(a: f64, b: f64) -> f64 {
    kit::logaddexp(a, b)
}

/// The logsumexp of each pair, in the vectors. `a`, `b` and `out` have `len` each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_logaddexp_into_f32(
    a: *const f32,
    b: *const f32,
    len: usize,
    out: *mut f32,
) -> Status {
    pairs(a, b, len, out)
}

/// `logitkit_logaddexp_into_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_logaddexp_into_f64(
    a: *const f64,
    b: *const f64,
    len: usize,
    out: *mut f64,
) -> Status {
    pairs(a, b, len, out)
}

/// The softmax of each row of a row-major matrix: `len` scores in all, `width` a row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_softmax_f32(
    scores: *const f32,
    len: usize,
    width: usize,
    temperature: f32,
    out: *mut f32,
) -> Status {
    call::softmax(
        &Rows::of(width).temperature(temperature).into(),
        (scores, len),
        out,
    )
}

/// `logitkit_rows_softmax_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_softmax_f64(
    scores: *const f64,
    len: usize,
    width: usize,
    temperature: f64,
    out: *mut f64,
) -> Status {
    call::softmax(
        &Rows::of(width).temperature(temperature).into(),
        (scores, len),
        out,
    )
}

/// The log-softmax of each row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_log_softmax_f32(
    scores: *const f32,
    len: usize,
    width: usize,
    temperature: f32,
    out: *mut f32,
) -> Status {
    call::log_softmax(
        &Rows::of(width).temperature(temperature).into(),
        (scores, len),
        out,
    )
}

/// `logitkit_rows_log_softmax_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_log_softmax_f64(
    scores: *const f64,
    len: usize,
    width: usize,
    temperature: f64,
    out: *mut f64,
) -> Status {
    call::log_softmax(
        &Rows::of(width).temperature(temperature).into(),
        (scores, len),
        out,
    )
}

/// The logsumexp of each row. `out_len` is the number of rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_logsumexp_f32(
    scores: *const f32,
    len: usize,
    width: usize,
    out: *mut f32,
    out_len: usize,
) -> Status {
    call::logsumexp(&Rows::of(width).into(), (scores, len), (out, out_len))
}

/// `logitkit_rows_logsumexp_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_logsumexp_f64(
    scores: *const f64,
    len: usize,
    width: usize,
    out: *mut f64,
    out_len: usize,
) -> Status {
    call::logsumexp(&Rows::of(width).into(), (scores, len), (out, out_len))
}

/// All `len` scores as one row. With none, any width makes no rows.
fn whole(len: usize) -> Rows<'static> {
    Rows::of(len.max(1))
}

unsafe fn logsumexp<T: Float>(scores: *const T, len: usize, out: *mut T) -> Status {
    Status::of(|| put(out, kit::logsumexp(input(scores, len)?)))
}

unsafe fn pairs<T: Float>(a: *const T, b: *const T, len: usize, out: *mut T) -> Status {
    Status::of(|| {
        let (a, b) = (input(a, len)?, input(b, len)?);
        apart(a, out, len)?;
        Ok(kit::logaddexp_into(a, b, output_beside(b, out, len)?)?)
    })
}
