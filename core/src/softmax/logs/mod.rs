//! Logsumexp and log-softmax. Both first find each row's maximum and [rest](super::formulas).
//!
//! | rows | layout |
//! | --- | --- |
//! | up to [`WIDEST_COLUMNS`] wide | [`narrow`]: transposed, a row a lane |
//! | up to a run of vectors | [`batch`]: along the lanes, and as many as those folded together |
//! | wider, or alone | [`row`] |

mod batch;
mod narrow;
mod row;
mod sheet;
mod write;

pub use row::tally;
use sheet::Sheet;

use super::column;
use super::formulas::{Logs, any_infinite};
use super::job::{Job, Matrix};
use super::tally::Tally;
use crate::invariant::Assured;
use crate::math::{RUN, ln_1p};
use crate::simd::{
    Backend, HAS_VECTORS, Isa, Kernel, Lane, MAX_FLOAT_LANES, Real, Vector, WIDEST_COLUMNS,
};
use crate::view::{IGNORED, Sink};

/// The logsumexp of a matrix of one row.
#[inline(always)]
pub fn logsumexp_of_row<T: Real>(backend: Backend, row: &Matrix<T>) -> T {
    alone(backend, row).logsumexp(row.temperature).0
}

/// Writes each row's logsumexp.
pub fn logsumexp<T: Real>(backend: Backend, matrix: &Matrix<T>, mut output: Sink<T>) {
    let mut sheet = Sheet::new();
    for block in matrix.blocks(rows_a_block::<T>(matrix.width)) {
        fill(backend, &mut sheet, &block);
        backend.run(write::LogSumExp(&sheet, &block, &mut output));
    }
}

/// Writes the loss of each row, given its label.
pub fn cross_entropy<T: Real>(
    backend: Backend,
    matrix: &Matrix<T>,
    mut labels: &[u32],
    mut losses: Sink<T>,
) {
    let (mut sheet, width, temperature) = (Sheet::new(), matrix.width.max(1), matrix.temperature);
    for block in matrix.blocks(rows_a_block::<T>(width)) {
        fill(backend, &mut sheet, &block);
        let labels = labels.split_off(..block.scores.len() / width).assured();
        losses.extend(labels.iter().enumerate().map(|(row, &label)| {
            match block.scores.get((row * width).wrapping_add(label as usize)) {
                Some(&score) if label != IGNORED => sheet.get(row).loss(score, temperature),
                _ => 0.into(),
            }
        }));
    }
}

/// Does a job that is a piece of a row, given the `tally` of all of that.
pub fn log_softmax_given<T: Real>(backend: Backend, job: &mut Job<T>, tally: &Tally<T>) {
    backend.run(write::Alone(tally.logs(job.temperature), job));
}

/// Does a job of any number of rows.
#[inline(always)]
pub fn log_softmax<T: Real>(backend: Backend, job: &mut Job<T>) {
    if job.stream.len() == job.width {
        log_softmax_of_row(backend, job);
    } else {
        log_softmax_of_rows(backend, job);
    }
}

#[inline(always)]
fn log_softmax_of_row<T: Real>(backend: Backend, job: &mut Job<T>) {
    let logs = alone(backend, &job.matrix());
    backend.run(write::Alone(logs, job));
}

#[inline(never)]
fn log_softmax_of_rows<T: Real>(backend: Backend, job: &mut Job<T>) {
    let mut sheet = Sheet::new();
    while job.stream.len() > 0 {
        let block = &mut job.take(rows_a_block::<T>(job.width));
        fill(backend, &mut sheet, &block.matrix());
        write::log_softmax(backend, &sheet, block);
    }
}

/// Whole groups, as a rule, that stay in the first-level cache.
pub fn rows_a_block<T>(width: usize) -> usize {
    let most = if width <= WIDEST_COLUMNS {
        column::ROWS
    } else {
        batch::ROWS.min(column::ROWS)
    };
    match (16 << 10) / size_of::<T>() / width.max(1) {
        few @ ..MAX_FLOAT_LANES => few.clamp(1, most),
        many => (many - many % MAX_FLOAT_LANES).min(most),
    }
}

/// Finds the logs of each row of a block: together as far as they go, then one by one.
fn fill<T: Real>(backend: Backend, sheet: &mut Sheet<T>, block: &Matrix<T>) {
    sheet.has_infinity = false;
    let done = if HAS_VECTORS {
        backend.run(Together(backend, block, sheet))
    } else {
        0
    };
    let scores = block.scores.get(done * block.width..).assured();
    for (index, row) in (done..).zip(Matrix { scores, ..*block }.blocks(1)) {
        let logs = alone(backend, &row);
        sheet.has_infinity |= any_infinite(logs.max);
        sheet.maxima.set(index, logs.max);
        sheet.log_sums.set(index, logs.log_sum);
    }
}

/// Returns how many rows it has done, which is none if one holds +inf.
struct Together<'a, 'b, T>(Backend, &'a Matrix<'b, T>, &'a mut Sheet<T>);

impl<T: Real> Kernel for Together<'_, '_, T> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(self) -> usize {
        let (Self(backend, block, sheet), lanes) = (self, T::Floats::<I>::LANES);
        let done = match block.width {
            ..=WIDEST_COLUMNS => narrow::groups::<T::Floats<I>>(backend, block, sheet),
            width if width <= RUN * lanes => batch::rows::<T::Floats<I>>(block, sheet),
            _ => 0,
        };
        // In a loop of their own, the logarithms wait for nothing.
        for group in 0..done.div_ceil(lanes) {
            if any_infinite(sheet.maxima.get::<T::Floats<I>>(group)) {
                return 0;
            }
            sheet
                .log_sums
                .set(group, ln_1p(sheet.log_sums.get::<T::Floats<I>>(group)));
        }
        done
    }
}

#[inline(always)]
fn alone<T: Real>(backend: Backend, row: &Matrix<T>) -> Logs<Lane<T>> {
    let logs = if HAS_VECTORS && row.width <= WIDEST_COLUMNS {
        backend.run(narrow::Alone(row))
    } else {
        row::logs(backend, row)
    };
    if any_infinite(logs.max) {
        row::logs_of_infinities(row.scores)
    } else {
        logs
    }
}
