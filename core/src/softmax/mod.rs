//! Softmax, log-softmax and logsumexp.
//!
//! [`formulas`] has the mathematics. [`plain`] and [`logs`] lay rows out in the lanes for it, by
//! their width. Every layout that can take a row adds its terms in the same order, so the row gets
//! the same bits alone and in a matrix.

mod column;
mod formulas;
mod job;
mod logs;
mod loss;
mod pairs;
mod plain;
pub mod staged;
mod strided;
mod tally;

pub use job::{Job, Matrix};
pub use logs::{cross_entropy, log_softmax, logsumexp, logsumexp_of_row, tally};
pub use loss::with_gradient;
pub use pairs::{logaddexp, logaddexp_each};
pub use plain::softmax;
pub use tally::Tally;
