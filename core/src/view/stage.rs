//! Turns rows of any layout and type into plain ones, a tile at a time, and results back.
//!
//! So the kernels are compiled for plain rows alone.

use super::scratch::Scratch;
use super::shape::Shape;
use super::sink::Sink;
use super::source::{Source, SourceAndSink, span, span_mut};
use super::stream::Stream;
use super::tile::Tile;
use super::transpose::{Grids, transpose};
use crate::simd::{Backend, Element, FloatVector, HAS_VECTORS, Isa, Kernel, Real, Vector};

/// The most scores in a tile.
pub const ROOM: usize = if HAS_VECTORS { 4096 } else { 32 };

/// How a call sees its scores.
pub struct View<'a, T> {
    pub backend: Backend,
    pub shape: Shape,
    pub bias: Option<Bias<'a, T>>,
}

impl<T> View<'_, T> {
    /// Whether a kernel can take the rows as they are, if they are of its type.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.bias.is_none() && self.shape.is_dense()
    }

    #[inline(always)]
    pub fn dense(backend: Backend, rows: usize, width: usize) -> Self {
        Self {
            backend,
            shape: Shape::dense(rows, width),
            bias: None,
        }
    }
}

impl<T: Element> View<'_, T> {
    /// One score, with its bias. One that its row does not see is the lowest.
    pub fn score(&self, source: &dyn Source<T>, row: usize, column: usize) -> T {
        let (mut score, mut value) = ([T::LOWEST], [T::LOWEST]);
        if column < self.shape.seen(row) {
            source.read(self.backend, self.shape.offset(row, column), &mut score);
            if let Some(bias) = &self.bias {
                let place = bias.shape.offset(row % bias.shape.rows.max(1), column);
                bias.values.read(self.backend, place, &mut value);
                (bias.add)(
                    self.backend,
                    Stream::in_place(&mut score),
                    &value,
                    bias.factor,
                );
            }
        }
        score[0]
    }
}

/// Values that repeat over the rows.
pub struct Bias<'a, T> {
    values: &'a dyn Source<T>,
    shape: Shape,
    factor: T,
    /// Only floats have a bias, but a stage serves integers too.
    add: for<'b> fn(Backend, Stream<'b, T>, &[T], T) -> &'b mut [T],
}

impl<'a, T: Real> Bias<'a, T> {
    /// The kernels divide by the `temperature`, so a bias that is to come after it is multiplied.
    pub fn new(values: &'a dyn Source<T>, shape: Shape, temperature: T) -> Self {
        let add = add_times::<T>;
        Self {
            values,
            shape,
            factor: temperature,
            add,
        }
    }
}

/// The stack that a [`Stage`] works in.
pub struct Room<T>([Scratch<T, ROOM>; 3]);

impl<T: Copy> Room<T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([Scratch::new(), Scratch::new(), Scratch::new()])
    }
}

pub struct Stage<'a, T> {
    view: &'a View<'a, T>,
    /// The tile that was loaded last.
    tile: &'a mut [T],
    /// For a tile that is both converted and transposed, between the two.
    spare: &'a mut Scratch<T, ROOM>,
    bias: &'a mut [T],
    /// The first row and column of the bias that is held, and its length.
    held: [usize; 3],
}

impl<'a, T: Element> Stage<'a, T> {
    pub fn new(view: &'a View<'a, T>, Room([tile, spare, bias]): &'a mut Room<T>) -> Self {
        let len = (view.shape.rows * view.shape.width).min(ROOM);
        Self {
            view,
            tile: tile.filled(len, T::LOWEST),
            spare,
            bias: bias.filled(if view.bias.is_some() { len } else { 0 }, T::LOWEST),
            held: [0; 3],
        }
    }

    /// Whether a tile's scores follow one another.
    fn is_contiguous(&self, tile: Tile) -> bool {
        let shape = &self.view.shape;
        shape.inner == 1 && (tile.rows == 1 || shape.stride == tile.width)
    }

