//! The one tokeniser: bytes to lines, lines to fields, fields to numbers, and back.
//!
//! `regular` is a short cut through all three for runs of tidy label lines.

pub mod encoding;
pub mod fields;
pub mod lines;
pub mod number;
pub mod quoting;
pub mod regular;
pub mod scan;
