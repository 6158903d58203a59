//! The k best scores.
//!
//! A heap alone would do, but it pays for every score that is among the best so far: all of them,
//! if they ascend. So vector passes first find a [`Threshold`] that hardly more than k scores reach,
//! and only those are sorted.

use core::ops::ControlFlow::{Break, Continue};

use super::blocks::{Blocks, MOST_BLOCKS};
use super::extreme::find_extreme;
use super::few::{FEW, Few};
use super::heap::Best;
use super::key::Keyed;
use super::threshold::Threshold;
use crate::invariant::Assured;
use crate::simd::{Backend, HAS_VECTORS, SPAN};

/// Writes the indices of the best scores, best first, and returns how many.
pub fn find_top_k<T: Keyed>(backend: Backend, scores: &[T], indices: &mut [usize]) -> usize {
    let k = indices.len().min(scores.len());
    if let Some([best]) = indices.get_mut(..k) {
        *best = find_extreme::<T, true>(backend, scores).assured();
    } else if let Some(indices @ [_, ..]) = indices.get_mut(..k) {
        let most = k + k / 4 + 6;
        let most = if k <= FEW { most.min(FEW) } else { most };
        if !HAS_VECTORS || scores.len() <= (most + k / 4).max(24) {
            sort(backend, scores, None, scores.len(), indices);
        } else if scores.len() <= 32 * SPAN {
            // A short row does not pay for clearing the room that a long one needs.
            select::<T, 32>(backend, scores, most, indices);
        } else {
            select::<T, MOST_BLOCKS>(backend, scores, most, indices);
        }
    }
    k
}

/// Sorts at most `most` of the scores.
#[inline(never)]
fn select<T: Keyed, const BLOCKS: usize>(
    backend: Backend,
    scores: &[T],
    most: usize,
    indices: &mut [usize],
) {
    match Blocks::new(backend, scores, &mut [T::default(); BLOCKS]) {
        Some((row, top)) => {
            let threshold = Threshold::find(&row, top, indices.len(), most);
            sort(backend, scores, Some((&row, threshold)), most, indices);
        }
        None => sort(backend, scores, None, scores.len(), indices),
    }
}

/// Which scores are worth sorting. With `None`, all are.
type Finalists<'a, T> = Option<(&'a Blocks<'a, T>, Threshold<T>)>;

/// Fills `best` from the finalists, of which there are at most `most`.
fn sort<T: Keyed>(
    backend: Backend,
    scores: &[T],
    finalists: Finalists<T>,
    most: usize,
    best: &mut [usize],
) {
    if !HAS_VECTORS || T::KEY_BITS > 32 || most > FEW {
        let k = best.len();
        let mut heap = Best::new(
            scores.len(),
            |index| scores.get(index).copied().assured(),
            best,
        );
        offer(scores, finalists, k, |at, x| heap.offer(at, x));
        heap.sort();
    } else if most <= 16 {
        sort_few::<T, 16>(backend, scores, finalists, best);
    } else {
        sort_few::<T, FEW>(backend, scores, finalists, best);
    }
}

fn sort_few<T: Keyed, const N: usize>(
    backend: Backend,
    scores: &[T],
    finalists: Finalists<T>,
    best: &mut [usize],
) {
    let mut few = Few::<N>::new();
    offer(scores, finalists, best.len(), |at, x| few.offer(at, x));
    few.sort_into(backend, best);
}

/// Gives each finalist's index and score to `take`. Of a tie, the first make up the `k`.
#[inline(always)]
fn offer<T: Keyed>(
    scores: &[T],
    finalists: Finalists<T>,
    k: usize,
    mut take: impl FnMut(usize, T),
) {
    let Some((row, threshold)) = finalists else {
        return (scores.iter().enumerate()).for_each(|(index, &score)| take(index, score));
    };
    let (bar, mut ties) = match threshold {
        Threshold::Clean(bar) => (bar, usize::MAX),
        Threshold::Tied { score, above } => (score, k - above),
    };
    // Once the ties are made up, only the scores above them are of interest.
    let mut from = 0;
    for least in [Some(bar), bar.just_above()].into_iter().flatten() {
        row.visit(least, |index| {
            let score = scores.get(index).copied().assured();
            if index >= from {
                take(index, score);
                ties -= usize::from(score == bar);
                if ties == 0 && least == bar {
                    from = index + 1;
                    return Break(());
                }
            }
            Continue(())
        });
        if ties > 0 {
            break;
        }
    }
}
