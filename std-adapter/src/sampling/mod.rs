//! Samplers that own their memory.

mod alias;
mod distinct;
mod logits;

pub use alias::AliasSampler;
pub use distinct::DistinctSampler;
pub use logits::LogitSampler;

use logitkit_core::SamplingError;

/// Storage for a table, refused before it is allocated if no table can have so many items.
fn storage_for<T: Clone + Default>(items: usize, len: usize) -> Result<Vec<T>, SamplingError> {
    u32::try_from(items).map_err(|_| SamplingError::TooManyItems)?;
    Ok(vec![T::default(); len])
}
