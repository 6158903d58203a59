//! [`Rows`], as C spells it.

use core::ffi::c_void;
use core::ptr::null;

use logitkit_core::{Logit, Rows};

use super::types::on_logits;
use crate::buffer::{get, input, put};
use crate::call::Call;
use crate::status::{Failure, Status};

/// How scores lie in rows, and what to apply to them. A row is the scores of one decision.
///
/// Start from `logitkit_rows_init`, then set what you need. Later versions add fields at the end.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RowOptions {
    /// The struct's size, which tells the library what fields it has.
    size: usize,
    /// That of the scores: one of `LOGITKIT_TYPE_*`.
    score_type: u32,
    /// That of probabilities, their logarithms and gradients: `score_type` or, for half floats,
    /// `LOGITKIT_TYPE_F32`. 0 means `score_type`.
    out_type: u32,
    /// That of the bias: any float type. 0 means `score_type`.
    bias_type: u32,
    /// The scores in a row of a row-major matrix. With `dims` it is 0.
    width: usize,
    /// The dimensions of a row-major array, in place of `width`.
    dims: *const usize,
    dims_len: usize,
    /// Which of `dims` a row lies along: 1 for the classes of an NCHW image. The rows are in the
    /// order of the other axes.
    axis: usize,
    /// Unless 0, rows start this far apart, in the scores and in an output of as many. Lengths count
    /// the gaps, which are neither read nor written. The last row needs none after it.
    stride: usize,
    /// Unless 0, row `r` of each block of this many sees the first `width - causal + r + 1` scores.
    causal: usize,
    /// Unless null, is added after the temperature, and repeated: one row for all, or one mask for
    /// every head. It has no gaps.
    bias: *const c_void,
    bias_len: usize,
    /// Divides the scores. From 1e-30 to 1e30.
    temperature: f64,
}

/// Describes a plain matrix at temperature 1. `rows_size` is `sizeof *rows`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_rows_init(
    score_type: u32,
    width: usize,
    rows: *mut RowOptions,
    rows_size: usize,
) -> Status {
    let plain = RowOptions {
        size: rows_size,
        score_type,
        out_type: 0,
        bias_type: 0,
        width,
        dims: null(),
        dims_len: 0,
        axis: 0,
        stride: 0,
        causal: 0,
        bias: null(),
        bias_len: 0,
        temperature: 1.0,
    };
    Status::of(|| check_size(rows_size).and_then(|()| put(rows, plain)))
}

fn check_size(size: usize) -> Result<(), Failure> {
    match size {
        0 => Err(Status::NotReady.because("the rows were never set up")),
        _ if size == size_of::<RowOptions>() => Ok(()),
        _ => Err(Status::BadOption.because("this library knows no `logitkit_rows` of that size")),
    }
}

/// Runs `body` on the call that `rows` describes, and the types of its scores and results.
#[inline(always)]
pub unsafe fn described(
    rows: *const RowOptions,
    body: impl FnOnce(&Call, (u32, u32)) -> Status,
) -> Status {
    RowOptions::read(rows).map_or_else(Failure::status, |(call, types)| body(&call, types))
}

impl RowOptions {
    unsafe fn read<'a>(this: *const Self) -> Result<(Call<'a>, (u32, u32)), Failure> {
        // A struct of another version may be shorter.
        check_size(get(this.cast())?)?;
        let this = get(this)?;
        let mut rows = match (this.width, input(this.dims, this.dims_len)?, this.axis) {
            (width, [], 0) if this.dims.is_null() => Rows::of(width),
            (0, dims, axis) => Rows::along(dims, axis),
            _ => return Err(Status::BadShape.because("give a width, or else dims and an axis")),
        };
        rows = rows.temperature(this.temperature);
        if this.stride != 0 {
            rows = rows.stride(this.stride);
        }
        if this.causal != 0 {
            rows = rows.causal(this.causal);
        }
        let or_scores = |code| if code == 0 { this.score_type } else { code };
        let call = match this.bias.is_null() && this.bias_len == 0 {
            true => rows.into(),
            false => on_logits!(
                or_scores(this.bias_type),
                biased(rows, this.bias, this.bias_len),
                Err(Status::BadOption.because("a bias must be of floats"))
            )?,
        };
        Ok((call, (this.score_type, or_scores(this.out_type))))
    }
}

unsafe fn biased<B: Logit>(rows: Rows, bias: *const c_void, len: usize) -> Result<Call, Failure> {
    let values = input(bias.cast::<B>(), len)?;
    Ok(Call {
        rows: rows.bias(values),
        bias: input(bias.cast(), size_of_val(values))?,
    })
}
