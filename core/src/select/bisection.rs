//! The search for the highest threshold that enough scores reach.
//!
//! Try a value. If the scores that reach it are enough, look higher, and otherwise lower. The caller
//! says what is enough: a count for top-k, a weight for top-p.
//!
//! The bounds are keys, so each try narrows them, even on a CPU that takes subnormals for zero.

use super::key::Keyed;

/// So many tries halve the range of values, which suits real scores. Later ones halve the range of
/// keys, which ends within a key's width whatever the scores are.
const TRIES_BY_VALUE: u32 = 8;

/// The values that the threshold may still have.
pub struct Bisection<T> {
    low: u64,
    high: u64,
    pivot: u64,
    tries: u32,
    guess: Option<T>,
}

impl<T: Keyed> Bisection<T> {
    /// Enough scores reach `low`, and none is above `high`. A `guess` is tried first.
    #[inline]
    pub fn new(low: T, high: T, guess: Option<T>) -> Self {
        Self {
            low: low.key(),
            high: high.key(),
            pivot: low.key(),
            tries: 0,
            guess,
        }
    }

    /// The highest value that enough scores are known to reach.
    #[inline]
    pub fn low(&self) -> T {
        T::of_key(self.low)
    }

    /// The highest value that they may reach.
    #[inline]
    pub fn high(&self) -> T {
        T::of_key(self.high)
    }

    /// The next value to try, or `None` once [`Self::low`] is the threshold.
    #[inline]
    pub fn pivot(&mut self) -> Option<T> {
        let open = self.high..self.low;
        if open.is_empty() {
            return None;
        }
        let by_value = self.guess.take().unwrap_or(self.low().mean(self.high()));
        self.pivot = if self.tries < TRIES_BY_VALUE && open.contains(&by_value.key()) {
            by_value.key()
        } else {
            self.high.midpoint(self.low)
        };
        self.tries += 1;
        Some(T::of_key(self.pivot))
    }

    /// Enough scores reach the pivot. Knowing the `least` of them saves tries.
    #[inline]
    pub fn look_higher(&mut self, least: Option<T>) {
        self.low = least.map_or(self.pivot, |least| least.key().min(self.pivot));
    }

    /// Too few reach the pivot. Knowing the `next` score below it saves tries.
    #[inline]
    pub fn look_lower(&mut self, next: Option<T>) {
        self.high = next.map_or(0, T::key).max(self.pivot + 1);
    }
}
