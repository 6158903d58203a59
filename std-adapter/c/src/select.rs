//! Argmax, argmin and top-k.

use logitkit_core::{self as kit, Float, Rows};

use crate::buffer::{input, output_beside, put};
use crate::call;
use crate::status::Status;

/// The index of the first NaN, or else of the first greatest score. No scores is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmax_f32(
    scores: *const f32,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmax, scores, len, index)
}

/// `logitkit_argmax_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmax_f64(
    scores: *const f64,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmax, scores, len, index)
}

/// `logitkit_argmax_f32` for `int8_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmax_i8(
    scores: *const i8,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmax, scores, len, index)
}

/// `logitkit_argmax_f32` for `uint8_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmax_u8(
    scores: *const u8,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmax, scores, len, index)
}

/// `logitkit_argmax_f32` for `int16_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmax_i16(
    scores: *const i16,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmax, scores, len, index)
}

/// `logitkit_argmax_f32` for `int32_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmax_i32(
    scores: *const i32,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmax, scores, len, index)
}

/// The index of the first NaN, or else of the first least score. No scores is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmin_f32(
    scores: *const f32,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmin, scores, len, index)
}

/// `logitkit_argmin_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmin_f64(
    scores: *const f64,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmin, scores, len, index)
}

/// `logitkit_argmin_f32` for `int8_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmin_i8(
    scores: *const i8,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmin, scores, len, index)
}

/// `logitkit_argmin_f32` for `uint8_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmin_u8(
    scores: *const u8,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmin, scores, len, index)
}

/// `logitkit_argmin_f32` for `int16_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmin_i16(
    scores: *const i16,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmin, scores, len, index)
}

/// `logitkit_argmin_f32` for `int32_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_argmin_i32(
    scores: *const i32,
    len: usize,
    index: *mut usize,
) -> Status {
    find(kit::argmin, scores, len, index)
}

/// The argmax of each row of a row-major matrix. `indices_len` is the number of rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_argmax_f32(
    scores: *const f32,
    len: usize,
    width: usize,
    indices: *mut usize,
    indices_len: usize,
) -> Status {
    call::argmax(
        &Rows::of(width).into(),
        (scores, len),
        (indices, indices_len),
    )
}

/// `logitkit_rows_argmax_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_argmax_f64(
    scores: *const f64,
    len: usize,
    width: usize,
    indices: *mut usize,
    indices_len: usize,
) -> Status {
    call::argmax(
        &Rows::of(width).into(),
        (scores, len),
        (indices, indices_len),
    )
}

/// `logitkit_rows_argmax_f32` for `int8_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_argmax_i8(
    scores: *const i8,
    len: usize,
    width: usize,
    indices: *mut usize,
    indices_len: usize,
) -> Status {
    call::argmax(
        &Rows::of(width).into(),
        (scores, len),
        (indices, indices_len),
    )
}

/// `logitkit_rows_argmax_f32` for `uint8_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_argmax_u8(
    scores: *const u8,
    len: usize,
    width: usize,
    indices: *mut usize,
    indices_len: usize,
) -> Status {
    call::argmax(
        &Rows::of(width).into(),
        (scores, len),
        (indices, indices_len),
    )
}

/// `logitkit_rows_argmax_f32` for `int16_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_argmax_i16(
    scores: *const i16,
    len: usize,
    width: usize,
    indices: *mut usize,
    indices_len: usize,
) -> Status {
    call::argmax(
        &Rows::of(width).into(),
        (scores, len),
        (indices, indices_len),
    )
}

/// `logitkit_rows_argmax_f32` for `int32_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_argmax_i32(
    scores: *const i32,
    len: usize,
    width: usize,
    indices: *mut usize,
    indices_len: usize,
) -> Status {
    call::argmax(
        &Rows::of(width).into(),
        (scores, len),
        (indices, indices_len),
    )
}

/// Writes the indices of the `k` best scores, best first, or of all if `len` is less than `k`.
///
/// NaN counts as the best, and of equal scores the first wins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_top_k_f32(
    scores: *const f32,
    len: usize,
    indices: *mut usize,
    k: usize,
) -> Status {
    top_k(scores, len, indices, k)
}

/// `logitkit_top_k_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_top_k_f64(
    scores: *const f64,
    len: usize,
    indices: *mut usize,
    k: usize,
) -> Status {
    top_k(scores, len, indices, k)
}

unsafe fn find<T>(
    kernel: impl FnOnce(&[T]) -> Option<usize>,
    scores: *const T,
    len: usize,
    index: *mut usize,
) -> Status {
    Status::of(|| put(index, kernel(input(scores, len)?).ok_or(Status::Empty)?))
}

unsafe fn top_k<T: Float>(scores: *const T, len: usize, indices: *mut usize, k: usize) -> Status {
    Status::of(|| {
        let scores = input(scores, len)?;
        kit::top_k(scores, output_beside(scores, indices, k)?);
        Ok(())
    })
}
