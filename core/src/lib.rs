//! Turns a classifier's scores into probabilities, picks and random draws.
//!
//! Nothing here needs `std`, allocates or panics. The widest [`Backend`] is chosen at run time.
//!
//! | job | start at |
//! | --- | --- |
//! | probabilities | [`softmax()`], [`log_softmax`], [`logsumexp`]; [`Rows`] for matrices and options; [`quantized`] |
//! | picks | [`argmax`], [`argmin`], [`top_k`], in the one [`order`] |
//! | random draws | [`AliasTable`], [`sample_logits`], [`Survivors`], [`sample_weights`], [`DistinctTable`] |

#![no_std]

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

pub use api::*;
pub use error::ScoreError;
#[cfg(feature = "half")]
pub use half;
pub use rand_core;
pub use sampling::*;
pub use simd::Backend;
