//! The types of score that the public functions take.
//!
//! A generic kernel would be compiled in the user's crate, at the user's optimisation level. So each
//! public generic function only forwards to a plain function here, which is compiled with this crate.
//!
//! The traits do not extend `simd::Real`, whose `exp`, `is_nan` and `from` would then clash with those
//! of `num_traits` in a user's generic code.

use core::fmt::Debug;

use crate::math::Temperature;
use crate::order::key_of;
use crate::select::{find_extreme, find_top_k, in_columns, one_by_one};
use crate::simd::Backend;
use crate::softmax::{LogSoftmax, LogSumExp, Softmax, logaddexp_of, run_row, run_rows};
use crate::{RunningLogSumExp, ScoreError};

/// A type that argmax and argmin take: `f32`, `f64`, `i8`, `u8`, `i16` or `i32`.
pub trait Score: Copy + PartialOrd + Debug + Send + Sync + 'static + ScoreKernels {}

/// A type that every kernel takes: `f32` or `f64`.
pub trait Float: Score + Default + Into<f64> + FloatKernels {}

/// Shapes have been checked by the time these are called.
pub trait ScoreKernels: Sized {
    fn argmax(backend: Backend, scores: &[Self]) -> Option<usize>;
    fn argmin(backend: Backend, scores: &[Self]) -> Option<usize>;
    fn argmax_rows(backend: Backend, scores: &[Self], width: usize, indices: &mut [usize]);
}

/// Shapes have been checked by the time these are called.
pub trait FloatKernels: Sized {
    const UNIT_TEMPERATURE: Self;

    fn temperature(t: Self) -> Result<Temperature<Self>, ScoreError>;
    fn unit_temperature() -> Temperature<Self>;
    fn order_key(score: Self) -> u64;
    fn running_empty() -> RunningLogSumExp<Self>;
    fn running_merge(sum: &mut RunningLogSumExp<Self>, other: &RunningLogSumExp<Self>);
    fn running_value(sum: &RunningLogSumExp<Self>) -> Self;
    fn softmax(backend: Backend, job: &mut Softmax<Self>);
    fn softmax_rows(backend: Backend, job: &mut Softmax<Self>, width: usize);
    fn log_softmax(backend: Backend, job: &mut LogSoftmax<Self>);
    fn log_softmax_rows(backend: Backend, job: &mut LogSoftmax<Self>, width: usize);
    fn logsumexp(backend: Backend, scores: &[Self]) -> Self;
    fn logsumexp_rows(backend: Backend, scores: &[Self], width: usize, output: &mut [Self]);
    fn running_logsumexp(backend: Backend, scores: &[Self]) -> RunningLogSumExp<Self>;
    fn logaddexp(a: Self, b: Self) -> Self;
    fn top_k(backend: Backend, scores: &[Self], indices: &mut [usize]) -> usize;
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
            fn argmax_rows(backend: Backend, scores: &[Self], width: usize, indices: &mut [usize]) {
                $argmax_rows(backend, scores, width, indices);
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Float for $type {}

        impl FloatKernels for $type {
            const UNIT_TEMPERATURE: Self = 1.0;

            #[inline]
            fn temperature(t: Self) -> Result<Temperature<Self>, ScoreError> {
                Temperature::new(t)
            }
            #[inline]
            fn unit_temperature() -> Temperature<Self> {
                Temperature::one()
            }
            #[inline]
            fn order_key(score: Self) -> u64 {
                key_of(score)
            }
            #[inline]
            fn running_empty() -> RunningLogSumExp<Self> {
                RunningLogSumExp::empty()
            }
            fn running_merge(sum: &mut RunningLogSumExp<Self>, other: &RunningLogSumExp<Self>) {
                sum.merge_at(other, Temperature::one());
            }
            fn running_value(sum: &RunningLogSumExp<Self>) -> Self {
                sum.log_of_sum()
            }
            fn softmax(backend: Backend, job: &mut Softmax<Self>) {
                run_row(backend, job);
            }
            fn softmax_rows(backend: Backend, job: &mut Softmax<Self>, width: usize) {
                run_rows(backend, job, width);
            }
            fn log_softmax(backend: Backend, job: &mut LogSoftmax<Self>) {
                run_row(backend, job);
            }
            fn log_softmax_rows(backend: Backend, job: &mut LogSoftmax<Self>, width: usize) {
                run_rows(backend, job, width);
            }
            fn logsumexp(backend: Backend, scores: &[Self]) -> Self {
                let mut output = [0.0];
                run_row(backend, &mut LogSumExp { scores, output: &mut output });
                output[0]
            }
            fn logsumexp_rows(backend: Backend, scores: &[Self], width: usize, output: &mut [Self]) {
                run_rows(backend, &mut LogSumExp { scores, output }, width);
            }
            fn running_logsumexp(backend: Backend, scores: &[Self]) -> RunningLogSumExp<Self> {
                RunningLogSumExp::of(backend, scores, Temperature::one())
            }
            fn logaddexp(a: Self, b: Self) -> Self {
                logaddexp_of(a, b)
            }
            fn top_k(backend: Backend, scores: &[Self], indices: &mut [usize]) -> usize {
                find_top_k(backend, scores, indices)
            }
        }
    )*};
}

scores!(one_by_one for i8, u8, i16, i32);
scores!(in_columns for f32, f64);
floats!(f32, f64);
