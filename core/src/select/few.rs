//! Sorting a few scores with no branches: each one's place is the number that are better.

use super::key::Keyed;
use crate::invariant::Assured;
use crate::simd::{Backend, FloatVector, Isa, Kernel, Lanes, Vector};

/// Up to this many, comparing all pairs in vectors is faster than a heap.
pub const FEW: usize = 64;

/// Up to `N` indices, in the order of their offers. `N` is a multiple of 16.
pub struct Few<const N: usize> {
    indices: [usize; N],
    /// A key of 32 bits and then the place here, so that no two are equal.
    keys: [f64; N],
    len: usize,
}

impl<const N: usize> Few<N> {
    #[inline]
    pub fn new() -> Self {
        Self {
            indices: [0; N],
            keys: [0.0; N],
            len: 0,
        }
    }

    /// Of equal scores, the first to be offered wins.
    #[inline]
    pub fn offer<T: Keyed>(&mut self, index: usize, score: T) {
        debug_assert!(self.len < N && T::KEY_BITS <= 32);
        let place = self.len % N;
        self.indices[place] = index;
        self.keys[place] = (score.key() as i64 * N as i64 + place as i64) as f64;
        self.len = place + 1;
    }

    /// Fills `best` with the best indices, best first.
    #[inline]
    pub fn sort_into(&self, backend: Backend, best: &mut [usize]) {
        let (mut ranks, mut sorted) = ([0.0; N], [0; N]);
        backend.run(Rank {
            keys: &self.keys,
            len: self.len,
            ranks: &mut ranks,
        });
        for (rank, &index) in ranks.iter().zip(&self.indices).take(self.len) {
            sorted[rank.to_bits() as usize % N] = index;
        }
        best.iter_mut().zip(sorted).for_each(|(to, at)| *to = at);
    }
}

/// Counts the keys below each of the first `len`, in the low bits of its rank.
struct Rank<'a> {
    keys: &'a [f64],
    len: usize,
    ranks: &'a mut [f64],
}

impl Kernel for Rank<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let others = self.keys.get(..self.len).assured();
        let pairs = <I::F64 as Vector>::Array::split(self.keys).as_chunks().0;
        let ranks = <I::F64 as Vector>::Array::split_mut(self.ranks);
        let needed = self.len.div_ceil(2 * I::F64::LANES);
        for ([a, b], ranks) in pairs.iter().zip(ranks.as_chunks_mut().0).take(needed) {
            let (a, b, one) = (I::F64::load(a), I::F64::load(b), I::F64::one());
            let mut counts = [I::F64::splat(1.0 / f64::EPSILON); 2];
            for &other in others {
                counts[0] = counts[0] + one.zero_unless(a.not_at_most(I::F64::splat(other)));
                counts[1] = counts[1] + one.zero_unless(b.not_at_most(I::F64::splat(other)));
            }
            *ranks = [counts[0].to_array(), counts[1].to_array()];
        }
    }
}
