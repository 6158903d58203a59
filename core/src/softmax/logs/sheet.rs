//! The logs of a block of rows, between the pass that finds them and the one that uses them.

use crate::simd::{FloatVector, Real};
use crate::softmax::column::Column;
use crate::softmax::formulas::Logs;

/// [`Logs`] for each row.
pub struct Sheet<T> {
    pub maxima: Column<T>,
    /// Each row's rest, until its logarithm has been taken.
    pub log_sums: Column<T>,
    /// Whether a row holds +inf. That is too rare to slow the loops for.
    pub has_infinity: bool,
}

impl<T: Real> Sheet<T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            maxima: Column::new(),
            log_sums: Column::new(),
            has_infinity: false,
        }
    }

    #[inline(always)]
    pub fn get<V: FloatVector<Element = T>>(&self, group: usize) -> Logs<V> {
        let (max, log_sum) = (self.maxima.get(group), self.log_sums.get(group));
        Logs { max, log_sum }
    }
}
