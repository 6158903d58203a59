//! The shape of a call's scores, checked once.

use crate::error::ScoreError;

/// Whole rows, one after another.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    /// At least 1, unless there is just one row.
    pub width: usize,
}

impl Shape {
    /// Cuts `len` scores into rows of `width`, or leaves them as one, which may be empty.
    #[inline(always)]
    pub fn new(len: usize, width: Option<usize>) -> Result<Self, ScoreError> {
        let (rows, width) = match width {
            None => (1, len),
            Some(0) => return Err(ScoreError::ZeroWidth),
            // A division would be a good part of a short row's time.
            Some(width) if width == len => (1, width),
            Some(width) if len.is_multiple_of(width) => (len / width, width),
            Some(width) => return Err(ScoreError::PartialRow { len, width }),
        };
        Ok(Self { rows, width })
    }

    /// Checks an output that takes `each` results a row.
    #[inline(always)]
    pub fn check_output(self, each: usize, found: usize) -> Result<(), ScoreError> {
        match self.rows.saturating_mul(each) {
            needed if needed == found => Ok(()),
            needed => Err(ScoreError::OutputLength { needed, found }),
        }
    }
}
