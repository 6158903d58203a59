//! What scores are divided by.

use core::f64::consts::{LN_2, LOG2_E};

use crate::error::ScoreError;
use crate::simd::Real;

/// A temperature `t`, in the forms that the kernels use.
#[derive(Clone, Copy, Debug)]
pub struct Temperature<T> {
    /// `1 / t`.
    pub inverse: T,
    /// `log2(e) / t`: exp multiplies by `log2(e)` anyway, so a temperature costs nothing.
    pub(super) rate: T,
    /// `t ln 2`: how far a score must rise for its term to double.
    pub(super) doubling: T,
}

impl<T: Real> Temperature<T> {
    #[inline(always)]
    pub fn one() -> Self {
        Self::unchecked(1.into())
    }

    /// Within this range no field can overflow or go subnormal.
    #[inline]
    pub fn new(t: T) -> Result<Self, ScoreError> {
        let in_range = (T::nearest(1e-30)..=T::nearest(1e30)).contains(&t);
        in_range
            .then(|| Self::unchecked(t))
            .ok_or(ScoreError::Temperature)
    }

    #[inline(always)]
    fn unchecked(t: T) -> Self {
        Self {
            inverse: T::from(1) / t,
            rate: T::nearest(LOG2_E) / t,
            doubling: T::nearest(LN_2) * t,
        }
    }
}
