//! Copies between a tile where it lies and plain rows.
//!
//! One that is both converted and transposed rests in a `spare` between the two.

use super::scratch::Scratch;
use super::shape::Shape;
use super::sink::Sink;
use super::source::{Source, SourceAndSink, span, span_mut};
use super::tile::{ROOM, Tile};
use super::transpose::{Grids, transpose};
use crate::simd::{Backend, Element};

/// Copies a tile's scores to `rows`, as plain rows.
pub fn gather<T: Element>(
    backend: Backend,
    source: &dyn Source<T>,
    shape: &Shape,
    tile: Tile,
    spare: &mut Scratch<T, ROOM>,
    rows: &mut [T],
) {
    let (start, lines) = (shape.offset(tile.row, tile.column), Lines::of(shape, tile));
    if shape.inner == 1 {
        return lines.each(|at, to, len| source.read(backend, start + at, span_mut(rows, to, len)));
    }
    if let Some(scores) = source.as_wide().and_then(|scores| scores.get(start..)) {
        return transpose(scores, Sink::new(rows), slabs(shape, tile, shape.inner));
    }
    let spare = spare.filled(tile.len(), T::LOWEST);
    lines.each(|at, to, len| source.read(backend, start + at, span_mut(spare, to, len)));
    transpose(
        spare,
        Sink::new(rows),
        slabs(shape, tile, tile.rows.min(shape.inner)),
    );
}

/// The inverse of [`gather`].
pub fn scatter<T: Element>(
    backend: Backend,
    io: &mut dyn SourceAndSink<T>,
    shape: &Shape,
    tile: Tile,
    spare: &mut Scratch<T, ROOM>,
    results: &[T],
) {
    let start = shape.offset(tile.row, tile.column);
    let lines = Lines::of(shape, tile);
    if shape.inner == 1 {
        return lines.each(|at, from, len| io.write(backend, start + at, span(results, from, len)));
    }
    if let Some(mut stream) = io.as_wide_stream() {
        stream.take(start);
        return transpose(
            results,
            stream.sink(),
            slabs(shape, tile, shape.inner).inverse(),
        );
    }
    let spare = spare.filled(tile.len(), T::LOWEST);
    transpose(
        results,
        Sink::new(spare),
        slabs(shape, tile, tile.rows.min(shape.inner)).inverse(),
    );
    lines.each(|at, from, len| io.write(backend, start + at, span(spare, from, len)));
}

/// A tile of a strided axis as grids, whose lines are its columns and lie `stride` apart.
fn slabs(shape: &Shape, tile: Tile, stride: usize) -> Grids {
    Grids {
        count: tile.rows.div_ceil(shape.inner.max(1)),
        lines: tile.width,
        len: tile.rows.min(shape.inner),
        from_stride: stride,
        to_stride: tile.width,
    }
}

/// The stretches of a tile that lie together in memory.
struct Lines {
    count: usize,
    len: usize,
    stride: usize,
}

impl Lines {
    fn of(shape: &Shape, tile: Tile) -> Self {
        let (count, len, stride) = match shape.inner {
            1 if shape.stride != tile.width => (tile.rows, tile.width, shape.stride),
            inner if tile.rows < inner => (tile.width, tile.rows, inner),
            _ => (1, tile.len(), 0),
        };
        Self { count, len, stride }
    }

    /// Gives `visit` each one's place from the tile's start, its place with no gaps, and its length.
    fn each(&self, mut visit: impl FnMut(usize, usize, usize)) {
        for line in 0..self.count {
            visit(line * self.stride, line * self.len, self.len);
        }
    }
}
