//! Picking the best scores, in the one order of [`order`](crate::order).

mod extreme;
mod heap;
mod key;
mod row_maxima;
mod top_k;

pub use extreme::find_extreme;
pub use key::key_of;
pub use row_maxima::{in_columns, one_by_one};
pub use top_k::find_top_k;
