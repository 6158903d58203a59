//! Checks every contender's answer before it is timed.
//!
//! Ours is held to the documented bounds, by the oracles of the core's tests. A peer is allowed
//! what its way of working loses, and no more.

mod frequencies;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../core/tests/kernels/oracle.rs"]
mod kernel_oracle;
#[path = "../../../core/tests/kernels/quantized_oracle.rs"]
mod quantized_oracle;
mod sampling;
#[path = "../../../core/tests/sampling/oracle.rs"]
pub(crate) mod sampling_oracle;
mod scores;

pub use frequencies::Frequencies;
pub use kernel_oracle::{Oracle, Precision};
pub use sampling::{alias_table, alias_table_from_logits, logit_draws};
pub use scores::{
    Check, extreme, log_softmax, logaddexp, logsumexp, quantized_softmax, rank, softmax, top_k,
};
