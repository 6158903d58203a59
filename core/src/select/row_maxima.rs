//! Argmax of each row of a matrix.

use super::extreme::{Extreme, first_nan};
use crate::simd::{
    Backend, Element, FloatVector, Isa, Kernel, Real, Vector, load_columns, unroll,
    with_const_width,
};

/// Takes whole rows of any type, and an index for each.
pub fn one_by_one<T: Element>(backend: Backend, scores: &[T], width: usize, indices: &mut [usize]) {
    backend.run(OneByOne {
        scores,
        width,
        indices,
    });
}

/// As [`one_by_one`], but puts short rows side by side in the lanes.
pub fn in_columns<T: Real>(backend: Backend, scores: &[T], width: usize, indices: &mut [usize]) {
    let (scores, indices) = with_const_width!(width, W => backend.run(InColumns::<T, W>(scores, indices)), else (scores, indices));
    one_by_one(backend, scores, width, indices);
}

struct OneByOne<'a, T> {
    scores: &'a [T],
    width: usize,
    indices: &'a mut [usize],
}

impl<T: Element> Kernel for OneByOne<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        for (row, index) in self
            .scores
            .chunks_exact(self.width.max(1))
            .zip(self.indices)
        {
            *index = Extreme::<T, true>(row).run::<I>();
        }
    }
}

/// Does groups of as many rows as there are lanes, and returns what is left.
struct InColumns<'a, T, const W: usize>(&'a [T], &'a mut [usize]);

impl<'a, T: Real, const W: usize> Kernel for InColumns<'a, T, W> {
    type Output = (&'a [T], &'a mut [usize]);

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let lanes = T::Floats::<I>::LANES;
        let mut groups = self.0.chunks_exact(lanes * W);
        let mut indices = self.1.chunks_exact_mut(lanes);
        for (rows, indices) in groups.by_ref().zip(&mut indices) {
            let (places, any_nan) = best_columns::<T::Floats<I>, W>(load_columns(rows));
            for (index, place) in indices.iter_mut().zip(places.to_array().as_ref()) {
                *index = place.to_bits() as usize;
            }
            if any_nan {
                prefer_nans(rows, W, indices);
            }
        }
        (groups.remainder(), indices.into_remainder())
    }
}

/// For each lane, which column wins unless one is NaN, as the bits of a float. And whether any is.
#[inline(always)]
fn best_columns<V: FloatVector, const W: usize>(columns: [V; W]) -> (V, bool) {
    let (mut best, mut place) = (columns[0], V::zero());
    let mut nans = best.unordered(columns[W - 1]);
    unroll::<W>(
        #[inline(always)]
        |index| {
            if index > 0 {
                let wins = columns[index].not_at_most(best);
                place = V::select(wins, V::splat(Real::from_bits(index as u64)), place);
                best = best.fast_max(columns[index]);
            }
            if index > 0 && index % 2 == 0 {
                nans = V::either(nans, columns[index - 1].unordered(columns[index]));
            }
        },
    );
    (place, V::bits(nans) != 0)
}

#[cold]
fn prefer_nans<T: Element>(scores: &[T], width: usize, indices: &mut [usize]) {
    for (row, index) in scores.chunks(width.max(1)).zip(indices) {
        *index = first_nan(row).unwrap_or(*index);
    }
}
