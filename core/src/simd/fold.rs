//! Combining the lanes of a vector, or of many at once.

use super::lanes::{Lanes, MAX_FLOAT_LANES, patterns, rounds, unroll};
use super::vector::FloatVector;

/// Combines all lanes, neighbours first, and leaves the result in each.
#[inline(always)]
pub fn fold<V: FloatVector>(mut lanes: V, combine: impl Fn(V, V) -> V) -> V {
    let partners = patterns!(4, |round, lane| (lane ^ (1 << round)) % V::LANES);
    rounds(
        V::LANES,
        #[inline(always)]
        |round| lanes = combine(lanes, lanes.shuffle(lanes, &partners[round])),
    );
    lanes
}

/// [`fold`] of `LANES` vectors at once: lane `i` gets the result for vector `i`, to the bit, for a
/// fraction of the work. `part` picks each out of the `group`. Those that are missing count as ones.
#[inline(always)]
pub fn fold_each<V: FloatVector, R>(
    group: &[R],
    part: impl Fn(&R) -> V,
    combine: impl Fn(V, V) -> V,
) -> V {
    let mut vectors = [V::one(); MAX_FLOAT_LANES];
    match group.get(..V::LANES) {
        Some(whole) => V::Array::unroll(
            #[inline(always)]
            |index| vectors[index] = part(&whole[index]),
        ),
        None => V::Array::unroll(
            #[inline(always)]
            |index| {
                if let Some(lanes) = group.get(index) {
                    vectors[index] = part(lanes)
                }
            },
        ),
    }
    let even = patterns!(4, |round, lane| pair::<V>(round, lane)[0]);
    let odd = patterns!(4, |round, lane| pair::<V>(round, lane)[1]);
    rounds(
        V::LANES,
        #[inline(always)]
        |round| {
            unroll::<{ MAX_FLOAT_LANES / 2 }>(
                #[inline(always)]
                |index| {
                    if 2 * index < V::LANES >> round {
                        let (a, b) = (vectors[2 * index], vectors[2 * index + 1]);
                        vectors[index] =
                            combine(a.shuffle(b, &even[round]), a.shuffle(b, &odd[round]));
                    }
                },
            );
        },
    );
    vectors[0]
}

/// The two lanes that a round of [`fold_each`] combines into `lane`.
///
/// Shuffles are cheapest within 16 bytes. So the first rounds unzip the lanes of each such block,
/// and the others whole blocks.
const fn pair<V: FloatVector>(round: usize, lane: usize) -> [usize; 2] {
    let block = 16 / size_of::<V::Element>();
    let (unit, span) = if 1 << round < block {
        (1, block)
    } else {
        (block, V::LANES)
    };
    let source = lane % span / unit * 2 * unit + lane % unit;
    let first = source / span * V::LANES + lane / span * span + source % span;
    [first, first + unit]
}
