//! The alignment of least cost between two sequences.
//!
//! The plain way fills the whole table, and follows its moves back from the last cell. Here the
//! table is cut into tiles and only their edges are kept. The way back fills each tile that it
//! crosses a second time, so it finds the same moves.

use std::ops::Range;

use super::tile::{Move, Moves, Side, Tile};
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;

/// The largest product of the two lengths that is aligned: 200,000 labels a side.
pub const MAX_ALIGNMENT_CELLS: u64 = 200_000 * 200_000;

/// The labels and edges of such a tile take 20 KiB, which stays in L1.
const TILE_SIDE: usize = 2048;

/// One step of an alignment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    /// The next labels of both sides, which are the same.
    Hit,
    /// The next labels of both sides, which differ.
    Substitution,
    /// The next reference label, for which nothing was recognised.
    Deletion,
    /// The next recognised label, for which the reference has nothing.
    Insertion,
}

/// Aligns two sequences of class ids as HResults does.
///
/// A substitution costs 10, and a deletion or an insertion 7. On a tie in a cell, a hit or
/// substitution wins, then a deletion. Time grows with the product of the lengths, and it is an
/// error if that is above [`MAX_ALIGNMENT_CELLS`].
///
/// ```
/// use logitkit::mlf::{Edit, align};
///
/// assert_eq!(align(&[4, 5, 6], &[5, 7])?, [Edit::Deletion, Edit::Hit, Edit::Substitution]);
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
pub fn align(reference: &[u32], recognised: &[u32]) -> Result<Vec<Edit>, Error> {
    Ok(Aligner::default().align(reference, recognised)?.to_vec())
}

/// Keeps its memory from one alignment to the next.
#[derive(Debug)]
pub struct Aligner {
    side: usize,
    /// The recognised labels, last first.
    columns: Vec<u32>,
    /// For each column of tiles, the rises down its left edge.
    left_edges: Vec<u8>,
    /// For each row of tiles, the rises along its top edge, last first.
    top_edges: Vec<u8>,
    moves: Moves,
    edits: Vec<Edit>,
}

impl Default for Aligner {
    fn default() -> Self {
        Self {
            side: TILE_SIDE,
            columns: Vec::new(),
            left_edges: Vec::new(),
            top_edges: Vec::new(),
            moves: Moves::default(),
            edits: Vec::new(),
        }
    }
}

impl Aligner {
    pub fn align(&mut self, reference: &[u32], recognised: &[u32]) -> Result<&[Edit], Cause> {
        let (height, width) = (reference.len(), recognised.len());
        if (height as u64).saturating_mul(width as u64) > MAX_ALIGNMENT_CELLS {
            return Err(Cause::TooLongToAlign {
                reference: height,
                recognised: width,
                limit: MAX_ALIGNMENT_CELLS,
            });
        }
        // A hit always wins its cell, so the way back takes all of a common ending.
        let backwards = reference.iter().rev().zip(recognised.iter().rev());
        let ending = backwards.take_while(|(a, b)| a == b).count();
        self.edits.clear();
        self.edits.resize(ending, Edit::Hit);

        let (reference, recognised) =
            (&reference[..height - ending], &recognised[..width - ending]);
        self.columns.clear();
        self.columns.extend(recognised.iter().rev());
        self.find_edges(reference);
        self.trace_back(reference, recognised);
        self.edits.reverse();
        Ok(&self.edits)
    }

    fn find_edges(&mut self, reference: &[u32]) {
        let (height, width, side) = (reference.len(), self.columns.len(), self.side);
        for (edges, length) in [
            (&mut self.left_edges, width.div_ceil(side) * height),
            (&mut self.top_edges, height.div_ceil(side) * width),
        ] {
            edges.clear();
            edges.resize(length, 0);
        }
        if height.max(width) <= side {
            return;
        }
        let (mut down, mut across) = (vec![0; height], vec![0; width]);
        for top in (0..height).step_by(side) {
            let rows = top..height.min(top + side);
            self.top_edges[top / side * width..][..width].copy_from_slice(&across);
            for left in (0..width).step_by(side) {
                let columns = mirrored(left..width.min(left + side), width);
                self.left_edges[left / side * height..][rows.clone()]
                    .copy_from_slice(&down[rows.clone()]);
                Tile {
                    rows: part(reference, &mut down, rows.clone()),
                    columns: part(&self.columns, &mut across, columns),
                }
                .fill();
            }
        }
    }

    fn trace_back(&mut self, reference: &[u32], recognised: &[u32]) {
        let (height, width, side) = (reference.len(), recognised.len(), self.side);
        let (mut row, mut column) = (height, width);
        while row > 0 && column > 0 {
            let (tile_row, tile_column) = ((row - 1) / side, (column - 1) / side);
            let (top, left) = (tile_row * side, tile_column * side);
            let down = &mut self.left_edges[tile_column * height..];
            let across = &mut self.top_edges[tile_row * width..];
            Tile {
                rows: part(reference, down, top..row),
                columns: part(&self.columns, across, mirrored(left..column, width)),
            }
            .fill_noting(&mut self.moves);
            while row > top && column > left {
                let edit = match self.moves.get(row - 1 - top, column - 1 - left) {
                    Move::Diagonal if reference[row - 1] == recognised[column - 1] => Edit::Hit,
                    Move::Diagonal => Edit::Substitution,
                    Move::Down => Edit::Deletion,
                    Move::Across => Edit::Insertion,
                };
                row -= usize::from(edit != Edit::Insertion);
                column -= usize::from(edit != Edit::Deletion);
                self.edits.push(edit);
            }
        }
        self.edits.extend(std::iter::repeat_n(Edit::Deletion, row));
        self.edits
            .extend(std::iter::repeat_n(Edit::Insertion, column));
    }
}

/// Where `columns` are when all `width` of them are stored last first.
fn mirrored(columns: Range<usize>, width: usize) -> Range<usize> {
    width - columns.end..width - columns.start
}

fn part<'a>(labels: &'a [u32], rises: &'a mut [u8], range: Range<usize>) -> Side<'a> {
    Side {
        labels: &labels[range.clone()],
        rises: &mut rises[range],
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_size_of_a_tile_changes_nothing() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for side in 1..8 {
            let mut tiled = Aligner {
                side,
                ..Aligner::default()
            };
            for _ in 0..300 {
                let [a, b]: [Vec<_>; 2] = [(); 2].map(|()| {
                    let length = rng.next_u32() % 24;
                    (0..length).map(|_| rng.next_u32() % 4).collect()
                });
                assert_eq!(tiled.align(&a, &b).unwrap(), align(&a, &b).unwrap());
            }
        }
    }
}
