//! One row, along the lanes.

use super::{Layout, RUN, without_overlap};
use crate::math::CompensatedSum;
use crate::simd::{Element, FloatVector, InOut, Lanes, fold, for_each_quad, prefetch_ahead};

/// A row is whole vectors, which stay in memory, and a last one that ends where the row does.
///
/// The last vector overlaps the others, so no load or store needs a mask. It is loaded before
/// anything is written and stored after all else, and only sums must leave the overlap out.
pub struct Row<V> {
    last: V,
}

impl<V: FloatVector> Layout<V> for Row<V> {
    const ROWS: usize = 1;

    #[inline(always)]
    fn load(scores: &[V::Element], _: usize) -> Self {
        Self {
            last: V::load_last(scores, Element::LOWEST),
        }
    }

    #[inline(always)]
    fn max(&self, scores: &[V::Element]) -> V {
        let mut max = self.last;
        if V::LANES == 1 {
            // Unrolling would only cost flash.
            return V::body(scores)
                .iter()
                .fold(max, |max, score| V::load(score).fast_max(max));
        }
        for_each_quad(
            scores,
            #[inline(always)]
            |[a, b, c, d]: [V; 4]| {
                max = max.fast_max(a.fast_max(b).fast_max(c.fast_max(d)));
            },
        );
        max.spread_max()
    }

    #[inline(always)]
    fn sums<const N: usize>(
        &self,
        scores: &[V::Element],
        max: V,
        mut add: impl FnMut([V; N], V, V) -> [V; N],
    ) -> [V; N] {
        let mut body = V::body(scores);
        let of_last = add([V::zero(); N], self.last, max);
        sum_in_runs(
            scores.len(),
            of_last,
            #[inline(always)]
            |count, mut sums| {
                for lanes in body.split_off(..count).unwrap_or_default() {
                    sums = add(sums, V::load(lanes), max);
                }
                sums
            },
        )
    }

    #[inline(always)]
    fn replace_and_sum(
        &mut self,
        io: &mut InOut<V::Element>,
        max: V,
        term: impl Fn(V, V) -> V,
    ) -> V {
        self.last = term(self.last, max);
        let len = io.len();
        let mut body = io.body::<V>();
        let [sum] = sum_in_runs(
            len,
            [self.last],
            #[inline(always)]
            |count, [mut sum]| {
                body.take(count).map(
                    #[inline(always)]
                    |lanes| {
                        if size_of::<V>() == 64 {
                            // This pass has loads to spare, and a matrix's next row follows.
                            prefetch_ahead(lanes);
                        }
                        let term = term(V::load(lanes), max);
                        sum = sum + term;
                        term.to_array()
                    },
                );
                [sum]
            },
        );
        io.read_back();
        sum
    }

    #[inline(always)]
    fn write<const N: usize>(
        &self,
        mut io: InOut<V::Element>,
        of_row: [V; N],
        result: impl Fn(V, [V; N]) -> V,
    ) {
        // Stores that cross cache lines are slow. So a long row's body starts at a vector's boundary,
        // and its first vector overlaps that as its last one does.
        let long = V::LANES > 1 && io.len() >= RUN * V::LANES;
        let first = V::Array::split(io.input())
            .first()
            .copied()
            .filter(|_| long);
        let gap = io.output().as_ptr().addr().wrapping_neg() % size_of::<V>();
        let mut rest = io.reborrow();
        rest.take(if long {
            gap / size_of::<V::Element>()
        } else {
            0
        });
        rest.body::<V>().map(
            #[inline(always)]
            |lanes| result(V::load(lanes), of_row).to_array(),
        );
        if let (Some(first), Some(output)) = (first, V::Array::split_mut(io.output()).first_mut()) {
            *output = result(V::load(&first), of_row).to_array();
        }
        result(self.last, of_row).store_last(io.output());
    }
}

/// Sums over a row of `len` scores, given the terms of its last vector. `add_next(count, sums)`
/// adds those of the next `count` vectors of its body.
#[inline(always)]
fn sum_in_runs<V: FloatVector, const N: usize>(
    len: usize,
    of_last: [V; N],
    mut add_next: impl FnMut(usize, [V; N]) -> [V; N],
) -> [V; N] {
    let vectors = len.saturating_sub(1) / V::LANES;
    let overlaps = V::LANES > 1 && vectors > 0;
    let mut sums = add_next(
        vectors % RUN,
        if overlaps {
            without_overlap(of_last, len)
        } else {
            of_last
        },
    );
    let mut totals = [CompensatedSum::new(V::zero()); N];
    for (total, sum) in totals.iter_mut().zip(sums) {
        *total = CompensatedSum::new(sum);
    }
    for _ in 0..vectors / RUN {
        for (total, run) in totals.iter_mut().zip(add_next(RUN, [V::zero(); N])) {
            total.add(run);
        }
    }
    for (sum, total) in sums.iter_mut().zip(totals) {
        *sum = fold(total.value(), V::add);
    }
    sums
}
