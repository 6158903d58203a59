//! As many rows as there are lanes, each along the lanes.

use super::{Layout, Row};
use crate::simd::{FloatVector, InOut, MAX_FLOAT_LANES, Vector, fold_each};

/// A [`Row`] spends much of its time waiting for its lanes to fold. A batch takes each pass through
/// all its rows before the next, and folds them together.
pub struct Batch<V> {
    rows: [Row<V>; MAX_FLOAT_LANES],
    width: usize,
}

impl<V: FloatVector> Layout<V> for Batch<V> {
    const ROWS: usize = V::LANES;

    #[inline(always)]
    fn load(mut scores: &[V::Element], width: usize) -> Self {
        let mut rows = [Row::load(&[], 0); MAX_FLOAT_LANES];
        for row in rows.iter_mut().take(V::LANES) {
            *row = Row::load(next_row(&mut scores, width), width);
        }
        Self { rows, width }
    }

    #[inline(always)]
    fn max(&self, mut scores: &[V::Element]) -> V {
        let mut maxima = [V::zero(); MAX_FLOAT_LANES];
        for (max, row) in maxima.iter_mut().zip(&self.rows).take(V::LANES) {
            *max = row.lane_max(next_row(&mut scores, self.width));
        }
        fold_each(maxima, V::fast_max)
    }

    #[inline(always)]
    fn sums<const N: usize>(
        &self,
        mut scores: &[V::Element],
        max: V,
        terms: impl Fn(V, V) -> [V; N],
    ) -> [V; N] {
        let mut lane_sums = [[V::zero(); MAX_FLOAT_LANES]; N];
        let max = max.to_array();
        for index in 0..V::LANES {
            let scores = next_row(&mut scores, self.width);
            let sums = self.rows[index].lane_sums(scores, lane::<V>(&max, index), &terms);
            for (lane_sums, sum) in lane_sums.iter_mut().zip(sums) {
                lane_sums[index] = sum;
            }
        }
        let mut sums = [V::zero(); N];
        for (sum, lane_sums) in sums.iter_mut().zip(lane_sums) {
            *sum = fold_each(lane_sums, V::add);
        }
        sums
    }

    #[inline(always)]
    fn replace_and_sum(
        &mut self,
        io: &mut InOut<V::Element>,
        max: V,
        term: impl Fn(V, V) -> V,
    ) -> V {
        let mut sums = [V::zero(); MAX_FLOAT_LANES];
        let (mut rest, max) = (io.reborrow(), max.to_array());
        for (index, (sum, row)) in sums
            .iter_mut()
            .zip(&mut self.rows)
            .take(V::LANES)
            .enumerate()
        {
            *sum = row.lane_replace_and_sum(rest.take(self.width), lane::<V>(&max, index), &term);
        }
        io.read_back();
        fold_each(sums, V::add)
    }

    #[inline(always)]
    fn write<const N: usize>(
        &self,
        mut io: InOut<V::Element>,
        of_rows: [V; N],
        result: impl Fn(V, [V; N]) -> V + Copy,
    ) {
        let arrays = of_rows.map(V::to_array);
        for (index, row) in self.rows.iter().take(V::LANES).enumerate() {
            let mut of_row = of_rows;
            for (value, array) in of_row.iter_mut().zip(&arrays) {
                *value = lane::<V>(array, index);
            }
            row.write(io.take(self.width), of_row, result);
        }
    }
}

#[inline(always)]
fn next_row<'a, T>(scores: &mut &'a [T], width: usize) -> &'a [T] {
    scores.split_off(..width).unwrap_or_default()
}

/// One lane's value in every lane.
#[inline(always)]
fn lane<V: Vector>(lanes: &V::Array, index: usize) -> V {
    V::splat(lanes.as_ref()[index % V::LANES])
}
