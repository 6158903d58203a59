//! A table for distinct draws on the heap.

use logitkit_core::rand_core::Rng;
use logitkit_core::{DistinctTable, SamplingError, Weight, distinct_storage_len};

use super::storage_for;

/// Draws distinct indices in proportion to fixed weights: sampling without replacement.
///
/// This is a [`DistinctTable`] that owns its storage, about 9 bytes an item.
///
/// ```
/// use logitkit::{DistinctSampler, Xoshiro256PlusPlus, rand_core::SeedableRng};
///
/// let mut sampler = DistinctSampler::new(&[90u32, 0, 9, 1])?;
/// let mut draws = [0; 3];
/// sampler.fill(&mut Xoshiro256PlusPlus::seed_from_u64(1), &mut draws)?;
/// draws.sort();
/// assert_eq!(draws, [0, 2, 3]);
/// # Ok::<(), logitkit::SamplingError>(())
/// ```
#[derive(Clone, Debug)]
pub struct DistinctSampler(DistinctTable<Vec<f64>>);

impl DistinctSampler {
    /// Builds the sampler of `weights`, in O(n) time.
    ///
    /// # Errors
    /// There are no weights or more than `u32::MAX`; all are zero; or one is negative, NaN or
    /// infinite.
    pub fn new<W: Weight>(weights: &[W]) -> Result<Self, SamplingError> {
        let storage = storage_for(weights.len(), distinct_storage_len(weights.len()))?;
        DistinctTable::new(weights, storage).map(Self)
    }

    /// Changes the weights. It allocates only for more items than the sampler has held before.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The sampler then stays as it was.
    pub fn rebuild<W: Weight>(&mut self, weights: &[W]) -> Result<(), SamplingError> {
        match self.0.rebuild(weights) {
            Err(SamplingError::StorageTooSmall { .. }) => *self = Self::new(weights)?,
            result => result?,
        }
        Ok(())
    }

    /// Fills `draws` with distinct items, in the order drawn; see [`DistinctTable::fill`].
    ///
    /// # Errors
    /// Too few items have a weight above zero. `draws` is then untouched.
    pub fn fill<R: Rng + ?Sized>(
        &mut self,
        rng: &mut R,
        draws: &mut [u32],
    ) -> Result<(), SamplingError> {
        self.0.fill(rng, draws)
    }
}
