//! Softmax of rows so short that each takes a lane. None needs folding, and no lane idles.

use crate::math::{Temperature, exp};
use crate::simd::{FloatVector, Isa, Kernel, Real, Vector, unroll};
use crate::softmax::formulas::{any_infinite, finite, lanes_without_infinity};
use crate::softmax::job::Job;

/// Wider rows are faster in blocks, and alone along the lanes.
pub const WIDEST: usize = 7;

/// Does groups of as many rows as there are lanes.
pub struct Groups<'a, 'b, T, const W: usize>(pub &'a mut Job<'b, T>);

impl<T: Real, const W: usize> Kernel for Groups<'_, '_, T, W> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let temperature = self.0.temperature;
        self.0.stream.map_columns::<T::Floats<I>, W, _, _>(
            #[inline(always)]
            |columns| gaps(columns, W),
            #[inline(always)]
            |gaps| terms(gaps, W, temperature),
            #[inline(always)]
            |terms| shares(terms, W),
        );
    }
}

/// Does one row in every lane, for the same bits as in a group.
pub struct Alone<'a, 'b, T>(pub &'a mut Job<'b, T>);

impl<T: Real> Kernel for Alone<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Job {
            stream,
            temperature,
            ..
        } = self.0;
        let (scores, width) = (stream.source(), stream.len());
        let mut columns = [T::Floats::<I>::zero(); WIDEST];
        each(
            &mut columns,
            width,
            #[inline(always)]
            |index, column| *column = Vector::splat(scores[index]),
        );
        let mut columns = shares(terms(gaps(columns, width), width, *temperature), width);
        let mut sink = stream.sink();
        each(
            &mut columns,
            width,
            #[inline(always)]
            |_, column| sink.extend([column.first()]),
        );
    }
}

/// Each score less its row's maximum.
#[inline(always)]
fn gaps<V: FloatVector, const W: usize>(mut columns: [V; W], width: usize) -> [V; W] {
    let mut max = finite(columns[0]);
    each(
        &mut columns,
        width,
        #[inline(always)]
        |index, column| {
            if index > 0 {
                max = max.fast_max(*column)
            }
        },
    );
    if any_infinite(max) {
        for column in &mut columns {
            *column = lanes_without_infinity(*column, max).0;
        }
        max = lanes_without_infinity(max, max).1;
    }
    each(
        &mut columns,
        width,
        #[inline(always)]
        |_, column| *column = *column - max,
    );
    columns
}

/// The terms, and one over their sum.
#[inline(always)]
fn terms<V: FloatVector, const W: usize>(
    mut columns: [V; W],
    width: usize,
    temperature: Temperature<V::Element>,
) -> ([V; W], V) {
    let mut sum = V::splat((-0.0).into());
    each(
        &mut columns,
        width,
        #[inline(always)]
        |_, column| {
            *column = exp(*column, temperature);
            sum = sum + *column;
        },
    );
    // Only the sum of a fully masked row is below 1, and its zeros must not become 0 / 0.
    (columns, V::one() / V::one().fast_max(sum))
}

#[inline(always)]
fn shares<V: FloatVector, const W: usize>(
    (mut columns, factor): ([V; W], V),
    width: usize,
) -> [V; W] {
    each(
        &mut columns,
        width,
        #[inline(always)]
        |_, column| *column = *column * factor,
    );
    columns
}

/// Visits the first `width` columns in straight-line code, which keeps them in registers.
#[inline(always)]
fn each<V, const W: usize>(
    columns: &mut [V; W],
    width: usize,
    mut visit: impl FnMut(usize, &mut V),
) {
    unroll::<W>(
        #[inline(always)]
        |index| {
            if index < width {
                visit(index, &mut columns[index]);
            }
        },
    );
}
