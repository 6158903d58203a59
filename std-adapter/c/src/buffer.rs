//! From C's pointers to Rust's slices and references. All the pointer checks are here.

use core::mem::MaybeUninit;
use core::ops::Range;
use core::slice;

use crate::status::{Failure, Status};

/// A reference that C may have passed as null.
#[inline(always)]
pub fn required<T>(reference: Option<T>) -> Result<T, Failure> {
    reference.ok_or_else(|| Status::BadPointer.into())
}

/// The `len` elements at `start`, which may be null if there are none.
#[inline(always)]
pub unsafe fn input<'a, T>(start: *const T, len: usize) -> Result<&'a [T], Failure> {
    // SAFETY: the pointer is checked, and the caller vouches for the memory behind it.
    Ok(unsafe { slice::from_raw_parts(checked(start, len)?, len) })
}

/// Like [`input`], to write to.
#[inline(always)]
pub unsafe fn output<'a, T>(start: *mut T, len: usize) -> Result<&'a mut [T], Failure> {
    // SAFETY: as in `input`, and the caller lends the memory to this call alone.
    Ok(unsafe { slice::from_raw_parts_mut(checked(start, len)?.cast_mut(), len) })
}

/// Like [`output`], for a call that also uses `other`.
#[inline(always)]
pub unsafe fn output_beside<'a, T, U>(
    other: &[U],
    start: *mut T,
    len: usize,
) -> Result<&'a mut [T], Failure> {
    apart(other, start, len)?;
    // SAFETY: the caller's promise, and `other` lies elsewhere.
    unsafe { output(start, len) }
}

/// Like [`output_beside`], for results: C need not have initialised their memory.
#[inline(always)]
pub unsafe fn slots_beside<'a, T, U>(
    other: &[U],
    start: *mut T,
    len: usize,
) -> Result<&'a mut [MaybeUninit<T>], Failure> {
    // SAFETY: the caller's promise.
    unsafe { output_beside(other, start.cast(), len) }
}

/// Checks that the `len` elements at `start` share no byte with `other`.
#[inline(always)]
pub fn apart<T, U>(other: &[U], start: *const T, len: usize) -> Result<(), Failure> {
    disjoint(
        addresses(other.as_ptr(), other.len()),
        addresses(start, len),
    )
}

/// The addresses of the `len` elements at `start`.
#[inline(always)]
pub fn addresses<T>(start: *const T, len: usize) -> Range<usize> {
    start.addr()..start.wrapping_add(len).addr()
}

/// Checks that no address is in both.
#[inline(always)]
pub fn disjoint(a: Range<usize>, b: Range<usize>) -> Result<(), Failure> {
    if a.start.max(b.start) < a.end.min(b.end) {
        return Err(Status::Overlap.into());
    }
    Ok(())
}

/// A copy of the value at `from`.
#[inline(always)]
pub unsafe fn get<T: Copy>(from: *const T) -> Result<T, Failure> {
    // SAFETY: the pointer is checked, and the caller vouches for the memory behind it.
    Ok(unsafe { checked(from, 1)?.read() })
}

/// Writes a call's one result. That comes last, so `out` may lie within an input.
#[inline(always)]
pub unsafe fn put<T>(out: *mut T, value: T) -> Result<(), Failure> {
    // SAFETY: the pointer is checked, and the caller vouches for the memory behind it.
    unsafe { checked(out, 1)?.cast_mut().write(value) };
    Ok(())
}

/// Runs `in_place` if `out` is `scores`, and otherwise `into`, whose slots are `R` or `MaybeUninit<R>`.
/// Either may also read `other`.
#[inline(always)]
pub unsafe fn transform<T, R, Slot, E: Into<Failure>>(
    (scores, len, out): (*const T, usize, *mut R),
    other: &[u8],
    in_place: impl FnOnce(&mut [T]) -> Result<(), E>,
    into: impl FnOnce(&[T], &mut [Slot]) -> Result<(), E>,
) -> Status {
    const { assert!(size_of::<Slot>() == size_of::<R>()) };
    // SAFETY: the caller's promise. One buffer becomes one slice, never two.
    Status::of(|| unsafe {
        apart(other, out, len)?;
        if size_of::<T>() == size_of::<R>() && scores == out.cast() {
            in_place(output(out.cast(), len)?).map_err(E::into)
        } else {
            let scores = input(scores, len)?;
            into(scores, output_beside(scores, out.cast(), len)?).map_err(E::into)
        }
    })
}

#[inline(always)]
fn checked<T>(start: *const T, len: usize) -> Result<*const T, Failure> {
    if !start.is_null() && start.is_aligned() && len <= isize::MAX as usize / size_of::<T>() {
        Ok(start)
    } else {
        only_if_empty(len).map(|()| core::ptr::dangling())
    }
}

#[cold]
fn only_if_empty(len: usize) -> Result<(), Failure> {
    match len {
        0 => Ok(()),
        _ => Err(Status::BadPointer.into()),
    }
}
