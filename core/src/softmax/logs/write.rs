//! The results, from each row's logs.

use super::sheet::Sheet;
use crate::math::Temperature;
use crate::simd::{
    Backend, FloatVector, HAS_VECTORS, Isa, Kernel, Lane, Real, Vector, spread_over_rows,
    with_const_width, with_short_loops,
};
use crate::softmax::formulas::{Logs, without_infinity};
use crate::softmax::job::{Job, Matrix};
use crate::view::{Sink, Stream};

/// Writes the logsumexp of each row of a block, and moves the sink on.
pub struct LogSumExp<'a, 'b, T>(
    pub &'a Sheet<T>,
    pub &'a Matrix<'a, T>,
    pub &'a mut Sink<'b, T>,
);

impl<T: Real> Kernel for LogSumExp<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(sheet, block, output) = self;
        let (rows, lanes) = (
            block.scores.len() / block.width.max(1),
            T::Floats::<I>::LANES,
        );
        let mut output = output.take(rows);
        for group in 0..rows.div_ceil(lanes) {
            let results = sheet
                .get::<T::Floats<I>>(group)
                .logsumexp(block.temperature);
            output.take(lanes).store_last(results);
        }
    }
}

/// Writes the log-softmax of a block.
pub fn log_softmax<T: Real>(backend: Backend, sheet: &Sheet<T>, block: &mut Job<T>) {
    if HAS_VECTORS && !sheet.has_infinity && block.width < 512 {
        return backend.run(Together(sheet, block));
    }
    for row in 0..block.stream.len() / block.width.max(1) {
        backend.run(Alone(sheet.get(row), &mut block.take(1)));
    }
}

struct Together<'a, 'b, T>(&'a Sheet<T>, &'a mut Job<'b, T>);

impl<T: Real> Kernel for Together<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        together::<T::Floats<I>>(self.0, self.1);
    }
}

#[inline(always)]
fn together<V: FloatVector>(sheet: &Sheet<V::Element>, block: &mut Job<V::Element>) {
    let (mut stream, temperature) = (block.stream.reborrow(), block.temperature);
    let mut row = with_const_width!(
        block.width, W <= 3 * V::LANES / 2 => narrow::<V, W>(sheet, &mut stream, temperature),
        else 0
    );
    with_short_loops::<V, 4>(
        block.width,
        #[inline(always)]
        |width| {
            while let Some(scores) = stream.next(width) {
                let offsets = Logs::<V>::splat(sheet.get(row)).offsets();
                scores.map(
                    #[inline(always)]
                    |scores| Logs::log_softmax(scores, offsets, temperature),
                );
                row += 1;
            }
        },
    );
}

/// Does each whole group as one array, so that no lane idles. Returns how many rows that was.
#[inline(always)]
fn narrow<V: FloatVector, const W: usize>(
    sheet: &Sheet<V::Element>,
    stream: &mut Stream<V::Element>,
    temperature: Temperature<V::Element>,
) -> usize {
    let groups = stream.len() / (V::LANES * W);
    for group in 0..groups {
        let [half_max, log_sum] = sheet.get::<V>(group).offsets();
        stream.map_next::<V, W>(
            #[inline(always)]
            |index, scores| {
                let half_max = spread_over_rows::<V, W>(half_max, index);
                let log_sum = spread_over_rows::<V, W>(log_sum, index);
                Logs::log_softmax(scores, [half_max, log_sum], temperature)
            },
        );
    }
    groups * V::LANES
}

/// Does a job of one row.
pub struct Alone<'a, 'b, T>(pub Logs<Lane<T>>, pub &'a mut Job<'b, T>);

impl<T: Real> Kernel for Alone<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let (logs, temperature) = (Logs::<T::Floats<I>>::splat(self.0), self.1.temperature);
        let (row, max) = without_infinity(self.1.stream.reborrow(), logs.max);
        let offsets = Logs { max, ..logs }.offsets();
        row.map_aligned(
            #[inline(always)]
            |scores| Logs::log_softmax(scores, offsets, temperature),
        );
    }
}
