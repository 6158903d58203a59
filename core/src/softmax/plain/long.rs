//! Softmax of one long row, along the lanes.
//!
//! The plain way has three passes: find the maximum, write the terms and sum them, scale them. Here
//! the start of the row gives a shift, and the second pass watches for a score too high
//! for it. Only from such a score on, or where no shift will do, does the row go the plain way.

use core::cell::Cell;

use crate::math::{CompensatedSum, Exp, Range, Temperature, exp};
use crate::simd::{Backend, Element, FloatVector, Isa, Kernel, Real, Vector, fold, prefetch_ahead};
use crate::softmax::formulas::{
    LONG, Scale, draft_run, finite, lane_maxima, row_sum, sample_maxima, shift_for,
    without_infinity,
};
use crate::softmax::job::Job;
use crate::softmax::logs::tally;
use crate::softmax::tally::Tally;
use crate::view::{Draft, Scratch, Stream};

/// Keeping the terms beats working them out twice until they outgrow the caches.
const CACHED_BYTES: usize = 16 << 20;

/// Does a job of any number of rows.
#[inline(always)]
pub fn softmax<T: Real>(backend: Backend, job: &mut Job<T>) {
    if job.width > CACHED_BYTES / size_of::<T>() {
        uncached(backend, job);
    } else {
        backend.run(Shifted(backend, job));
    }
}

/// Does a job of one row the plain way.
#[inline(always)]
pub fn plainly<T: Real>(backend: Backend, job: &mut Job<T>) {
    backend.run(Subtracted(job, None));
}

/// The start of a row, written before a higher score came.
struct Front<'a, T> {
    /// A score that none of these passes, and a later one does.
    limit: T,
    /// Their terms, over that of the limit.
    terms: &'a mut [T],
    sum: T,
}

struct Shifted<'a, 'b, T>(Backend, &'a mut Job<'b, T>);

impl<T: Real> Kernel for Shifted<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        while self.1.stream.len() > 0 {
            shifted::<T::Floats<I>>(self.0, self.1.take(1));
        }
    }
}

/// Rows go in pairs while those fit the first-level cache, so that neither waits for its sum.
#[inline(always)]
fn shifted<V: FloatVector>(backend: Backend, mut row: Job<V::Element>) {
    let (scores, width, temperature) = (row.stream.source(), row.width, row.temperature);
    let mut highest = sample_maxima::<V>(scores);
    let Some((exp, limit)) = shift_for(highest, width, LONG, temperature) else {
        return plainly(backend, &mut row);
    };
    let last = V::load_last(scores, Element::LOWEST);
    let mut lowest = match V::body(scores) {
        [first, ..] => V::load(first).fast_min(last),
        [] => last,
    };
    let (mut first_run, mut total) = (Scratch::new(), CompensatedSum::new(V::zero()));
    let mut draft = Draft::new(row.stream, &mut first_run);

    // Watching the lowest score costs what guarding against it would, and can save work later.
    let (unguarded, floor) = exp.unguarded();
    let mut is_tame = V::bits(floor.not_at_most(lowest)) == 0;
    while is_tame && draft.left() > 0 {
        let run = draft_run(
            &mut draft,
            &unguarded,
            #[inline(always)]
            |scores| {
                (lowest, highest) = (scores.fast_min(lowest), scores.fast_max(highest));
            },
        );
        is_tame = V::bits(V::either(
            floor.not_at_most(lowest),
            highest.not_at_most(limit),
        )) == 0;
        if is_tame {
            draft.accept();
            total.add(run);
        }
    }
    while draft.left() > 0 {
        let run = draft_run(
            &mut draft,
            &exp,
            #[inline(always)]
            |scores| highest = scores.fast_max(highest),
        );
        if V::bits(highest.not_at_most(limit)) != 0 {
            let of_limit = exp.term(limit);
            let scale = Scale::over(of_limit, LONG);
            let (terms, stream) = draft.publish(
                #[inline(always)]
                |terms| scale.apply(terms),
            );
            let sum = (fold(total.value(), V::add) / of_limit).first();
            let front = Front {
                limit: limit.first(),
                terms,
                sum,
            };
            return backend.run(Subtracted(
                &mut Job {
                    stream,
                    width,
                    temperature,
                },
                Some(front),
            ));
        }
        draft.accept();
        total.add(run);
    }
    let last = exp.term(last);
    let scale = Scale::over(row_sum(total.value(), last, width), LONG);
    // Twice, since a score just above the lowest can have a term just below it.
    let drops = (scale.least + scale.least).not_at_most(exp.term(lowest));
    finish(draft, last, scale, V::bits(drops) != 0);
}

