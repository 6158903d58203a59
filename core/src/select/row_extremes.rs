//! Argmax and argmin of each row of a matrix.

use super::extreme::{find_extremes, first_nan};
use crate::invariant::Assured;
use crate::simd::{Backend, FloatVector, HAS_VECTORS, Isa, Kernel, Real, WIDEST_COLUMNS};
use crate::view::{Sink, for_each_group};

/// As [`find_extremes`], but puts short rows side by side in the lanes.
#[inline(always)]
pub fn find_float_extremes<T: Real, const MAX: bool>(
    backend: Backend,
    mut scores: &[T],
    width: usize,
    mut indices: Sink<usize>,
) {
    if HAS_VECTORS && width <= WIDEST_COLUMNS && indices.len() > 1 {
        let done = backend.run(InColumns::<T, MAX>(backend, scores, width, &mut indices));
        scores = scores.get(done * width..).assured();
    }
    find_extremes::<T, MAX>(backend, scores, width, indices);
}

/// Does groups of as many rows as there are lanes, and returns how many rows that was.
struct InColumns<'a, 'b, T, const MAX: bool>(Backend, &'a [T], usize, &'a mut Sink<'b, usize>);

impl<T: Real, const MAX: bool> Kernel for InColumns<'_, '_, T, MAX> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(self) -> usize {
        in_columns::<T::Floats<I>, MAX>(self.0, self.1, self.2, self.3)
    }
}

#[inline(always)]
fn in_columns<V: FloatVector, const MAX: bool>(
    backend: Backend,
    scores: &[V::Element],
    width: usize,
    indices: &mut Sink<usize>,
) -> usize {
    let (mut slots, mut done) = (indices.reborrow(), 0);
    for_each_group::<V>(
        backend,
        scores,
        width,
        #[inline(always)]
        |columns| {
            let Some(mut slots) = slots.next(V::LANES) else {
                return;
            };
            let (places, any_nan) = best_columns::<V, MAX>(columns);
            let places = places.to_array();
            if any_nan {
                prefer_nans(
                    scores.get(done * width..).assured(),
                    width,
                    places.as_ref(),
                    slots,
                );
            } else {
                slots.extend(places.as_ref().iter().map(|place| place.to_bits() as usize));
            }
            done += V::LANES;
        },
    );
    indices.take(done);
    done
}

/// For each lane, which column wins unless one is NaN, as the bits of a float. And whether any is.
#[inline(always)]
fn best_columns<V: FloatVector, const MAX: bool>(columns: &[V::Array]) -> (V, bool) {
    let Some((first, others)) = columns.split_first() else {
        return (V::zero(), false);
    };
    let (mut best, mut place) = (V::load(first), V::zero());
    let mut nans = best.unordered(best);
    for (column, &index) in others.iter().zip(&PLACES[1..]) {
        let column = V::load(column);
        let wins = if MAX {
            column.not_at_most(best)
        } else {
            best.not_at_most(column)
        };
        place = V::select(wins, V::splat(Real::from_bits(index.into())), place);
        best = if MAX {
            best.fast_max(column)
        } else {
            best.fast_min(column)
        };
        nans = V::either(nans, column.unordered(column));
    }
    (place, V::bits(nans) != 0)
}

const PLACES: [u32; WIDEST_COLUMNS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[cold]
fn prefer_nans<T: Real>(scores: &[T], width: usize, places: &[T], mut indices: Sink<usize>) {
    let mut rows = scores.chunks(width.max(1));
    for place in places {
        let nan = rows.next().and_then(first_nan);
        indices.extend([nan.unwrap_or(place.to_bits() as usize)]);
    }
}
