//! The formulas, each written once for every layout.

use super::RunningLogSumExp;
use super::layout::{Layout, Row};
use super::schedule::Job;
use crate::math::{Temperature, exp, ln_1p};
use crate::simd::{Backend, Element, FloatVector, InOut, Isa, Kernel, Lane, Real, Vector};

/// Softmax, or log-softmax if `LOG`.
pub struct Normalize<'a, T, const LOG: bool> {
    pub io: InOut<'a, T>,
    pub temperature: Temperature<T>,
}

impl<T: Real, const LOG: bool> Job for Normalize<'_, T, LOG> {
    type Score = T;

    /// Softmax keeps its terms, which beats working them out twice until they outgrow the caches.
    const LONG: usize = if LOG {
        RunningLogSumExp::<T>::BLOCK
    } else {
        (16 << 20) / size_of::<T>()
    };

    #[inline(always)]
    fn len(&self) -> usize {
        self.io.len()
    }

    #[inline(always)]
    fn take(&mut self, rows: usize, width: usize) -> Self {
        Self {
            io: self.io.take(rows * width),
            ..*self
        }
    }

    #[inline(always)]
    fn group<V: FloatVector<Element = T>, L: Layout<V>>(mut self, width: usize) {
        let (mut rows, max) = loop {
            let rows = L::load(self.io.input(), width);
            let max = rows.max(self.io.input());
            if V::bits(max.equal(V::splat(T::HIGHEST))) == 0 {
                break (rows, finite(max));
            }
            level_infinities(self.io.reborrow(), width);
            self.io.read_back();
        };
        let temperature = self.temperature;
        if LOG {
            let rest = rest(&rows, self.io.input(), max, temperature);
            self.write_logs(&rows, max, rest);
        } else {
            let sum = rows.replace_and_sum(
                &mut self.io,
                max,
                #[inline(always)]
                |score, max| exp(score - max, temperature),
            );
            // Only the sum of a fully masked row is below 1, and its zeros must not become 0 / 0.
            let factor = V::one() / (sum + V::splat(T::MIN_POSITIVE));
            rows.write(
                self.io,
                [factor],
                #[inline(always)]
                |term, [factor]| term * factor,
            );
        }
    }

    fn long_row(mut self, backend: Backend) {
        loop {
            let sum = RunningLogSumExp::of(backend, self.io.input(), self.temperature);
            let (max, rest) = sum.max_and_rest(self.temperature);
            if max != T::HIGHEST {
                return backend.run(SecondPass {
                    job: self,
                    max,
                    rest,
                });
            }
            let width = self.io.len();
            level_infinities(self.io.reborrow(), width);
            self.io.read_back();
        }
    }
}

impl<T: Real, const LOG: bool> Normalize<'_, T, LOG> {
    /// Writes `(score - max) / t - ln(1 + rest)`.
    #[inline(always)]
    fn write_logs<V: FloatVector<Element = T>>(self, rows: &impl Layout<V>, max: V, rest: V) {
        // Halving first keeps a gap finite that only the temperature brings back into range.
        let half = V::splat(0.5.into());
        let scale = V::splat(self.temperature.inverse * 2.into());
        rows.write(
            self.io,
            [max * half, ln_1p(rest)],
            #[inline(always)]
            |score, [half_max, log_sum]| score.mul_sub(half, half_max).mul_sub(scale, log_sum),
        );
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
        let Self { job, max, rest } = self;
        let row = Row::<T::Floats<I>>::load(job.io.input(), job.len());
        let max = finite(Vector::splat(max));
        if LOG {
            job.write_logs(&row, max, Vector::splat(rest));
        } else {
            let factor = Vector::splat(T::from(1) / (rest + 1.into()));
            row.write(
                job.io,
                [],
                #[inline(always)]
                |score, []| exp(score - max, job.temperature) * factor,
            );
        }
    }
}

/// Logsumexp, with an output a row.
pub struct LogSumExp<'a, T> {
    pub scores: &'a [T],
    pub output: &'a mut [T],
}

impl<T: Real> Job for LogSumExp<'_, T> {
    type Score = T;

    const LONG: usize = RunningLogSumExp::<T>::BLOCK;

    #[inline(always)]
    fn len(&self) -> usize {
        self.scores.len()
    }

    #[inline(always)]
    fn take(&mut self, rows: usize, width: usize) -> Self {
        Self {
            scores: self.scores.split_off(..rows * width).unwrap_or_default(),
            output: self.output.split_off_mut(..rows).unwrap_or_default(),
        }
    }

    #[inline(always)]
    fn group<V: FloatVector<Element = T>, L: Layout<V>>(self, width: usize) {
        let (max, rest) = max_and_rest::<V, L>(self.scores, width, Temperature::one());
        let results = (max + ln_1p(rest)).to_array();
        for (output, &result) in self.output.iter_mut().zip(&results.as_ref()[..L::ROWS]) {
            *output = result;
        }
    }

    fn long_row(self, backend: Backend) {
        self.output
            .fill(RunningLogSumExp::of(backend, self.scores, Temperature::one()).value());
    }
}

/// Logsumexp of two scores.
pub fn logaddexp_of<T: Real>(a: T, b: T) -> T {
    let (max, min) = (Lane(a).max(Lane(b)), Lane(a).min(Lane(b)));
    // Equal infinities are no gap apart, though their difference is NaN.
    let gap = (min - max).zero_unless(a != b);
    (max + ln_1p(exp(gap, Temperature::one()))).0
}

/// Each row's maximum and [`rest`].
#[inline(always)]
pub fn max_and_rest<V: FloatVector, L: Layout<V>>(
    scores: &[V::Element],
    width: usize,
    temperature: Temperature<V::Element>,
) -> (V, V) {
    let rows = L::load(scores, width);
    let max = rows.max(scores);
    (max, rest(&rows, scores, finite(max), temperature))
}

/// The sum of `exp((score - max) / t)` over all of a row's scores but one greatest.
///
/// That one's term is 1, beside which the others could vanish. So the scores that tie for the
/// maximum are counted, not added. This also serves a maximum of +inf.
#[inline(always)]
fn rest<V: FloatVector>(
    rows: &impl Layout<V>,
    scores: &[V::Element],
    max: V,
    temperature: Temperature<V::Element>,
) -> V {
    let [lower, ties] = rows.sums(
        scores,
        max,
        #[inline(always)]
        |score, max| {
            let tie = score.equal(max);
            let gap = V::select(tie, V::splat(Element::LOWEST), score - max);
            [exp(gap, temperature), V::one().zero_unless(tie)]
        },
    );
    lower + (ties - V::one()).fast_max(V::zero())
}

/// Lifts the maximum of a fully masked row off -inf, so that its gaps are -inf and not NaN.
#[inline(always)]
fn finite<V: FloatVector>(max: V) -> V {
    max.fast_max(V::splat(Real::MIN))
}

/// Copies rows to the output. In those that hold +inf, that becomes 0 and other numbers -inf,
/// which has the same softmax.
#[cold]
fn level_infinities<T: Real>(mut io: InOut<T>, width: usize) {
    while io.len() > 0 {
        let mut row = io.take(width);
        let infinite = row.input().iter().any(|&score| score >= T::HIGHEST);
        row.map(|&score| match infinite {
            true if score == T::HIGHEST => 0.into(),
            true => score - T::HIGHEST,
            false => score,
        });
    }
}
