//! Short rows side by side, one in each lane.

use super::Layout;
use crate::simd::{FloatVector, InOut, MAX_FLOAT_LANES, load_columns, store_columns};

/// Rows of `W` scores as `W` vectors, all in registers. No lane idles and none needs folding.
pub struct Columns<V, const W: usize>([V; W]);

impl<V: FloatVector, const W: usize> Layout<V> for Columns<V, W> {
    const ROWS: usize = V::LANES;

    #[inline(always)]
    fn load(scores: &[V::Element], _: usize) -> Self {
        Self(load_columns(scores))
    }

    #[inline(always)]
    fn max(&self, _: &[V::Element]) -> V {
        let mut max = self.0[0];
        for &column in &self.0[1..] {
            max = max.fast_max(column);
        }
        max
    }

    #[inline(always)]
    fn sums<const N: usize>(
        &self,
        _: &[V::Element],
        max: V,
        terms: impl Fn(V, V) -> [V; N],
    ) -> [V; N] {
        let mut columns = [self.0; N];
        for (index, &scores) in self.0.iter().enumerate() {
            for (columns, term) in columns.iter_mut().zip(terms(scores, max)) {
                columns[index] = term;
            }
        }
        let mut sums = [max; N];
        for (sum, columns) in sums.iter_mut().zip(columns) {
            *sum = sum_as_a_row_would(columns);
        }
        sums
    }

    #[inline(always)]
    fn replace_and_sum(
        &mut self,
        _: &mut InOut<V::Element>,
        max: V,
        term: impl Fn(V, V) -> V,
    ) -> V {
        for column in &mut self.0 {
            *column = term(*column, max);
        }
        sum_as_a_row_would(self.0)
    }

    #[inline(always)]
    fn write<const N: usize>(
        &self,
        mut io: InOut<V::Element>,
        of_rows: [V; N],
        result: impl Fn(V, [V; N]) -> V + Copy,
    ) {
        let mut columns = self.0;
        for column in &mut columns {
            *column = result(*column, of_rows);
        }
        store_columns(columns, io.output());
    }
}

/// Adds the columns in the order in which a [`Row`](super::Row) adds its scores: its last vector,
/// then its body, then neighbouring lanes.
#[inline(always)]
fn sum_as_a_row_would<V: FloatVector, const W: usize>(columns: [V; W]) -> V {
    // Adding -0.0 changes nothing, so the compiler drops those steps.
    let mut lanes = [V::splat((-0.0).into()); MAX_FLOAT_LANES];
    let body = (W - 1) / V::LANES * V::LANES;
    for index in body..W {
        lanes[index - W.saturating_sub(V::LANES)] = columns[index];
    }
    for index in 0..body {
        lanes[index % V::LANES] = lanes[index % V::LANES] + columns[index];
    }
    for round in 1..=V::LANES.ilog2() {
        for index in 0..V::LANES >> round {
            lanes[index] = lanes[2 * index] + lanes[2 * index + 1];
        }
    }
    lanes[0]
}
