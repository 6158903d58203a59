//! Picking the best scores, in the one order of [`order`](crate::order).

mod bisection;
mod blocks;
mod extreme;
mod few;
mod heap;
mod key;
mod row_maxima;
mod threshold;
mod top_k;

pub use extreme::find_extreme;
pub use key::Keyed;
pub use row_maxima::{in_columns, one_by_one};
pub use top_k::find_top_k;
