//! Argmax of each row of a matrix.

use super::extreme::{Extreme, first_nan};
use crate::simd::{
    Backend, Element, FloatVector, Isa, Kernel, Real, Vector, WIDEST_COLUMNS, load_columns, unroll,
    with_const_width,
};
use crate::view::Sink;

/// Takes whole rows of any type, and an index for each.
pub fn one_by_one<T: Element>(backend: Backend, scores: &[T], width: usize, indices: Sink<usize>) {
    backend.run(OneByOne {
        scores,
        width,
        indices,
    });
}

/// As [`one_by_one`], but puts short rows side by side in the lanes.
pub fn in_columns<T: Real>(backend: Backend, scores: &[T], width: usize, indices: Sink<usize>) {
    let (scores, indices) = with_const_width!(
        width, W <= WIDEST_COLUMNS => backend.run(InColumns::<T, W>(scores, indices)),
        else (scores, indices)
    );
    one_by_one(backend, scores, width, indices);
}

struct OneByOne<'a, T> {
    scores: &'a [T],
    width: usize,
    indices: Sink<'a, usize>,
}

impl<T: Element> Kernel for OneByOne<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(mut self) {
        for row in self.scores.chunks_exact(self.width.max(1)) {
            self.indices.extend([Extreme::<T, true>(row).run::<I>()]);
        }
    }
}

/// Does groups of as many rows as there are lanes, and returns what is left.
struct InColumns<'a, T, const W: usize>(&'a [T], Sink<'a, usize>);

impl<'a, T: Real, const W: usize> Kernel for InColumns<'a, T, W> {
    type Output = (&'a [T], Sink<'a, usize>);

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let (Self(scores, mut indices), lanes) = (self, T::Floats::<I>::LANES);
        let mut groups = scores.chunks_exact(lanes * W);
        for rows in groups.by_ref() {
            let Some(mut indices) = indices.next(lanes) else {
                break;
            };
            let (places, any_nan) = best_columns::<T::Floats<I>, W>(load_columns(rows));
            let places = places.to_array();
            if any_nan {
                prefer_nans(rows, W, places.as_ref(), indices);
            } else {
                indices.extend(places.as_ref().iter().map(|place| place.to_bits() as usize));
            }
        }
        (groups.remainder(), indices)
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
fn prefer_nans<T: Real>(scores: &[T], width: usize, places: &[T], mut indices: Sink<usize>) {
    let mut rows = scores.chunks(width.max(1));
    for place in places {
        let nan = rows.next().and_then(first_nan);
        indices.extend([nan.unwrap_or(place.to_bits() as usize)]);
    }
}
