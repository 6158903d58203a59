//! A source and a sink that may be one buffer, so that both forms of a kernel share a body.

use core::marker::PhantomData;
use core::ptr::NonNull;
use core::slice;

use super::sink::Sink;
use crate::invariant::Assured;
use crate::simd::{Element, FloatVector, Lanes, load_columns, pipeline, unroll};

/// Scores, and as many slots for their results: either the same memory or apart from it.
pub struct Stream<'a, T, R = T> {
    pub(super) source: NonNull<T>,
    pub(super) sink: NonNull<R>,
    pub(super) len: usize,
    pub(super) borrow: PhantomData<(&'a [T], &'a mut [R])>,
}

impl<'a, T: Copy> Stream<'a, T> {
    #[inline(always)]
    pub fn in_place(buffer: &'a mut [T]) -> Self {
        let (len, start) = (buffer.len(), NonNull::from(buffer).cast());
        Self {
            source: start,
            sink: start,
            len,
            borrow: PhantomData,
        }
    }
}

impl<'a, T: Copy, R: Copy> Stream<'a, T, R> {
    #[inline(always)]
    pub fn apart(source: &'a [T], sink: Sink<'a, R>) -> Self {
        debug_assert_eq!(source.len(), sink.len());
        Self {
            len: source.len().min(sink.len()),
            source: NonNull::from(source).cast(),
            sink: sink.start(),
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn source(&self) -> &[T] {
        // SAFETY: the source has `len` values, and nothing can write while `self` is borrowed.
        unsafe { slice::from_raw_parts(self.source.as_ptr(), self.len) }
    }

    #[inline(always)]
    pub fn sink(&mut self) -> Sink<'_, R> {
        // SAFETY: the sink has `len` slots, and nothing can read while `self` is borrowed.
        Sink::uninit(unsafe { slice::from_raw_parts_mut(self.sink.as_ptr().cast(), self.len) })
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Stream<'_, T, R> {
        Stream { ..*self }
    }

    /// Splits off the first `count` scores, or all of them if there are fewer.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> Self {
        let front = Self {
            len: count.min(self.len),
            ..*self
        };
        // SAFETY: both buffers have at least `front.len` elements.
        (self.source, self.sink) =
            unsafe { (self.source.add(front.len), self.sink.add(front.len)) };
        self.len -= front.len;
        front
    }

    /// Splits off exactly `count` scores, if there are that many.
    #[inline(always)]
    pub fn next(&mut self, count: usize) -> Option<Self> {
        if count <= self.len {
            Some(self.take(count))
        } else {
            None
        }
    }

    /// The `len` scores from `start` on.
    #[inline(always)]
    pub fn span(&mut self, start: usize, len: usize) -> Stream<'_, T, R> {
        let mut rest = self.reborrow();
        rest.take(start);
        debug_assert!(len <= rest.len);
        rest.take(len)
    }
}

impl<'a, T: Copy> Stream<'a, T> {
    /// Has `map` write each part of up to `len` scores, and returns all the results.
    pub fn map_in_parts(
        mut self,
        len: usize,
        mut map: impl for<'b> FnMut(Stream<'b, T>) -> &'b mut [T],
    ) -> &'a mut [T] {
        let mut rest = self.reborrow();
        while rest.len > 0 {
            let part = rest.take(len.max(1));
            let slots = core::ptr::slice_from_raw_parts(part.sink.as_ptr(), part.len);
            let is_written = core::ptr::eq(map(part), slots);
            debug_assert!(is_written);
            if !is_written {
                return &mut [];
            }
        }
        // SAFETY: each part has come back as values.
        unsafe { self.written() }
    }

    /// Writes the scores as they are, and returns the copy.
    #[inline(always)]
    pub fn copy(self) -> &'a mut [T] {
        // SAFETY: both buffers have `len` elements, so this writes every slot.
        unsafe {
            self.sink.copy_from(self.source, self.len);
            self.written()
        }
    }

    /// The sink's values.
    ///
    /// # Safety
    ///
    /// Every slot must have been written.
    #[inline(always)]
    pub(super) unsafe fn written(self) -> &'a mut [T] {
        // SAFETY: the caller's promise, and `self` had the only access.
        unsafe { slice::from_raw_parts_mut(self.sink.as_ptr(), self.len) }
    }
}

