//! A value for each row of a block.

use crate::invariant::Assured;
use crate::math::{CompensatedSum, RUN, RunSum};
use crate::simd::{Backend, FloatVector, HAS_VECTORS, Isa, Kernel, Lane, Lanes, Real, fold_each};
use crate::view::{STRIP, Scratch};

use super::formulas::{lane_sums, row_sum};

/// The most rows in a block.
pub const ROWS: usize = if HAS_VECTORS { STRIP } else { 1 };

/// In memory, the load itself spreads a row's value over the lanes.
///
/// A group has a row in each lane of a vector. So with one lane, it is a row.
#[repr(align(64))]
pub struct Column<T>(pub [T; ROWS]);

impl<T: Real> Column<T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([0.into(); ROWS])
    }

    #[inline(always)]
    pub fn get<V: FloatVector<Element = T>>(&self, group: usize) -> V {
        let (groups, zeros) = (V::Array::split(&self.0), V::zero().to_array());
        debug_assert!(group < groups.len());
        V::load(groups.get(group % groups.len().max(1)).assured_or(&zeros))
    }

    #[inline(always)]
    pub fn set<V: FloatVector<Element = T>>(&mut self, group: usize, values: V) {
        let (groups, mut unused) = (V::Array::split_mut(&mut self.0), values.to_array());
        debug_assert!(group < groups.len());
        *groups
            .get_mut(group % groups.len().max(1))
            .assured_or(&mut unused) = values.to_array();
    }

    /// Sets each row's value to the sum of its `terms`, in the order that it has alone.
    #[inline(always)]
    pub fn set_to_sums(&mut self, backend: Backend, terms: &[T], width: usize) {
        backend.run(Sums(self, terms, width));
    }
}

struct Sums<'a, T>(&'a mut Column<T>, &'a [T], usize);

impl<T: Real> Kernel for Sums<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        sums::<T::Floats<I>>(self.0, self.1, self.2.max(1));
    }
}

/// Short rows leave their lanes, which are then folded together.
#[inline(always)]
fn sums<V: FloatVector>(column: &mut Column<V::Element>, terms: &[V::Element], width: usize) {
    const BATCH: usize = 64;
    if !HAS_VECTORS || width > RUN * V::LANES {
        for (index, row) in terms.chunks(width).enumerate() {
            let mut total = CompensatedSum::new(V::zero());
            for run in V::body(row).chunks(RUN) {
                total.add(run_sum(run));
            }
            let sum = row_sum(total.value(), V::load_last(row, 0.into()), width);
            column.set(index, Lane(sum.first()));
        }
        return;
    }
    let (mut scratch, mut done) = (Scratch::<V, BATCH>::new(), 0);
    for rows in terms.chunks(BATCH * width) {
        let lanes = scratch.of_each_row::<V, 8>(
            rows,
            width,
            #[inline(always)]
            |_, row| {
                lane_sums(
                    run_sum(V::body(row)),
                    V::load_last(row, 0.into()),
                    row.len(),
                )
            },
        );
        for group in lanes.chunks(V::LANES) {
            column.set(done, fold_each(group, V::clone, V::add));
            done += 1;
        }
    }
}

#[inline(always)]
fn run_sum<V: FloatVector>(run: &[V::Array]) -> V {
    let (mut sum, (pairs, odd)) = (RunSum::new(), run.as_chunks());
    for [a, b] in pairs {
        sum.add(V::load(a));
        sum.add(V::load(b));
    }
    if let [lanes] = odd {
        sum.add(V::load(lanes));
    }
    sum.value()
}
