//! The logsumexp of two scores: the greater, plus `ln(1 + e^-gap)`.

use crate::math::{Temperature, exp, ln_1p};
use crate::simd::{Backend, FloatVector, Isa, Kernel, Lane, Real};
use crate::view::Stream;

pub fn logaddexp<T: Real>(a: T, b: T) -> T {
    finish(ratio(max_and_gap(Lane(a), Lane(b)))).0
}

/// Of each score of a stream and the one at its place among `others`, which are as many.
pub fn logaddexp_each<T: Real>(backend: Backend, stream: Stream<T>, others: &[T]) {
    backend.run(Pairs(stream, others));
}

struct Pairs<'a, 'b, T>(Stream<'a, T>, &'b [T]);

impl<T: Real> Kernel for Pairs<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    #[expect(
        clippy::redundant_closure,
        reason = "a function passed by name is called through a shim that is not inlined"
    )]
    fn run<I: Isa>(self) {
        self.0.map_in_stages(
            Some(self.1),
            #[inline(always)]
            |a, b| max_and_gap::<T::Floats<I>>(a, b),
            #[inline(always)]
            |pair| ratio(pair),
            #[inline(always)]
            |pair| finish(pair),
        );
    }
}

#[inline(always)]
fn max_and_gap<V: FloatVector>(a: V, b: V) -> [V; 2] {
    // Whichever is NaN, one of these is.
    let (max, min) = (a.fast_max(b), b.fast_min(a));
    // Equal infinities are no gap apart, though their difference is NaN.
    [max, V::select(a.equal(b), V::zero(), min - max)]
}

#[inline(always)]
fn ratio<V: FloatVector>([max, gap]: [V; 2]) -> [V; 2] {
    [max, exp(gap, Temperature::one())]
}

#[inline(always)]
fn finish<V: FloatVector>([max, ratio]: [V; 2]) -> V {
    max + ln_1p(ratio)
}
