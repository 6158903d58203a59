//! Both ends of a classifier: scores to probabilities, picks and draws, and frame labels.

mod sampling;

pub use logitkit_core::*;
pub use rand_xoshiro::Xoshiro256PlusPlus;
pub use sampling::{AliasSampler, DistinctSampler};
