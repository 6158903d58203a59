//! The formulas along a strided axis, on a [`Strip`] of rows that each take a lane.

use super::column::Column;
use super::formulas::{Logs, Rest, any_infinite, finite, lanes_without_infinity};
use crate::math::{CompensatedSum, Exp, RUN, Temperature, exp, ln_1p};
use crate::simd::{Backend, Element, FloatVector, Isa, Kernel, Lane, Real, Vector};
use crate::view::{Stream, Strip};

pub fn softmax<T: Real>(
    backend: Backend,
    all: Stream<T>,
    strip: Strip,
    temperature: Temperature<T>,
) {
    let maxima = &mut Column::new();
    let has_infinity = backend.run(Maxima(all.source(), strip, maxima));
    backend.run(Softmax(
        all,
        Pass {
            strip,
            temperature,
            maxima,
            has_infinity,
        },
    ));
}

pub fn log_softmax<T: Real>(
    backend: Backend,
    all: Stream<T>,
    strip: Strip,
    temperature: Temperature<T>,
) {
    let [maxima, log_sums] = &mut [Column::new(), Column::new()];
    let pass = find_logs(
        backend,
        all.source(),
        strip,
        temperature,
        (maxima, log_sums),
    );
    backend.run(LogSoftmax(all, pass, log_sums));
}

/// Shows `visit` each row's index and logs.
pub fn for_each_row<T: Real>(
    backend: Backend,
    scores: &[T],
    strip: Strip,
    temperature: Temperature<T>,
    mut visit: impl FnMut(usize, Logs<Lane<T>>),
) {
    let [maxima, log_sums] = &mut [Column::new(), Column::new()];
    find_logs(backend, scores, strip, temperature, (maxima, log_sums));
    for (row, (&max, &log_sum)) in maxima
        .0
        .iter()
        .zip(&log_sums.0)
        .take(strip.rows)
        .enumerate()
    {
        visit(
            strip.row + row,
            Logs {
                max: Lane(max),
                log_sum: Lane(log_sum),
            },
        );
    }
}

fn find_logs<'a, T: Real>(
    backend: Backend,
    scores: &[T],
    strip: Strip,
    temperature: Temperature<T>,
    (maxima, log_sums): (&'a mut Column<T>, &mut Column<T>),
) -> Pass<'a, T> {
    let has_infinity = backend.run(Maxima(scores, strip, maxima));
    let pass = Pass {
        strip,
        temperature,
        maxima,
        has_infinity,
    };
    backend.run(LogSums(scores, pass, log_sums));
    pass
}

/// What a pass knows after that for the maxima.
#[derive(Clone, Copy)]
struct Pass<'a, T> {
    strip: Strip,
    temperature: Temperature<T>,
    maxima: &'a Column<T>,
    has_infinity: bool,
}

impl<T: Real> Pass<'_, T> {
    /// The scores of a group and their rows' maxima. Beside +inf, that counts as 0 and others as -inf.
    #[inline(always)]
    fn tamed<V: FloatVector<Element = T>>(&self, group: usize, scores: V) -> (V, V) {
        let max = self.maxima.get::<V>(group);
        match self.has_infinity {
            true => lanes_without_infinity(scores, max),
            false => (scores, max),
        }
    }
}

/// Gives all the lanes of a row what `combine` makes of them.
fn combine_lanes<T: Real>(strip: Strip, column: &mut Column<T>, combine: impl Fn(T, T) -> T) {
    let mut half = strip.lanes / 2;
    // Each lane meets the one half a span away, in ever shorter spans.
    while half >= strip.rows.max(1) {
        if let Some((low, high)) = column.0.split_at_mut_checked(half) {
            low.iter_mut()
                .zip(high)
                .for_each(|(low, high)| *low = combine(*low, *high));
        }
        half /= 2;
    }
    let mut known = strip.rows.max(1);
    while known < strip.lanes
        && let Some((low, high)) = column.0.split_at_mut_checked(known)
    {
        high.iter_mut()
            .zip(low)
            .for_each(|(high, low)| *high = *low);
        known *= 2;
    }
}

/// Returns whether any is +inf.
struct Maxima<'a, T>(&'a [T], Strip, &'a mut Column<T>);

impl<T: Real> Kernel for Maxima<'_, T> {
    type Output = bool;

    #[inline(always)]
    fn run<I: Isa>(self) -> bool {
        let Self(scores, strip, maxima) = self;
        maxima.0.fill(T::LOWEST);
        strip.read(
            scores,
            T::LOWEST,
            #[inline(always)]
            |_, group, scores: T::Floats<I>| {
                maxima.set(group, scores.fast_max(maxima.get(group)));
            },
        );
        combine_lanes(strip, maxima, |a, b| if a > b { a } else { b });
        maxima
            .0
            .iter()
            .fold(false, |any, &max| any | any_infinite(Lane(max)))
    }
}

