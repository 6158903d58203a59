//! The logs of a block of rows, between the pass that finds them and the one that uses them.

use crate::invariant::Assured;
use crate::simd::{FloatVector, HAS_VECTORS, Lanes, Real};
use crate::softmax::formulas::Logs;

/// The most rows in a block.
pub const ROWS: usize = if HAS_VECTORS { 256 } else { 1 };

/// [`Logs`] for each row. In memory, the load itself spreads a row's value over the lanes.
///
/// A group has a row in each lane of a vector. So with one lane, it is a row.
#[repr(align(64))]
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
            maxima: Column([0.into(); ROWS]),
            log_sums: Column([0.into(); ROWS]),
            has_infinity: false,
        }
    }

    #[inline(always)]
    pub fn get<V: FloatVector<Element = T>>(&self, group: usize) -> Logs<V> {
        let (max, log_sum) = (self.maxima.get(group), self.log_sums.get(group));
        Logs { max, log_sum }
    }
}

/// A value for each row.
pub struct Column<T>([T; ROWS]);

impl<T: Real> Column<T> {
    #[inline(always)]
    pub fn get<V: FloatVector<Element = T>>(&self, group: usize) -> V {
        let groups = V::Array::split(&self.0);
        debug_assert!(group < groups.len());
        let zeros = V::zero().to_array();
        V::load(groups.get(group % groups.len().max(1)).assured_or(&zeros))
    }

    #[inline(always)]
    pub fn set<V: FloatVector<Element = T>>(&mut self, group: usize, values: V) {
        let (groups, mut unused) = (V::Array::split_mut(&mut self.0), values.to_array());
        debug_assert!(group < groups.len());
        *groups
            .get_mut(group % groups.len().max(1))
            .assured_or(&mut unused) = values.to_array();
    }
}