struct Subtracted<'a, 'b, T>(&'a mut Job<'b, T>, Option<Front<'a, T>>);

impl<T: Real> Kernel for Subtracted<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        subtracted::<T::Floats<I>>(self.1, self.0.stream.reborrow(), self.0.temperature);
    }
}

/// Does what is left of a row after its `front`.
#[inline(always)]
fn subtracted<V: FloatVector>(
    front: Option<Front<V::Element>>,
    rest: Stream<V::Element>,
    temperature: Temperature<V::Element>,
) {
    let (len, max) = (rest.len(), lane_maxima::<V>(rest.source()).spread_max());
    let (rest, top) = without_infinity(rest, max);
    let below = Exp::<V, true>::below(finite(top), temperature);
    let last = below.term(V::load_last(rest.source(), Element::LOWEST));
    let (mut first_run, mut total) = (Scratch::new(), CompensatedSum::new(V::zero()));
    let mut draft = Draft::new(rest, &mut first_run);
    while draft.left() > 0 {
        total.add(draft_run(&mut draft, &below, |_| {}));
        draft.accept();
    }
    // Only the sum of a fully masked row is below 1, and its zeros must not become 0 / 0.
    let mut sum = V::one().fast_max(row_sum(total.value(), last, len));
    if V::FUSED
        && let Some(front) = front
    {
        let weight = exp(V::splat(front.limit) - max, temperature);
        sum = V::splat(front.sum).mul_add(weight, sum);
        let scale = Scale::over(V::splat(Range::greatest_sum()).fast_min(sum / weight), LONG);
        Stream::in_place(front.terms).map(
            #[inline(always)]
            |terms| scale.apply(terms),
        );
    }
    finish(
        draft,
        last,
        Scale::over(sum, LONG),
        sum.first() > Range::greatest_safe_sum(),
    );
}

/// Scales the draft. It costs less unless it `drops` terms.
#[inline(always)]
fn finish<V: FloatVector>(draft: Draft<V>, last: V, scale: Scale<V>, drops: bool) {
    if V::FUSED && drops {
        draft.finish(
            last,
            #[inline(always)]
            |terms| scale.apply(terms),
        );
    } else {
        draft.finish(
            last,
            #[inline(always)]
            |terms| scale.apply_to_all(terms),
        );
    }
}

/// Reads the row twice and writes it once.
#[inline(never)]
fn uncached<T: Real>(backend: Backend, job: &mut Job<T>) {
    while job.stream.len() > 0 {
        let job = &mut job.take(1);
        let tally = tally(backend, &job.matrix());
        softmax_given(backend, job, &tally);
    }
}

/// Does a job that is a row or a piece of one, given the `tally` of all of that.
pub fn softmax_given<T: Real>(backend: Backend, job: &mut Job<T>, tally: &Tally<T>) {
    let (max, rest) = tally.max_and_rest(job.temperature);
    backend.run(GivenSum { job, max, rest });
}

struct GivenSum<'a, 'b, T> {
    job: &'a mut Job<'b, T>,
    max: T,
    rest: T,
}

impl<T: Real> Kernel for GivenSum<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { job, max, rest } = self;
        let (row, top) = without_infinity(job.stream.reborrow(), T::Floats::<I>::splat(max));
        let exp = Exp::<_, true>::below(finite(top), job.temperature);
        let scale = Scale::over(Vector::splat(rest + 1.into()), LONG);
        let reached = &Cell::new(row.source().as_ptr());
        row.map_aligned(
            #[inline(always)]
            |scores: T::Floats<I>| {
                prefetch_ahead(reached.replace(reached.get().wrapping_add(T::Floats::<I>::LANES)));
                scale.apply(exp.term(scores))
            },
        );
    }
}
