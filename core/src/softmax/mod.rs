//! Softmax, log-softmax and logsumexp.
//!
//! [`formulas`] has the mathematics and [`layout`] the ways to put rows in lanes. [`jobs`] ties a
//! formula to its buffers, and [`schedule`] picks a layout by the rows' width.

mod formulas;
mod jobs;
mod layout;
mod running;
mod schedule;

pub use formulas::logaddexp_of;
pub use jobs::{LogSoftmax, LogSumExp, Normalize, Softmax};
pub use running::RunningLogSumExp;
pub use schedule::{run_row, run_rows};
