//! The kernels at each type.
//!
//! A generic kernel would be compiled in the user's crate, at the user's optimisation level. So each
//! public generic function only forwards to a plain function here, which is compiled with this crate.
//!
//! These take shapes that have been checked, so their traits are private to the crate.

use super::any::{AnyFloat, AnySlice};
use crate::error::ScoreError;
use crate::math::Temperature;
use crate::select::{
    self, Keyed, find_extremes, find_float_extremes, find_float_ranks, find_ranks,
};
use crate::simd::Backend;
use crate::softmax::{self, Job, Matrix, Tally};
use crate::view::{Bias, Shape, Sink, Source, SourceAndSink, Stored, Stream, View};

/// Declares the kernels of a trait, and a macro that implements each as the function beside it.
macro_rules! kernels {
    ($(#[$doc:meta])* $trait:ident by $implement:ident { $(fn $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)? = $function:expr;)* }) => {
        $(#[$doc])*
        pub(crate) trait $trait: Sized {
            $(fn $name($($argument: $type),*) $(-> $output)?;)*
        }

        macro_rules! $implement {
            ($for:ty) => {
                impl $trait for $for {
                    $(fn $name($($argument: $type),*) $(-> $output)? {
                        $function($($argument),*)
                    })*
                }
            };
        }
    };
}

kernels! {
    /// Softmax and its kin. Those that start with `staged` take rows that are not plain.
    Formulas by formulas {
        fn softmax(backend: Backend, job: &mut Job<Self>) = softmax::softmax;
        fn log_softmax(backend: Backend, job: &mut Job<Self>) = softmax::log_softmax;
        fn logsumexp_of_row(backend: Backend, row: &Matrix<Self>) -> Self = softmax::logsumexp_of_row;
        fn logsumexp(backend: Backend, rows: &Matrix<Self>, sums: Sink<Self>) = softmax::logsumexp;
        fn cross_entropy(backend: Backend, rows: &Matrix<Self>, labels: &[u32], losses: Sink<Self>) = softmax::cross_entropy;
        fn with_gradient(backend: Backend, rows: &Matrix<Self>, labels: &[u32], losses: Sink<Self>, gradient: Sink<Self>) = softmax::with_gradient;
        fn staged_softmax(view: &View<Self>, io: &mut dyn SourceAndSink<Self>, t: Temperature<Self>) = softmax::staged::softmax;
        fn staged_log_softmax(view: &View<Self>, io: &mut dyn SourceAndSink<Self>, t: Temperature<Self>) = softmax::staged::log_softmax;
        fn staged_logsumexp(view: &View<Self>, source: &dyn Source<Self>, t: Temperature<Self>, sums: Sink<Self>) = softmax::staged::logsumexp;
        fn staged_cross_entropy(view: &View<Self>, source: &dyn Source<Self>, t: Temperature<Self>, labels: &[u32], losses: Sink<Self>) = softmax::staged::cross_entropy;
        fn staged_with_gradient(view: &View<Self>, io: &mut dyn SourceAndSink<Self>, t: Temperature<Self>, labels: &[u32], losses: Sink<Self>) = softmax::staged::with_gradient;
        fn logaddexp(a: Self, b: Self) -> Self = softmax::logaddexp;
        fn logaddexp_each(backend: Backend, stream: Stream<Self>, others: &[Self]) = softmax::logaddexp_each;
        fn empty_tally() -> Tally<Self> = Tally::empty;
        fn tally(backend: Backend, row: &Matrix<Self>) -> Tally<Self> = softmax::tally;
        fn merge(tally: &mut Tally<Self>, other: &Tally<Self>, t: Temperature<Self>) = Tally::merge;
        fn value(tally: &Tally<Self>, t: Temperature<Self>) -> Self = Tally::logsumexp;
    }
}

formulas!(f32);
formulas!(f64);

pub(crate) trait FloatKernels: Formulas {
    fn to_any(self) -> AnyFloat;
    fn from_any(any: AnyFloat) -> Self;
    fn temperature(t: AnyFloat) -> Result<Temperature<Self>, ScoreError>;
    fn unit_temperature() -> Temperature<Self>;
    fn order_key(score: Self) -> u64;
}

macro_rules! floats {
    ($($type:ty: $double:expr),*) => {$(
        impl FloatKernels for $type {
            #[inline]
            fn to_any(self) -> AnyFloat {
                AnyFloat { single: self as f32, double: $double.then(|| self.into()) }
            }
            #[inline]
            fn from_any(any: AnyFloat) -> Self {
                match any.double {
                    Some(double) if $double => double as Self,
                    _ => any.single.into(),
                }
            }
            #[inline]
            fn temperature(t: AnyFloat) -> Result<Temperature<Self>, ScoreError> {
                Temperature::new(Self::from_any(t))
            }
            #[inline]
            fn unit_temperature() -> Temperature<Self> {
                Temperature::one()
            }
            #[inline]
            fn order_key(score: Self) -> u64 {
                score.key()
            }
        }
    )*};
}

floats!(f32: false, f64: true);

/// The picks of plain rows. A type with no kernels of its own has them staged.
pub(crate) trait ScoreKernels: Stored<Wide: WideKernels> {
    fn argmax(backend: Backend, scores: &[Self], width: usize, indices: Sink<usize>) {
        Self::Wide::staged_argmax(
            &View::dense(backend, indices.len(), width),
            &scores,
            indices,
        );
    }
    fn argmin(backend: Backend, scores: &[Self], width: usize, indices: Sink<usize>) {
        Self::Wide::staged_argmin(
            &View::dense(backend, indices.len(), width),
            &scores,
            indices,
        );
    }
    fn top_k(backend: Backend, scores: &[Self], shape: &Shape, k: usize, indices: Sink<usize>) {
        Self::Wide::staged_top_k(
            &View::dense(backend, shape.rows, shape.width),
            &scores,
            k,
            indices,
        );
    }
    fn ranks(backend: Backend, scores: &[Self], width: usize, labels: &[u32], ranks: Sink<usize>) {
        Self::Wide::staged_ranks(
            &View::dense(backend, ranks.len(), width),
            &scores,
            labels,
            ranks,
        );
    }
}

macro_rules! scores {
    ($extremes:ident, $ranks:ident for $($type:ty),*) => {$(
        impl ScoreKernels for $type {
            fn argmax(backend: Backend, scores: &[Self], width: usize, indices: Sink<usize>) {
                $extremes::<Self, true>(backend, scores, width, indices);
            }
            fn argmin(backend: Backend, scores: &[Self], width: usize, indices: Sink<usize>) {
                $extremes::<Self, false>(backend, scores, width, indices);
            }
            fn top_k(backend: Backend, scores: &[Self], shape: &Shape, k: usize, indices: Sink<usize>) {
                select::staged::top_k_of_rows(backend, scores, shape.width, k, indices);
            }
            fn ranks(backend: Backend, scores: &[Self], width: usize, labels: &[u32], ranks: Sink<usize>) {
                $ranks(backend, scores, width, labels, ranks);
            }
        }
    )*};
}

scores!(find_extremes, find_ranks for i8, u8, i16, i32);
scores!(find_float_extremes, find_float_ranks for f32, f64);
#[cfg(feature = "half")]
impl ScoreKernels for half::f16 {}
#[cfg(feature = "half")]
impl ScoreKernels for half::bf16 {}

/// The picks of rows that are not plain, for each type that they can be staged in.
pub(crate) trait WideKernels: Sized {
    fn bias<'a>(
        values: &'a AnySlice,
        of: &Shape,
        t: AnyFloat,
    ) -> Result<Bias<'a, Self>, ScoreError>;
    fn staged_argmax(view: &View<Self>, source: &dyn Source<Self>, indices: Sink<usize>);
    fn staged_argmin(view: &View<Self>, source: &dyn Source<Self>, indices: Sink<usize>);
    fn staged_top_k(view: &View<Self>, source: &dyn Source<Self>, k: usize, indices: Sink<usize>);
    fn staged_ranks(
        view: &View<Self>,
        source: &dyn Source<Self>,
        labels: &[u32],
        ranks: Sink<usize>,
    );
}

macro_rules! wide {
    (|$values:pat_param, $of:pat_param, $t:pat_param| $bias:expr, $extremes:ident for $($type:ty),*) => {$(
        impl WideKernels for $type {
            fn bias<'a>($values: &'a AnySlice, $of: &Shape, $t: AnyFloat) -> Result<Bias<'a, Self>, ScoreError> {
                $bias
            }
            fn staged_argmax(view: &View<Self>, source: &dyn Source<Self>, indices: Sink<usize>) {
                select::staged::$extremes::<Self, true>(view, source, indices, Self::argmax);
            }
            fn staged_argmin(view: &View<Self>, source: &dyn Source<Self>, indices: Sink<usize>) {
                select::staged::$extremes::<Self, false>(view, source, indices, Self::argmin);
            }
            fn staged_top_k(view: &View<Self>, source: &dyn Source<Self>, k: usize, indices: Sink<usize>) {
                select::staged::top_k(view, source, k, indices);
            }
            fn staged_ranks(view: &View<Self>, source: &dyn Source<Self>, labels: &[u32], ranks: Sink<usize>) {
                select::staged::ranks(view, source, labels, ranks, Self::ranks);
            }
        }
    )*};
}

wide!(|_, _, _| Err(ScoreError::Bias), extremes for i32);
wide!(
    |values, of, t| Self::temperature(t).and(of.of_bias(values.len())).map(|shape| Bias::new(values, shape, Self::from_any(t))),
    float_extremes for f32, f64
);
