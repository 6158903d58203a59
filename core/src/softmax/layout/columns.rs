//! Short rows side by side, one in each lane.

use super::Layout;
use crate::simd::{FloatVector, InOut, load_columns, store_columns, unroll};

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

    /// Keeps a sum for each lane that a [`Row`](super::Row) would have, to add in its order.
    #[inline(always)]
    fn sums<const N: usize>(
        &self,
        _: &[V::Element],
        max: V,
        mut add: impl FnMut([V; N], V, V) -> [V; N],
    ) -> [V; N] {
        // Adding -0.0 changes nothing, so the compiler drops those steps.
        let mut lanes = [[V::splat((-0.0).into()); N]; W];
        let body = (W - 1) / V::LANES * V::LANES;
        unroll::<W>(
            #[inline(always)]
            |step| {
                let column = (body + step) % W;
                let lane = if column < body {
                    column % V::LANES
                } else {
                    column - W.saturating_sub(V::LANES)
                };
                lanes[lane] = add(lanes[lane], self.0[column], max);
            },
        );
        // Each round adds a block of lanes to its left neighbour.
        unroll::<4>(
            #[inline(always)]
            |round| {
                unroll::<W>(
                    #[inline(always)]
                    |lane| {
                        if lane < V::LANES && lane.trailing_zeros() as usize == round {
                            let left = lane - (1 << round);
                            unroll::<N>(
                                #[inline(always)]
                                |sum| lanes[left][sum] = lanes[left][sum] + lanes[lane][sum],
                            );
                        }
                    },
                );
            },
        );
        lanes[0]
    }

    #[inline(always)]
    fn replace_and_sum(
        &mut self,
        _: &mut InOut<V::Element>,
        max: V,
        term: impl Fn(V, V) -> V,
    ) -> V {
        unroll::<W>(
            #[inline(always)]
            |column| self.0[column] = term(self.0[column], max),
        );
        self.sums(
            &[],
            max,
            #[inline(always)]
            |[sum], term, _| [sum + term],
        )[0]
    }

    #[inline(always)]
    fn write<const N: usize>(
        &self,
        mut io: InOut<V::Element>,
        of_rows: [V; N],
        result: impl Fn(V, [V; N]) -> V,
    ) {
        let mut columns = self.0;
        unroll::<W>(
            #[inline(always)]
            |column| columns[column] = result(columns[column], of_rows),
        );
        store_columns(columns, io.output());
    }
}
