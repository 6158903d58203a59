//! Softmax, log-softmax and logsumexp.
//!
//! [`formulas`] has the mathematics. [`plain`] and [`logs`] lay rows out in the lanes for it, by
//! their width. Every layout that can take a row adds its terms in the same order, so the row gets
//! the same bits alone and in a matrix.

mod formulas;
mod job;
mod logs;
mod plain;
mod tally;

pub use formulas::logaddexp;
pub use job::{Job, Matrix};
pub use logs::{log_softmax, logsumexp, logsumexp_of_row, tally};
pub use plain::softmax;
pub use tally::Tally;
