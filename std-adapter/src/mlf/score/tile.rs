//! Fills one rectangle of an alignment's table.
//!
//! The plain table has a row for each reference label and a column for each recognised one. A cell
//! is the least of: the cell above and to the left, plus 0 for a hit or 10 for a substitution; the
//! cell above, plus 7 for a deletion; the cell to the left, plus 7 for an insertion.
//!
//! Two changes let the compiler fill a vector of cells at once, and alter no choice:
//! - A cell holds what it saves over deleting and inserting everything, and only as its rise over
//!   the cell above and over the cell to the left. A rise is 0 to 14, so it fits a byte.
//! - The cells of an anti-diagonal do not depend on each other. With the columns stored last first,
//!   all that they read lies side by side.

use std::ops::Range;

const SUBSTITUTION_COST: u8 = 10;
/// Of a deletion, and of an insertion.
const GAP_COST: u8 = 7;

const HIT_SAVING: u8 = 2 * GAP_COST;
const SUBSTITUTION_SAVING: u8 = HIT_SAVING - SUBSTITUTION_COST;

/// Where a cell's least cost comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    Diagonal,
    Down,
    Across,
}

/// The labels along one side of a tile, with the rise from the cell before to the cell at each.
/// Filling carries the rises from the tile's near edge to its far edge.
pub struct Side<'a> {
    pub labels: &'a [u32],
    pub rises: &'a mut [u8],
}

/// Neither side is empty, and `columns` is last first.
pub struct Tile<'a> {
    pub rows: Side<'a>,
    pub columns: Side<'a>,
}

/// The move into each cell of a tile, an anti-diagonal at a time.
#[derive(Debug, Default)]
pub struct Moves {
    moves: Vec<Move>,
    stride: usize,
    width: usize,
}

impl Moves {
    pub fn get(&self, row: usize, column: usize) -> Move {
        let diagonal = row + column;
        self.moves[diagonal * self.stride + row - first_row(diagonal, self.width)]
    }
}

fn first_row(diagonal: usize, width: usize) -> usize {
    (diagonal + 1).saturating_sub(width)
}

impl Tile<'_> {
    pub fn fill(mut self) {
        for (rows, first_column) in self.diagonals() {
            self.fill_diagonal(rows, first_column, |_, _| {});
        }
    }

    pub fn fill_noting(mut self, noted: &mut Moves) {
        let (height, width) = (self.rows.labels.len(), self.columns.labels.len());
        (noted.stride, noted.width) = (height.min(width), width);
        noted
            .moves
            .resize((height + width) * noted.stride, Move::Diagonal);
        let lines = noted.moves.chunks_exact_mut(noted.stride);
        for ((rows, first_column), line) in self.diagonals().zip(lines) {
            let line = &mut line[..rows.len()];
            self.fill_diagonal(rows, first_column, |cell, chosen| line[cell] = chosen);
        }
    }

    /// The rows of each anti-diagonal, and where the column of its first cell is stored.
    fn diagonals(&self) -> impl Iterator<Item = (Range<usize>, usize)> + use<> {
        let (height, width) = (self.rows.labels.len(), self.columns.labels.len());
        (0..height + width - 1).map(move |diagonal| {
            let rows = first_row(diagonal, width)..height.min(diagonal + 1);
            (rows, width.saturating_sub(diagonal + 1))
        })
    }

    #[inline(always)]
    fn fill_diagonal(
        &mut self,
        rows: Range<usize>,
        first_column: usize,
        mut note: impl FnMut(usize, Move),
    ) {
        let cells = rows.len();
        let reference = &self.rows.labels[rows.start..][..cells];
        let recognised = &self.columns.labels[first_column..][..cells];
        let down = &mut self.rows.rises[rows.start..][..cells];
        let across = &mut self.columns.rises[first_column..][..cells];
        for cell in 0..cells {
            // All three are relative to the cell above and to the left.
            let (above, left) = (across[cell], down[cell]);
            let paired = match reference[cell] == recognised[cell] {
                true => HIT_SAVING,
                false => SUBSTITUTION_SAVING,
            };
            let best = paired.max(above).max(left);
            (down[cell], across[cell]) = (best - above, best - left);
            // HResults' order on a tie.
            let chosen = match (best == paired, best == above) {
                (true, _) => Move::Diagonal,
                (false, true) => Move::Down,
                (false, false) => Move::Across,
            };
            note(cell, chosen);
        }
    }
}
