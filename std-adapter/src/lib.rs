//! Both ends of a classifier: scores to probabilities, picks and draws, and frame labels.

pub mod mlf;
pub mod to_vec;

mod ranking;
mod sampling;

pub use logitkit_core::*;
pub use rand_xoshiro::Xoshiro256PlusPlus;
pub use ranking::{ranking, sort_by_score};
pub use sampling::{AliasSampler, DistinctSampler, LogitSampler};
