//! The one walk over the stream of labels, under frames, check, stats, score and convert.
//!
//! It selects entries, alternatives and levels, minds the unit and the one-tick rule, and decides
//! what a fault costs. A [`Visitor`](visitor::Visitor) gets what is left.

pub mod level;
pub mod report;
pub mod selection;
pub mod timeline;
pub mod visitor;
pub mod walker;
