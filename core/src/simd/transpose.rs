//! Moves between one row a vector and one row a lane.
//!
//! Riffling a list of N elements, as one does cards, sends index `i` to `2i mod (N - 1)`. With L
//! rows of W elements, log2(L) riffles send `rW + c` to `cL + r`: a transposition, at any width.
//! Where W is a power of two, undoing log2(W) riffles comes to the same.
//!
//! Where shuffles are cheap only within a span of the vector, each span takes rows of its own.

use core::mem::MaybeUninit;

use super::lanes::{patterns, rounds, unroll};
use super::vector::FloatVector;

/// Riffles a half of `a` with a half of `b`: 0 is the low one and 1 the high.
#[inline(always)]
fn zip<V: FloatVector>(a: V, b: V, [of_a, of_b]: [usize; 2]) -> V {
    let patterns = patterns!(4, |halves, lane| {
        let (span, within) = (V::SHUFFLE_LANES, lane % V::SHUFFLE_LANES);
        lane % 2 * V::LANES + lane - within + (halves >> (lane % 2) & 1) * span / 2 + within / 2
    });
    a.permute(b, &patterns[of_a % 2 + of_b % 2 * 2])
}

/// Every other lane of `a`, then of `b`: 0 is the even ones and 1 the odd.
#[inline(always)]
fn unzip<V: FloatVector>(a: V, b: V, [of_a, of_b]: [usize; 2]) -> V {
    let patterns = patterns!(4, |parities, lane| {
        let (span, within) = (V::SHUFFLE_LANES, lane % V::SHUFFLE_LANES);
        let side = 2 * within / span;
        side * V::LANES + lane - within + 2 * within % span + (parities >> side & 1)
    });
    a.permute(b, &patterns[of_a % 2 + of_b % 2 * 2])
}

/// Takes a value a row to the vector at `index` in `LANES` rows of `W`: each lane gets its row's.
#[inline(always)]
pub fn spread_over_rows<V: FloatVector, const W: usize>(of_rows: V, index: usize) -> V {
    let patterns = patterns!(W, |index, lane| (index * V::LANES + lane) / W);
    of_rows.shuffle(of_rows, &patterns[index % W])
}

/// The widest rows that can be loaded as columns.
pub const WIDEST_COLUMNS: usize = 16;

/// Evaluates `$narrow` with `$width` as the constant `$W` if that is at most `$widest`.
macro_rules! with_const_width {
    ($width:expr, $W:ident <= $widest:expr => $narrow:expr, else $wide:expr) => {
        with_const_width!($width, $W, $widest, $narrow, $wide, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
    };
    ($width:expr, $W:ident, $widest:expr, $narrow:expr, $wide:expr, $($each:literal)*) => {
        match $width {
            $($each if const { $crate::simd::HAS_VECTORS && $each <= $widest } => {
                const $W: usize = $each;
                $narrow
            })*
            _ => $wide,
        }
    };
}
pub(crate) use with_const_width;

/// Loads the first `LANES` rows of `W` elements as their columns.
#[inline(always)]
pub fn load_columns<V: FloatVector, const W: usize>(rows: &[V::Element]) -> [V; W] {
    let (span, mut vectors) = (V::SHUFFLE_LANES, [V::zero(); W]);
    debug_assert!(rows.len() >= V::LANES * W);
    if rows.len() >= V::LANES * W {
        unroll::<W>(
            #[inline(always)]
            // SAFETY: these spans tile the rows.
            |index| unsafe {
                vectors[index] = V::load_spans(rows.as_ptr().add(index * span), W * span);
            },
        );
    }
    if const { W.is_power_of_two() && W < V::SHUFFLE_LANES } {
        unriffle(vectors, W)
    } else {
        riffle(vectors, span)
    }
}

/// The inverse of [`load_columns`].
#[inline(always)]
pub fn store_columns<V: FloatVector, const W: usize>(
    columns: [V; W],
    rows: &mut [MaybeUninit<V::Element>],
) {
    let span = V::SHUFFLE_LANES;
    let vectors = if const { W.is_power_of_two() && W < V::SHUFFLE_LANES } {
        riffle(columns, W)
    } else {
        unriffle(columns, span)
    };
    debug_assert!(rows.len() >= V::LANES * W);
    if rows.len() >= V::LANES * W {
        unroll::<W>(
            #[inline(always)]
            // SAFETY: these spans tile the rows.
            |index| unsafe {
                vectors[index].store_spans(rows.as_mut_ptr().add(index * span).cast(), W * span);
            },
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
