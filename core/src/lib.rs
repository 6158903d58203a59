//! Turns a classifier's scores into probabilities, picks and random draws.
//!
//! Nothing here needs `std`, allocates or panics. The widest [`Backend`] is chosen at run time.
//!
//! | job | start at |
//! | --- | --- |
//! | probabilities | [`softmax()`], [`log_softmax`], [`logsumexp`]; [`rows`] for matrices; [`quantized`] |
//! | picks | [`argmax`], [`argmin`], [`top_k`], in the one [`order`] |
//! | random draws | [`AliasTable`], [`sample_logits`], [`DistinctTable`] |

#![no_std]

mod alias;
mod error;
mod math;
pub mod order;
pub mod quantized;
mod row;
pub mod rows;
mod sampling;
mod score;
mod select;
mod simd;
mod softmax;

pub use alias::AliasTable;
pub use error::ScoreError;
pub use rand_core;
pub use row::*;
pub use sampling::{
    DistinctTable, SamplingError, SamplingOptions, Weight, distinct_storage_len, logit_scratch_len,
    pick_logits, sample_logits, surviving_probabilities,
};
pub use score::{Float, Score};
pub use simd::Backend;
pub use softmax::RunningLogSumExp;
