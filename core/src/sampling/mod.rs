//! Draws from logits and distinct draws, and the weights and errors that alias tables share.

mod distinct;
pub(crate) mod error;
pub(crate) mod logits;
pub(crate) mod weight;

pub use distinct::{DistinctTable, distinct_storage_len};
pub use error::SamplingError;
pub use logits::{
    SamplingOptions, logit_scratch_len, pick_logits, sample_logits, surviving_probabilities,
};
pub use weight::Weight;
