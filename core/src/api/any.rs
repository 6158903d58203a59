//! Options that may come as any type of float, and serve scores of any other.
//!
//! Code for `f32` alone never converts to or from `f64`, which would bring its emulation into a
//! microcontroller's flash. So a value given as `f64` brings its own way down to `f32`.

#[cfg(feature = "half")]
use half::{bf16, f16};

use crate::simd::Backend;
use crate::view::{Source, span};

/// A temperature.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AnyFloat {
    pub single: f32,
    pub double: Option<f64>,
}

/// A bias.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AnySlice<'a> {
    Singles(&'a [f32]),
    Doubles(&'a [f64], fn(&[f64], &mut [f32])),
    #[cfg(feature = "half")]
    Halves(&'a [f16]),
    #[cfg(feature = "half")]
    Brains(&'a [bf16]),
}

pub(crate) trait AsBias: Sized {
    fn as_bias(values: &[Self]) -> AnySlice<'_>;
}

macro_rules! as_bias {
    ($type:ty, $values:ident => $any:expr) => {
        impl AsBias for $type {
            #[inline]
            fn as_bias($values: &[Self]) -> AnySlice<'_> {
                $any
            }
        }
    };
}

as_bias!(f32, values => AnySlice::Singles(values));
as_bias!(f64, values => AnySlice::Doubles(values, |from, to| convert(from, to, |value| value as f32)));
#[cfg(feature = "half")]
as_bias!(f16, values => AnySlice::Halves(values));
#[cfg(feature = "half")]
as_bias!(bf16, values => AnySlice::Brains(values));

impl AnySlice<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Singles(values) => values.len(),
            Self::Doubles(values, _) => values.len(),
            #[cfg(feature = "half")]
            Self::Halves(values) => values.len(),
            #[cfg(feature = "half")]
            Self::Brains(values) => values.len(),
        }
    }
}

impl Source<f32> for AnySlice<'_> {
    fn as_wide(&self) -> Option<&[f32]> {
        match self {
            Self::Singles(values) => Some(values),
            _ => None,
        }
    }

    fn read(&self, backend: Backend, start: usize, to: &mut [f32]) {
        match self {
            Self::Singles(values) => values.read(backend, start, to),
            Self::Doubles(values, round) => round(span(values, start, to.len()), to),
            #[cfg(feature = "half")]
            Self::Halves(values) => values.read(backend, start, to),
            #[cfg(feature = "half")]
            Self::Brains(values) => values.read(backend, start, to),
        }
    }
}

impl Source<f64> for AnySlice<'_> {
    fn as_wide(&self) -> Option<&[f64]> {
        match self {
            Self::Doubles(values, _) => Some(values),
            _ => None,
        }
    }

    fn read(&self, backend: Backend, start: usize, to: &mut [f64]) {
        match self {
            Self::Singles(values) => convert(span(values, start, to.len()), to, f64::from),
            Self::Doubles(values, _) => values.read(backend, start, to),
            #[cfg(feature = "half")]
            Self::Halves(values) => convert(span(values, start, to.len()), to, f64::from),
            #[cfg(feature = "half")]
            Self::Brains(values) => convert(span(values, start, to.len()), to, f64::from),
        }
    }
}

fn convert<A: Copy, B>(from: &[A], to: &mut [B], convert: impl Fn(A) -> B) {
    to.iter_mut()
        .zip(from)
        .for_each(|(to, &from)| *to = convert(from));
}
