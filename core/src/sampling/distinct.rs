//! Weighted draws without replacement, from a tree of sums.
//!
//! Nodes come in groups of eight siblings. Group 0 is the top of the tree, and node `i` is the sum
//! of group `i + 1`. The nodes that have no such group are the items, in order, then zeros.
//!
//! A sum is always recomputed from its group, never adjusted. So small weights are not lost beside
//! large ones that were drawn, and putting items back restores every bit.

use rand_core::Rng;

use super::error::{SamplingError, claim};
use super::weight::{Number, Parts, Weight, compiled_here, largest};
use crate::invariant::Assured;
use crate::simd::{Backend, Isa, Kernel, prefetch};

/// How many `f64` a [`DistinctTable`] of so many items needs: about 8 for every 7.
pub const fn distinct_storage_len(items: usize) -> usize {
    (items.saturating_sub(2) / (WIDTH - 1) + 1).saturating_mul(WIDTH)
}

/// Draws distinct indices in proportion to fixed weights, from storage that the caller owns.
///
/// `S` holds [`distinct_storage_len`] `f64`: an array, a slice or a vector. Building takes O(n)
/// time. A set of k draws takes O(k log n) time and k words from the generator, and is the same on
/// every target.
///
/// ```
/// use logitkit_core::{DistinctTable, distinct_storage_len};
/// use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};
///
/// let mut table = DistinctTable::new(&[1e30f32, 0.0, 1e-30], [0.0; distinct_storage_len(3)])?;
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
    /// Builds the table of `weights` in `storage`, which may be longer than it needs.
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
        let sums = self.storage.as_mut();
        self.drawable =
            compiled_here!(build(weights, sums: &mut [f64]) -> Result<usize, SamplingError>)?;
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
        let (tree, _) =
            claim(self.storage.as_mut(), distinct_storage_len(self.len))?.as_chunks_mut();
        let Some((last, others)) = draws.split_last_mut() else {
            return Ok(());
        };
        for draw in &mut *others {
            *draw = pick(tree, rng.next_u64());
            toggle(tree, *draw);
        }
        *last = pick(tree, rng.next_u64());
        for &draw in &*others {
            toggle(tree, draw);
        }
        Ok(())
    }
}

/// The nodes in a group: a cache line of them.
const WIDTH: usize = 8;

type Group = [f64; WIDTH];

/// A weight times the power of two that leaves the `top` one below 2^990, so that sums are finite.
///
/// One that is not zero becomes a normal number, if only the least. No step meets a subnormal, which
/// a CPU may be set to take for zero.
#[inline(always)]
fn scaled(weight: Parts, top: Parts) -> f64 {
    let power = 990 - 64 - i64::from(top.exponent - weight.exponent);
    let bits = (weight.mantissa as f64).to_bits().cast_signed() + (power << 52);
    let bits = bits.max(f64::MIN_POSITIVE.to_bits().cast_signed());
    f64::from_bits(if weight.mantissa == 0 {
        0
    } else {
        bits.cast_unsigned()
    })
}

/// Builds the tree of `weights` at the start of `sums`, and counts the weights above zero.
fn build<W: Number>(weights: &[W], sums: &mut [f64]) -> Result<usize, SamplingError> {
    let top = largest(weights)?.parts();
    let nodes = claim(sums, distinct_storage_len(weights.len()))?;
    Ok(Backend::detect().run(Build {
        weights,
        top,
        nodes,
    }))
}

struct Build<'a, W> {
    weights: &'a [W],
    top: Parts,
    nodes: &'a mut [f64],
}

impl<W: Number> Kernel for Build<'_, W> {
    type Output = usize;

    /// The compiler vectorises this by itself.
    #[inline(always)]
    fn run<I: Isa>(self) -> usize {
        let Self {
            weights,
            top,
            nodes,
        } = self;
        let parents = nodes.len() / WIDTH - 1;
        let leaves = nodes.get_mut(parents..).assured();
        leaves
            .iter_mut()
            .skip(weights.len())
            .for_each(|spare| *spare = 0.0);
        let mut drawable = 0;
        for (leaf, weight) in leaves.iter_mut().zip(weights) {
            *leaf = scaled(weight.parts(), top);
            drawable += usize::from(*leaf > 0.0);
        }
        let (tree, _) = nodes.as_chunks_mut();
        for parent in (0..parents).rev() {
            let total = tree.get(parent + 1).map_or(0.0, sum);
            if let Some(node) = tree.as_flattened_mut().get_mut(parent) {
                *node = total;
            }
        }
        drawable
    }
}

/// The item that `word` points at, among those in the draw.
fn pick(tree: &[Group], word: u64) -> u32 {
    let mut offset = (word >> 11) as f64 / (1u64 << 53) as f64 * tree.first().map_or(0.0, sum);
    let mut group = 0;
    while let Some(siblings) = tree.get(group) {
        // Whichever sibling is chosen, its group is then already on its way.
        if let Some(children) = tree
            .get(group * WIDTH + 1..)
            .and_then(<[Group]>::first_chunk::<WIDTH>)
        {
            children.iter().for_each(|node| prefetch(node));
        }
        let mut total = 0.0;
        let starts = siblings.map(|weight| {
            let start = total;
            total += in_play(weight);
            start
        });
        // Rounding can carry the offset to the total, which must not lead to an empty sibling.
        if offset >= total {
            offset = total.next_down();
        }
        let sibling = starts[1..].iter().filter(|&&start| start <= offset).count();
        offset -= starts[sibling % WIDTH];
        group = group * WIDTH + sibling + 1;
    }
    (group - tree.len()) as u32
}

/// Takes an item out of the draw, or puts it back. An item that is out has its weight negated.
fn toggle(tree: &mut [Group], item: u32) {
    let mut node = tree.len() - 1 + item as usize;
    let mut value = -tree.as_flattened().get(node).assured_or(&0.0);
    while let Some(group) = tree.get_mut(node / WIDTH) {
        group[node % WIDTH] = value;
        let Some(parent) = (node / WIDTH).checked_sub(1) else {
            break;
        };
        (node, value) = (parent, sum_with(group, node % WIDTH, value));
    }
}

#[inline(always)]
fn sum(group: &Group) -> f64 {
    sum_with(group, 0, group[0])
}

/// The sum of a group whose node at `place` is `value`, which spares waiting for a store to it.
/// Addition commutes, so every `place` gives the same bits.
#[inline(always)]
fn sum_with(group: &Group, place: usize, value: f64) -> f64 {
    let at = |flip: usize| in_play(group[(place ^ flip) % WIDTH]);
    ((in_play(value) + at(4)) + (at(2) + at(6))) + ((at(1) + at(5)) + (at(3) + at(7)))
}

fn in_play(weight: f64) -> f64 {
    if weight > 0.0 { weight } else { 0.0 }
}
