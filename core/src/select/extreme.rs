//! Argmax and argmin.
//!
//! Carrying indices through a scan would triple its work. So the scan only finds the best block,
//! and a second look finds the place within it. Neither branches on a score. They only note whether
//! there was a NaN, whose place a plain search then finds.

use core::hint::select_unpredictable;

use crate::invariant::Assured;
use crate::simd::{
    Backend, Element, Isa, Kernel, Lane, SPAN, Vector, for_each_quad, last_marks, marks,
};
use crate::view::Sink;

/// Vectors a block: enough to pay for folding its lanes, few enough to look at twice.
const BLOCK: usize = 16;
/// For rows so long that the second look hardly counts. Longer runs stream from memory better.
const LONG_BLOCK: usize = 256;

/// Writes the index of each row's first NaN, or else of its first greatest score (least, unless `MAX`).
#[inline(always)]
pub fn find_extremes<T: Element, const MAX: bool>(
    backend: Backend,
    scores: &[T],
    width: usize,
    indices: Sink<usize>,
) {
    backend.run(&mut Extremes::<T, MAX> {
        scores,
        width,
        indices,
    });
}

/// [`find_extremes`] of one row, unless it is empty.
#[inline(always)]
pub fn find_extreme<T: Element, const MAX: bool>(backend: Backend, row: &[T]) -> Option<usize> {
    let mut index = [0];
    find_extremes::<T, MAX>(backend, row, row.len(), Sink::new(&mut index));
    (!row.is_empty()).then_some(index[0])
}

struct Extremes<'a, T, const MAX: bool> {
    scores: &'a [T],
    width: usize,
    indices: Sink<'a, usize>,
}

impl<T: Element, const MAX: bool> Kernel for &mut Extremes<'_, T, MAX> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let (mut scores, width, mut indices) = (self.scores, self.width, self.indices.reborrow());
        while let Some(row @ [_, ..]) = scores.split_off(..width) {
            indices.extend([Extreme::<T, MAX>(row).index::<I>()]);
        }
    }
}

/// A row of at least one score.
struct Extreme<'a, T, const MAX: bool>(&'a [T]);

impl<T: Element, const MAX: bool> Extreme<'_, T, MAX> {
    #[inline(always)]
    fn index<I: Isa>(self) -> usize {
        let (len, lanes) = (self.0.len(), T::Vector::<I>::LANES);
        let (index, any_nan) = if lanes == 1 || (len < lanes && !T::Vector::<I>::MASKED_LOADS) {
            self.one_by_one()
        } else if len <= 2 * BLOCK * lanes {
            let (best, nans) = self.value::<T::Vector<I>>();
            (self.position(best), T::Vector::<I>::bits(nans) != 0)
        } else if len <= 2 * LONG_BLOCK * BLOCK * lanes {
            self.in_best_block::<T::Vector<I>>(BLOCK)
        } else {
            self.in_best_block::<T::Vector<I>>(LONG_BLOCK)
        };
        if any_nan {
            first_nan(self.0).assured_or(index)
        } else {
            index
        }
    }

    const WORST: T = if MAX { T::LOWEST } else { T::HIGHEST };

    /// The place of the best score, unless there is a NaN, and whether there is.
    #[inline(always)]
    fn one_by_one(&self) -> (usize, bool) {
        let (mut best, mut place, mut any_nan) = (Self::WORST, 0, false);
        for (index, &score) in self.0.iter().enumerate() {
            let wins = Self::beats(score, best);
            (best, place) = (
                select_unpredictable(wins, score, best),
                select_unpredictable(wins, index, place),
            );
            any_nan |= score.is_nan();
        }
        (place, any_nan)
    }

    /// [`Self::one_by_one`] for a row of several blocks.
    #[inline(always)]
    fn in_best_block<V: Vector<Element = T>>(&self, vectors: usize) -> (usize, bool) {
        let len = vectors * V::LANES;
        let block = |start: usize| Self(self.0.get(start..start + len).assured());
        let (mut best, mut best_start) = (Self::WORST, 0);
        let mut nans = V::splat(best).unordered(V::splat(best));
        // Blocks start on vectors' boundaries, but for the first and last, which overlap others.
        let misalignment = self.0.as_ptr().addr() % size_of::<V>() / size_of::<T>();
        let last_start = self.0.len().saturating_sub(len);
        for index in 0..(self.0.len() + misalignment).div_ceil(len) {
            let start = (index * len).saturating_sub(misalignment).min(last_start);
            let (value, nans_here) = block(start).value::<V>();
            let wins = Self::beats(value.first(), best);
            best_start = select_unpredictable(wins, start, best_start);
            best = Self::better(Lane(value.first()), Lane(best)).0;
            nans = V::either(nans, nans_here);
        }
        (
            best_start + block(best_start).position(V::splat(best)),
            V::bits(nans) != 0,
        )
    }

    #[inline(always)]
    fn beats(a: T, b: T) -> bool {
        if MAX { a > b } else { a < b }
    }

    #[inline(always)]
    fn better<V: Vector>(a: V, b: V) -> V {
        if MAX { a.fast_max(b) } else { a.fast_min(b) }
    }

    /// The best score in every lane, and a mask that says yes somewhere if there is a NaN.
    #[inline(always)]
    fn value<V: Vector<Element = T>>(&self) -> (V, V::Mask) {
        // Only a row with no quads starts from its end: reading out of order foils prefetching.
        let mut best = if self.0.len() <= V::LANES {
            V::load_last(self.0, Self::WORST)
        } else {
            V::splat(Self::WORST)
        };
        let mut nans = best.unordered(best);
        for_each_quad(
            self.0,
            #[inline(always)]
            |[a, b, c, d]: [V; 4]| {
                best = Self::better(best, Self::better(Self::better(a, b), Self::better(c, d)));
                nans = V::either(nans, V::either(a.unordered(b), c.unordered(d)));
            },
        );
        (
            if MAX {
                best.spread_max()
            } else {
                best.spread_min()
            },
            nans,
        )
    }

    /// The first place of `best`. Going backwards, each match overwrites the one before.
    #[inline(always)]
    fn position<V: Vector<Element = T>>(&self, best: V) -> usize {
        let (mut start, mut found) = last_marks(
            self.0,
            #[inline(always)]
            |scores: V| scores.equal(best),
        );
        let before_last = self.0.get(..self.0.len().saturating_sub(1)).assured();
        for (index, span) in before_last.as_chunks().0.iter().enumerate().rev() {
            let here = marks(
                span,
                #[inline(always)]
                |scores: V| scores.equal(best),
            );
            start = select_unpredictable(here != 0, index * SPAN, start);
            found = select_unpredictable(here != 0, here, found);
        }
        start + found.trailing_zeros() as usize
    }
}

#[cold]
pub fn first_nan<T: Element>(scores: &[T]) -> Option<usize> {
    scores.iter().position(|score| score.is_nan())
}
