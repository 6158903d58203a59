//! Rows of a strided axis as they lie: side by side, so that each takes a lane with no transposing.

use super::shape::Shape;
use super::source::span;
use super::stream::Stream;
use crate::simd::{Element, FloatVector, HAS_VECTORS, Lanes, prefetch};

/// The most lanes in a strip.
pub const STRIP: usize = 256;

/// Some rows of one slab. Line after line, it has their next scores.
///
/// A slab of few rows would leave lanes idle. Then a line is several scores of each row, a power of
/// two, and lane `i` belongs to row `i % rows`.
#[derive(Clone, Copy)]
pub struct Strip {
    pub row: usize,
    pub rows: usize,
    pub lanes: usize,
    start: usize,
    /// From the first score to the end of the last.
    len: usize,
    /// From one line to the next.
    stride: usize,
}

impl Strip {
    /// Cuts a strided axis into strips, unless its slabs are so small that transposing is faster.
    pub fn all(shape: Shape) -> Option<impl Iterator<Item = Self>> {
        let Shape { inner, width, .. } = shape;
        if !HAS_VECTORS
            || inner < 2
            || (inner < 32 && width * inner < 1024)
            || width > u32::MAX as usize
        {
            return None;
        }
        let (mut row, mut lanes) = (0, inner);
        while lanes <= STRIP / 2 && lanes * 16 <= width * inner {
            lanes *= 2;
        }
        Some(core::iter::from_fn(move || {
            let rows = STRIP.min(inner - row % inner.max(1));
            let strip = (row < shape.rows).then(|| Self {
                row,
                rows,
                lanes: if rows == inner { lanes } else { rows },
                start: shape.offset(row, 0),
                len: (width - 1) * inner + rows,
                stride: lanes,
            });
            row += rows;
            strip
        }))
    }

    /// How many scores a row has, with its share of padding.
    pub fn padded_width(self) -> usize {
        self.len.div_ceil(self.stride.max(1)) * (self.lanes / self.rows.max(1))
    }

    /// Each line's index, start and length. The last may be short.
    #[inline(always)]
    fn lines(self) -> impl Iterator<Item = (usize, usize, usize)> {
        (0..self.len.div_ceil(self.stride.max(1))).map(move |line| {
            let at = line * self.stride;
            (line, self.start + at, self.lanes.min(self.len - at))
        })
    }

    /// Shows `visit` each vector, after the index of its line and its index in that. Lanes past a
    /// line's end hold `padding`.
    #[inline(always)]
    pub fn read<V: FloatVector>(
        self,
        scores: &[V::Element],
        padding: V::Element,
        mut visit: impl FnMut(usize, usize, V),
    ) {
        for (index, start, len) in self.lines() {
            let line = span(scores, start, len);
            let whole = V::Array::split(line);
            for (group, lanes) in whole.iter().enumerate() {
                // A line is too short for the CPU to see the next strip coming.
                prefetch(
                    core::ptr::from_ref(lanes)
                        .cast::<V::Element>()
                        .wrapping_add(STRIP),
                );
                visit(index, group, V::load(lanes));
            }
            if let Some(rest @ [_, ..]) = line.get(whole.len() * V::LANES..) {
                visit(index, whole.len(), V::load_partial(rest, padding));
            }
        }
    }

    /// Like [`Self::read`], with -inf for padding, and writes what `change` returns.
    #[inline(always)]
    pub fn map<'a, V: FloatVector>(
        self,
        mut all: Stream<'a, V::Element>,
        mut change: impl FnMut(usize, usize, V) -> V,
    ) -> Written<'a, V::Element> {
        for (index, start, len) in self.lines() {
            let (mut line, mut group) = (all.span(start, len), 0);
            while let Some(mut vector) = line.next(V::LANES) {
                prefetch(vector.sink.as_ptr().wrapping_add(STRIP));
                let results = change(index, group, V::load_last(vector.source(), Element::LOWEST));
                vector.sink().store_last(results);
                group += 1;
            }
            if line.len() > 0 {
                let results = change(
                    index,
                    group,
                    V::load_partial(line.source(), Element::LOWEST),
                );
                line.sink().store_last(results);
            }
        }
        Written(
            self,
            Stream {
                source: all.sink,
                ..all
            },
        )
    }
}

/// The results of a strip. Only its own lines may be read: the slots between can be uninitialised.
pub struct Written<'a, T>(Strip, Stream<'a, T>);

impl<T: Element> Written<'_, T> {
    #[inline(always)]
    pub fn map<V: FloatVector<Element = T>>(self, change: impl FnMut(usize, usize, V) -> V) {
        self.0.map(self.1, change);
    }
}
