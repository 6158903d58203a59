//! The types of score that the public functions take.
//!
//! A generic kernel would be compiled in the user's crate, at the user's optimisation level. So each
//! public generic function only forwards to a plain function here, which is compiled with this crate.
//!
//! Those functions take shapes that have been checked, so their traits are private to the crate.

use core::fmt::Debug;

use crate::error::ScoreError;
use crate::math::Temperature;
use crate::select::{Keyed, find_extreme, find_top_k, in_columns, one_by_one};
use crate::simd::Backend;
use crate::softmax::{self, Job, Matrix, Tally};
use crate::view::Sink;

/// A type that argmax, argmin and top-k take: `f32`, `f64`, `i8`, `u8`, `i16` or `i32`.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Score: Copy + PartialOrd + Debug + Send + Sync + 'static + ScoreKernels {}

/// A type that every kernel takes: `f32` or `f64`.
///
/// It is only a bound, with nothing to call:
///
/// ```compile_fail,E0624
/// fn private<T: logitkit_core::Float>(a: T) -> T {
///     T::logaddexp(a, a)
/// }
/// ```
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Float: Score + Default + Into<f64> + FloatKernels {}

/// A number as either type of float. Code for `f32` alone never converts to or from `f64`, which
/// would bring its emulation into a microcontroller's flash.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AnyFloat {
    single: f32,
    double: Option<f64>,
}

impl AnyFloat {
    pub const ONE: Self = Self {
        single: 1.0,
        double: None,
    };
}

pub(crate) trait ScoreKernels: Sized {
    fn argmax(backend: Backend, scores: &[Self]) -> Option<usize>;
    fn argmin(backend: Backend, scores: &[Self]) -> Option<usize>;
    fn top_k(backend: Backend, scores: &[Self], indices: &mut [usize]) -> usize;
    fn argmax_rows(backend: Backend, scores: &[Self], width: usize, indices: Sink<usize>);
}

pub(crate) trait FloatKernels: Sized {
    fn to_any(self) -> AnyFloat;
    fn temperature(t: AnyFloat) -> Result<Temperature<Self>, ScoreError>;
    fn order_key(score: Self) -> u64;
    fn softmax(backend: Backend, job: &mut Job<Self>);
    fn log_softmax(backend: Backend, job: &mut Job<Self>);
    fn logsumexp_of_row(backend: Backend, row: &Matrix<Self>) -> Self;
    fn logsumexp(backend: Backend, matrix: &Matrix<Self>, output: Sink<Self>);
    fn logaddexp(a: Self, b: Self) -> Self;
    fn empty_tally() -> Tally<Self>;
    fn tally(backend: Backend, scores: &[Self]) -> Tally<Self>;
    fn merge(tally: &mut Tally<Self>, other: &Tally<Self>);
    fn value(tally: &Tally<Self>) -> Self;
}

macro_rules! scores {
    ($argmax_rows:ident for $($type:ty),*) => {$(
        impl Score for $type {}

        impl ScoreKernels for $type {
            fn argmax(backend: Backend, scores: &[Self]) -> Option<usize> {
                find_extreme::<Self, true>(backend, scores)
            }
            fn argmin(backend: Backend, scores: &[Self]) -> Option<usize> {
                find_extreme::<Self, false>(backend, scores)
            }
            fn top_k(backend: Backend, scores: &[Self], indices: &mut [usize]) -> usize {
                find_top_k(backend, scores, indices)
            }
            fn argmax_rows(backend: Backend, scores: &[Self], width: usize, indices: Sink<usize>) {
                $argmax_rows(backend, scores, width, indices);
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty: $double:expr),*) => {$(
        impl Float for $type {}

        impl FloatKernels for $type {
            #[inline]
            fn to_any(self) -> AnyFloat {
                AnyFloat { single: self as f32, double: $double.then(|| self.into()) }
            }
            #[inline]
            fn temperature(t: AnyFloat) -> Result<Temperature<Self>, ScoreError> {
                Temperature::new(match t.double {
                    Some(double) if $double => double as Self,
                    _ => t.single.into(),
                })
            }
            #[inline]
            fn order_key(score: Self) -> u64 {
                score.key()
            }
            fn softmax(backend: Backend, job: &mut Job<Self>) {
                softmax::softmax(backend, job);
            }
            fn log_softmax(backend: Backend, job: &mut Job<Self>) {
                softmax::log_softmax(backend, job);
            }
            fn logsumexp_of_row(backend: Backend, row: &Matrix<Self>) -> Self {
                softmax::logsumexp_of_row(backend, row)
            }
            fn logsumexp(backend: Backend, matrix: &Matrix<Self>, output: Sink<Self>) {
                softmax::logsumexp(backend, matrix, output);
            }
            fn logaddexp(a: Self, b: Self) -> Self {
                softmax::logaddexp(a, b)
            }
            #[inline]
            fn empty_tally() -> Tally<Self> {
                Tally::new(Self::NEG_INFINITY, 0.0)
            }
            fn tally(backend: Backend, scores: &[Self]) -> Tally<Self> {
                let (width, temperature) = (scores.len(), Temperature::one());
                softmax::tally(backend, &Matrix { scores, width, temperature })
            }
            fn merge(tally: &mut Tally<Self>, other: &Tally<Self>) {
                tally.merge(other, Temperature::one());
            }
            fn value(tally: &Tally<Self>) -> Self {
                tally.logsumexp()
            }
        }
    )*};
}

scores!(one_by_one for i8, u8, i16, i32);
scores!(in_columns for f32, f64);
floats!(f32: false, f64: true);
