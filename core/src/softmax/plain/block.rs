//! Softmax of a block of rows that stays in the first-level cache.
//!
//! Exp is most of the work, and knows nothing of rows: they share one shift, so it runs over the
//! block as one array, with every lane busy. Cheap passes then sum each row and scale it. A row that
//! lies too far below the others for that shift is left to [`short`], which gives it the same bits.

use super::short;
use crate::invariant::Assured;
use crate::math::{Exp, FURTHEST_SHIFT, RUN, Range, Temperature};
use crate::simd::{
    Backend, Element, FloatVector, Isa, Kernel, MAX_FLOAT_LANES, Real, with_short_loops,
};
use crate::softmax::column::{Column, ROWS};
use crate::softmax::formulas::{SHORT, Scale, lane_maxima};
use crate::softmax::job::{Job, Matrix};
use crate::view::{Scratch, Sink, Stream};

/// The most vectors in a block.
const VECTORS: usize = 256;

/// Does all the rows, if there are several and none is longer than a run.
pub struct Blocks<'a, 'b, T>(pub Backend, pub &'a mut Job<'b, T>);

impl<T: Real> Kernel for Blocks<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        blocks::<T::Floats<I>>(self.0, self.1);
    }
}

#[inline(always)]
fn blocks<V: FloatVector>(backend: Backend, job: &mut Job<V::Element>) {
    let (width, temperature) = (job.width, job.temperature);
    if !(1..=RUN * V::LANES).contains(&width) {
        return super::long::softmax(backend, job);
    }
    let rows = match VECTORS * V::LANES / width {
        few if few < V::LANES => few,
        many => many.min(ROWS) / V::LANES * V::LANES,
    };
    let mut scratch = Scratch::<_, { VECTORS * MAX_FLOAT_LANES }>::new();
    let mut scales = Scales::new();
    let mut peak = V::zero();
    if V::FUSED {
        peak = lane_maxima(first(job.stream.source(), rows * width));
    }
    while job.stream.len() > 0 {
        let scores = first(job.stream.source(), rows * width);
        let terms = if V::FUSED {
            // As long as this block, and ending where the next one does.
            let ahead = first(job.stream.source(), 2 * scores.len());
            let ahead = ahead.get(ahead.len() - scores.len()..).assured();
            let Some(exp) = shared_shift(peak, temperature) else {
                peak = lane_maxima(ahead);
                one_by_one(backend, job.take(rows));
                continue;
            };
            scratch.fill(
                scores,
                #[inline(always)]
                |block| shifted_terms(block, &exp, ahead, &mut peak),
            )
        } else {
            scratch.fill(
                scores,
                #[inline(always)]
                |block| subtracted_terms::<V>(block, width, temperature),
            )
        };
        let mut block = job.take(rows);
        if !scales.find::<V>(backend, terms, width) {
            scales.redo(backend, terms, block.matrix());
        }
        with_short_loops::<V, 8>(
            width,
            #[inline(always)]
            |width| scales.apply::<V>(terms, width, block.stream.sink()),
        );
    }
}

/// Puts the `peak` of a block as high as it can go, which leaves the most room for low rows.
#[inline(always)]
fn shared_shift<V: FloatVector>(
    peak: V,
    temperature: Temperature<V::Element>,
) -> Option<Exp<V, false>> {
    // So far within the limit that each row that can share this shift has one of its own too.
    let furthest = FURTHEST_SHIFT - 4000.0;
    let height = Range::<V::Element>::highest(SHORT);
    Exp::placing(V::splat(peak.reduce_max()), height, furthest, temperature)
}

