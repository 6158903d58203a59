//! The two usual ways to find the best k scores. Neither takes care over NaN.

use std::collections::BinaryHeap;
use std::mem;
use std::ops::Range;

use logitkit_rten_softmax::InstructionSet;
use rten_simd::{Isa, SimdOp};

/// Selects among (score, index) pairs in `pairs`, which is reused, and sorts the winners.
pub fn select_top_k<T: Ranked>(row: &[T], pairs: &mut Vec<(T, u32)>, indices: &mut [usize]) {
    let descending = |a: &(T, u32), b: &(T, u32)| b.0.partial_cmp(&a.0).unwrap();
    pairs.clear();
    pairs.extend(row.iter().copied().zip(0..row.len() as u32));
    pairs.select_nth_unstable_by(indices.len() - 1, descending);
    pairs[..indices.len()].sort_unstable_by(descending);
    indices
        .iter_mut()
        .zip(pairs)
        .for_each(|(index, pair)| *index = pair.1 as usize);
}

/// Leaves the keys of the best `k` scores in `keys`, best first.
///
/// A heap holds the best so far, and its worst is the threshold that a score must beat. Few do, so
/// a block is first compared all at once, then each of its parts, and only then single scores.
pub fn heap_top_k<T: Ranked>(
    instructions: InstructionSet,
    row: &[T],
    k: usize,
    keys: &mut Vec<T::Key>,
) {
    keys.clear();
    keys.extend(
        row[..k]
            .iter()
            .zip(0..)
            .map(|(score, index)| score.key(index)),
    );
    let heap = BinaryHeap::from(mem::take(keys));
    *keys = instructions.eval(Scan { row, heap }).into_vec();
    keys.sort_unstable();
}

/// Offers a heap of a row's first scores the rest. It is an op only to be compiled for an instruction set.
struct Scan<'a, T: Ranked> {
    row: &'a [T],
    heap: BinaryHeap<T::Key>,
}

impl<T: Ranked> SimdOp for Scan<'_, T> {
    type Output = BinaryHeap<T::Key>;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> Self::Output {
        const BLOCK: usize = 64;
        const PART: usize = 8;
        let Self { row, mut heap } = self;
        let k = heap.len();
        let worst = |heap: &Self::Output| T::score(*heap.peek().unwrap());
        let mut threshold = worst(&heap);
        let mut offer = |indices: Range<usize>, threshold: &mut T| {
            for index in indices {
                if row[index] > *threshold {
                    *heap.peek_mut().unwrap() = row[index].key(index as u32);
                    *threshold = worst(&heap);
                }
            }
        };
        let (blocks, tail) = row[k..].as_chunks::<BLOCK>();
        for (number, block) in blocks.iter().enumerate() {
            if any_above(block, threshold) {
                for (place, part) in block.as_chunks::<PART>().0.iter().enumerate() {
                    if any_above(part, threshold) {
                        let start = k + number * BLOCK + place * PART;
                        offer(start..start + PART, &mut threshold);
                    }
                }
            }
        }
        offer(row.len() - tail.len()..row.len(), &mut threshold);
        heap
    }
}

/// It never stops early, so that it vectorises.
#[inline(always)]
fn any_above<T: Ranked>(scores: &[T], threshold: T) -> bool {
    scores
        .iter()
        .fold(false, |any, &score| any | (score > threshold))
}

/// A score that packs with its index into one integer, the least for the best: the fastest way to
/// compare the pair.
pub trait Ranked: Copy + PartialOrd {
    type Key: Copy + Ord;

    fn key(self, index: u32) -> Self::Key;
    fn score(key: Self::Key) -> Self;
    fn index(key: Self::Key) -> usize;
}

macro_rules! ranked {
    ($float:ty, $bits:ty, $key:ty) => {
        const _: () = {
            /// Turns a float's bits into an integer that falls as the float rises, and back.
            #[inline]
            fn flip(bits: $bits) -> $bits {
                if bits.cast_signed() >= 0 {
                    bits ^ (<$bits>::MAX >> 1)
                } else {
                    bits
                }
            }

            impl Ranked for $float {
                type Key = $key;

                #[inline]
                fn key(self, index: u32) -> $key {
                    // Adding 0 turns -0.0 into 0.0.
                    <$key>::from(flip((self + 0.0).to_bits())) << <$bits>::BITS
                        | <$key>::from(index)
                }

                #[inline]
                fn score(key: $key) -> Self {
                    Self::from_bits(flip((key >> <$bits>::BITS) as $bits))
                }

                #[inline]
                fn index(key: $key) -> usize {
                    key as u32 as usize
                }
            }
        };
    };
}

ranked!(f32, u32, u64);
ranked!(f64, u64, u128);
