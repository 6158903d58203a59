//! Both ends of a classifier: scores to probabilities, picks and draws, and frame labels.

pub mod mlf;

mod sampling;

pub use logitkit_core::*;
pub use rand_xoshiro::Xoshiro256PlusPlus;
pub use sampling::{AliasSampler, DistinctSampler, LogitSampler};