/// A sum for each lane, compensated after each few lines.
struct Totals<T> {
    recent: Column<T>,
    sums: Column<T>,
    carries: Column<T>,
}

impl<T: Real> Totals<T> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            recent: Column::new(),
            sums: Column::new(),
            carries: Column::new(),
        }
    }

    #[inline(always)]
    fn add<V: FloatVector<Element = T>>(&mut self, line: usize, group: usize, terms: V) {
        let mut recent = self.recent.get::<V>(group) + terms;
        if (line + 1).is_multiple_of(RUN / 2) {
            let mut total =
                CompensatedSum::from_parts([self.sums.get(group), self.carries.get(group)]);
            total.add(core::mem::replace(&mut recent, V::zero()));
            let [sum, carry] = total.parts();
            self.sums.set(group, sum);
            self.carries.set(group, carry);
        }
        self.recent.set(group, recent);
    }

    /// The sum of each lane's row.
    #[inline(always)]
    fn of_rows(&mut self, strip: Strip) -> &mut Column<T> {
        self.sums
            .0
            .iter_mut()
            .zip(&self.recent.0)
            .for_each(|(sum, &recent)| *sum = *sum + recent);
        combine_lanes(strip, &mut self.sums, T::add);
        &mut self.sums
    }
}

struct Softmax<'a, T>(Stream<'a, T>, Pass<'a, T>);

impl<T: Real> Kernel for Softmax<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        softmax_of::<T::Floats<I>>(self.0, self.1);
    }
}

#[inline(always)]
fn softmax_of<V: FloatVector>(all: Stream<V::Element>, pass: Pass<V::Element>) {
    let mut totals = Totals::new();
    let terms = pass.strip.map(
        all,
        #[inline(always)]
        |line, group, scores: V| {
            let (scores, max) = pass.tamed(group, scores);
            let terms = exp(scores - finite(max), pass.temperature);
            totals.add(line, group, terms);
            terms
        },
    );
    let factors = totals.of_rows(pass.strip);
    for group in 0..pass.strip.lanes.div_ceil(V::LANES) {
        // Only the sum of a fully masked row is below 1, and its zeros must not become 0 / 0.
        factors.set(group, V::one() / V::one().fast_max(factors.get(group)));
    }
    terms.map(
        #[inline(always)]
        |_, group, terms: V| terms * factors.get(group),
    );
}

struct LogSums<'a, T>(&'a [T], Pass<'a, T>, &'a mut Column<T>);

impl<T: Real> Kernel for LogSums<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        log_sums::<T::Floats<I>>(self.0, self.1, self.2);
    }
}

#[inline(always)]
fn log_sums<V: FloatVector>(
    scores: &[V::Element],
    pass: Pass<V::Element>,
    log_sums: &mut Column<V::Element>,
) {
    let (mut below, mut at_max) = (Totals::new(), Totals::new());
    pass.strip.read(
        scores,
        Element::LOWEST,
        #[inline(always)]
        |line, group, scores: V| {
            let (best, max) = pass.tamed(group, scores);
            let exp = Exp::below(finite(max), pass.temperature);
            let [terms, ties] = Rest { best }.release(V::splat((-0.0).into()), finite(max), &exp);
            below.add(line, group, terms);
            at_max.add(line, group, ties);
        },
    );
    let (below, at_max) = (below.of_rows(pass.strip), at_max.of_rows(pass.strip));
    for group in 0..pass.strip.lanes.div_ceil(V::LANES) {
        let rest = Rest::with_ties(
            Rest::unless_masked(below.get(group), pass.strip.padded_width()),
            at_max.get(group),
        );
        log_sums.set(group, ln_1p::<V>(rest));
    }
}

struct LogSoftmax<'a, T>(Stream<'a, T>, Pass<'a, T>, &'a Column<T>);

impl<T: Real> Kernel for LogSoftmax<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(all, pass, log_sums) = self;
        pass.strip.map(
            all,
            #[inline(always)]
            |_, group, scores: T::Floats<I>| {
                let ((scores, max), log_sum) = (pass.tamed(group, scores), log_sums.get(group));
                Logs::log_softmax(scores, Logs { max, log_sum }.offsets(), pass.temperature)
            },
        );
    }
}
