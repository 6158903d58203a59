//! Sums whose error does not grow with their length.

use crate::simd::FloatVector;

/// How many vectors a [`RunSum`] may take before it joins a [`CompensatedSum`].
pub const RUN: usize = 32;

/// Two plain sums that take turns. That halves both the error and the wait for the last addition.
#[derive(Clone, Copy)]
pub struct RunSum<V>([V; 2]);

impl<V: FloatVector> RunSum<V> {
    #[inline(always)]
    pub fn new() -> Self {
        // The compiler knows that adding to -0.0 changes nothing.
        Self([V::splat((-0.0).into()); 2])
    }

    #[inline(always)]
    pub fn add(&mut self, term: V) {
        self.0 = [self.0[1], self.0[0] + term];
    }

    /// Adds a term on its way elsewhere.
    #[inline(always)]
    pub fn pass(&mut self, term: V) -> V {
        self.add(term);
        term
    }

    #[inline(always)]
    pub fn add_product(&mut self, [a, b]: [V; 2]) {
        self.0 = [self.0[1], a.mul_add(b, self.0[0])];
    }

    #[inline(always)]
    pub fn value(self) -> V {
        self.0[0] + self.0[1]
    }
}

/// Kahan's sum, in each lane.
#[derive(Clone, Copy)]
pub struct CompensatedSum<V> {
    sum: V,
    /// What rounding has left out of `sum`.
    carry: V,
}

impl<V: FloatVector> CompensatedSum<V> {
    #[inline(always)]
    pub fn new(sum: V) -> Self {
        Self {
            sum,
            carry: V::zero(),
        }
    }

    #[inline(always)]
    pub fn from_parts([sum, carry]: [V; 2]) -> Self {
        Self { sum, carry }
    }

    #[inline(always)]
    pub fn parts(self) -> [V; 2] {
        [self.sum, self.carry]
    }

    #[inline(always)]
    pub fn add(&mut self, term: V) {
        let term = term + self.carry;
        let sum = self.sum + term;
        *self = Self {
            sum,
            carry: term - (sum - self.sum),
        };
    }

    #[inline(always)]
    pub fn times(self, factor: V) -> Self {
        Self {
            sum: self.sum * factor,
            carry: self.carry * factor,
        }
    }

    /// Whether the first lane is greater than that of `other`.
    #[inline(always)]
    pub fn exceeds(self, other: Self) -> bool {
        self.sum.first() > other.sum.first()
    }

    #[inline(always)]
    pub fn value(self) -> V {
        self.sum
    }
}
