//! Turns a classifier's scores into probabilities, picks and random draws.
//!
//! Nothing here needs `std`, allocates or panics. The widest [`Backend`] is chosen at run time.
//!
//! | job | start at |
//! | --- | --- |
//! | probabilities | [`softmax()`], [`log_softmax`], [`logsumexp`]; [`Rows`] for matrices and options; [`quantized`] |
//! | picks | [`argmax`], [`argmin`], [`top_k`], in the one [`order`] |
//! | random draws | [`AliasTable`], [`sample_logits`], [`DistinctTable`] |

#![no_std]

mod alias;
mod api;
mod error;
mod invariant;
mod math;
pub mod quantized;
mod sampling;
mod select;
mod simd;
mod softmax;
mod view;

pub use alias::AliasTable;
pub use api::*;
pub use error::ScoreError;
#[cfg(feature = "half")]
pub use half;
pub use rand_core;
pub use sampling::{
    DistinctTable, SamplingError, SamplingOptions, Weight, distinct_storage_len, logit_scratch_len,
    pick_logits, sample_logits, surviving_probabilities,
};
pub use simd::Backend;
