//! The table, and draws from it.

use core::hint::select_unpredictable;

use rand_core::Rng;

use super::{build, slot};
use crate::invariant::Assured;
use crate::sampling::error::{SamplingError, check_count, claim};
use crate::sampling::weight::Weight;
use crate::simd::{Backend, CAN_PREFETCH, prefetch};

/// Draws indices in proportion to fixed weights, in constant time, from slots that the caller owns.
///
/// `S` holds the slots, one `u64` an item: an array, a slice or a vector. Building takes O(n) time
/// and no other memory. A draw takes one 64-bit word from the generator, and no floating point.
///
/// - An item of weight zero is never drawn.
/// - An item's [`probability`](Self::probability) is within 2^-30 / n + 1e-9 p of the true p.
/// - The same weights and words give the same draws on every target.
///
/// ```
/// use logitkit_core::AliasTable;
/// use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};
///
/// let table = AliasTable::new(&[1.0f32, 0.0, 3.0], [0; 3])?;
/// assert_eq!(table.probability(2), 0.75);
///
/// let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
/// assert_ne!(table.sample(&mut rng), 1);
/// # Ok::<(), logitkit_core::SamplingError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct AliasTable<S> {
    storage: S,
    len: u32,
}

impl<S: AsMut<[u64]>> AliasTable<S> {
    /// Builds the table of `weights` in `storage`, which needs a slot for each and may have more.
    ///
    /// # Errors
    /// There are no weights or more than `u32::MAX`; all are zero; one is negative, NaN or
    /// infinite; or the storage is too small. The storage is then untouched.
    pub fn new<W: Weight>(weights: &[W], storage: S) -> Result<Self, SamplingError> {
        let mut table = Self { storage, len: 0 };
        table.rebuild(weights)?;
        Ok(table)
    }

    /// Builds the table anew in the same storage, from as many weights as that can hold.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The old table then stays as it was.
    pub fn rebuild<W: Weight>(&mut self, weights: &[W]) -> Result<(), SamplingError> {
        build::from_weights(weights, self.storage.as_mut())?;
        self.len = weights.len() as u32;
        Ok(())
    }

    /// Builds the table of the softmax of `logits`, for many draws from the same ones.
    ///
    /// A logit of -inf is never drawn, and logits of +inf share the table among them. The weights
    /// come from the back end's exp, so the draws may differ from one back end to another.
    ///
    /// # Errors
    /// There are no logits or more than `u32::MAX`; one is NaN; all are -inf; or the storage is
    /// too small. The storage is then untouched.
    pub fn from_logits(logits: &[f32], storage: S) -> Result<Self, SamplingError> {
        Self::from_logits_on(Backend::detect(), logits, storage)
    }

    /// [`from_logits`](Self::from_logits) on `backend`.
    pub fn from_logits_on(
        backend: Backend,
        logits: &[f32],
        storage: S,
    ) -> Result<Self, SamplingError> {
        let mut table = Self { storage, len: 0 };
        table.rebuild_from_logits_on(backend, logits)?;
        Ok(table)
    }

    /// Like [`rebuild`](Self::rebuild), from logits.
    ///
    /// # Errors
    /// As for [`from_logits`](Self::from_logits). The old table then stays as it was.
    pub fn rebuild_from_logits(&mut self, logits: &[f32]) -> Result<(), SamplingError> {
        self.rebuild_from_logits_on(Backend::detect(), logits)
    }

    /// [`rebuild_from_logits`](Self::rebuild_from_logits) on `backend`.
    pub fn rebuild_from_logits_on(
        &mut self,
        backend: Backend,
        logits: &[f32],
    ) -> Result<(), SamplingError> {
        build::from_logits(backend, logits, self.storage.as_mut())?;
        self.len = logits.len() as u32;
        Ok(())
    }
}

impl<'a> AliasTable<&'a [u64]> {
    /// Borrows the [`slots`](Self::slots) of a table that was built ahead of time.
    ///
    /// The check takes O(n) time. In a `const` or a `static` the compiler makes it, and the table
    /// stays in flash:
    ///
    /// ```
    /// use logitkit_core::AliasTable;
    ///
    /// static TABLE: AliasTable<&[u64]> = match AliasTable::from_slots(&[0x4000_0000_0000_0001, 1]) {
    ///     Ok(table) => table,
    ///     Err(_) => panic!("damaged table"),
    /// };
    /// assert_eq!(TABLE.slots(), AliasTable::new(&[1u32, 3], [0; 2])?.slots());
    /// # Ok::<(), logitkit_core::SamplingError>(())
    /// ```
    ///
    /// # Errors
    /// There are no slots or more than `u32::MAX`, or one is out of range.
    pub const fn from_slots(slots: &'a [u64]) -> Result<Self, SamplingError> {
        if let Err(error) = check_count(slots.len()) {
            return Err(error);
        }
        let len = slots.len() as u32;
        let mut rest = slots;
        while let [first, others @ ..] = rest {
            if slot::own(*first) as u64 >= slot::UNITS || slot::alias(*first) >= len {
                return Err(SamplingError::BadSlot {
                    index: slots.len() - rest.len(),
                });
            }
            rest = others;
        }
        Ok(Self {
            storage: slots,
            len,
        })
    }
}

