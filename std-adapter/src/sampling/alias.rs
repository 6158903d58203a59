//! An alias table on the heap.

use std::sync::OnceLock;

use logitkit_core::rand_core::Rng;
use logitkit_core::{AliasTable, Backend, SamplingError, Weight};

use super::storage_for;

/// Draws indices in proportion to fixed weights, in constant time.
///
/// This is an [`AliasTable`] that owns its slots, 8 bytes an item, and keeps the same promises: a
/// weight of zero is never drawn, and the draws are the same on every target. Drawing needs only
/// `&self`, so threads can share one sampler, each with its own generator.
///
/// ```
/// use logitkit::{AliasSampler, Xoshiro256PlusPlus, rand_core::SeedableRng};
///
/// let sampler = AliasSampler::new(&[2u32, 0, 6])?;
/// assert_eq!(sampler.probability(0), 0.25);
///
/// let mut draws = [0; 100];
/// sampler.fill(&mut Xoshiro256PlusPlus::seed_from_u64(1), &mut draws);
/// assert!(!draws.contains(&1));
/// # Ok::<(), logitkit::SamplingError>(())
/// ```
#[derive(Clone, Debug)]
pub struct AliasSampler {
    table: AliasTable<Vec<u64>>,
    probabilities: OnceLock<Vec<f64>>,
    /// What weighs logits.
    backend: Backend,
}

impl AliasSampler {
    /// Builds the sampler of `weights`, in O(n) time.
    ///
    /// # Errors
    /// There are no weights or more than `u32::MAX`; all are zero; or one is negative, NaN or
    /// infinite.
    pub fn new<W: Weight>(weights: &[W]) -> Result<Self, SamplingError> {
        AliasTable::new(weights, storage_for(weights.len(), weights.len())?).map(Self::with_table)
    }

    /// Changes the weights. It allocates only for more items than the sampler has held before.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The sampler then stays as it was.
    pub fn rebuild<W: Weight>(&mut self, weights: &[W]) -> Result<(), SamplingError> {
        match self.table.rebuild(weights) {
            Err(SamplingError::StorageTooSmall { .. }) => self.table = Self::new(weights)?.table,
            result => result?,
        }
        self.refresh_probabilities();
        Ok(())
    }

    /// Builds the sampler of the softmax of `logits`; see [`AliasTable::from_logits`].
    ///
    /// # Errors
    /// There are no logits or more than `u32::MAX`, one is NaN, or all are -inf.
    pub fn from_logits(logits: &[f32]) -> Result<Self, SamplingError> {
        Self::from_logits_on(Backend::detect(), logits)
    }

    /// [`from_logits`](Self::from_logits) on `backend`, which later rebuilds use too.
    pub fn from_logits_on(backend: Backend, logits: &[f32]) -> Result<Self, SamplingError> {
        let storage = storage_for(logits.len(), logits.len())?;
        let table = AliasTable::from_logits_on(backend, logits, storage)?;
        Ok(Self {
            backend,
            ..Self::with_table(table)
        })
    }

    /// Like [`rebuild`](Self::rebuild), from logits.
    ///
    /// # Errors
    /// As for [`from_logits`](Self::from_logits). The sampler then stays as it was.
    pub fn rebuild_from_logits(&mut self, logits: &[f32]) -> Result<(), SamplingError> {
        match self.table.rebuild_from_logits_on(self.backend, logits) {
            Err(SamplingError::StorageTooSmall { .. }) => {
                self.table = Self::from_logits_on(self.backend, logits)?.table
            }
            result => result?,
        }
        self.refresh_probabilities();
        Ok(())
    }

    /// The number of items, one at least.
    #[expect(clippy::len_without_is_empty, reason = "a sampler is never empty")]
    #[inline]
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// The table, one slot an item, to store for [`AliasTable::from_slots`].
    pub fn slots(&self) -> &[u64] {
        self.table.slots()
    }

    /// The item that `word` draws; see [`AliasTable::pick`].
    #[inline]
    pub fn pick(&self, word: u64) -> usize {
        self.table.pick(word)
    }

    /// Draws an item: `pick(rng.next_u64())`.
    #[inline]
    pub fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> usize {
        self.table.sample(rng)
    }

    /// Fills `draws` with what repeated calls of [`sample`](Self::sample) would give.
    #[inline]
    pub fn fill<R: Rng + ?Sized>(&self, rng: &mut R, draws: &mut [u32]) {
        self.table.fill(rng, draws);
    }

    /// The share of the table that draws `item`, or 0 if there is no such item.
    ///
    /// The first call works out every item's, in O(n) time and 8 more bytes an item. Later calls
    /// take O(1): from then on each rebuild works them out too, and makes more room if it must.
    #[inline]
    pub fn probability(&self, item: usize) -> f64 {
        let all = self
            .probabilities
            .get_or_init(|| probabilities(&self.table, Vec::new()));
        all.get(item).copied().unwrap_or(0.0)
    }

    fn with_table(table: AliasTable<Vec<u64>>) -> Self {
        Self {
            table,
            probabilities: OnceLock::new(),
            backend: Backend::detect(),
        }
    }

    fn refresh_probabilities(&mut self) {
        if let Some(stale) = self.probabilities.take() {
            self.probabilities = probabilities(&self.table, stale).into();
        }
    }
}

fn probabilities(table: &AliasTable<Vec<u64>>, mut buffer: Vec<f64>) -> Vec<f64> {
    buffer.resize(table.len(), 0.0);
    table
        .probabilities_into(&mut buffer)
        .expect("the buffer is as long as the table");
    buffer
}

#[cfg(feature = "rand")]
impl rand::distr::Distribution<usize> for AliasSampler {
    #[inline]
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> usize {
        self.table.sample(rng)
    }
}
