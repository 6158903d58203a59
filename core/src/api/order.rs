//! The one order that argmax, top-k and the sorts share.
//!
//! NaN comes first, then +inf down to -inf. -0.0 equals 0.0. Of equals, the first wins. This is
//! NumPy's rule, under which a NaN is never hidden; [`f32::total_cmp`] follows another.

use core::cmp::Ordering;

use super::score::Float;

/// Orders (score, integer) pairs best score first. It is a total order, so any sort takes it.
///
/// ```
/// # use logitkit_core as logitkit;
/// let mut pairs = [(0.5, 0), (f32::NAN, 1), (2.0, 2), (0.5, 3)];
/// pairs.sort_by(logitkit::order::by_score);
/// assert_eq!(pairs.map(|(_, id)| id), [1, 2, 0, 3]);
/// ```
#[inline]
pub fn by_score<T: Float>(a: &(T, u32), b: &(T, u32)) -> Ordering {
    let is_nan = |score: T| score.partial_cmp(&score).is_none();
    b.0.partial_cmp(&a.0)
        .unwrap_or_else(|| is_nan(b.0).cmp(&is_nan(a.0)))
}

/// Orders (score, integer) pairs greatest integer first, such as by a relevance label.
#[inline]
pub fn by_integer<T: Float>(a: &(T, u32), b: &(T, u32)) -> Ordering {
    b.1.cmp(&a.1)
}

/// An integer that is lower for a better score and equal for an equal one, for sorts by key.
/// That of an `f32` fits in 32 bits.
#[inline]
pub fn key<T: Float>(score: T) -> u64 {
    T::order_key(score)
}
