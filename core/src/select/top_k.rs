//! The k best scores.
//!
//! A heap alone would do, but it pays for every score that is among the best so far: all of them,
//! if they ascend. So vector passes first find a bar that hardly more than k scores reach, and only
//! those go to the heap.

use super::heap::Best;
use super::key::{key_of, score_of};
use crate::simd::{
    Backend, Element, FloatVector, HAS_VECTORS, Isa, Kernel, Lanes, Real, SPAN, fold, last_marks,
    marks,
};

/// How many maxima stand in for a long row.
const CLASSES: usize = 256;

/// Writes the indices of the best scores, best first, and returns how many.
pub fn find_top_k<T: Real>(backend: Backend, scores: &[T], indices: &mut [usize]) -> usize {
    let k = indices.len().min(scores.len());
    if let Some(indices @ [_, ..]) = indices.get_mut(..k) {
        let bar = if HAS_VECTORS && scores.len() / 2 > k.max(8) {
            backend.run(Bar { scores, k })
        } else {
            T::LOWEST
        };
        let mut best = Best::new(scores, indices);
        backend.run(Offer {
            scores,
            bar,
            best: &mut best,
        });
        best.sort();
    }
    k
}

/// Finds a value that at least `k` scores reach, and as a rule not many more. NaN reaches any.
struct Bar<'a, T> {
    scores: &'a [T],
    k: usize,
}

impl<T: Real> Kernel for Bar<'_, T> {
    type Output = T;

    #[inline(always)]
    fn run<I: Isa>(self) -> T {
        let (mut scores, maxima) = (self.scores, &mut [T::LOWEST; CLASSES]);
        // Each maximum is a score of its own, so a bar that k maxima reach, k scores reach.
        if self.k <= CLASSES * 3 / 4 && scores.len() >= 2 * CLASSES {
            class_maxima::<T::Floats<I>>(scores, maxima);
            scores = maxima;
        }
        bisect::<T::Floats<I>>(scores, self.k)
    }
}

/// Deals the scores out in turn, so that neighbours, which are often alike, do not hide each other.
#[inline(always)]
fn class_maxima<V: FloatVector>(scores: &[V::Element], maxima: &mut [V::Element; CLASSES]) {
    for round in scores.as_chunks::<CLASSES>().0 {
        for (max, lanes) in V::Array::split_mut(maxima)
            .iter_mut()
            .zip(V::Array::split(round))
        {
            *max = V::load(max).fast_max(V::load(lanes)).to_array();
        }
    }
    for (max, &score) in maxima.iter_mut().zip(scores.as_chunks::<CLASSES>().1) {
        *max = if score > *max { score } else { *max };
    }
}

/// Halves the range of keys until the bar lets through at most an eighth more than `k`.
#[inline(always)]
fn bisect<V: FloatVector>(scores: &[V::Element], k: usize) -> V::Element {
    let (mut too_high, mut reached) = (key_of(V::Element::HIGHEST), key_of(V::Element::LOWEST));
    while reached - too_high > 1 {
        let middle = too_high.midpoint(reached);
        let count = count_reaching(scores, V::splat(score_of(middle)));
        if count < k {
            too_high = middle;
        } else if count > k + k / 8 {
            reached = middle;
        } else {
            return score_of(middle);
        }
    }
    score_of(reached)
}

#[inline(always)]
fn count_reaching<V: FloatVector>(scores: &[V::Element], bar: V) -> usize {
    let last = V::load_last(scores, Element::LOWEST).not_below(bar);
    let mut count = V::bits(V::both(last, V::beyond_body(scores.len()))).count_ones() as usize;
    // Few enough at a time for an f32 to count exactly.
    for vectors in V::body(scores).chunks(1 << 16) {
        let mut counts = [V::zero(); 2];
        let (pairs, odd) = vectors.as_chunks::<2>();
        for pair in pairs {
            for (count, lanes) in counts.iter_mut().zip(pair) {
                *count = *count + V::one().zero_unless(V::load(lanes).not_below(bar));
            }
        }
        for lanes in odd {
            count += V::bits(V::load(lanes).not_below(bar)).count_ones() as usize;
        }
        let total: f64 = fold(counts[0] + counts[1], V::add).first().into();
        count += total as usize;
    }
    count
}

/// Offers the heap every score that reaches the bar, and raises the bar as the heap's worst rises.
struct Offer<'a, 'b, T> {
    scores: &'a [T],
    bar: T,
    best: &'a mut Best<'b, T>,
}

impl<T: Real> Kernel for Offer<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        self.scan::<T::Floats<I>>();
    }
}

impl<T: Real> Offer<'_, '_, T> {
    #[inline(always)]
    fn scan<V: FloatVector<Element = T>>(mut self) {
        let (spans, tail) = self.scores.as_chunks();
        for (index, span) in spans.iter().enumerate() {
            let hits = marks(
                span,
                #[inline(always)]
                |scores: V| scores.not_below(V::splat(self.bar)),
            );
            if hits != 0 {
                self.offer(SPAN * index, hits);
            }
        }
        let (_, hits) = last_marks(
            tail,
            #[inline(always)]
            |scores: V| scores.not_below(V::splat(self.bar)),
        );
        self.offer(SPAN * spans.len(), hits);
    }

    #[inline(never)]
    fn offer(&mut self, start: usize, mut hits: u64) {
        while hits != 0 {
            self.best.offer(start + hits.trailing_zeros() as usize);
            hits &= hits - 1;
        }
        if let Some(worst) = self.best.worst() {
            self.bar = if worst.is_nan() {
                T::HIGHEST
            } else {
                worst.next_up()
            };
        }
    }
}
