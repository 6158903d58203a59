//! A table that gives the class of a frame in one load.

use std::iter::repeat_n;

use super::utterance::Run;

/// The table has at most so many cells a label, or `LEAST_CELLS` in all. So its size follows what
/// was read, and never the size of a time.
const CELLS_PER_LABEL: u64 = 256;
const LEAST_CELLS: u64 = 1 << 22;

/// A cell covers 2^`shift` frames, which is one frame unless labels are very long. It holds their
/// class, or its largest value if they have several.
#[derive(Debug)]
pub struct ClassTable {
    cells: Cells,
    shift: u32,
}

#[derive(Debug)]
enum Cells {
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

impl ClassTable {
    /// `runs` are all the labels of a corpus of so many `frames`.
    pub fn new(runs: impl Iterator<Item = Run> + Clone, frames: u64, dimension: usize) -> Self {
        let most = (runs.clone().count() as u64 * CELLS_PER_LABEL).max(LEAST_CELLS);
        let shift = frames.div_ceil(most).next_power_of_two().ilog2();
        let count = frames.div_ceil(1 << shift) as usize;
        let cells = match dimension <= u16::MAX.into() {
            true => Cells::Narrow(fill(runs, shift, count, u16::MAX)),
            false => Cells::Wide(fill(runs, shift, count, u32::MAX)),
        };
        Self { cells, shift }
    }

    /// No frame is past the last. `search` finds the class of one whose cell does not tell.
    pub fn gather(&self, frames: &[u64], classes: &mut [u32], search: impl Fn(u64) -> u32) {
        match &self.cells {
            Cells::Narrow(cells) => look_up(cells, self.shift, u16::MAX, frames, classes, search),
            Cells::Wide(cells) => look_up(cells, self.shift, u32::MAX, frames, classes, search),
        }
    }
}

fn fill<T: Copy + TryFrom<u32>>(
    runs: impl Iterator<Item = Run>,
    shift: u32,
    count: usize,
    mixed: T,
) -> Vec<T> {
    let (mut cells, mut start) = (Vec::with_capacity(count), 0_u64);
    for run in runs {
        let end = start + u64::from(run.frames);
        cells.resize(start.div_ceil(1 << shift) as usize, mixed);
        let whole_cells = ((end >> shift) as usize).saturating_sub(cells.len());
        cells.extend(repeat_n(
            T::try_from(run.class).unwrap_or(mixed),
            whole_cells,
        ));
        start = end;
    }
    cells.resize(count, mixed);
    cells
}

#[inline(always)]
fn look_up<T: Copy + PartialEq + Into<u32>>(
    cells: &[T],
    shift: u32,
    mixed: T,
    frames: &[u64],
    classes: &mut [u32],
    search: impl Fn(u64) -> u32,
) {
    for (class, &frame) in classes.iter_mut().zip(frames) {
        *class = match cells[(frame >> shift) as usize] {
            cell if cell == mixed => search(frame),
            cell => cell.into(),
        };
    }
}
