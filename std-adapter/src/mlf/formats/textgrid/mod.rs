//! Praat's TextGrid: a file an entry, a tier a level.

pub mod read;
mod tiers;
mod tokens;
pub mod write;
