//! The rivals, each called as its authors call it, and held to one instruction set.
//!
//! XNNPACK reads past a row's end. So a peer that may call it takes a [`padded`] buffer and the
//! row's span in it, where the others take a slice.

mod argminmax;
mod llama;
mod logsumexp;
pub mod plain;
mod sampler;
mod softmax;
mod top_k;
mod tract;
mod xnnpack;

pub use argminmax::{Argminmax, argmax_with_nan};
pub use llama::LlamaChain;
pub use logsumexp::LogSumExp;
pub use sampler::{Method, Sampler};
pub use softmax::Softmax;
pub use top_k::{Ranked, heap_top_k, select_top_k};
use tract::Tract;
pub use xnnpack::{Xnnpack, padded};
