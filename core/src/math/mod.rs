//! The arithmetic that the kernels share, on any vector.

mod exp;
mod ln;
mod polynomial;
mod powers;
mod sum;
mod temperature;

pub use exp::{Exp, FURTHEST_SHIFT, Range, exp};
pub use ln::ln_1p;
pub use sum::{CompensatedSum, RUN, RunSum};
pub use temperature::Temperature;
