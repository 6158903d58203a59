//! Stable sorts, best score first.

use crate::{Float, order};

/// Below this many items, clearing a radix sort's counters costs more than it saves.
const LEAST_FOR_RADIX: usize = 256;

/// Sorts (score, anything) pairs best first, in the [one order](crate::order).
///
/// Ties keep their order, which NDCG and the like depend on. It takes a buffer as large as `pairs`.
///
/// ```
/// let mut results = [(0.2, "a"), (0.9, "b"), (0.2, "c")];
/// logitkit::sort_by_score(&mut results);
/// assert_eq!(results.map(|(_, name)| name), ["b", "a", "c"]);
/// ```
pub fn sort_by_score<T: Float, V>(pairs: &mut [(T, V)]) {
    let key = |pair: &(T, V)| order::key(pair.0);
    if pairs.len() < LEAST_FOR_RADIX {
        return pairs.sort_by_key(key);
    }
    // The top 32 bits are all of an f32's key, and tell most f64s apart for half the passes.
    let low_bits = 8 * size_of::<T>() - 32;
    let high = |pair: &(T, V)| (key(pair) >> low_bits) as u32;
    radsort::sort_by_key(pairs, high);
    if low_bits > 0 {
        pairs
            .chunk_by_mut(|a, b| high(a) == high(b))
            .for_each(|alike| alike.sort_by_key(key));
    }
}

/// The indices of all scores, best first, with ties in their given order.
///
/// ```
/// assert_eq!(logitkit::ranking(&[0.2, 0.9, 0.2]), [1, 0, 2]);
/// ```
pub fn ranking<T: Float>(scores: &[T]) -> Vec<usize> {
    let mut pairs: Vec<(T, usize)> = scores.iter().copied().zip(0..).collect();
    sort_by_score(&mut pairs);
    pairs.iter().map(|&(_, index)| index).collect()
}
