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
    /// The scores, or a second input, are not as many as the call describes.
    InputLength {
        /// How many it describes.
        needed: usize,
        /// How many there are.
        found: usize,
    },
    /// The array has no such axis.
    Axis,
    /// The stride is less than the width, or the axis is not the last.
    Stride,
    /// The bias does not repeat evenly over the rows, or the scores are integers.
    Bias,
    /// The queries are 0 or more than the width, the rows are not whole blocks of them, or the axis
    /// is not the last.
    Causal,
    /// A label is not below the width, and is not `u32::MAX`.
    Label {
        /// The first row that has such a label.
        row: usize,
    },
    /// More winners are asked for than a row has scores.
    TopK,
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
            Self::InputLength { needed, found } => {
                write!(f, "an input has {found} elements, but the call needs {needed}")
            }
            Self::Axis => f.write_str("the array has no such axis"),
            Self::Stride => f.write_str("a stride must be at least the width, and needs rows along the last axis"),
            Self::Bias => f.write_str("a bias must be one row, or rows that repeat evenly, and needs float scores"),
            Self::Causal => f.write_str(
                "a causal mask needs whole blocks of 1 to `width` queries, and rows along the last axis",
            ),
            Self::Label { row } => write!(f, "the label of row {row} is not below the width"),
            Self::TopK => f.write_str("k must be at most the width"),
            Self::Temperature => f.write_str("the temperature must be between 1e-30 and 1e30"),
            Self::Scale => f.write_str("the scale must be positive and finite"),
        }
    }
}

impl core::error::Error for ScoreError {}
