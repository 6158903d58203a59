//! Random draws that need no table, and what they share with those that do.

pub(crate) mod error;
pub(crate) mod weight;

pub use error::SamplingError;
pub use weight::Weight;
