//! One function for each operation, whatever the type and the options.

use core::ffi::c_void;

use super::options::{RowOptions, described};
use super::types::{on_logits, on_results, on_scores};
use crate::buffer::put;
use crate::call::{
    argmax, argmin, cross_entropy, cross_entropy_with_gradient, log_softmax, logsumexp, rank_of,
    softmax, top_k,
};
use crate::status::Status;

/// How many rows `len` scores make.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_count(
    rows: *const RowOptions,
    len: usize,
    count: *mut usize,
) -> Status {
    described(rows, |call, _| {
        Status::of(|| put(count, call.rows.count(len)?))
    })
}

/// The softmax of each row. `out` has `len` of `out_type`. If that is `score_type`, it may be `scores`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_softmax(
    rows: *const RowOptions,
    scores: *const c_void,
    len: usize,
    out: *mut c_void,
) -> Status {
    described(rows, |call, types| {
        on_results!(
            types,
            softmax(call, (scores.cast(), len), out.cast()),
            wrong_results()
        )
    })
}

/// Like `logitkit_rows_softmax`, but writes the logarithms of the probabilities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_log_softmax(
    rows: *const RowOptions,
    scores: *const c_void,
    len: usize,
    out: *mut c_void,
) -> Status {
    described(rows, |call, types| {
        on_results!(
            types,
            log_softmax(call, (scores.cast(), len), out.cast()),
            wrong_results()
        )
    })
}

/// The logsumexp of each row. The sums are `double` for scores of that type, and else `float`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_logsumexp(
    rows: *const RowOptions,
    scores: *const c_void,
    len: usize,
    sums: *mut c_void,
    sums_len: usize,
) -> Status {
    described(rows, |call, (code, _)| {
        on_logits!(
            code,
            logsumexp(call, (scores.cast(), len), (sums.cast(), sums_len)),
            not_floats()
        )
    })
}

/// Each row's loss: the log-softmax at its label, negated. Its type is that of a logsumexp.
///
/// A label of `UINT32_MAX` is ignored, with a loss of 0. Any other must be below the width.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_cross_entropy(
    rows: *const RowOptions,
    scores: *const c_void,
    len: usize,
    labels: *const u32,
    labels_len: usize,
    losses: *mut c_void,
    losses_len: usize,
) -> Status {
    described(rows, |call, (code, _)| {
        on_logits!(
            code,
            cross_entropy(
                call,
                (scores.cast(), len),
                (labels, labels_len),
                (losses.cast(), losses_len)
            ),
            not_floats()
        )
    })
}

/// `logitkit_rows_cross_entropy`, and its gradient in `len` of `out_type`: softmax less 1 at the
/// label, over the temperature. That of an ignored row is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_cross_entropy_with_gradient(
    rows: *const RowOptions,
    scores: *const c_void,
    len: usize,
    labels: *const u32,
    labels_len: usize,
    losses: *mut c_void,
    losses_len: usize,
    gradient: *mut c_void,
) -> Status {
    described(rows, |call, types| {
        on_results!(
            types,
            cross_entropy_with_gradient(
                call,
                (scores.cast(), len),
                (labels, labels_len),
                (losses.cast(), losses_len),
                gradient.cast()
            ),
            wrong_results()
        )
    })
}

/// The argmax of each row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_argmax(
    rows: *const RowOptions,
    scores: *const c_void,
    len: usize,
    indices: *mut usize,
    indices_len: usize,
) -> Status {
    described(rows, |call, (code, _)| {
        on_scores!(
            code,
            argmax(call, (scores.cast(), len), (indices, indices_len)),
            unknown_type()
        )
    })
}

/// The argmin of the scores that each row sees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_argmin(
    rows: *const RowOptions,
    scores: *const c_void,
    len: usize,
    indices: *mut usize,
    indices_len: usize,
) -> Status {
    described(rows, |call, (code, _)| {
        on_scores!(
            code,
            argmin(call, (scores.cast(), len), (indices, indices_len)),
            unknown_type()
        )
    })
}

/// The indices of each row's `k` best scores, best first, row after row. `k` is at most the width.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_top_k(
    rows: *const RowOptions,
    scores: *const c_void,
    len: usize,
    k: usize,
    indices: *mut usize,
    indices_len: usize,
) -> Status {
    described(rows, |call, (code, _)| {
        on_scores!(
            code,
            top_k(call, (scores.cast(), len), k, (indices, indices_len)),
            unknown_type()
        )
    })
}

/// The place of each row's label in the order of `logitkit_rows_top_k`, from 0.
///
/// A label of `UINT32_MAX` is ignored, with a rank of `SIZE_MAX`. Any other must be below the width.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_rank_of(
    rows: *const RowOptions,
    scores: *const c_void,
    len: usize,
    labels: *const u32,
    labels_len: usize,
    ranks: *mut usize,
    ranks_len: usize,
) -> Status {
    described(rows, |call, (code, _)| {
        on_scores!(
            code,
            rank_of(
                call,
                (scores.cast(), len),
                (labels, labels_len),
                (ranks, ranks_len)
            ),
            unknown_type()
        )
    })
}

fn unknown_type() -> Status {
    refuse("`score_type` is not known")
}

fn not_floats() -> Status {
    refuse("the scores must be floats")
}

fn wrong_results() -> Status {
    refuse("the scores must be floats, and the results of their type or, for half floats, f32")
}

fn refuse(reason: &str) -> Status {
    Status::BadOption.because(reason).status()
}
