//! Both ends of a classifier: scores to probabilities, picks and draws, and frame labels.
//!
//! This crate has all of `logitkit-core`, which needs no `std`, and adds what allocates or reads files.
//!
//! | job | start at |
//! | --- | --- |
//! | probabilities | [`softmax()`], [`log_softmax`], [`logsumexp`]; [`rows`] for matrices; [`to_vec`] |
//! | picks | [`argmax`], [`top_k`], [`ranking()`] |
//! | random draws | [`AliasSampler`], [`LogitSampler`], [`DistinctSampler`] |
//! | HTK label files | [`mlf`] |

pub mod mlf;
pub mod to_vec;

mod ranking;
mod sampling;

pub use logitkit_core::*;
pub use rand_xoshiro::Xoshiro256PlusPlus;
pub use ranking::{ranking, sort_by_score};
pub use sampling::{AliasSampler, DistinctSampler, LogitSampler};

/// Keeps the manual's examples running.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/scores.md")]
#[doc = include_str!("../../docs/sampling.md")]
#[doc = include_str!("../../docs/recipes.md")]
#[doc = include_str!("../../docs/label-files.md")]
#[doc = include_str!("../../docs/label-formats.md")]
#[doc = include_str!("../../docs/scoring.md")]
struct Manual;
