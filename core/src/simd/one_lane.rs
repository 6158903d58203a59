//! Vectors of one lane: for CPUs without vectors, and for a kernel's scalar steps.

use core::ops::{Add, Div, Mul, Sub};

use super::element::{Element, Real};
use super::vector::{FloatVector, Isa, Vector};

/// The instruction set that every CPU has.
#[allow(
    dead_code,
    reason = "it is the portable back end only where there are no vectors"
)]
pub struct OneLane;

impl Isa for OneLane {
    type F32 = Lane<f32>;
    type F64 = Lane<f64>;
    type I8 = Lane<i8>;
    type U8 = Lane<u8>;
    type I16 = Lane<i16>;
    type I32 = Lane<i32>;

    #[inline(always)]
    fn mask_of(bits: u32) -> bool {
        bits & 1 != 0
    }
}

#[derive(Clone, Copy)]
pub struct Lane<T>(pub T);

impl<T: Element> Vector for Lane<T> {
    type Element = T;
    type Array = [T; 1];
    type Mask = bool;

    #[inline(always)]
    fn splat(value: T) -> Self {
        Self(value)
    }
    #[inline(always)]
    fn load(&[value]: &[T; 1]) -> Self {
        Self(value)
    }
    #[inline(always)]
    fn to_array(self) -> [T; 1] {
        [self.0]
    }
    #[inline(always)]
    fn fast_max(self, other: Self) -> Self {
        if self.0 > other.0 { self } else { other }
    }
    #[inline(always)]
    fn fast_min(self, other: Self) -> Self {
        if self.0 < other.0 { self } else { other }
    }
    #[inline(always)]
    fn spread_max(self) -> Self {
        self
    }
    #[inline(always)]
    fn spread_min(self) -> Self {
        self
    }
    #[inline(always)]
    fn equal(self, other: Self) -> bool {
        self.0 == other.0
    }
    #[inline(always)]
    fn unordered(self, other: Self) -> bool {
        self.0.is_nan() | other.0.is_nan()
    }
    #[inline(always)]
    fn either(a: bool, b: bool) -> bool {
        a | b
    }
    #[inline(always)]
    fn bits(mask: bool) -> u64 {
        mask.into()
    }
}

#[allow(
    clippy::neg_cmp_op_on_partial_ord,
    reason = "negation is how NaN gets a yes"
)]
impl<T: Real> FloatVector for Lane<T> {
    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
    }
    #[inline(always)]
    fn not_below(self, other: Self) -> bool {
        !(self.0 < other.0)
    }
    #[inline(always)]
    fn not_at_most(self, other: Self) -> bool {
        !(self.0 <= other.0)
    }
    #[inline(always)]
    fn both(a: bool, b: bool) -> bool {
        a & b
    }
    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
    #[inline(always)]
    fn steps_to_exponent(self) -> Self {
        Self(T::from_bits(self.0.to_bits() << T::FRACTION_BITS))
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(T::from_bits(self.0.to_bits() & other.0.to_bits()))
    }
    #[inline(always)]
    fn exponent(self) -> Self {
        let field = self.0.to_bits() >> T::FRACTION_BITS;
        Self(T::from_bits(field | T::ROUNDER.to_bits()) - (T::ROUNDER + T::EXPONENT_BIAS))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Real> $operator for Lane<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);
