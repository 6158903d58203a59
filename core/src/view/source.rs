//! Scores of any stored type, as the type that kernels compute in.

use core::ptr::NonNull;

use super::sink::Sink;
use super::stream::Stream;
use crate::invariant::Assured;
use crate::simd::{Backend, Element};

/// A type that scores are stored in.
pub(crate) trait Stored: Copy + 'static {
    /// What they are computed in. It holds each exactly.
    type Wide: Element;

    /// The same address, if the two types are one.
    #[inline(always)]
    fn as_wide(_start: NonNull<Self>) -> Option<NonNull<Self::Wide>> {
        None
    }
    /// The buffers are equally long.
    fn widen(backend: Backend, from: &[Self], to: &mut [Self::Wide]);
}

/// A type that results of type `T` are stored in, rounded to nearest.
pub(crate) trait Narrow<T>: Copy {
    /// The same address, if the two types are one.
    #[inline(always)]
    fn as_result(_start: NonNull<Self>) -> Option<NonNull<T>> {
        None
    }
    fn narrow(backend: Backend, from: &[T], to: Sink<Self>);
}

macro_rules! wide {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            type Wide = Self;

            #[inline(always)]
            fn as_wide(start: NonNull<Self>) -> Option<NonNull<Self>> {
                Some(start)
            }
            fn widen(backend: Backend, from: &[Self], to: &mut [Self]) {
                Self::narrow(backend, from, Sink::new(to));
            }
        }

        impl Narrow<Self> for $type {
            #[inline(always)]
            fn as_result(start: NonNull<Self>) -> Option<NonNull<Self>> {
                Some(start)
            }
            fn narrow(_: Backend, from: &[Self], to: Sink<Self>) {
                Stream::apart(from, to).copy();
            }
        }
    )*};
}

macro_rules! small_integers {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            type Wide = i32;

            fn widen(_: Backend, from: &[Self], to: &mut [i32]) {
                to.iter_mut().zip(from).for_each(|(to, &from)| *to = from.into());
            }
        }
    )*};
}

wide!(f32, f64, i32);
small_integers!(i8, u8, i16);

/// Scores to read as `T`. It is used as a trait object, so that no kernel is compiled for each type.
pub trait Source<T> {
    /// All of them, if they are stored as `T`.
    fn as_wide(&self) -> Option<&[T]>;
    /// Fills `to` with those from `start` on.
    fn read(&self, backend: Backend, start: usize, to: &mut [T]);
}

/// Scores, and as many slots for results.
pub trait SourceAndSink<T>: Source<T> {
    /// All of them, if both are stored as `T`.
    fn as_wide_stream(&mut self) -> Option<Stream<'_, T>>;
    /// Stores the `results` from `start` on.
    fn write(&mut self, backend: Backend, start: usize, results: &[T]);
}

impl<S: Stored> Source<S::Wide> for &[S] {
    #[inline(always)]
    fn as_wide(&self) -> Option<&[S::Wide]> {
        wide_slice(self)
    }

    fn read(&self, backend: Backend, start: usize, to: &mut [S::Wide]) {
        S::widen(backend, span(self, start, to.len()), to);
    }
}

impl<S: Stored, R: Copy> Source<S::Wide> for Stream<'_, S, R> {
    fn as_wide(&self) -> Option<&[S::Wide]> {
        wide_slice(self.source())
    }

    fn read(&self, backend: Backend, start: usize, to: &mut [S::Wide]) {
        self.source().read(backend, start, to);
    }
}

impl<S: Stored, R: Narrow<S::Wide>> SourceAndSink<S::Wide> for Stream<'_, S, R> {
    #[inline(always)]
    fn as_wide_stream(&mut self) -> Option<Stream<'_, S::Wide>> {
        Some(Stream {
            source: S::as_wide(self.source)?,
            sink: R::as_result(self.sink)?,
            len: self.len,
            borrow: core::marker::PhantomData,
        })
    }

    fn write(&mut self, backend: Backend, start: usize, results: &[S::Wide]) {
        R::narrow(backend, results, self.span(start, results.len()).sink());
    }
}

/// The scores, if they need no widening.
#[inline(always)]
pub(crate) fn wide_slice<S: Stored>(scores: &[S]) -> Option<&[S::Wide]> {
    let start = S::as_wide(NonNull::from(scores).cast())?;
    // SAFETY: the two types are one.
    Some(unsafe { core::slice::from_raw_parts(start.as_ptr(), scores.len()) })
}

/// The `len` values from `start` on.
#[inline(always)]
pub fn span<T>(values: &[T], start: usize, len: usize) -> &[T] {
    values
        .get(start..)
        .and_then(|rest| rest.get(..len))
        .assured()
}

/// [`span`], to write to.
#[inline(always)]
pub fn span_mut<T>(values: &mut [T], start: usize, len: usize) -> &mut [T] {
    values
        .get_mut(start..)
        .and_then(|rest| rest.get_mut(..len))
        .assured()
}
