//! Softmax of one row of up to a run of vectors, with the bits that it has in a block.

use super::long;
use crate::math::RUN;
use crate::simd::{Backend, Element, FloatVector, Isa, Kernel, Real, Vector};
use crate::softmax::formulas::{
    SHORT, Scale, draft_run, lane_maxima, row_sum, sample_maxima, shift_for,
};
use crate::softmax::job::Job;
use crate::view::{Draft, Scratch};

/// Does a job of one row, or passes it on.
#[inline(always)]
pub fn softmax<T: Real>(backend: Backend, job: &mut Job<T>) {
    match backend.run(Shifted {
        job,
        guessing: true,
    }) {
        Outcome::Done => {}
        Outcome::Long => long::softmax(backend, job),
        Outcome::NoShift => second_try(backend, job),
    }
}

#[inline(never)]
fn second_try<T: Real>(backend: Backend, job: &mut Job<T>) {
    if backend.run(Shifted {
        job,
        guessing: false,
    }) != Outcome::Done
    {
        long::plainly(backend, job);
    }
}

#[derive(PartialEq)]
enum Outcome {
    Done,
    Long,
    NoShift,
}

/// Takes its shift from the row's maximum, or from a guess at that.
struct Shifted<'a, 'b, T> {
    job: &'a mut Job<'b, T>,
    guessing: bool,
}

impl<T: Real> Kernel for Shifted<'_, '_, T> {
    type Output = Outcome;

    #[inline(always)]
    fn run<I: Isa>(self) -> Outcome {
        let (Self { job, guessing }, lanes) = (self, T::Floats::<I>::LANES);
        // Told a bound on the width, the compiler leaves out what cannot run.
        match job.stream.len() {
            width if !T::Floats::<I>::FUSED || width > RUN * lanes => Outcome::Long,
            width if width <= lanes => shifted::<T::Floats<I>>(job, width.min(lanes), guessing),
            width => shifted::<T::Floats<I>>(job, width, guessing),
        }
    }
}

#[inline(always)]
fn shifted<V: FloatVector>(job: &mut Job<V::Element>, width: usize, guessing: bool) -> Outcome {
    let (row, temperature) = (job.stream.reborrow().take(width), job.temperature);
    let mut seen = match guessing {
        true => sample_maxima::<V>(row.source()),
        false => lane_maxima::<V>(row.source()),
    };
    let Some((exp, limit)) = shift_for(seen, width, SHORT, temperature) else {
        return Outcome::NoShift;
    };
    let (last, mut run) = (
        exp.term(V::load_last(row.source(), Element::LOWEST)),
        Scratch::new(),
    );
    let mut draft = Draft::new(row, &mut run);
    let body = draft_run(
        &mut draft,
        &exp,
        #[inline(always)]
        |scores| seen = scores.fast_max(seen),
    );
    if V::bits(seen.not_at_most(limit)) != 0 {
        return Outcome::NoShift;
    }
    draft.accept();
    let scale = Scale::over(row_sum(body, last, width), SHORT);
    draft.finish(
        last,
        #[inline(always)]
        |terms| scale.apply(terms),
    );
    Outcome::Done
}
