//! Picks the layout for rows of a given width.

use super::layout::{Batch, Columns, Layout, RUN, Row};
use crate::simd::{Backend, FloatVector, HAS_VECTORS, Isa, Kernel, Real, Vector, with_const_width};

/// In vectors. Batches of wider rows would crowd the first-level cache.
const WIDEST_BATCH: usize = RUN * 3 / 4;

/// A job met a row with +inf, and has stopped before it. That is too rare to slow the kernels for.
pub struct PlusInfinity;

pub type Outcome = Result<(), PlusInfinity>;

/// A formula and the rows that it has yet to do.
///
/// It is passed by reference: a copy would read fresh narrow stores with wide loads, and stall.
pub trait Job {
    type Score: Real;

    /// Rows longer than this go to [`Self::next_long_row`].
    const LONG: usize;

    /// How many scores are left.
    fn len(&self) -> usize;
    /// Does the next `L::ROWS` rows.
    fn next_group<V: FloatVector<Element = Self::Score>, L: Layout<V>>(
        &mut self,
        width: usize,
    ) -> Outcome;
    /// Does the next row block by block, so that it is read from memory less often.
    fn next_long_row(&mut self, backend: Backend, width: usize) -> Outcome;
    /// Rewrites the rows that are left, so that none ends in [`PlusInfinity`].
    fn remove_infinities(&mut self, _width: usize) {}
}

/// Does a job of one row.
#[inline(always)]
pub fn run_row(backend: Backend, job: &mut impl Job) {
    let width = job.len();
    while next_row(backend, job, width).is_err() {
        job.remove_infinities(width);
    }
}

/// Does a job of whole rows, at least 1 wide.
pub fn run_rows(backend: Backend, job: &mut impl Job, width: usize) {
    while all_rows(backend, job, width).is_err() {
        job.remove_infinities(width);
    }
}

/// In groups as far as they go, then one by one.
fn all_rows<J: Job>(backend: Backend, job: &mut J, width: usize) -> Outcome {
    with_const_width!(width, W => backend.run(InColumns::<J, W>(job))?, else ());
    if HAS_VECTORS {
        backend.run(InBatches(job, width))?;
    }
    while job.len() > 0 {
        next_row(backend, job, width)?;
    }
    Ok(())
}

#[inline(always)]
fn next_row<J: Job>(backend: Backend, job: &mut J, width: usize) -> Outcome {
    if HAS_VECTORS && width > J::LONG {
        job.next_long_row(backend, width)
    } else {
        backend.run(Alone(job, width))
    }
}

type Floats<J, I> = <<J as Job>::Score as Real>::Floats<I>;

struct Alone<'a, J>(&'a mut J, usize);

impl<J: Job> Kernel for Alone<'_, J> {
    type Output = Outcome;

    #[inline(always)]
    fn run<I: Isa>(self) -> Outcome {
        let Self(job, width) = self;
        let lanes = Floats::<J, I>::LANES;
        // Told a bound on the width, the compiler leaves out the loops that cannot run.
        if HAS_VECTORS && width <= lanes {
            job.next_group::<Floats<J, I>, Row<_>>(width.min(lanes))
        } else {
            job.next_group::<Floats<J, I>, Row<_>>(width)
        }
    }
}

struct InColumns<'a, J, const W: usize>(&'a mut J);

impl<J: Job, const W: usize> Kernel for InColumns<'_, J, W> {
    type Output = Outcome;

    #[inline(always)]
    fn run<I: Isa>(self) -> Outcome {
        // Wider rows would no longer stay in registers, and fill a batch's lanes well enough.
        if const { W <= 8 || W < Floats::<J, I>::LANES } {
            whole_groups::<J, Floats<J, I>, Columns<_, W>>(self.0, W)
        } else {
            Ok(())
        }
    }
}

struct InBatches<'a, J>(&'a mut J, usize);

impl<J: Job> Kernel for InBatches<'_, J> {
    type Output = Outcome;

    #[inline(always)]
    fn run<I: Isa>(self) -> Outcome {
        let Self(job, width) = self;
        let lanes = Floats::<J, I>::LANES;
        if (lanes..=WIDEST_BATCH * lanes).contains(&width) {
            whole_groups::<J, Floats<J, I>, Batch<_>>(job, width)
        } else {
            Ok(())
        }
    }
}

#[inline(always)]
fn whole_groups<J: Job, V: FloatVector<Element = J::Score>, L: Layout<V>>(
    job: &mut J,
    width: usize,
) -> Outcome {
    while job.len() >= L::ROWS * width {
        job.next_group::<V, L>(width)?;
    }
    Ok(())
}
