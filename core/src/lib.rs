//! Turns a classifier's scores into probabilities, picks and random draws.

#![no_std]

mod alias;
mod sampling;

pub use alias::AliasTable;
pub use rand_core;
pub use sampling::{DistinctTable, SamplingError, Weight, distinct_storage_len};
