//! Moves between one row a vector and one row a lane.
//!
//! Riffling a list of N elements, as one does cards, sends index `i` to `2i mod (N - 1)`. With L
//! rows of W elements, log2(L) riffles send `rW + c` to `cL + r`: a transposition, at any width.
//! Where W is a power of two, undoing log2(W) riffles comes to the same.

use super::{FloatVector, Lanes, MAX_FLOAT_LANES, unroll};

/// The source of each lane in a [`FloatVector::shuffle`].
pub type Pattern = [i32; MAX_FLOAT_LANES];

/// Four patterns for `V`, worked out at compile time.
macro_rules! patterns {
    (|$choice:ident, $lane:ident| $source:expr) => {
        const {
            let mut patterns: [Pattern; 4] = [[0; MAX_FLOAT_LANES]; 4];
            let mut at = 0;
            while at < 4 * V::LANES {
                let ($choice, $lane) = (at / V::LANES, at % V::LANES);
                patterns[$choice][$lane] = $source as i32;
                at += 1;
            }
            patterns
        }
    };
}

/// Riffles a half of `a` with a half of `b`: 0 is the low one and 1 the high.
#[inline(always)]
fn zip<V: FloatVector>(a: V, b: V, [of_a, of_b]: [usize; 2]) -> V {
    let patterns = &patterns!(|halves, lane| lane % 2 * V::LANES
        + (halves >> (lane % 2) & 1) * V::LANES / 2
        + lane / 2);
    a.permute(b, &patterns[of_a % 2 + of_b % 2 * 2])
}

/// Every other lane of `a`, then of `b`: 0 is the even ones and 1 the odd.
#[inline(always)]
fn unzip<V: FloatVector>(a: V, b: V, [of_a, of_b]: [usize; 2]) -> V {
    let patterns = &patterns!(|parities, lane| 2 * lane + (parities >> (2 * lane / V::LANES) & 1));
    a.permute(b, &patterns[of_a % 2 + of_b % 2 * 2])
}

/// Calls `round` log2(`factor`) times.
#[inline(always)]
fn rounds(factor: usize, mut round: impl FnMut(usize)) {
    unroll::<{ MAX_FLOAT_LANES.ilog2() as usize }>(
        #[inline(always)]
        |index| {
            if 1 << index < factor {
                round(index);
            }
        },
    );
}

/// Evaluates `$narrow` with `$width` as the constant `$W` if rows that wide can be loaded as columns.
macro_rules! with_const_width {
    ($width:expr, $W:ident => $narrow:expr, else $wide:expr) => {
        with_const_width!($width, $W, $narrow, $wide, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
    };
    ($width:expr, $W:ident, $narrow:expr, $wide:expr, $($each:literal)*) => {
        match $width {
            $($each if $crate::simd::HAS_VECTORS => {
                const $W: usize = $each;
                $narrow
            })*
            _ => $wide,
        }
    };
}
pub(crate) use with_const_width;

/// Loads `LANES` rows of `W` elements as their columns.
#[inline(always)]
pub fn load_columns<V: FloatVector, const W: usize>(rows: &[V::Element]) -> [V; W] {
    let mut vectors = [V::zero(); W];
    if let Some(arrays) = V::Array::split(rows).first_chunk::<W>() {
        unroll::<W>(
            #[inline(always)]
            |index| vectors[index] = V::load(&arrays[index]),
        );
    }
    if const { W.is_power_of_two() && W < V::LANES } {
        unriffle(vectors, W)
    } else {
        riffle(vectors, V::LANES)
    }
}

/// The inverse of [`load_columns`].
#[inline(always)]
pub fn store_columns<V: FloatVector, const W: usize>(columns: [V; W], rows: &mut [V::Element]) {
    let vectors = if const { W.is_power_of_two() && W < V::LANES } {
        riffle(columns, W)
    } else {
        unriffle(columns, V::LANES)
    };
    if let Some(arrays) = V::Array::split_mut(rows).first_chunk_mut::<W>() {
        unroll::<W>(
            #[inline(always)]
            |index| arrays[index] = vectors[index].to_array(),
        );
    }
}

/// Riffles the elements of `vectors` log2(`factor`) times.
#[inline(always)]
fn riffle<V: FloatVector, const W: usize>(mut vectors: [V; W], factor: usize) -> [V; W] {
    rounds(
        factor,
        #[inline(always)]
        |_| {
            let before = vectors;
            unroll::<W>(
                #[inline(always)]
                |index| {
                    // Counted in half vectors, the two packs start at 0 and at W.
                    let [a, b] = [index, index + W];
                    vectors[index] = zip(before[a / 2], before[b / 2], [a % 2, b % 2]);
                },
            );
        },
    );
    vectors
}

/// The inverse of [`riffle`].
#[inline(always)]
fn unriffle<V: FloatVector, const W: usize>(mut vectors: [V; W], factor: usize) -> [V; W] {
    rounds(
        factor,
        #[inline(always)]
        |_| {
            let before = vectors;
            unroll::<W>(
                #[inline(always)]
                |index| {
                    // The first W half vectors take the even lanes, the others the odd ones.
                    let [a, b] = [2 * index, 2 * index + 1];
                    vectors[index] = unzip(before[a % W], before[b % W], [a / W, b / W]);
                },
            );
        },
    );
    vectors
}

/// Combines all lanes, neighbours first, and leaves the result in each.
#[inline(always)]
pub fn fold<V: FloatVector>(mut lanes: V, combine: impl Fn(V, V) -> V) -> V {
    let partners = &patterns!(|round, lane| (lane ^ (1 << round)) % V::LANES);
    rounds(
        V::LANES,
        #[inline(always)]
        |round| lanes = combine(lanes, lanes.shuffle(lanes, &partners[round])),
    );
    lanes
}

/// [`fold`] of `LANES` vectors at once: lane `i` gets the result for vector `i`, to the bit, for a
/// fraction of the work.
#[inline(always)]
pub fn fold_each<V: FloatVector>(
    mut vectors: [V; MAX_FLOAT_LANES],
    combine: impl Fn(V, V) -> V,
) -> V {
    let even = &patterns!(|round, lane| pair::<V>(round, lane)[0]);
    let odd = &patterns!(|round, lane| pair::<V>(round, lane)[1]);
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
