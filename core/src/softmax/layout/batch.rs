//! As many rows as there are lanes, each along the lanes.

use super::{Layout, without_overlap};
use crate::simd::{
    Element, FloatVector, InOut, Lanes, MAX_FLOAT_LANES, fold_each, for_each_row, prefetch, unroll,
};

/// A short [`Row`](super::Row) spends most of its time on loop ends and on folding its lanes. A
/// batch steps through all its rows together, and folds them together.
///
/// Its sums are plain, so a row may have at most [`RUN`](super::RUN) vectors.
pub struct Batch<V> {
    /// Each row's last vector.
    lasts: [V; MAX_FLOAT_LANES],
    width: usize,
}

impl<V: FloatVector> Batch<V> {
    /// The places of the vectors in a row's body.
    #[inline(always)]
    fn body(&self) -> core::ops::Range<usize> {
        0..self.width.saturating_sub(1) / V::LANES
    }

    /// Visits the body of each row: the first vectors of all rows, then the second.
    #[inline(always)]
    fn read_bodies(&self, scores: &[V::Element], mut visit: impl FnMut(usize, V)) {
        for place in self.body() {
            for_each_row::<V>(
                scores,
                self.width,
                #[inline(always)]
                |row, scores| {
                    if place < V::body(scores).len() {
                        visit(row, V::load(&V::body(scores)[place]));
                    }
                },
            );
        }
    }

    /// [`Self::read_bodies`], writing what `change` returns.
    #[inline(always)]
    fn map_bodies(&self, io: &mut InOut<V::Element>, mut change: impl FnMut(usize, V) -> V) {
        for place in self.body() {
            io.for_each_row::<V>(
                self.width,
                #[inline(always)]
                |row, mut io| {
                    io.body::<V>().map_at(
                        place,
                        #[inline(always)]
                        |lanes| change(row, V::load(lanes)).to_array(),
                    );
                },
            );
        }
    }
}

impl<V: FloatVector> Layout<V> for Batch<V> {
    const ROWS: usize = V::LANES;

    #[inline(always)]
    fn load(scores: &[V::Element], width: usize) -> Self {
        let mut lasts = [V::zero(); MAX_FLOAT_LANES];
        for_each_row::<V>(
            scores,
            width,
            #[inline(always)]
            |row, scores| lasts[row] = V::load_last(scores, Element::LOWEST),
        );
        Self { lasts, width }
    }

    #[inline(always)]
    fn max(&self, scores: &[V::Element]) -> V {
        let mut maxima = self.lasts;
        self.read_bodies(
            scores,
            #[inline(always)]
            |row, scores| maxima[row] = maxima[row].fast_max(scores),
        );
        fold_each(maxima, V::fast_max)
    }

    #[inline(always)]
    fn sums<const N: usize>(
        &self,
        scores: &[V::Element],
        max: V,
        mut add: impl FnMut([V; N], V, V) -> [V; N],
    ) -> [V; N] {
        let max = PerRow::new([max]);
        let mut of_rows = [[V::zero(); N]; MAX_FLOAT_LANES];
        V::Array::unroll(
            #[inline(always)]
            |row| {
                of_rows[row] = without_overlap(
                    add(of_rows[row], self.lasts[row], max.of(row)[0]),
                    self.width,
                );
            },
        );
        self.read_bodies(
            scores,
            #[inline(always)]
            |row, scores| of_rows[row] = add(of_rows[row], scores, max.of(row)[0]),
        );
        let mut sums = [V::zero(); N];
        unroll::<N>(
            #[inline(always)]
            |sum| {
                let mut lanes = [V::zero(); MAX_FLOAT_LANES];
                V::Array::unroll(
                    #[inline(always)]
                    |row| lanes[row] = of_rows[row][sum],
                );
                sums[sum] = fold_each(lanes, V::add);
            },
        );
        sums
    }

    #[inline(always)]
    fn replace_and_sum(
        &mut self,
        io: &mut InOut<V::Element>,
        max: V,
        term: impl Fn(V, V) -> V,
    ) -> V {
        let max = PerRow::new([max]);
        let mut sums = [V::zero(); MAX_FLOAT_LANES];
        V::Array::unroll(
            #[inline(always)]
            |row| {
                self.lasts[row] = term(self.lasts[row], max.of(row)[0]);
                [sums[row]] = without_overlap([self.lasts[row]], self.width);
            },
        );
        let mut ahead = io.input().as_ptr_range().end;
        self.map_bodies(
            io,
            #[inline(always)]
            |row, scores| {
                // The next batch arrives while this pass, which has loads to spare, computes.
                prefetch(ahead);
                ahead = ahead.wrapping_add(V::LANES);
                let term = term(scores, max.of(row)[0]);
                sums[row] = sums[row] + term;
                term
            },
        );
        io.read_back();
        fold_each(sums, V::add)
    }

    #[inline(always)]
    fn write<const N: usize>(
        &self,
        mut io: InOut<V::Element>,
        of_rows: [V; N],
        result: impl Fn(V, [V; N]) -> V,
    ) {
        let values = PerRow::new(of_rows);
        self.map_bodies(
            &mut io,
            #[inline(always)]
            |row, scores| result(scores, values.of(row)),
        );
        io.for_each_row::<V>(
            self.width,
            #[inline(always)]
            |row, mut io| result(self.lasts[row], values.of(row)).store_last(io.output()),
        );
    }
}

/// `N` values of each row. Its alignment keeps the vectors spilt beside it within cache lines too.
#[repr(align(64))]
struct PerRow<V: FloatVector, const N: usize>([V::Array; N]);

impl<V: FloatVector, const N: usize> PerRow<V, N> {
    #[inline(always)]
    fn new(vectors: [V; N]) -> Self {
        // In memory, a value is spread over the lanes by the load itself. Shuffles would compete
        // with the arithmetic.
        core::hint::black_box(Self(vectors.map(V::to_array)))
    }

    /// One row's values, in every lane.
    #[inline(always)]
    fn of(&self, row: usize) -> [V; N] {
        let mut values = [V::zero(); N];
        unroll::<N>(
            #[inline(always)]
            |index| values[index] = V::splat(self.0[index].as_ref()[row]),
        );
        values
    }
}
