//! Samplers that own their memory.

mod alias;

pub use alias::AliasSampler;
