//! Each formula with its buffers.

use super::RunningLogSumExp;
use super::formulas::{log_softmax_given_rest, rest, softmax, softmax_given_rest};
use super::layout::{Layout, Row};
use super::schedule::{Job, Outcome, PlusInfinity};
use crate::math::{Temperature, ln_1p};
use crate::simd::{Backend, FloatVector, InOut, Isa, Kernel, Real, Vector};

/// Softmax, or log-softmax if `LOG`.
#[derive(Debug)]
pub struct Normalize<'a, T, const LOG: bool> {
    pub io: InOut<'a, T>,
    pub temperature: Temperature<T>,
}

pub type Softmax<'a, T> = Normalize<'a, T, false>;
pub type LogSoftmax<'a, T> = Normalize<'a, T, true>;

impl<T: Real, const LOG: bool> Job for Normalize<'_, T, LOG> {
    type Score = T;

    /// Softmax keeps its terms, which beats working them out twice until they outgrow the caches.
    const LONG: usize = if LOG {
        2 * RunningLogSumExp::<T>::BLOCK
    } else {
        (16 << 20) / size_of::<T>()
    };

    #[inline(always)]
    fn len(&self) -> usize {
        self.io.len()
    }

    #[inline(always)]
    fn next_group<V: FloatVector<Element = T>, L: Layout<V>>(&mut self, width: usize) -> Outcome {
        if self.len() < L::ROWS * width {
            return Ok(());
        }
        let scores = &self.io.input()[..L::ROWS * width];
        let rows = L::load(scores, width);
        let max = rows.max(scores);
        if V::bits(max.equal(V::splat(T::HIGHEST))) != 0 {
            return Err(PlusInfinity);
        }
        let io = self.io.take(scores.len());
        if LOG {
            let rest = rest(&rows, io.input(), max, self.temperature);
            log_softmax_given_rest(rows, io, [max, rest], self.temperature);
        } else {
            softmax(rows, io, max, self.temperature);
        }
        Ok(())
    }

    fn next_long_row(&mut self, backend: Backend, width: usize) -> Outcome {
        let (scores, temperature) = (
            self.io.input().get(..width).unwrap_or_default(),
            self.temperature,
        );
        let (max, rest) =
            RunningLogSumExp::of(backend, scores, temperature).max_and_rest(temperature);
        if max == T::HIGHEST {
            return Err(PlusInfinity);
        }
        let job = Self {
            io: self.io.take(width),
            temperature,
        };
        backend.run(SecondPass { job, max, rest });
        Ok(())
    }

    /// In a row that holds +inf, that becomes 0 and other numbers -inf, which has the same softmax.
    #[cold]
    fn remove_infinities(&mut self, width: usize) {
        let mut rows = self.io.reborrow();
        while rows.len() > 0 {
            let mut row = rows.take(width);
            let infinite = row.input().iter().any(|&score| score >= T::HIGHEST);
            row.map(|&score| match infinite {
                true if score == T::HIGHEST => 0.into(),
                true => score - T::HIGHEST,
                false => score,
            });
        }
        self.io.read_back();
    }
}

/// Writes the results of a row whose maximum and [`rest`] are known.
struct SecondPass<'a, T, const LOG: bool> {
    job: Normalize<'a, T, LOG>,
    max: T,
    rest: T,
}

impl<T: Real, const LOG: bool> Kernel for SecondPass<'_, T, LOG> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Normalize { io, temperature } = self.job;
        let row = Row::<T::Floats<I>>::load(io.input(), io.len());
        let known = [Vector::splat(self.max), Vector::splat(self.rest)];
        if LOG {
            log_softmax_given_rest(row, io, known, temperature);
        } else {
            softmax_given_rest(row, io, known, temperature);
        }
    }
}

/// Logsumexp, with an output a row.
pub struct LogSumExp<'a, T> {
    pub scores: &'a [T],
    pub output: &'a mut [T],
}

impl<'a, T> LogSumExp<'a, T> {
    #[inline(always)]
    fn take(&mut self, rows: usize, width: usize) -> Option<(&'a [T], &'a mut [T])> {
        Some((
            self.scores.split_off(..rows * width)?,
            self.output.split_off_mut(..rows)?,
        ))
    }
}

impl<T: Real> Job for LogSumExp<'_, T> {
    type Score = T;

    const LONG: usize = 2 * RunningLogSumExp::<T>::BLOCK;

    #[inline(always)]
    fn len(&self) -> usize {
        self.scores.len()
    }

    #[inline(always)]
    fn next_group<V: FloatVector<Element = T>, L: Layout<V>>(&mut self, width: usize) -> Outcome {
        let Some((scores, output)) = self.take(L::ROWS, width) else {
            return Ok(());
        };
        let rows = L::load(scores, width);
        let max = rows.max(scores);
        let results = (max + ln_1p(rest(&rows, scores, max, Temperature::one()))).to_array();
        output
            .iter_mut()
            .zip(results.as_ref())
            .for_each(|(output, &result)| *output = result);
        Ok(())
    }

    fn next_long_row(&mut self, backend: Backend, width: usize) -> Outcome {
        if let Some((scores, [output])) = self.take(1, width) {
            *output = RunningLogSumExp::of(backend, scores, Temperature::one()).log_of_sum();
        }
        Ok(())
    }
}
