//! Where a call's rows lie, checked once.

use crate::error::ScoreError;

/// Where the caller says that they lie.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub extent: Extent,
    pub stride: Option<usize>,
    /// The rows in a causal block. With 1, each sees all its scores.
    pub queries: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// All the scores are one row, which may be empty.
    Whole,
    Width(usize),
    /// The products of the dimensions before an axis and after it, and its own.
    Axis {
        outer: usize,
        width: usize,
        inner: usize,
    },
    NoSuchAxis,
}

impl Extent {
    /// A product that overflows saturates, so that no slice is long enough for it.
    pub const fn along(dims: &[usize], axis: usize) -> Self {
        const fn product(mut dims: &[usize]) -> usize {
            let mut product = 1_usize;
            while let [dim, rest @ ..] = dims {
                (product, dims) = (product.saturating_mul(*dim), rest);
            }
            product
        }
        match dims.split_at_checked(axis) {
            Some((before, [width, after @ ..])) => Self::Axis {
                outer: product(before),
                width: *width,
                inner: product(after),
            },
            _ => Self::NoSuchAxis,
        }
    }
}

/// Whole rows. They come in slabs of `inner`, whose scores take turns.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    /// At least 1, unless there is just one row.
    pub width: usize,
    /// From one score of a row to the next. At least 1.
    pub inner: usize,
    /// From one slab to the next.
    pub stride: usize,
    pub queries: usize,
}

impl Layout {
    #[inline(always)]
    pub const fn of(extent: Extent) -> Self {
        Self {
            extent,
            stride: None,
            queries: 1,
        }
    }

    #[inline(always)]
    pub fn check(self, len: usize) -> Result<Shape, ScoreError> {
        let shape = match self.extent {
            Extent::Whole => Shape::dense(1, len),
            Extent::Width(0) | Extent::Axis { width: 0, .. } => return Err(ScoreError::ZeroWidth),
            Extent::Width(width) => self.matrix(len, width)?,
            Extent::Axis {
                outer,
                width,
                inner,
            } => self.array(len, [outer, width, inner])?,
            Extent::NoSuchAxis => return Err(ScoreError::Axis),
        };
        match self.queries {
            1 => Ok(shape),
            queries @ 2..
                if queries <= shape.width
                    && shape.rows.is_multiple_of(queries)
                    && shape.inner == 1 =>
            {
                Ok(Shape { queries, ..shape })
            }
            _ => Err(ScoreError::Causal),
        }
    }

    #[inline(always)]
    fn matrix(self, len: usize, width: usize) -> Result<Shape, ScoreError> {
        let rows = match self.stride.unwrap_or(width) {
            stride if stride < width => return Err(ScoreError::Stride),
            // A division would be a good part of a short row's time.
            _ if len == width => 1,
            // The last row need not have the gap after it.
            stride @ 1.. if len.is_multiple_of(stride) || len % stride >= width => {
                len.div_ceil(stride)
            }
            _ => return Err(ScoreError::PartialRow { len, width }),
        };
        let stride = self.stride.unwrap_or(width);
        Ok(Shape {
            stride,
            ..Shape::dense(rows, width)
        })
    }

    #[inline]
    fn array(self, len: usize, [outer, width, inner]: [usize; 3]) -> Result<Shape, ScoreError> {
        if inner != 1 && self.stride.is_some() {
            return Err(ScoreError::Stride);
        }
        let stride = self.stride.unwrap_or(width.saturating_mul(inner));
        let needed = outer.saturating_mul(stride);
        let least = match self.stride {
            Some(stride) => {
                needed.saturating_sub(stride.checked_sub(width).ok_or(ScoreError::Stride)?)
            }
            None => needed,
        };
        if !(least..=needed).contains(&len) {
            return Err(ScoreError::InputLength { needed, found: len });
        }
        let shape = Shape::dense(outer * inner, width);
        Ok(if len == 0 {
            shape
        } else {
            Shape {
                inner,
                stride,
                ..shape
            }
        })
    }
}

impl Shape {
    #[inline(always)]
    pub fn dense(rows: usize, width: usize) -> Self {
        Self {
            rows,
            width,
            inner: 1,
            stride: width,
            queries: 1,
        }
    }

    /// Whether the rows follow one another, with nothing between and nothing hidden.
    #[inline(always)]
    pub fn is_dense(&self) -> bool {
        self.inner == 1 && self.stride == self.width && self.queries == 1
    }

    /// Where a score lies.
    #[inline]
    pub fn offset(&self, row: usize, column: usize) -> usize {
        match self.inner {
            0 | 1 => row * self.stride + column,
            inner => row / inner * self.stride + column * inner + row % inner,
        }
    }

    /// How many of its scores a row sees.
    #[inline]
    pub fn seen(&self, row: usize) -> usize {
        self.width + 1 + row % self.queries.max(1) - self.queries
    }

    /// The shape of a bias of `len` values: one row, or slabs as those of the scores, which repeat.
    pub fn of_bias(&self, len: usize) -> Result<Self, ScoreError> {
        let slab = self.width.saturating_mul(self.inner);
        if len == self.width {
            return Ok(Self::dense(1, self.width));
        }
        match len.checked_div(self.width) {
            Some(rows @ 1..) if len.is_multiple_of(slab) && self.rows.is_multiple_of(rows) => {
                Ok(Self {
                    rows,
                    stride: slab,
                    queries: 1,
                    ..*self
                })
            }
            _ => Err(ScoreError::Bias),
        }
    }
}

/// Checks that an output is as long as its results.
#[inline(always)]
pub fn check_output(needed: usize, found: usize) -> Result<(), ScoreError> {
    match needed == found {
        true => Ok(()),
        false => Err(ScoreError::OutputLength { needed, found }),
    }
}
