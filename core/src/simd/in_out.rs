//! An input and an output that may be one buffer, so that both forms of a kernel share a body.

use core::marker::PhantomData;
use core::ptr::NonNull;
use core::slice;

use super::{Lanes, Vector};

/// Two equally long buffers that are either the same or apart.
#[derive(Debug)]
pub struct InOut<'a, T> {
    input: NonNull<T>,
    output: NonNull<T>,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Copy> InOut<'a, T> {
    #[inline(always)]
    pub fn in_place(buffer: &'a mut [T]) -> Self {
        let (len, output) = (buffer.len(), NonNull::from(buffer).cast());
        Self {
            input: output,
            output,
            len,
            borrow: PhantomData,
        }
    }

    /// Pairs two buffers, as far as the shorter one goes.
    #[inline(always)]
    pub fn apart(input: &'a [T], output: &'a mut [T]) -> Self {
        let len = input.len().min(output.len());
        Self {
            input: NonNull::from(input).cast(),
            output: NonNull::from(output).cast(),
            len,
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn input(&self) -> &[T] {
        // SAFETY: `input` has `len` elements, and nothing can write while `self` is borrowed.
        unsafe { slice::from_raw_parts(self.input.as_ptr(), self.len) }
    }

    #[inline(always)]
    pub fn output(&mut self) -> &mut [T] {
        // SAFETY: `output` has `len` elements, and nothing can read while `self` is borrowed.
        unsafe { slice::from_raw_parts_mut(self.output.as_ptr(), self.len) }
    }

    /// Makes the output the input too, for a second pass over what the first one wrote.
    #[inline(always)]
    pub fn read_back(&mut self) {
        self.input = self.output;
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> InOut<'_, T> {
        InOut { ..*self }
    }

    /// Splits off the first `count` elements, or all of them if there are fewer.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> Self {
        let front = Self {
            len: count.min(self.len),
            ..*self
        };
        // SAFETY: both buffers have at least `front.len` elements.
        (self.input, self.output) =
            unsafe { (self.input.add(front.len), self.output.add(front.len)) };
        self.len -= front.len;
        front
    }

    /// [`Vector::body`] of both buffers.
    #[inline(always)]
    pub fn body<V: Vector<Element = T>>(&mut self) -> InOut<'_, V::Array> {
        // `Lanes` promises that an array is `COUNT` elements with nothing between them.
        let len = self.len.saturating_sub(1) / V::Array::COUNT;
        InOut {
            input: self.input.cast(),
            output: self.output.cast(),
            len,
            borrow: PhantomData,
        }
    }

    /// [`for_each_row`](super::for_each_row) of both buffers.
    #[inline(always)]
    pub fn for_each_row<V: Vector>(
        &mut self,
        width: usize,
        mut visit: impl FnMut(usize, InOut<T>),
    ) {
        if self.len / V::LANES >= width {
            V::Array::unroll(
                #[inline(always)]
                |row| {
                    // SAFETY: both buffers have `LANES` rows, and `row` is one of them.
                    let (input, output) =
                        unsafe { (self.input.add(row * width), self.output.add(row * width)) };
                    visit(
                        row,
                        InOut {
                            input,
                            output,
                            len: width,
                            borrow: PhantomData,
                        },
                    );
                },
            );
        }
    }

    /// Writes `change` of one input element, if there is one at `index`, to the output.
    #[inline(always)]
    pub fn map_at(&mut self, index: usize, change: impl FnOnce(&T) -> T) {
        if index < self.len {
            // SAFETY: `index` is within both buffers, and the read ends before the write begins.
            unsafe {
                self.output
                    .add(index)
                    .write(change(self.input.add(index).as_ref()))
            };
        }
    }

    /// Writes `change` of each input element to the output, first to last.
    #[inline(always)]
    pub fn map(&mut self, mut change: impl FnMut(&T) -> T) {
        for index in 0..self.len {
            self.map_at(
                index,
                #[inline(always)]
                |element| change(element),
            );
        }
    }
}
