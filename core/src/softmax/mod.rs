//! Softmax, log-softmax and logsumexp.
//!
//! [`formulas`] has the mathematics, [`layout`] the ways to put rows in lanes, and [`schedule`]
//! picks a layout by the rows' width.

mod formulas;
mod layout;
mod running;
mod schedule;

pub use formulas::{LogSumExp, Normalize, logaddexp_of};
pub use running::RunningLogSumExp;
pub use schedule::{run_row, run_rows};
