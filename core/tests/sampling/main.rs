//! Alias tables, draws from logits and distinct draws.

mod alias;
mod distinct;
mod edits;
#[cfg(target_arch = "x86_64")]
mod flushed;
mod logits;
mod once;
mod oracle;
mod support;
