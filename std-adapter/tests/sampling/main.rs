//! The samplers that own their memory. The core's tests prove the draws themselves.

mod alias;
mod distinct;
mod logits;
