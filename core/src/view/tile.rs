//! The parts in which rows that are not plain pass through the first-level cache.

use super::shape::Shape;
use crate::simd::HAS_VECTORS;

/// The most scores in a tile that is copied.
pub const ROOM: usize = if HAS_VECTORS { 4096 } else { 32 };

/// Some consecutive rows, and the same consecutive columns of each.
#[derive(Clone, Copy)]
pub struct Tile {
    pub row: usize,
    pub rows: usize,
    pub column: usize,
    pub width: usize,
    /// How many scores the first row sees.
    pub seen: usize,
}

/// Up to this width, causal rows are faster masked and together than each at its own length.
const WIDEST_MASKED: usize = 128;

impl Tile {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.rows * self.width
    }

    /// Cuts a shape into tiles of at most `room` scores, or else of one row. Each is whole slabs or
    /// lies within one. With `skips_unseen`, one row may end where its causal mask starts.
    pub fn all(shape: Shape, room: usize, skips_unseen: bool) -> impl Iterator<Item = Self> {
        let one_by_one = skips_unseen && shape.queries > 1 && shape.width > WIDEST_MASKED;
        let (inner, fit) = (shape.inner.max(1), (room / shape.width.max(1)).max(1));
        // Whole groups of rows for the widest vectors, where that wastes little room.
        let most = [16 * inner, inner, 16]
            .into_iter()
            .find(|&unit| unit <= fit)
            .map_or(fit, |unit| fit - fit % unit.max(1));
        let mut row = 0;
        core::iter::from_fn(move || {
            let end = if most < inner {
                (row / inner + 1) * inner
            } else {
                shape.rows
            };
            let seen = shape.seen(row);
            let (rows, width) = match one_by_one {
                true => (1, seen),
                false => (most.min(end - row), shape.width),
            };
            let tile = (row < shape.rows).then_some(Self {
                row,
                rows,
                column: 0,
                width,
                seen,
            })?;
            row += rows;
            Some(tile)
        })
    }

    /// Cuts a tile of one row into pieces of at most `room` scores. One that fits stays whole.
    pub fn pieces(self, room: usize) -> impl Iterator<Item = Self> {
        (0..self.width.div_ceil(room.max(1))).map(move |index| Self {
            column: self.column + index * room,
            width: room.min(self.width - index * room),
            ..self
        })
    }
}