impl<'a, T: Element> Stream<'a, T> {
    /// Writes `change` of each score, a vector at a time, and returns the results.
    ///
    /// The last vector ends where the scores do, so it needs no mask. It overlaps the one before, so
    /// it is loaded before anything is written.
    #[inline(always)]
    pub fn map<V: FloatVector<Element = T>>(
        mut self,
        mut change: impl FnMut(V) -> V,
    ) -> &'a mut [T] {
        let last = V::load_last(self.source(), T::LOWEST);
        for index in 0..V::body(self.source()).len() {
            // SAFETY: both buffers have this vector, and an array is aligned as its elements are.
            unsafe {
                let scores = V::load(self.source.cast().add(index).as_ref());
                self.sink.cast().add(index).write(change(scores).to_array());
            }
        }
        self.sink().store_last(change(last));
        // SAFETY: the body and the last vector cover the sink.
        unsafe { self.written() }
    }

    /// [`Self::map`] for rows that may be long, where stores that cross cache lines would be slow.
    /// The body then starts at a vector's boundary, and a first vector overlaps it as the last does.
    #[inline(always)]
    pub fn map_aligned<V: FloatVector<Element = T>>(mut self, change: impl Fn(V) -> V + Copy) {
        let gap = self.sink.addr().get().wrapping_neg() % size_of::<V>() / size_of::<T>();
        let worthwhile = V::LANES > 1 && self.len > 8 * V::LANES;
        let first = V::Array::split(self.source()).first().copied();
        let mut rest = self.reborrow();
        rest.take(if worthwhile { gap } else { 0 });
        rest.map(change);
        if worthwhile && let Some(first) = first {
            let mut sink = self.sink();
            sink.take(V::LANES).store_last(change(V::load(&first)));
        }
    }

    /// [`Self::map`] of each score and the one at its place among those `beside`.
    #[inline(always)]
    pub fn map_beside<V: FloatVector<Element = T>>(
        mut self,
        beside: &[T],
        change: impl Fn(V, V) -> V,
    ) -> &'a mut [T] {
        let Some(beside) = beside.get(..self.len) else {
            return None.assured();
        };
        let last = change(
            V::load_last(self.source(), T::LOWEST),
            V::load_last(beside, T::LOWEST),
        );
        // SAFETY: all three buffers have the vectors of the body, and an array is aligned as its
        // elements are. With the last vector, those cover the sink.
        unsafe {
            for (index, beside) in V::body(beside).iter().enumerate() {
                let scores = V::load(self.source.cast().add(index).as_ref());
                self.sink
                    .cast()
                    .add(index)
                    .write(change(scores, V::load(beside)).to_array());
            }
            self.sink().store_last(last);
            self.written()
        }
    }

    /// [`Self::map`] in the three stages of a [`pipeline`]. With each vector, `first` gets one of
    /// the scores `beside`, which are as many.
    #[inline(always)]
    pub fn map_in_stages<V: FloatVector<Element = T>, A, B>(
        mut self,
        beside: Option<&[T]>,
        mut first: impl FnMut(V, V) -> A,
        second: impl Fn(A) -> B,
        third: impl Fn(B) -> V,
    ) -> &'a mut [T] {
        let beside = beside.map_or(self.source(), |beside| {
            beside.get(..self.len).assured_or(self.source())
        });
        let last = first(
            V::load_last(self.source(), T::LOWEST),
            V::load_last(beside, T::LOWEST),
        );
        let last = third(second(last));
        let (source, beside) = (self.source.cast(), NonNull::from(beside).cast());
        // SAFETY: all three buffers have the vectors of the body, and an array is aligned as its
        // elements are. With the last vector, those cover the sink.
        unsafe {
            pipeline::<V, A, B>(
                V::body(self.source()).len(),
                #[inline(always)]
                |index| {
                    first(
                        V::load(source.add(index).as_ref()),
                        V::load(beside.add(index).as_ref()),
                    )
                },
                second,
                #[inline(always)]
                |index, ready| self.sink.cast().add(index).write(third(ready).to_array()),
            );
            self.sink().store_last(last);
            self.written()
        }
    }

    /// Writes `change` of each of the next `N` vectors, given its index, and moves on.
    #[inline(always)]
    pub fn map_next<V: FloatVector<Element = T>, const N: usize>(
        &mut self,
        change: impl Fn(usize, V) -> V,
    ) {
        let next = self.next(N * V::LANES);
        debug_assert!(next.is_some());
        if let Some(next) = next {
            unroll::<N>(
                #[inline(always)]
                // SAFETY: both buffers have `N` vectors, and an array is aligned as its elements are.
                |index| unsafe {
                    let scores = V::load(next.source.cast().add(index).as_ref());
                    next.sink
                        .cast()
                        .add(index)
                        .write(change(index, scores).to_array());
                },
            );
        }
    }

    /// Takes groups of `LANES` rows of `W`, as their columns, through the stages of a [`pipeline`].
    /// Rows that do not make a group are left.
    #[inline(always)]
    pub fn map_columns<V: FloatVector<Element = T>, const W: usize, A, B>(
        &mut self,
        first: impl Fn([V; W]) -> A,
        second: impl Fn(A) -> B,
        third: impl Fn(B) -> [V; W],
    ) {
        let (len, count) = (V::LANES * W, self.len / (V::LANES * W));
        let groups = self.take(count * len);
        // SAFETY: there are `count` groups, and each is read or written before the next is made.
        let group = |index: usize| unsafe {
            let (source, sink) = (groups.source.add(index * len), groups.sink.add(index * len));
            Stream {
                source,
                sink,
                len,
                borrow: PhantomData,
            }
        };
        pipeline::<V, A, B>(
            count,
            #[inline(always)]
            |index| first(load_columns(group(index).source())),
            second,
            #[inline(always)]
            |index, ready| group(index).sink().store_columns(third(ready)),
        );
    }
}
