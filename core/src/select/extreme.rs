//! Argmax and argmin.
//!
//! Carrying indices through a scan would triple its work. So the scan only finds the best block,
//! and a second look finds the place within it. Neither branches on a score.

use core::hint::select_unpredictable;

use crate::simd::{Backend, Element, HAS_VECTORS, Isa, Kernel, Lane, Vector};

/// Vectors a block: enough to pay for folding its lanes, few enough to look at twice.
/// With one lane there is nothing to fold, and blocks of one make the scan a plain loop.
const BLOCK: usize = if HAS_VECTORS { 32 } else { 1 };

/// The index of the first NaN, or else of the first greatest score (least, unless `MAX`).
#[inline(always)]
pub fn find_extreme<T: Element, const MAX: bool>(backend: Backend, scores: &[T]) -> Option<usize> {
    (!scores.is_empty()).then(|| backend.run(Extreme::<T, MAX>(scores)))
}

/// [`find_extreme`] of at least one score.
pub struct Extreme<'a, T, const MAX: bool>(pub &'a [T]);

impl<T: Element, const MAX: bool> Kernel for Extreme<'_, T, MAX> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(self) -> usize {
        if self.0.len() < T::Vector::<I>::LANES && !T::Vector::<I>::MASKED_LOADS {
            self.in_block::<Lane<T>>()
        } else if HAS_VECTORS && self.0.len() <= 2 * BLOCK * T::Vector::<I>::LANES {
            self.in_block::<T::Vector<I>>()
        } else {
            self.in_best_block::<T::Vector<I>>()
        }
    }
}

impl<T: Element, const MAX: bool> Extreme<'_, T, MAX> {
    const WORST: T = if MAX { T::LOWEST } else { T::HIGHEST };

    #[inline(always)]
    fn in_block<V: Vector<Element = T>>(&self) -> usize {
        self.position::<V>(self.value::<V>())
    }

    #[inline(always)]
    fn in_best_block<V: Vector<Element = T>>(&self) -> usize {
        let len = BLOCK * V::LANES;
        let (mut best, mut best_start) = (Self::WORST, 0);
        // The last block reaches back to be as long as the others.
        let last_start = self.0.len().saturating_sub(len);
        for block in 0..self.0.len().div_ceil(len) {
            let start = (block * len).min(last_start);
            let value = self.block(start, len).value::<V>();
            let loses = if MAX { value <= best } else { value >= best };
            if !HAS_VECTORS && loses {
                // On a microcontroller, a branch costs less than the selects.
                continue;
            }
            let wins = !loses & !best.is_nan();
            best_start = select_unpredictable(wins, start, best_start);
            best = select_unpredictable(wins, value, best);
        }
        best_start + self.block(best_start, len).position::<V>(best)
    }

    #[inline(always)]
    fn block(&self, start: usize, len: usize) -> Self {
        Self(self.0.get(start..start + len).unwrap_or_default())
    }

    #[inline(always)]
    fn better<V: Vector>(a: V, b: V) -> V {
        if MAX { a.max(b) } else { a.min(b) }
    }

    /// The best score.
    #[inline(always)]
    fn value<V: Vector<Element = T>>(&self) -> T {
        let best = V::combine_all(self.0, V::load_last(self.0, Self::WORST), Self::better);
        if MAX {
            best.reduce_max()
        } else {
            best.reduce_min()
        }
    }

    /// The first place of the best score. Going backwards, each match overwrites the one before.
    #[inline(always)]
    fn position<V: Vector<Element = T>>(&self, best: T) -> usize {
        let best = V::splat(best);
        let mut start = self.0.len().saturating_sub(V::LANES);
        let mut matches = V::load_last(self.0, Self::WORST).matches(best);
        for (index, lanes) in V::body(self.0).iter().enumerate().rev() {
            let here = V::load(lanes).matches(best);
            start = select_unpredictable(here != 0, index * V::LANES, start);
            matches = select_unpredictable(here != 0, here, matches);
        }
        start + matches.trailing_zeros() as usize
    }
}
