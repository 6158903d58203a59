//! Alias tables, draws from logits and distinct draws.

mod alias;
mod distinct;
mod logits;
mod oracle;
mod support;
