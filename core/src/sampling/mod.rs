//! Random draws.
//!
//! The floor is `weight`, `weigher` and `word`: numbers as weights, logits as weights, and what a
//! random word chooses. Each way to draw stands on that, and only `speculative` on another.

mod alias;
mod distinct;
mod error;
mod logits;
mod once;
mod speculative;
mod weigher;
mod weight;
mod word;

pub use alias::AliasTable;
pub use distinct::{DistinctTable, distinct_storage_len};
pub use error::SamplingError;
pub use logits::{
    Bias, Draw, Edits, Penalties, SamplingOptions, Survivors, TokenLogit, logit_scratch_len,
    pick_logits, sample_logits, step_scratch_len, surviving_probabilities,
};
pub use once::{pick_weights, sample_weights};
pub use speculative::{Verdict, pick_speculative, sample_speculative};
pub use weight::Weight;
