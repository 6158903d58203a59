//! What a kernel may ask of a back end.

use core::mem::MaybeUninit;
use core::ops::{Add, Div, Mul, Sub};

use super::element::{Element, Real};
use super::lanes::{Lanes, Pattern};
use crate::invariant::Assured;

/// The table of [`FloatVector::look_up`], in 32-bit words: two of the widest vectors.
pub type PowerTable = [u32; 32];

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

    /// Yes in each lane that has a bit.
    fn mask_of(bits: u32) -> <Self::F32 as Vector>::Mask;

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
    /// The greater of each pair. NaN where `other` is; NaN or `other` where only `self` is.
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
        Lanes::split(elements.get(..before_last).assured())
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
    /// Into how many steps a table cuts each power of two.
    const POW2_STEPS: u8 = 1;
    /// Whether [`Self::mul_add`] is sure to round only once.
    const FUSED: bool = false;
    /// A shuffle is one cheap instruction if it stays within spans of so many lanes.
    const SHUFFLE_LANES: usize = Self::LANES;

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
    /// Shifts a count of steps in the low bits up, until its whole part fills the exponent field.
    fn steps_to_exponent(self) -> Self;
    /// The entry for the fraction of a count of steps. Only a back end with several steps has this.
    #[inline(always)]
    fn look_up(self, _table: &PowerTable) -> Self {
        Self::zero()
    }
    /// The sum of the bits, as integers. Likewise.
    #[inline(always)]
    fn add_bits(self, _other: Self) -> Self {
        self
    }
    /// The bits that are set in both.
    fn and(self, other: Self) -> Self;
    /// `floor(log2(self))` of a positive normal number.
    fn exponent(self) -> Self;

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

    /// Loads each span of [`Self::SHUFFLE_LANES`] from `stride` elements after the one before.
    ///
    /// # Safety
    ///
    /// All those elements must be readable.
    #[inline(always)]
    unsafe fn load_spans(first: *const Self::Element, _stride: usize) -> Self {
        // SAFETY: the caller's promise, and an array is aligned as its elements are.
        Self::load(unsafe { &*first.cast() })
    }

    /// The inverse of [`Self::load_spans`].
    ///
    /// # Safety
    ///
    /// All those elements must be writable.
    #[inline(always)]
    unsafe fn store_spans(self, first: *mut Self::Element, _stride: usize) {
        // SAFETY: as in `load_spans`.
        unsafe { first.cast::<Self::Array>().write(self.to_array()) }
    }

    /// Stores the first lanes in fewer than `LANES` slots.
    #[inline(always)]
    fn store_partial(self, slots: &mut [MaybeUninit<Self::Element>]) {
        for (lane, &value) in self.to_array().as_ref().iter().enumerate() {
            if let Some(slot) = slots.get_mut(lane) {
                slot.write(value);
            }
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
        let window = ramp.get(..ramp.len() / 2 + fresh).assured();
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
        super::fold::fold(self, Self::max).first()
    }

    #[inline(always)]
    fn zero_unless(self, keep: Self::Mask) -> Self {
        Self::select(keep, self, Self::zero())
    }
}