impl<S: AsRef<[u64]>> AliasTable<S> {
    /// The number of items, one at least.
    #[expect(clippy::len_without_is_empty, reason = "a table is never empty")]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// The table itself, one slot an item, to store for [`from_slots`](AliasTable::from_slots).
    pub fn slots(&self) -> &[u64] {
        self.storage.as_ref().get(..self.len()).assured()
    }

    /// The item that `word` draws. Uniformly random words give each item its probability.
    ///
    /// The high bits matter most, so a 32-bit random number belongs in the upper half.
    #[inline]
    pub fn pick(&self, word: u64) -> usize {
        pick(self.storage.as_ref(), self.len, word) as usize
    }

    /// Draws an item: `pick(rng.next_u64())`.
    #[inline]
    pub fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> usize {
        self.pick(rng.next_u64())
    }

    /// Fills `draws` with what repeated calls of [`sample`](Self::sample) would give.
    #[inline]
    pub fn fill<R: Rng + ?Sized>(&self, rng: &mut R, draws: &mut [u32]) {
        let slots = self.storage.as_ref();
        if CAN_PREFETCH && self.len > CACHED_SLOTS {
            return fill_prefetching(slots, self.len, rng, draws);
        }
        for draw in draws {
            *draw = pick(slots, self.len, rng.next_u64());
        }
    }

    /// The share of the table that draws `item`, or 0 if there is no such item. Takes O(n) time.
    pub fn probability(&self, item: usize) -> f64 {
        let units = self
            .shares()
            .filter(|share| share.0 == item)
            .map(|share| share.1)
            .sum();
        self.fraction(units)
    }

    /// Writes the [`probability`](Self::probability) of every item, in O(n) time for them all.
    ///
    /// # Errors
    /// `out` is shorter than the table. It is then untouched.
    pub fn probabilities_into(&self, out: &mut [f64]) -> Result<(), SamplingError> {
        let out = claim(out, self.len())?;
        out.fill(0.0);
        // The floats' bits serve as integer counters, so that the sums are exact.
        for (item, units) in self.shares() {
            if let Some(count) = out.get_mut(item) {
                *count = f64::from_bits(count.to_bits() + units);
            }
        }
        for count in out {
            *count = self.fraction(count.to_bits());
        }
        Ok(())
    }

    fn shares(&self) -> impl Iterator<Item = (usize, u64)> {
        self.slots()
            .iter()
            .enumerate()
            .flat_map(|(index, &slot)| slot::shares(index, slot))
    }

    fn fraction(&self, units: u64) -> f64 {
        units as f64 / (u64::from(self.len) * slot::UNITS) as f64
    }
}

#[inline]
fn pick(slots: &[u64], len: u32, word: u64) -> u32 {
    let (index, unit) = slot::locate(word, len);
    let slot = slots.get(index as usize).copied().assured();
    select_unpredictable(unit < slot::own(slot), index, slot::alias(slot))
}

/// About as many slots as stay in a core's own cache.
const CACHED_SLOTS: u32 = 1 << 17;

/// Asks for a whole batch of slots before it reads any, so that their cache misses overlap.
fn fill_prefetching<R: Rng + ?Sized>(slots: &[u64], len: u32, rng: &mut R, draws: &mut [u32]) {
    let mut words = [0; 64];
    for draws in draws.chunks_mut(words.len()) {
        for word in words.iter_mut().take(draws.len()) {
            *word = rng.next_u64();
            if let Some(slot) = slots.get(slot::locate(*word, len).0 as usize) {
                prefetch(slot);
            }
        }
        for (draw, &word) in draws.iter_mut().zip(&words) {
            *draw = pick(slots, len, word);
        }
    }
}

#[cfg(feature = "rand")]
impl<S: AsRef<[u64]>> rand::distr::Distribution<usize> for AliasTable<S> {
    #[inline]
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> usize {
        AliasTable::sample(self, rng)
    }
}
