//! Turns rows of any layout and type into plain ones, a tile at a time, and results back.
//!
//! So the kernels are compiled for plain rows alone.

use super::bias::HeldBias;
use super::gather::{gather, scatter};
use super::scores::View;
use super::scratch::Scratch;
use super::sink::Sink;
use super::source::{Source, SourceAndSink, span, span_mut};
use super::stream::Stream;
use super::tile::{ROOM, Tile};
use crate::invariant::Assured;
use crate::simd::Element;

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
    spare: &'a mut Scratch<T, ROOM>,
    bias: Option<HeldBias<'a, T>>,
}

impl<'a, T: Element> Stage<'a, T> {
    pub fn new(view: &'a View<'a, T>, Room([tile, spare, bias]): &'a mut Room<T>) -> Self {
        let len = (view.shape.rows * view.shape.width).min(ROOM);
        Self {
            view,
            tile: tile.filled(len, T::LOWEST),
            spare,
            bias: view
                .bias
                .as_ref()
                .map(|values| HeldBias::new(values, bias.filled(len, T::LOWEST))),
        }
    }

    /// Whether a tile's scores follow one another.
    fn is_contiguous(&self, tile: Tile) -> bool {
        let shape = &self.view.shape;
        shape.inner == 1 && (tile.rows == 1 || shape.stride == tile.width)
    }

    fn is_masked(&self, tile: Tile) -> bool {
        let shape = &self.view.shape;
        shape.queries > 1 && (tile.rows > 1 || tile.seen < tile.column + tile.width)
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
        let Some(bias) = &mut self.bias else {
            return Some(stream);
        };
        let mut pieces = tile.pieces(ROOM);
        Some(Stream::in_place(stream.map_in_parts(ROOM, |part| {
            bias.add(
                self.view.backend,
                pieces.next().assured_or(tile),
                part,
                self.spare,
            )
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
        let View { backend, shape, .. } = self.view;
        let direct = source
            .as_wide()
            .filter(|_| self.bias.is_some() && self.is_contiguous(tile));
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
        if let Some(bias) = &mut self.bias {
            bias.add(*backend, tile, stream, self.spare);
        }
        self.mask(tile, unseen, |_| true)
    }

    /// Overwrites what the rows of the loaded tile do not see, in each that `needs` it.
    #[inline(always)]
    pub fn mask(&mut self, tile: Tile, unseen: T, needs: impl Fn(&[T]) -> bool) -> &mut [T] {
        let (is_masked, shape, mut seen) = (self.is_masked(tile), &self.view.shape, tile.seen);
        let rows = span_mut(self.tile, 0, tile.len());
        for row in rows.chunks_mut(tile.width.max(1)).take_while(|_| is_masked) {
            if needs(row)
                && let Some(hidden) = row.get_mut(seen.saturating_sub(tile.column)..)
            {
                hidden.fill(unseen);
            }
            seen = if seen < shape.width {
                seen + 1
            } else {
                seen + 1 - shape.queries
            };
        }
        rows
    }

    /// Writes what the loaded tile now holds.
    pub fn store(&mut self, io: &mut dyn SourceAndSink<T>, tile: Tile) {
        let results = span(self.tile, 0, tile.len());
        scatter(
            self.view.backend,
            io,
            &self.view.shape,
            tile,
            self.spare,
            results,
        );
    }

    /// Gives the same `result` to the scores of a row that come after its tile.
    pub fn store_after(&mut self, io: &mut dyn SourceAndSink<T>, tile: Tile, result: T) {
        let (column, width) = (tile.width, self.view.shape.width - tile.width);
        let after = Tile {
            column,
            width,
            ..tile
        };
        if self.is_contiguous(after)
            && let Some(mut stream) = io.as_wide_stream()
        {
            let start = self.view.shape.offset(tile.row, column);
            stream.span(start, width).sink().filled(result);
            return;
        }
        for piece in after.pieces(ROOM) {
            span_mut(self.tile, 0, piece.width).fill(result);
            self.store(io, piece);
        }
    }
}
