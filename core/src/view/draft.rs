//! A row's terms, kept until their sum is known, in a way that loses no score before its time.

use core::ptr::NonNull;

use super::scratch::Scratch;
use super::stream::Stream;
use crate::math::RUN;
use crate::simd::{FloatVector, pipeline};

/// Holds a draft of the results for a stream's [body](crate::simd::Vector::body), run by run.
///
/// The first run goes to the stack, and each later one where the scores of the run before were. So
/// even in place, a run can be turned down after it has been drafted, and its scores are still there.
pub struct Draft<'a, V: FloatVector> {
    stream: Stream<'a, V::Element>,
    first_run: &'a mut Scratch<V::Array, RUN>,
    /// How many vectors have been accepted, and how many more drafted.
    accepted: usize,
    pending: usize,
}

impl<'a, V: FloatVector> Draft<'a, V> {
    #[inline(always)]
    pub fn new(stream: Stream<'a, V::Element>, first_run: &'a mut Scratch<V::Array, RUN>) -> Self {
        Self {
            stream,
            first_run,
            accepted: 0,
            pending: 0,
        }
    }

    /// How many vectors of the body are still to be accepted.
    #[inline(always)]
    pub fn left(&self) -> usize {
        V::body(self.stream.source()).len() - self.accepted
    }

    /// Takes the next run through the three stages of a [`pipeline`].
    #[inline(always)]
    pub fn next_run<A, B>(
        &mut self,
        mut first: impl FnMut(V) -> A,
        second: impl Fn(A) -> B,
        mut third: impl FnMut(B) -> V,
    ) {
        self.pending = RUN.min(self.left());
        // SAFETY: the body has `pending` vectors from `accepted` on, and both places have room for
        // them. An array is aligned as its elements are.
        unsafe {
            let source = self.stream.source.cast().add(self.accepted);
            let place = match self.accepted.checked_sub(RUN) {
                Some(behind) => self.stream.sink.cast().add(behind),
                None => self.first_run.start(),
            };
            pipeline::<V, A, B>(
                self.pending,
                #[inline(always)]
                |index| first(V::load(source.add(index).as_ref())),
                second,
                #[inline(always)]
                |index, ready| place.add(index).write(third(ready).to_array()),
            );
        }
    }

    #[inline(always)]
    pub fn accept(&mut self) {
        self.accepted += core::mem::take(&mut self.pending);
    }

    /// Writes `change` of each accepted draft to its own slot. Returns those, and the stream's rest.
    #[inline(always)]
    pub fn publish(
        mut self,
        change: impl Fn(V) -> V,
    ) -> (&'a mut [V::Element], Stream<'a, V::Element>) {
        let (sink, first_run) = (self.stream.sink, self.first_run.start().cast());
        let (early, late) = (self.accepted.min(RUN), self.accepted.saturating_sub(RUN));
        // SAFETY: the drafts are where `next_run` put them, and only the last run can be partial.
        // The late ones move up by a run, before the early ones take their place.
        unsafe {
            if late > 0 {
                map_backwards(sink, sink.add(RUN * V::LANES), late, &change);
            }
            map_backwards(first_run, sink, early, &change);
            (
                self.stream.take(self.accepted * V::LANES).written(),
                self.stream,
            )
        }
    }

    /// [`Self::publish`] of a whole body, and then of the `last` vector, which may overlap it.
    #[inline(always)]
    pub fn finish(self, last: V, change: impl Fn(V) -> V) {
        debug_assert_eq!(self.left(), 0);
        let mut whole = Stream { ..self.stream };
        let last = change(last);
        self.publish(change);
        whole.sink().store_last(last);
    }
}

/// Maps `count` vectors, last to first. That also starts where the cache is still warm.
///
/// # Safety
///
/// `from` must have their values and `to` their room. If the two overlap, `to` is a run higher.
#[inline(always)]
unsafe fn map_backwards<V: FloatVector>(
    from: NonNull<V::Element>,
    to: NonNull<V::Element>,
    count: usize,
    change: &impl Fn(V) -> V,
) {
    // Stores that cross cache lines are slow. So all but the two ends of a long stretch start at a
    // vector's boundary, and overlap those.
    let gap = match count {
        ..8 => 0,
        _ => to.addr().get().wrapping_neg() % size_of::<V>() / size_of::<V::Element>(),
    };
    // SAFETY: each vector lies within the `count`, and is read before anything is written that low.
    unsafe {
        if let Some(last) = count.checked_sub(1) {
            map_vector(from, to, last * V::LANES, change);
            for index in (0..last).rev() {
                map_vector(from, to, gap + index * V::LANES, change);
            }
            if gap > 0 {
                map_vector(from, to, 0, change);
            }
        }
    }
}

#[inline(always)]
unsafe fn map_vector<V: FloatVector>(
    from: NonNull<V::Element>,
    to: NonNull<V::Element>,
    start: usize,
    change: &impl Fn(V) -> V,
) {
    // SAFETY: the caller's promise, and an array is aligned as its elements are.
    unsafe {
        let values = V::load(from.add(start).cast().as_ref());
        to.add(start).cast().write((*change)(values).to_array());
    }
}
