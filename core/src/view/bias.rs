//! Values that are added to the scores, and repeat over the rows.

use super::gather::gather;
use super::scratch::Scratch;
use super::shape::Shape;
use super::sink::Sink;
use super::source::{Source, span, span_mut};
use super::stream::Stream;
use super::tile::{ROOM, Tile};
use crate::simd::{Backend, Element, FloatVector, Isa, Kernel, Real, Vector};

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

impl<T: Element> Bias<'_, T> {
    /// Adds the value at a row and column to its `score`.
    pub(super) fn add_to_one(
        &self,
        backend: Backend,
        row: usize,
        column: usize,
        score: &mut [T; 1],
    ) {
        let (place, mut value) = (
            self.shape.offset(row % self.shape.rows.max(1), column),
            *score,
        );
        self.values.read(backend, place, &mut value);
        (self.add)(backend, Stream::in_place(score), &value, self.factor);
    }
}

/// A bias, with that of the last tile laid out as its rows.
pub(super) struct HeldBias<'a, T> {
    bias: &'a Bias<'a, T>,
    values: &'a mut [T],
    /// The row and column of the first value, and how many there are.
    held: [usize; 3],
}

impl<'a, T: Element> HeldBias<'a, T> {
    pub fn new(bias: &'a Bias<'a, T>, room: &'a mut [T]) -> Self {
        Self {
            bias,
            values: room,
            held: [0; 3],
        }
    }

    /// Writes the `scores` of a tile plus their bias, and returns those.
    pub fn add<'s>(
        &mut self,
        backend: Backend,
        tile: Tile,
        scores: Stream<'s, T>,
        spare: &mut Scratch<T, ROOM>,
    ) -> &'s mut [T] {
        let Bias {
            values,
            shape,
            factor,
            add,
        } = self.bias;
        let tile = Tile {
            row: tile.row % shape.rows.max(1),
            ..tile
        };
        if shape.inner == 1
            && tile.row + tile.rows <= shape.rows
            && let Some(values) = values.as_wide()
        {
            return add(
                backend,
                scores,
                span(values, shape.offset(tile.row, tile.column), tile.len()),
                *factor,
            );
        }
        let [row, column, len] = self.held;
        if (tile.row, tile.column) != (row, column) || tile.len() > len {
            self.lay_out(backend, tile, spare);
        }
        add(backend, scores, self.values, *factor)
    }

    fn lay_out(&mut self, backend: Backend, tile: Tile, spare: &mut Scratch<T, ROOM>) {
        let (bias, period) = (self.bias, self.bias.shape.rows.max(1));
        self.held = [tile.row, tile.column, tile.len()];
        let mut done = 0;
        while done < tile.rows.min(period) {
            let row = (tile.row + done) % period;
            let part = Tile {
                row,
                rows: (period - row).min(tile.rows - done),
                ..tile
            };
            let values = span_mut(self.values, done * tile.width, part.len());
            gather(backend, bias.values, &bias.shape, part, spare, values);
            done += part.rows;
        }
        // The rest repeats what is there, in copies that double.
        while done < tile.rows {
            let (whole, count) = (
                done - done % period,
                (done - done % period).min(tile.rows - done),
            );
            if let Some((front, back)) = self.values.split_at_mut_checked(done * tile.width) {
                let from = span(front, (done - whole) * tile.width, count * tile.width);
                Stream::apart(from, Sink::new(span_mut(back, 0, from.len()))).copy();
            }
            done += count;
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
