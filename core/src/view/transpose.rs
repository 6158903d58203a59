//! Copies between the rows of a strided axis and plain ones.

use super::sink::Sink;
use crate::simd::{
    Element, FloatVector, HAS_VECTORS, Isa, Portable, load_columns, store_columns, unroll,
};

type Quad = <Portable as Isa>::F32;

/// `count` grids of `lines` by `len` values, and where each side of a copy has them.
#[derive(Clone, Copy)]
pub struct Grids {
    pub count: usize,
    pub lines: usize,
    pub len: usize,
    /// From one line to the next in the source. Several grids lie with no gaps.
    pub from_stride: usize,
    /// From one line to the next in the sink, whose lines are the source's columns.
    pub to_stride: usize,
}

impl Grids {
    /// The copy that undoes this one.
    pub fn inverse(self) -> Self {
        Self {
            count: self.count,
            lines: self.len,
            len: self.lines,
            from_stride: self.to_stride,
            to_stride: self.from_stride,
        }
    }
}

/// Writes the transpose of each grid, and leaves the slots between the lines alone.
pub fn transpose<T: Element>(from: &[T], to: Sink<T>, grids: Grids) {
    let Grids {
        count,
        lines,
        len,
        from_stride,
        to_stride,
    } = grids;
    let reach = |lines: usize, stride: usize, len: usize| {
        let last = lines
            .checked_sub(1)?
            .checked_mul(stride)?
            .checked_add(len)?;
        lines
            .checked_mul(len)?
            .checked_mul(count.checked_sub(1)?)?
            .checked_add(last)
    };
    let fits = reach(lines, from_stride, len).is_some_and(|end| end <= from.len())
        && reach(len, to_stride, lines).is_some_and(|end| end <= to.len());
    debug_assert!(fits);
    if !fits {
        return;
    }
    let (from, to) = (from.as_ptr(), to.start().as_ptr());
    // SAFETY: both buffers have every grid. Shuffles move the bits of any type of four bytes.
    unsafe {
        if HAS_VECTORS && size_of::<T>() == 4 {
            let (from, to) = (from.cast(), to.cast());
            match (lines, len) {
                (4.., 4..) => return split::<4>(from, to, grids),
                (4.., 2) if from_stride == 2 => return split::<2>(from, to, grids),
                (4.., 3) if from_stride == 3 => return split::<3>(from, to, grids),
                (2, 4..) if to_stride == 2 => return join::<2>(from, to, grids),
                (3, 4..) if to_stride == 3 => return join::<3>(from, to, grids),
                _ => {}
            }
        }
        for first in (0..count).map(|grid| grid * lines * len) {
            for line in 0..lines {
                for place in 0..len {
                    let value = from.add(first + line * from_stride + place).read();
                    to.add(first + place * to_stride + line).write(value);
                }
            }
        }
    }
}

/// The starts of spans of `N` that cover `len`. The last steps back to end with it.
#[inline(always)]
fn starts<const N: usize>(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(N)).map(move |index| (index * N).min(len - N))
}

/// Takes four lines at a time, `W` values of each. With a `W` below 4, the lines have no gaps.
///
/// # Safety
///
/// Both buffers must have every grid, of at least 4 by `W`.
#[inline(always)]
unsafe fn split<const W: usize>(from: *const f32, to: *mut f32, grids: Grids) {
    let Grids {
        count,
        lines,
        len,
        from_stride,
        to_stride,
    } = grids;
    let (len, step) = if W == 4 { (len, from_stride) } else { (W, 4) };
    for first in (0..count).map(|grid| grid * lines * len) {
        for place in starts::<W>(len) {
            for line in starts::<4>(lines) {
                let mut rows = [[0.0; 4]; W];
                // SAFETY: the caller's promise.
                unsafe {
                    let from = from.add(first + line * from_stride + place);
                    let to = to.add(first + place * to_stride + line);
                    unroll::<W>(
                        #[inline(always)]
                        |index| rows[index] = from.add(index * step).cast::<[f32; 4]>().read(),
                    );
                    let columns = load_columns::<Quad, W>(rows.as_flattened());
                    unroll::<W>(
                        #[inline(always)]
                        |index| columns[index].store_spans(to.add(index * to_stride), 0),
                    );
                }
            }
        }
    }
}

/// Takes all `W` lines, four values of each at a time, to lines that have no gaps.
///
/// # Safety
///
/// Both buffers must have every grid, of `W` by at least 4.
#[inline(always)]
unsafe fn join<const W: usize>(from: *const f32, to: *mut f32, grids: Grids) {
    let Grids {
        count,
        len,
        from_stride,
        ..
    } = grids;
    for first in (0..count).map(|grid| grid * W * len) {
        for place in starts::<4>(len) {
            let mut columns = [Quad::zero(); W];
            // SAFETY: the caller's promise.
            unsafe {
                unroll::<W>(
                    #[inline(always)]
                    |line| {
                        columns[line] =
                            Quad::load_spans(from.add(first + line * from_stride + place), 0)
                    },
                );
                let rows = core::slice::from_raw_parts_mut(to.add(first + place * W).cast(), 4 * W);
                store_columns(columns, rows);
            }
        }
    }
}
