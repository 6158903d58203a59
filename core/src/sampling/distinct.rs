//! Weighted draws without replacement, from a binary tree of sums.
//!
//! Node 1 is the root, node `i` has the children `2i` and `2i + 1`, and item `i` of `n` is node
//! `n + i`. A sum is always recomputed from its children, never adjusted. So small weights are
//! not lost beside large ones that were drawn, and putting items back restores every bit.

use core::hint::select_unpredictable;

use rand_core::Rng;

use super::error::claim;
use super::weight::{Number, largest};
use super::{SamplingError, Weight};

/// Draws distinct indices in proportion to fixed weights, from storage that the caller owns.
///
/// `S` holds two `f64` an item: an array, a slice or a vector. Building takes O(n) time. A set of
/// k draws takes O(k log n) time and k words from the generator, and is the same on every target.
///
/// ```
/// use logitkit_core::DistinctTable;
/// use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};
///
/// let mut table = DistinctTable::new(&[1e30f32, 0.0, 1e-30], [0.0; 6])?;
/// let mut draws = [0; 2];
/// table.fill(&mut Xoshiro256PlusPlus::seed_from_u64(1), &mut draws)?;
/// assert_eq!(draws, [0, 2]);
/// # Ok::<(), logitkit_core::SamplingError>(())
/// ```
#[derive(Clone, Debug)]
pub struct DistinctTable<S> {
    storage: S,
    len: usize,
    drawable: usize,
}

impl<S: AsMut<[f64]>> DistinctTable<S> {
    /// Builds the table of `weights` in `storage`, which is at least twice as long.
    ///
    /// # Errors
    /// There are no weights or more than `u32::MAX`; all are zero; one is negative, NaN or
    /// infinite; or the storage is too small. The storage is then untouched.
    pub fn new<W: Weight>(weights: &[W], storage: S) -> Result<Self, SamplingError> {
        let mut table = Self {
            storage,
            len: 0,
            drawable: 0,
        };
        table.rebuild(weights)?;
        Ok(table)
    }

    /// Builds the table anew in the same storage, from as many weights as that can hold.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The old table then stays as it was.
    pub fn rebuild<W: Weight>(&mut self, weights: &[W]) -> Result<(), SamplingError> {
        self.drawable = W::build_tree(weights, self.storage.as_mut())?;
        self.len = weights.len();
        Ok(())
    }

    /// Fills `draws` with distinct items, each drawn in proportion to its weight from those not yet
    /// drawn. A weight of zero is never drawn. The next call starts from all the items again.
    ///
    /// # Errors
    /// Too few items have a weight above zero. `draws` is then untouched.
    pub fn fill<R: Rng + ?Sized>(
        &mut self,
        rng: &mut R,
        draws: &mut [u32],
    ) -> Result<(), SamplingError> {
        if draws.len() > self.drawable {
            return Err(SamplingError::TooFewItems {
                needed: draws.len(),
                found: self.drawable,
            });
        }
        let (tree, _) = claim(self.storage.as_mut(), 2 * self.len)?.as_chunks_mut();
        for draw in &mut *draws {
            *draw = pick(tree, rng.next_u64());
            toggle(tree, *draw);
        }
        for &draw in &*draws {
            toggle(tree, draw);
        }
        Ok(())
    }
}

/// The nodes in pairs, so that element `i` holds the children of node `i`.
type Tree = [[f64; 2]];

/// What the largest weight is scaled to. 2^32 of these have a finite sum, and scaling up keeps
/// subnormal weights precise.
const CEILING: f64 = 1e298;

/// Builds the tree of `weights` at the start of `sums`, and counts the weights above zero.
pub(super) fn build<W: Number>(weights: &[W], sums: &mut [f64]) -> Result<usize, SamplingError> {
    let scale = (CEILING / largest(weights)?.to_f64()).min(f64::MAX);
    let sums = claim(sums, 2 * weights.len())?;
    let mut drawable = 0;
    for (leaf, weight) in sums.iter_mut().skip(weights.len()).zip(weights) {
        let positive = weight.to_f64() > 0.0;
        // Scaling down must not turn a weight into zero.
        let least = f64::from_bits(positive.into());
        *leaf = (weight.to_f64() * scale).max(least);
        drawable += usize::from(positive);
    }
    // A level at a time, from the leaves up.
    let mut end = weights.len();
    while end > 1 {
        let start = end.div_ceil(2);
        if let Ok([parents, children]) = sums.get_disjoint_mut([start..end, 2 * start..2 * end]) {
            for (parent, [left, right]) in parents.iter_mut().zip(children.as_chunks().0) {
                *parent = left + right;
            }
        }
        end = start;
    }
    Ok(drawable)
}

/// The item that `word` points at, among those in the draw.
fn pick(tree: &Tree, word: u64) -> u32 {
    let total = tree.first().map_or(0.0, |[_, root]| *root);
    let mut offset = (word >> 11) as f64 / (1u64 << 53) as f64 * total;
    let mut node = 1;
    while let Some(children) = tree.get(node) {
        let [left, right] = children.map(in_play);
        // Rounding can carry the offset past the end, which must not lead to an empty branch.
        let go_right = (offset >= left) & (right > 0.0);
        offset -= select_unpredictable(go_right, left, 0.0);
        node = 2 * node + usize::from(go_right);
    }
    (node - tree.len()) as u32
}

/// Takes an item out of the draw, or puts it back. An item that is out has its weight negated.
fn toggle(tree: &mut Tree, item: u32) {
    let mut node = tree.len() + item as usize;
    let Some(leaf) = tree.as_flattened().get(node) else {
        return;
    };
    let (mut value, mut sum) = (-leaf, in_play(-leaf));
    while let Some(pair) = tree.get_mut(node / 2).filter(|_| node > 0) {
        pair[node % 2] = value;
        sum += in_play(pair[1 - node % 2]);
        (node, value) = (node / 2, sum);
    }
}

fn in_play(weight: f64) -> f64 {
    if weight > 0.0 { weight } else { 0.0 }
}
