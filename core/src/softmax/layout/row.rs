//! One row, along the lanes.

use super::Layout;
use crate::math::CompensatedSum;
use crate::simd::{Element, FloatVector, InOut};

/// How many vectors are added plainly before their sum joins a compensated one.
const RUN: usize = 16;

/// A row is whole vectors, which stay in memory, and a last one that ends where the row does.
///
/// The last vector overlaps the others, so no load or store needs a mask. It is loaded before
/// anything is written and stored after all else, and only sums must leave the overlap out.
#[derive(Clone, Copy)]
pub struct Row<V> {
    last: V,
}

impl<V: FloatVector> Row<V> {
    /// [`Layout::max`], before the lanes are folded.
    #[inline(always)]
    pub fn lane_max(&self, scores: &[V::Element]) -> V {
        V::combine_all(scores, self.last, V::fast_max)
    }

    /// [`Layout::sums`], before the lanes are folded.
    #[inline(always)]
    pub fn lane_sums<const N: usize>(
        &self,
        scores: &[V::Element],
        max: V,
        terms: &impl Fn(V, V) -> [V; N],
    ) -> [V; N] {
        let mut body = V::body(scores);
        sum_in_runs(
            scores.len(),
            terms(self.last, max),
            #[inline(always)]
            |count, sums| {
                for lanes in body.split_off(..count).unwrap_or_default() {
                    for (sum, term) in sums.iter_mut().zip(terms(V::load(lanes), max)) {
                        *sum = *sum + term;
                    }
                }
            },
        )
    }

    /// [`Layout::replace_and_sum`], before the lanes are folded.
    #[inline(always)]
    pub fn lane_replace_and_sum(
        &mut self,
        mut io: InOut<V::Element>,
        max: V,
        term: &impl Fn(V, V) -> V,
    ) -> V {
        self.last = term(self.last, max);
        let len = io.len();
        let mut body = io.body::<V>();
        let [sum] = sum_in_runs(
            len,
            [self.last],
            #[inline(always)]
            |count, [sum]| {
                body.take(count).map(
                    #[inline(always)]
                    |lanes| {
                        let term = term(V::load(lanes), max);
                        *sum = *sum + term;
                        term.to_array()
                    },
                );
            },
        );
        sum
    }
}

/// Sums over a row of `len` scores, given the terms of its last vector. `add_next(count, sums)`
/// adds those of the next `count` vectors of its body.
#[inline(always)]
fn sum_in_runs<V: FloatVector, const N: usize>(
    len: usize,
    mut sums: [V; N],
    mut add_next: impl FnMut(usize, &mut [V; N]),
) -> [V; N] {
    for sum in &mut sums {
        *sum = sum.zero_unless(V::beyond_body(len));
    }
    let vectors = len.saturating_sub(1) / V::LANES;
    add_next(vectors % RUN, &mut sums);
    if vectors >= RUN {
        let mut totals = [CompensatedSum::new(V::zero()); N];
        for (total, &sum) in totals.iter_mut().zip(&sums) {
            *total = CompensatedSum::new(sum);
        }
        for _ in 0..vectors / RUN {
            sums = [V::zero(); N];
            add_next(RUN, &mut sums);
            for (total, sum) in totals.iter_mut().zip(&mut sums) {
                total.add(*sum);
                *sum = total.value();
            }
        }
    }
    sums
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
        self.lane_max(scores).fold(V::fast_max)
    }

    #[inline(always)]
    fn sums<const N: usize>(
        &self,
        scores: &[V::Element],
        max: V,
        terms: impl Fn(V, V) -> [V; N],
    ) -> [V; N] {
        let mut sums = self.lane_sums(scores, max, &terms);
        for sum in &mut sums {
            *sum = sum.fold(V::add);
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
        let sum = self.lane_replace_and_sum(io.reborrow(), max, &term);
        io.read_back();
        sum.fold(V::add)
    }

    #[inline(always)]
    fn write<const N: usize>(
        &self,
        mut io: InOut<V::Element>,
        of_row: [V; N],
        result: impl Fn(V, [V; N]) -> V + Copy,
    ) {
        io.body::<V>().map(
            #[inline(always)]
            |lanes| result(V::load(lanes), of_row).to_array(),
        );
        result(self.last, of_row).store_last(io.output());
    }
}