/// Writes a block's terms. Meanwhile it finds the `peak` of the scores `ahead`, whose loads hide
/// behind the arithmetic.
#[inline(always)]
fn shifted_terms<'a, V: FloatVector>(
    block: Stream<'a, V::Element>,
    exp: &Exp<V, false>,
    ahead: &[V::Element],
    peak: &mut V,
) -> &'a mut [V::Element] {
    let mut seen = V::splat(Element::LOWEST);
    let terms = block.map_in_stages(
        Some(ahead),
        #[inline(always)]
        |scores, ahead: V| {
            seen = ahead.fast_max(seen);
            exp.round(scores)
        },
        #[inline(always)]
        |rounded| exp.split(rounded),
        #[inline(always)]
        |split| exp.finish(split),
    );
    *peak = seen;
    terms
}

/// Writes a block's terms where no shift is exact: each row first has its own maximum subtracted.
#[inline(always)]
fn subtracted_terms<V: FloatVector>(
    block: Stream<'_, V::Element>,
    width: usize,
    temperature: Temperature<V::Element>,
) -> &mut [V::Element] {
    let gaps = block.copy();
    for row in gaps.chunks_exact_mut(width) {
        let max = lane_maxima::<V>(row).spread_max();
        Stream::in_place(row).map(
            #[inline(always)]
            |scores: V| scores - max,
        );
    }
    let exp = Exp::<V, true>::of_gaps(temperature);
    Stream::in_place(gaps).map_in_stages(
        None,
        #[inline(always)]
        |gaps, _| exp.round(gaps),
        #[inline(always)]
        |rounded| exp.split(rounded),
        #[inline(always)]
        |split| exp.finish(split),
    )
}

/// Each row's [`Scale`].
struct Scales<T> {
    least: Column<T>,
    /// 0 for a row whose terms are of no use: they are too near the floor, or NaN.
    factors: Column<T>,
}

impl<T: Real> Scales<T> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            least: Column::new(),
            factors: Column::new(),
        }
    }

    /// Returns whether the terms of all rows are of use.
    #[inline(always)]
    fn find<V: FloatVector<Element = T>>(
        &mut self,
        backend: Backend,
        terms: &[T],
        width: usize,
    ) -> bool {
        self.factors.set_to_sums(backend, terms, width);
        let (least_sum, mut useless) = (V::splat(Range::least_sum(SHORT)), 0);
        for group in 0..terms.len().div_ceil(width * V::LANES) {
            let sums = self.factors.get(group);
            let (scale, too_low) = (Scale::over(sums, SHORT), least_sum.not_at_most(sums));
            self.least.set(group, scale.least);
            self.factors
                .set(group, V::select(too_low, V::zero(), scale.factor));
            useless |= V::bits(too_low);
        }
        useless == 0
    }

    /// Puts the softmax of each row whose terms are of no use in their place.
    #[cold]
    #[inline(never)]
    fn redo(&mut self, backend: Backend, terms: &mut [T], block: Matrix<T>) {
        let Matrix {
            scores,
            width,
            temperature,
        } = block;
        let mut rows = Job {
            stream: Stream::apart(scores, Sink::new(terms)),
            width,
            temperature,
        };
        for (least, factor) in self.least.0.iter_mut().zip(&mut self.factors.0) {
            let row = rows.take(1);
            if *factor == 0.into() {
                one_by_one(backend, row);
                (*least, *factor) = (0.into(), 1.into());
            }
        }
    }

    #[inline(always)]
    fn apply<V: FloatVector<Element = T>>(&self, terms: &[T], width: usize, sink: Sink<T>) {
        let mut stream = Stream::apart(terms, sink);
        for (&least, &factor) in self.least.0.iter().zip(&self.factors.0) {
            let Some(row) = stream.next(width) else {
                break;
            };
            let (least, factor) = (V::splat(least), V::splat(factor));
            row.map(
                #[inline(always)]
                |terms| Scale { least, factor }.apply(terms),
            );
        }
    }
}

#[cold]
#[inline(never)]
fn one_by_one<T: Real>(backend: Backend, mut rows: Job<T>) {
    while rows.stream.len() > 0 {
        short::softmax(backend, &mut rows.take(1));
    }
}

#[inline(always)]
fn first<T>(scores: &[T], count: usize) -> &[T] {
    scores.get(..count).unwrap_or(scores)
}
