//! Moves between one row a vector and one row a lane.
//!
//! Riffling a list of N elements, as one does cards, sends index `i` to `2i mod (N - 1)`. With L
//! rows of W elements, log2(L) riffles send `rW + c` to `cL + r`: a transposition, at any width.

use super::{FloatVector, Lanes, MAX_FLOAT_LANES};

/// Loads `LANES` rows of `W` elements as their columns.
#[inline(always)]
pub fn load_columns<V: FloatVector, const W: usize>(rows: &[V::Element]) -> [V; W] {
    let mut vectors = [V::zero(); W];
    if let Some(arrays) = V::Array::split(rows).first_chunk::<W>() {
        for (vector, lanes) in vectors.iter_mut().zip(arrays) {
            *vector = V::load(lanes);
        }
    }
    for _ in 0..V::LANES.ilog2() {
        let before = vectors;
        for (index, vector) in vectors.iter_mut().enumerate() {
            // Counted in half vectors, the two packs start at 0 and at W.
            let halves = [index, index + W];
            *vector = before[halves[0] / 2].shuffle(before[halves[1] / 2], |lane| {
                lane % 2 * V::LANES + halves[lane % 2] % 2 * V::LANES / 2 + lane / 2
            });
        }
    }
    vectors
}

/// The inverse of [`load_columns`].
#[inline(always)]
pub fn store_columns<V: FloatVector, const W: usize>(mut vectors: [V; W], rows: &mut [V::Element]) {
    for _ in 0..V::LANES.ilog2() {
        let before = vectors;
        for (index, vector) in vectors.iter_mut().enumerate() {
            // The first W half vectors take the even lanes, the others the odd ones.
            let halves = [2 * index, 2 * index + 1];
            *vector = before[halves[0] % W].shuffle(before[halves[1] % W], |lane| {
                2 * lane + halves[2 * lane / V::LANES % 2] / W
            });
        }
    }
    if let Some(arrays) = V::Array::split_mut(rows).first_chunk_mut::<W>() {
        for (lanes, vector) in arrays.iter_mut().zip(vectors) {
            *lanes = vector.to_array();
        }
    }
}

/// [`FloatVector::fold`] of `LANES` vectors at once: lane `i` gets the result for vector `i`, to
/// the bit, for a fraction of the work.
#[inline(always)]
pub fn fold_each<V: FloatVector>(
    mut vectors: [V; MAX_FLOAT_LANES],
    combine: impl Fn(V, V) -> V,
) -> V {
    for round in 1..=V::LANES.ilog2() {
        for index in 0..V::LANES >> round {
            let (a, b) = (vectors[2 * index], vectors[2 * index + 1]);
            let (even, odd) = (
                a.shuffle(b, |lane| 2 * lane),
                a.shuffle(b, |lane| 2 * lane + 1),
            );
            vectors[index] = combine(even, odd);
        }
    }
    vectors[0]
}
