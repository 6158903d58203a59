//! Picks the layout for rows of a given width.

use super::layout::{Batch, Columns, Layout, Row};
use crate::simd::{Backend, FloatVector, HAS_VECTORS, Isa, Kernel, Real, Vector};

/// A batch of rows this long still fits in the first-level cache.
const WIDEST_BATCH: usize = 256;

/// A formula and the rows that it has yet to do.
pub trait Job: Sized {
    type Score: Real;

    /// Rows longer than this go to [`Self::long_row`].
    const LONG: usize;

    /// How many scores are left.
    fn len(&self) -> usize;
    /// Splits off the first rows.
    fn take(&mut self, rows: usize, width: usize) -> Self;
    /// Does a job of exactly `L::ROWS` rows.
    fn group<V: FloatVector<Element = Self::Score>, L: Layout<V>>(self, width: usize);
    /// Does a job of one row, block by block, so that it is read from memory less often.
    fn long_row(self, backend: Backend);
}

/// Does a job of one row.
#[inline(always)]
pub fn run_row<J: Job>(backend: Backend, job: J) {
    if HAS_VECTORS && job.len() > J::LONG {
        job.long_row(backend);
    } else {
        backend.run(Alone(job));
    }
}

/// Does a job of whole rows, at least 1 wide: in groups as far as they go, then one by one.
pub fn run_rows<J: Job>(backend: Backend, job: J, width: usize) {
    let mut left_over = match width {
        _ if !HAS_VECTORS => job,
        2 => backend.run(InColumns::<J, 2>(job)),
        3 => backend.run(InColumns::<J, 3>(job)),
        4 => backend.run(InColumns::<J, 4>(job)),
        5 => backend.run(InColumns::<J, 5>(job)),
        6 => backend.run(InColumns::<J, 6>(job)),
        7 => backend.run(InColumns::<J, 7>(job)),
        8 => backend.run(InColumns::<J, 8>(job)),
        ..=WIDEST_BATCH => backend.run(InBatches(job, width)),
        _ => job,
    };
    while left_over.len() > 0 {
        run_row(backend, left_over.take(1, width));
    }
}

type Floats<J, I> = <<J as Job>::Score as Real>::Floats<I>;

struct Alone<J>(J);

impl<J: Job> Kernel for Alone<J> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let width = self.0.len();
        self.0.group::<Floats<J, I>, Row<_>>(width);
    }
}

struct InColumns<J, const W: usize>(J);

impl<J: Job, const W: usize> Kernel for InColumns<J, W> {
    type Output = J;

    #[inline(always)]
    fn run<I: Isa>(self) -> J {
        whole_groups::<J, Floats<J, I>, Columns<_, W>>(self.0, W)
    }
}

struct InBatches<J>(J, usize);

impl<J: Job> Kernel for InBatches<J> {
    type Output = J;

    #[inline(always)]
    fn run<I: Isa>(self) -> J {
        let Self(job, width) = self;
        // The same call twice, so that the compiler knows on which side of the test each one is.
        if width < Floats::<J, I>::LANES {
            whole_groups::<J, Floats<J, I>, Batch<_>>(job, width)
        } else {
            whole_groups::<J, Floats<J, I>, Batch<_>>(job, width.min(WIDEST_BATCH))
        }
    }
}

/// Does as many whole groups as there are, and returns what is left.
#[inline(always)]
fn whole_groups<J: Job, V: FloatVector<Element = J::Score>, L: Layout<V>>(
    mut job: J,
    width: usize,
) -> J {
    while job.len() >= L::ROWS * width {
        job.take(L::ROWS, width).group::<V, L>(width);
    }
    job
}
