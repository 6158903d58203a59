//! Sums whose error does not grow with their length.

use crate::simd::FloatVector;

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
