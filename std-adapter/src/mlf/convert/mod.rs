//! From any format that is read to any that is written.
//!
//! The `recorder` gathers each entry of a walk, the `exporter` writes it, and `conversion` takes
//! the result to its place.

pub mod conversion;
mod exporter;
mod file_name;
mod recorder;
pub mod target;
