//! What a kernel may ask of a back end.

use core::ops::{Add, Div, Mul, Sub};

use super::{Element, Real};

/// The most lanes that any back end's float vector has.
pub const MAX_FLOAT_LANES: usize = 16;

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

/// An array as long as a vector. Slices are cut into these, so loads need no bounds check.
///
/// # Safety
///
/// The type must be `[T; N]` for some `N` above 0.
pub unsafe trait Lanes<T>: Copy + AsRef<[T]> + AsMut<[T]> + 'static {
    const COUNT: usize;

    fn from_fn(lane: impl FnMut(usize) -> T) -> Self;
    /// The whole arrays at the front of `slice`.
    fn split(slice: &[T]) -> &[Self];
    fn split_mut(slice: &mut [T]) -> &mut [Self];
    fn last(slice: &[T]) -> Option<&Self>;
    fn last_mut(slice: &mut [T]) -> Option<&mut Self>;
}

// SAFETY: this is such an array; `split` does not compile for an `N` of 0.
unsafe impl<T: Copy + 'static, const N: usize> Lanes<T> for [T; N] {
    const COUNT: usize = N;

    #[inline(always)]
    fn from_fn(lane: impl FnMut(usize) -> T) -> Self {
        core::array::from_fn(lane)
    }
    #[inline(always)]
    fn split(slice: &[T]) -> &[Self] {
        slice.as_chunks().0
    }
    #[inline(always)]
    fn split_mut(slice: &mut [T]) -> &mut [Self] {
        slice.as_chunks_mut().0
    }
    #[inline(always)]
    fn last(slice: &[T]) -> Option<&Self> {
        slice.last_chunk()
    }
    #[inline(always)]
    fn last_mut(slice: &mut [T]) -> Option<&mut Self> {
        slice.last_chunk_mut()
    }
}

/// A vector of any element type.
pub trait Vector: Copy {
    type Element: Element;
    type Array: Lanes<Self::Element>;

    const LANES: usize = Self::Array::COUNT;
    /// Whether [`Self::load_partial`] is one instruction.
    const MASKED_LOADS: bool = false;

    fn splat(value: Self::Element) -> Self;
    fn load(lanes: &Self::Array) -> Self;
    fn to_array(self) -> Self::Array;
    /// The greater of each pair, or NaN if either is.
    fn max(self, other: Self) -> Self;
    /// The lesser of each pair, or NaN if either is.
    fn min(self, other: Self) -> Self;
    /// A bit for each lane of `self` that equals `wanted` or is NaN.
    fn matches(self, wanted: Self) -> u64;
    /// The greatest lane, or NaN if any is.
    fn reduce_max(self) -> Self::Element;
    /// The least lane, or NaN if any is.
    fn reduce_min(self) -> Self::Element;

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
        match Lanes::last(elements) {
            Some(lanes) => Self::load(lanes),
            None => Self::load_partial(elements, padding),
        }
    }

    /// The whole vectors of `elements` that come before its last element. With
    /// [`Self::load_last`], which may overlap them, they cover it.
    #[inline(always)]
    fn body(elements: &[Self::Element]) -> &[Self::Array] {
        elements
            .split_last()
            .map_or(&[], |(_, before)| Lanes::split(before))
    }

    /// Combines `last` with the body of `elements`, lane by lane. The order is not fixed, so
    /// `combine` should be a maximum or a minimum.
    #[inline(always)]
    fn combine_all(
        elements: &[Self::Element],
        last: Self,
        combine: impl Fn(Self, Self) -> Self,
    ) -> Self {
        let (fours, others) = Self::body(elements).as_chunks::<4>();
        let mut all = last;
        for [a, b, c, d] in fours {
            let (a, b, c, d) = (Self::load(a), Self::load(b), Self::load(c), Self::load(d));
            all = combine(combine(combine(a, b), combine(c, d)), all);
        }
        for lanes in others {
            all = combine(Self::load(lanes), all);
        }
        all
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
    /// A yes or no for each lane.
    type Mask: Copy;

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
    /// The greater of each pair. If one is NaN, either of them.
    fn fast_max(self, other: Self) -> Self;
    fn equal(self, other: Self) -> Self::Mask;
    /// Yes where `self >= other` or either is NaN.
    fn not_below(self, other: Self) -> Self::Mask;
    /// Yes where `self > other` or either is NaN.
    fn not_at_most(self, other: Self) -> Self::Mask;
    fn both(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    /// A bit for each lane that says yes.
    fn bits(mask: Self::Mask) -> u64;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// 2 to the power `n` where `keep` says yes, else 0. `biased` is `n + pow2_bias()`.
    fn pow2(n: Self, biased: Self, keep: Self::Mask) -> Self;
    /// `floor(log2(self))` of a positive normal number.
    fn exponent(self) -> Self;

    /// Adding this rounds a small number to a step of [`Self::pow2`], and leaves its count of
    /// steps, with the exponent field's bias, in the low bits.
    #[inline(always)]
    fn pow2_bias() -> Self {
        let steps = Self::Element::from(Self::POW2_STEPS);
        Self::splat(Self::Element::ROUNDER / steps + Self::Element::EXPONENT_BIAS)
    }

    /// Lane `i` of the result is lane `source(i)` of `self` followed by `other`. The compiler must
    /// be able to work `source` out, and then picks the instructions.
    #[inline(always)]
    fn shuffle(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
        let pair = [self.to_array(), other.to_array()];
        Self::load(&Lanes::from_fn(
            #[inline(always)]
            |lane| pair[source(lane) / Self::LANES % 2].as_ref()[source(lane) % Self::LANES],
        ))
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
        match Lanes::last_mut(elements) {
            Some(lanes) => *lanes = self.to_array(),
            None => self.store_partial(elements),
        }
    }

    /// Yes in the lanes of [`Vector::load_last`] that [`Vector::body`] does not cover too.
    #[inline(always)]
    fn beyond_body(len: usize) -> Self::Mask {
        let overlap = if len < Self::LANES {
            0
        } else {
            len.wrapping_neg() % Self::LANES
        };
        let lanes = Self::load(&Lanes::from_fn(|lane| (lane as u8).into()));
        lanes.not_below(Self::splat((overlap as u8).into()))
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.into())
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.into())
    }

    #[inline(always)]
    fn zero_unless(self, keep: Self::Mask) -> Self {
        Self::select(keep, self, Self::zero())
    }

    #[inline(always)]
    fn first(self) -> Self::Element {
        self.to_array().as_ref()[0]
    }

    /// Combines all lanes, neighbours first, and leaves the result in each.
    #[inline(always)]
    fn fold(mut self, combine: impl Fn(Self, Self) -> Self) -> Self {
        for round in 0..Self::LANES.ilog2() {
            self = combine(self, self.shuffle(self, |lane| lane ^ (1 << round)));
        }
        self
    }
}