    fn is_masked(&self, tile: Tile) -> bool {
        let shape = &self.view.shape;
        shape.queries > 1 && (tile.rows > 1 || shape.seen(tile.row) < tile.column + tile.width)
    }

    /// A tile's scores where they lie, if they are plain there.
    fn in_source<'s>(&self, source: &'s dyn Source<T>, tile: Tile) -> Option<&'s [T]> {
        let is_plain =
            self.is_contiguous(tile) && !self.is_masked(tile) && self.view.bias.is_none();
        let start = self.view.shape.offset(tile.row, tile.column);
        source
            .as_wide()
            .filter(|_| is_plain)
            .map(|scores| span(scores, start, tile.len()))
    }

    /// A tile's scores and slots, if a kernel can work on them where they lie. Scores with a bias go
    /// to their slots first.
    pub fn in_sink<'s>(
        &mut self,
        io: &'s mut dyn SourceAndSink<T>,
        tile: Tile,
    ) -> Option<Stream<'s, T>> {
        let is_plain = self.is_contiguous(tile) && !self.is_masked(tile);
        let mut stream = io.as_wide_stream().filter(|_| is_plain)?;
        stream.take(self.view.shape.offset(tile.row, tile.column));
        let stream = stream.take(tile.len());
        let Some(bias) = &self.view.bias else {
            return Some(stream);
        };
        let mut pieces = tile.pieces(ROOM);
        Some(Stream::in_place(stream.map_in_parts(ROOM, |part| {
            self.hold_bias(bias, pieces.next().unwrap_or(tile));
            (bias.add)(self.view.backend, part, self.bias, bias.factor)
        })))
    }

    /// The scores of a tile that fits, as plain rows. Those that a row does not see are `unseen`.
    pub fn read<'s>(&'s mut self, source: &'s dyn Source<T>, tile: Tile, unseen: T) -> &'s [T] {
        match self.in_source(source, tile) {
            Some(scores) => scores,
            None => self.load(source, tile, unseen),
        }
    }

    /// [`Self::read`], unless the tile is one row that must go in pieces.
    pub fn whole<'s>(
        &'s mut self,
        source: &'s dyn Source<T>,
        tile: Tile,
        unseen: T,
    ) -> Option<&'s [T]> {
        match self.in_source(source, tile) {
            None if tile.len() <= ROOM => Some(self.load(source, tile, unseen)),
            plain => plain,
        }
    }

    /// [`Self::read`], always into the stage, where a kernel can turn them into results.
    pub fn load(&mut self, source: &dyn Source<T>, tile: Tile, unseen: T) -> &mut [T] {
        let View {
            backend,
            shape,
            bias,
        } = self.view;
        let direct = source
            .as_wide()
            .filter(|_| bias.is_some() && self.is_contiguous(tile));
        if let Some(bias) = bias {
            self.hold_bias(bias, tile);
        }
        let scores = span_mut(self.tile, 0, tile.len());
        let stream = match direct {
            Some(all) => Stream::apart(
                span(all, shape.offset(tile.row, tile.column), tile.len()),
                Sink::new(scores),
            ),
            None => {
                gather(*backend, source, shape, tile, self.spare, scores);
                Stream::in_place(scores)
            }
        };
        if let Some(bias) = bias {
            (bias.add)(*backend, stream, self.bias, bias.factor);
        }
        self.mask(tile, unseen)
    }

    /// Overwrites what the rows of the loaded tile do not see.
    pub fn mask(&mut self, tile: Tile, unseen: T) -> &mut [T] {
        let (is_masked, shape) = (self.is_masked(tile), &self.view.shape);
        let scores = span_mut(self.tile, 0, tile.len());
        if is_masked {
            let mut seen = shape.seen(tile.row);
            for row in scores.chunks_mut(tile.width.max(1)) {
                row.iter_mut()
                    .skip(seen.saturating_sub(tile.column))
                    .for_each(|score| *score = unseen);
                seen = if seen < shape.width {
                    seen + 1
                } else {
                    seen + 1 - shape.queries
                };
            }
        }
        scores
    }

    /// Writes what the loaded tile now holds.
    pub fn store(&mut self, io: &mut dyn SourceAndSink<T>, tile: Tile) {
        let (backend, shape) = (self.view.backend, &self.view.shape);
        let (results, start) = (
            span(self.tile, 0, tile.len()),
            shape.offset(tile.row, tile.column),
        );
        let lines = Lines::of(shape, tile);
        if shape.inner == 1 {
            return lines
                .each(|at, from, len| io.write(backend, start + at, span(results, from, len)));
        }
        if let Some(mut stream) = io.as_wide_stream() {
            stream.take(start);
            return transpose(
                results,
                stream.sink(),
                slabs(shape, tile, shape.inner).inverse(),
            );
        }
        let spare = self.spare.filled(tile.len(), T::LOWEST);
        transpose(
            results,
            Sink::new(spare),
            slabs(shape, tile, tile.rows.min(shape.inner)).inverse(),
        );
        lines.each(|at, from, len| io.write(backend, start + at, span(spare, from, len)));
    }

    /// Gives the same `result` to the scores of a row that come after its tile.
    pub fn store_after(&mut self, io: &mut dyn SourceAndSink<T>, tile: Tile, result: T) {
        let (column, width) = (tile.width, self.view.shape.width - tile.width);
        for piece in (Tile {
            column,
            width,
            ..tile
        })
        .pieces(ROOM)
        {
            if let Some(mut stream) = io.as_wide_stream() {
                let mut slots =
                    stream.span(self.view.shape.offset(piece.row, piece.column), piece.width);
                slots.sink().filled(result);
            } else {
                span_mut(self.tile, 0, piece.width).fill(result);
                self.store(io, piece);
            }
        }
    }

    /// Lays out the bias of a tile, unless that of the one before will do.
    fn hold_bias(&mut self, bias: &Bias<T>, tile: Tile) {
        let period = bias.shape.rows.max(1);
        let wanted = [tile.row % period, tile.column, tile.len()];
        if wanted[..2] == self.held[..2] && wanted[2] <= self.held[2] {
            return;
        }
        self.held = wanted;
        let mut done = 0;
        while done < tile.rows.min(period) {
            let row = (tile.row + done) % period;
            let part = Tile {
                row,
                rows: (period - row).min(tile.rows - done),
                ..tile
            };
            let values = span_mut(self.bias, done * tile.width, part.len());
            gather(
                self.view.backend,
                bias.values,
                &bias.shape,
                part,
                self.spare,
                values,
            );
            done += part.rows;
        }
        // The rest repeats what is there, in copies that double.
        while done < tile.rows {
            let (whole, count) = (
                done - done % period,
                (done - done % period).min(tile.rows - done),
            );
            if let Some((front, back)) = self.bias.split_at_mut_checked(done * tile.width) {
                let from = span(front, (done - whole) * tile.width, count * tile.width);
                Stream::apart(from, Sink::new(span_mut(back, 0, from.len()))).copy();
            }
            done += count;
        }
    }
}

/// Copies a tile's scores to `rows`, as plain rows.
fn gather<T: Element>(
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

fn add_times<'a, T: Real>(
    backend: Backend,
    scores: Stream<'a, T>,
    bias: &[T],
    factor: T,
) -> &'a mut [T] {
    backend.run(AddTimes(scores, bias, factor))
}

struct AddTimes<'a, 'b, T>(Stream<'a, T>, &'b [T], T);

impl<'a, T: Real> Kernel for AddTimes<'a, '_, T> {
    type Output = &'a mut [T];

    #[inline(always)]
    fn run<I: Isa>(self) -> &'a mut [T] {
        let (factor, Self(scores, bias, _)) = (T::Floats::<I>::splat(self.2), self);
        scores.map_beside(
            bias,
            #[inline(always)]
            |scores, bias: T::Floats<I>| bias.mul_add(factor, scores),
        )
    }
}
