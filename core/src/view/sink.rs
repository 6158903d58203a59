//! Memory that is only written.

use core::mem::{self, MaybeUninit};
use core::ptr::NonNull;

use crate::invariant::Assured;
use crate::simd::{FloatVector, store_columns};

/// Slots for results. They may hold anything, and only ever receive values.
pub struct Sink<'a, T>(&'a mut [MaybeUninit<T>]);

impl<'a, T: Copy> Sink<'a, T> {
    #[inline(always)]
    pub fn new(values: &'a mut [T]) -> Self {
        // SAFETY: the two types have one layout, and a sink never makes a slot uninitialised.
        Self(unsafe { &mut *(values as *mut [T] as *mut [MaybeUninit<T>]) })
    }

    #[inline(always)]
    pub fn uninit(slots: &'a mut [MaybeUninit<T>]) -> Self {
        Self(slots)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Sink<'_, T> {
        Sink(self.0)
    }

    /// Sets every slot to `value`, and returns them.
    #[inline(always)]
    pub fn filled(self, value: T) -> &'a mut [T] {
        self.0.fill(MaybeUninit::new(value));
        // SAFETY: the two types have one layout, and every slot has been written.
        unsafe { &mut *(self.0 as *mut [MaybeUninit<T>] as *mut [T]) }
    }

    /// Splits off the first `count` slots, or all of them if there are fewer.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> Self {
        let count = count.min(self.len());
        let (front, back) = mem::take(&mut self.0).split_at_mut_checked(count).assured();
        self.0 = back;
        Self(front)
    }

    /// Splits off exactly `count` slots, if there are that many.
    #[inline(always)]
    pub fn next(&mut self, count: usize) -> Option<Self> {
        self.0.split_off_mut(..count).map(Self)
    }

    /// Writes as many of `values` as there are slots, and goes on after them.
    #[inline(always)]
    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) {
        let mut count = 0;
        for (slot, value) in self.0.iter_mut().zip(values) {
            slot.write(value);
            count += 1;
        }
        self.take(count);
    }

    /// The inverse of [`Vector::load_last`](crate::simd::Vector::load_last).
    #[inline(always)]
    pub fn store_last<V: FloatVector<Element = T>>(self, last: V) {
        match self.len().checked_sub(V::LANES) {
            // SAFETY: a vector fits from `start` on, and an array is aligned as its elements are.
            Some(start) => unsafe {
                self.start().add(start).cast().write(last.to_array());
            },
            None => last.store_partial(self.0),
        }
    }

    /// Writes `LANES` rows, given their columns.
    #[inline(always)]
    pub fn store_columns<V: FloatVector<Element = T>, const W: usize>(self, columns: [V; W]) {
        store_columns(columns, self.0);
    }

    #[cfg(feature = "half")]
    #[inline(always)]
    pub(super) fn slots(self) -> &'a mut [MaybeUninit<T>] {
        self.0
    }

    #[inline(always)]
    pub(super) fn start(self) -> NonNull<T> {
        NonNull::from(self.0).cast()
    }
}
