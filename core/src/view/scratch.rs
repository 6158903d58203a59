//! Memory on the stack for a pass's own results.

use core::mem::MaybeUninit;
use core::ptr::NonNull;
use core::slice;

use super::sink::Sink;
use super::stream::Stream;
use crate::invariant::Assured;
use crate::simd::{Vector, with_short_loops};

/// Room for `N` values, which costs nothing to make.
#[repr(align(64))]
pub struct Scratch<T, const N: usize>([MaybeUninit<T>; N]);

impl<T: Copy, const N: usize> Scratch<T, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self([const { MaybeUninit::uninit() }; N])
    }

    #[inline(always)]
    pub(super) fn start(&mut self) -> NonNull<T> {
        NonNull::from(&mut self.0).cast()
    }

    /// The first `len` slots, each set to `value`.
    #[inline(always)]
    pub fn filled(&mut self, len: usize, value: T) -> &mut [T] {
        Sink::uninit(self.0.get_mut(..len).assured()).filled(value)
    }

    /// Keeps what `pass` makes of each of up to `N` rows, given its index. Those of up to `UNROLLED`
    /// vectors get [short loops](with_short_loops).
    #[inline(always)]
    pub fn of_each_row<V: Vector, const UNROLLED: usize>(
        &mut self,
        rows: &[V::Element],
        width: usize,
        mut pass: impl FnMut(usize, &[V::Element]) -> T,
    ) -> &[T] {
        let count = (rows.len() / width.max(1)).min(N);
        with_short_loops::<V, UNROLLED>(
            width,
            #[inline(always)]
            |width| {
                for index in 0..count {
                    // SAFETY: there are `count` rows, and as many slots.
                    unsafe {
                        let row = slice::from_raw_parts(rows.as_ptr().add(index * width), width);
                        self.0.get_unchecked_mut(index).write(pass(index, row));
                    }
                }
            },
        );
        // SAFETY: so many slots have been written.
        unsafe { slice::from_raw_parts(self.0.as_ptr().cast(), count) }
    }

    /// Runs a `pass` from `source` to here, and returns what it wrote.
    #[inline(always)]
    pub fn fill(
        &mut self,
        source: &[T],
        pass: impl for<'a> FnOnce(Stream<'a, T>) -> &'a mut [T],
    ) -> &mut [T] {
        let sink = Sink::uninit(self.0.get_mut(..source.len()).assured());
        let written: *mut [T] = pass(Stream::apart(source, sink));
        // SAFETY: a stream gives up only its sink as mutable, so this need not borrow `source`.
        unsafe { &mut *written }
    }
}
