//! HTK's master label files and plain label files.

pub mod read;
pub mod syntax;
mod unit;
pub mod write;
