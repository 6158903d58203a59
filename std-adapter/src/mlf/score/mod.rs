//! Scores recognised labels against their references, as HTK's HResults does.

pub mod align;
pub mod counts;
pub mod scorecard;
pub mod scoring;

mod marker;
mod references;
mod tile;
mod transcript;
mod vocabulary;
