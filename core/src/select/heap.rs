//! The best indices so far, in the caller's buffer.

use core::hint::select_unpredictable;

use super::key::Keyed;
use crate::invariant::Assured;

/// Keeps the best `entries.len()` of the indices that it is offered.
///
/// Once full, it is a binary heap with the worst at its root. An entry is an index with as much of
/// its score's key as fits above it, so most comparisons need no look at the scores.
pub struct Best<'a, F> {
    score: F,
    entries: &'a mut [usize],
    len: usize,
    index_mask: usize,
}

impl<'a, T: Keyed, F: Fn(usize) -> T> Best<'a, F> {
    /// For `count` scores, which `score` gives by their index.
    pub fn new(count: usize, score: F, entries: &'a mut [usize]) -> Self {
        let index_mask = usize::MAX.unbounded_shr(count.leading_zeros());
        Self {
            score,
            entries,
            len: 0,
            index_mask,
        }
    }

    /// The score that a newcomer must beat, once there is no room left.
    pub fn worst(&self) -> Option<T> {
        (self.len == self.entries.len()).then(|| (self.score)(self.at(0) & self.index_mask))
    }

    pub fn offer(&mut self, index: usize, score: T) {
        let key_top = (score.key() << (64 - T::KEY_BITS) >> (64 - usize::BITS)) as usize;
        let entry = key_top & !self.index_mask | index;
        if let Some(free) = self.entries.get_mut(self.len) {
            *free = entry;
            self.len += 1;
            if self.len == self.entries.len() {
                (0..self.len / 2)
                    .rev()
                    .for_each(|place| self.sink(place, self.at(place)));
            }
        } else if self.is_worse(self.at(0), entry) {
            self.sink(0, entry);
        }
    }

    /// Leaves the indices in a full buffer, best first.
    pub fn sort(mut self) {
        while self.len > 0 {
            self.len -= 1;
            let (worst, displaced) = (self.at(0), self.at(self.len));
            self.sink(0, displaced);
            self.put(self.len, worst & self.index_mask);
        }
    }

    /// Puts `entry` at `place` or below it, moving worse ones up.
    #[inline]
    fn sink(&mut self, mut place: usize, entry: usize) {
        while 2 * place + 1 < self.len {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.len - 1));
            let (of_left, of_right) = (self.at(left), self.at(right));
            let go_right = self.is_worse(of_right, of_left);
            let child = select_unpredictable(go_right, of_right, of_left);
            if self.is_worse(entry, child) {
                break;
            }
            self.put(place, child);
            place = select_unpredictable(go_right, right, left);
        }
        self.put(place, entry);
    }

    #[inline(always)]
    fn is_worse(&self, a: usize, b: usize) -> bool {
        let whole_key_fits = T::KEY_BITS <= self.index_mask.leading_zeros();
        if whole_key_fits || a ^ b > self.index_mask {
            a > b
        } else {
            (self.key(a), a) > (self.key(b), b)
        }
    }

    fn key(&self, entry: usize) -> u64 {
        (self.score)(entry & self.index_mask).key()
    }

    #[inline(always)]
    fn at(&self, place: usize) -> usize {
        self.entries.get(place).copied().assured()
    }

    #[inline(always)]
    fn put(&mut self, place: usize, entry: usize) {
        *self.entries.get_mut(place).assured_or(&mut 0) = entry;
    }
}
