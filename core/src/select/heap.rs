//! The best indices so far, in the caller's buffer.

use core::hint::select_unpredictable;

use crate::order::key_of;
use crate::simd::Real;

/// Keeps the best `indices.len()` of the indices that it is offered, which must ascend.
///
/// Once full, it is a binary heap with the worst at its root.
pub struct Best<'a, T> {
    scores: &'a [T],
    indices: &'a mut [usize],
    len: usize,
}

impl<'a, T: Real> Best<'a, T> {
    pub fn new(scores: &'a [T], indices: &'a mut [usize]) -> Self {
        Self {
            scores,
            indices,
            len: 0,
        }
    }

    /// The score that a newcomer must beat, once there is no room left.
    #[inline]
    pub fn worst(&self) -> Option<T> {
        let root = self
            .indices
            .first()
            .filter(|_| self.len == self.indices.len())?;
        self.scores.get(*root).copied()
    }

    pub fn offer(&mut self, index: usize) {
        if let Some(free) = self.indices.get_mut(self.len) {
            *free = index;
            self.len += 1;
            if self.len == self.indices.len() {
                (0..self.len / 2)
                    .rev()
                    .for_each(|place| self.sink(place, self.at(place)));
            }
        } else if self.rank(index) < self.rank(self.at(0)) {
            self.sink(0, index);
        }
    }

    /// Leaves a full buffer best first.
    pub fn sort(mut self) {
        while self.len > 1 {
            self.len -= 1;
            let (worst, displaced) = (self.at(0), self.at(self.len));
            self.put(self.len, worst);
            self.sink(0, displaced);
        }
    }

    /// Puts `index` at `place` or below it, moving worse ones up.
    fn sink(&mut self, mut place: usize, index: usize) {
        let rank = self.rank(index);
        while 2 * place + 1 < self.len {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.len - 1));
            let (left_rank, right_rank) = (self.rank(self.at(left)), self.rank(self.at(right)));
            if (left_rank < rank) & (right_rank < rank) {
                break;
            }
            let child = select_unpredictable(right_rank > left_rank, right, left);
            self.put(place, self.at(child));
            place = child;
        }
        self.put(place, index);
    }

    /// Lower is better, and no two are equal.
    #[inline(always)]
    fn rank(&self, index: usize) -> u128 {
        let key = self.scores.get(index).map_or(0, |&score| key_of(score));
        u128::from(key) << 64 | index as u128
    }

    // Places are always within the buffer. These two say so in a way that cannot panic.
    #[inline(always)]
    fn at(&self, place: usize) -> usize {
        self.indices.get(place).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn put(&mut self, place: usize, index: usize) {
        if let Some(slot) = self.indices.get_mut(place) {
            *slot = index;
        }
    }
}
