//! Why a kernel refuses its arguments.

use core::fmt;

/// Why a kernel refused its arguments. It has then left every buffer as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScoreError {
    /// The width of a row is 0.
    ZeroWidth,
    /// The scores end part of the way through a row.
    PartialRow {
        /// How many scores there are.
        len: usize,
        /// How many make a row.
        width: usize,
    },
    /// The output is not as long as the result.
    OutputLength {
        /// The result's length.
        needed: usize,
        /// The output's length.
        found: usize,
    },
    /// The temperature is not between 1e-30 and 1e30.
    Temperature,
    /// The scale of quantised scores is not positive and finite.
    Scale,
}

impl fmt::Display for ScoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroWidth => f.write_str("the width of a row must be at least 1"),
            Self::PartialRow { len, width } => {
                write!(f, "{len} scores do not make whole rows of {width}")
            }
            Self::OutputLength { needed, found } => {
                write!(
                    f,
                    "the output has {found} elements, but the result has {needed}"
                )
            }
            Self::Temperature => f.write_str("the temperature must be between 1e-30 and 1e30"),
            Self::Scale => f.write_str("the scale must be positive and finite"),
        }
    }
}

impl core::error::Error for ScoreError {}
