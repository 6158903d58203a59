//! Picking the best scores, in the one order of [`order`](crate::order).

mod bisection;
mod blocks;
mod extreme;
mod few;
mod heap;
mod key;
mod rank;
mod row_extremes;
pub mod staged;
mod strided;
mod threshold;
mod top_k;

pub use bisection::Bisection;
pub use extreme::find_extremes;
pub use few::FEW;
pub use key::Keyed;
pub use rank::{find_float_ranks, find_ranks};
pub use row_extremes::find_float_extremes;
pub use threshold::{Threshold, find_threshold};
pub use top_k::find_top_k;
