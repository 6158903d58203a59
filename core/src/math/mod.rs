//! The arithmetic that the kernels share, on any vector.

mod exp;
mod ln;
mod polynomial;
mod sum;

pub use exp::{Temperature, exp, exp_factors, floor_of_factors};
pub use ln::ln_1p;
pub use sum::CompensatedSum;
