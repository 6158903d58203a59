//! What users call. [`Rows`] checks a call and hands it to the kernels; all else is a line on it.

mod any;
mod call;
mod kernels;
mod methods;
pub mod order;
mod outputs;
mod picks;
mod probabilities;
mod row;
pub mod rows;
mod running;
mod score;

pub use call::Rows;
pub use outputs::{Init, Outputs, Uninit};
pub use row::*;
pub use running::RunningLogSumExp;
pub use score::{Float, Logit, ResultOf, Score};
