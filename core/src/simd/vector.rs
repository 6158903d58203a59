//! What a kernel may ask of a back end.

use core::ops::{Add, Div, Mul, Sub};

use super::transpose::Pattern;
use super::{Element, Lanes, Real, fold};

/// An algorithm with its arguments, ready to run on any instruction set.
pub trait Kernel {
    type Output;

    fn run<I: Isa>(self) -> Self::Output;
}

/// An instruction set: its vector of each element type.
pub trait Isa {
    type F32: FloatVector<Element = f32>;
    type F64: FloatVector<Element = f64>;
    type I8: Vector<Element = i8>;
    type U8: Vector<Element = u8>;
    type I16: Vector<Element = i16>;
    type I32: Vector<Element = i32>;

    /// Moves the lanes that have a bit in `keep` to the front, if there are instructions for it.
    #[inline(always)]
    fn compress(_lanes: Self::F32, _keep: u64) -> Option<Self::F32> {
        None
    }
}

/// A vector of any element type.
pub trait Vector: Copy {
    type Element: Element;
    type Array: Lanes<Self::Element>;
    /// A yes or no for each lane.
    type Mask: Copy;

    const LANES: usize = Self::Array::COUNT;
    /// Whether [`Self::load_partial`] is one instruction.
    const MASKED_LOADS: bool = false;

    fn splat(value: Self::Element) -> Self;
    fn load(lanes: &Self::Array) -> Self;
    fn to_array(self) -> Self::Array;
    /// The greater of each pair. NaN where `other` is; anything where only `self` is.
    fn fast_max(self, other: Self) -> Self;
    /// The lesser of each pair, likewise.
    fn fast_min(self, other: Self) -> Self;
    /// The greatest lane, in every lane. Anything if one is NaN.
    fn spread_max(self) -> Self;
    /// The least lane, likewise.
    fn spread_min(self) -> Self;
    fn equal(self, other: Self) -> Self::Mask;
    /// Yes where either is NaN.
    fn unordered(self, other: Self) -> Self::Mask;
    fn either(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    /// A bit for each lane that says yes.
    fn bits(mask: Self::Mask) -> u64;

    #[inline(always)]
    fn first(self) -> Self::Element {
        self.to_array().as_ref()[0]
    }

    /// Loads fewer than `LANES` elements, with `padding` in the other lanes.
    #[inline(always)]
    fn load_partial(elements: &[Self::Element], padding: Self::Element) -> Self {
        Self::load(&Lanes::from_fn(|lane| {
            *elements.get(lane).unwrap_or(&padding)
        }))
    }

    /// Loads the end of `elements`: the last `LANES`, or all of them and then `padding`.
    #[inline(always)]
    fn load_last(elements: &[Self::Element], padding: Self::Element) -> Self {
        match elements.len().checked_sub(Self::LANES) {
            // SAFETY: a vector fits from `start` on, and an array is aligned as its elements are.
            Some(start) => Self::load(unsafe { &*elements.as_ptr().add(start).cast() }),
            None => Self::load_partial(elements, padding),
        }
    }

    /// The whole vectors of `elements` that come before its last element. With
    /// [`Self::load_last`], which may overlap them, they cover it.
    #[inline(always)]
    fn body(elements: &[Self::Element]) -> &[Self::Array] {
        let before_last = elements.len().saturating_sub(1);
        Lanes::split(elements.get(..before_last).unwrap_or_default())
    }
}

/// A vector of `f32` or `f64`.
pub trait FloatVector:
    Vector<Element: Real>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// [`Self::pow2`] takes multiples of one over this.
    const POW2_STEPS: u8 = 1;

    /// `self * factor + addend`, rounded once where the back end has the instruction.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// `self * factor - subtrahend`, likewise.
    #[inline(always)]
    fn mul_sub(self, factor: Self, subtrahend: Self) -> Self {
        // The compiler turns this product into the instruction's own sign.
        self.mul_add(factor, subtrahend * Self::splat(-Self::Element::from(1)))
    }
    /// Yes where `self >= other` or either is NaN.
    fn not_below(self, other: Self) -> Self::Mask;
    /// Yes where `self > other` or either is NaN.
    fn not_at_most(self, other: Self) -> Self::Mask;
    fn both(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// 2 to the power `n`, but 0 where `keep` says no. `biased` is `n + pow2_bias()`.
    fn pow2(n: Self, biased: Self, keep: Option<Self::Mask>) -> Self;
    /// `floor(log2(self))` of a positive normal number.
    fn exponent(self) -> Self;

    /// Adding this rounds a small number to a step of [`Self::pow2`], and leaves its count of
    /// steps, with the exponent field's bias, in the low bits.
    #[inline(always)]
    fn pow2_bias() -> Self {
        let steps = Self::Element::from(Self::POW2_STEPS);
        Self::splat(Self::Element::ROUNDER / steps + Self::Element::EXPONENT_BIAS)
    }

    /// Lane `i` of the result is lane `pattern[i]` of `self` followed by `other`. The pattern must
    /// be a constant, for which the compiler picks the instructions.
    #[inline(always)]
    fn shuffle(self, other: Self, pattern: &Pattern) -> Self {
        let pair = [self.to_array(), other.to_array()];
        let mut lanes = pair[0];
        Self::Array::unroll(
            #[inline(always)]
            |lane| {
                let source = pattern[lane] as usize;
                lanes.as_mut()[lane] =
                    pair[source / Self::LANES % 2].as_ref()[source % Self::LANES];
            },
        );
        Self::load(&lanes)
    }

    /// [`Self::shuffle`], as written. The compiler merges a chain of shuffles into slower ones.
    #[inline(always)]
    fn permute(self, other: Self, pattern: &Pattern) -> Self {
        self.shuffle(other, pattern)
    }

    /// Stores the first lanes in fewer than `LANES` elements.
    #[inline(always)]
    fn store_partial(self, elements: &mut [Self::Element]) {
        for (lane, &value) in self.to_array().as_ref().iter().enumerate() {
            if let Some(element) = elements.get_mut(lane) {
                *element = value;
            }
        }
    }

    /// The inverse of [`Vector::load_last`].
    #[inline(always)]
    fn store_last(self, elements: &mut [Self::Element]) {
        match elements.len().checked_sub(Self::LANES) {
            // SAFETY: as in `load_last`.
            Some(start) => unsafe { *elements.as_mut_ptr().add(start).cast() = self.to_array() },
            None => self.store_partial(elements),
        }
    }

    /// Yes in the lanes of [`Vector::load_last`] that [`Vector::body`] does not cover too.
    #[inline(always)]
    fn beyond_body(len: usize) -> Self::Mask {
        let fresh = if len < Self::LANES {
            Self::LANES
        } else {
            (len - 1) % Self::LANES + 1
        };
        // A window that ends `fresh` places past the middle has that many ones, in its last lanes.
        let ramp = Self::Element::ZEROS_THEN_ONES;
        let window = ramp.get(..ramp.len() / 2 + fresh).unwrap_or_default();
        Self::load_last(window, 0.into()).equal(Self::one())
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.into())
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.into())
    }

    /// The greater of each pair, or NaN if either is.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(self.equal(self), self.fast_max(other), self)
    }

    /// The greatest lane, or NaN if any is.
    #[inline(always)]
    fn reduce_max(self) -> Self::Element {
        fold(self, Self::max).first()
    }

    #[inline(always)]
    fn zero_unless(self, keep: Self::Mask) -> Self {
        Self::select(keep, self, Self::zero())
    }
}
