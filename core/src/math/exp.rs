//! e to the power of a score.
//!
//! `e^(x / t)` is `2^y` for `y = x log2(e) / t`. Adding a large constant rounds `y` to a whole number
//! of the back end's steps. The back end raises 2 to those, and a polynomial to what is left.
//!
//! Large scores would overflow, so the textbook subtracts the greatest first. With a fused
//! multiply-add there is a cheaper way: hide a whole number, the shift, in that constant. What is
//! left stays exact, and another shift changes every term by an exact power of two, which a ratio of
//! terms does not see. So a shift need only be near the maximum, and rows can share one.

use core::marker::PhantomData;

use super::polynomial::polynomial;
use super::powers::{corrections, fit, powers, two_to_the};
use super::temperature::Temperature;
use crate::simd::{Element, FloatVector, Real};

/// The powers of two between which terms are kept.
pub struct Range<T>(PhantomData<T>);

impl<T: Real> Range<T> {
    /// No term falls below this, so that no step meets a subnormal, which is slow. A masked score
    /// gets it too: who needs a 0 must make one.
    const FLOOR: i16 = if T::BITS == 32 { -120 } else { -1015 };
    /// A term this far below another may count as 0. That is just past the promised e^-64 or e^-640.
    const NEGLIGIBLE: i16 = if T::BITS == 32 { -93 } else { -924 };
    /// One over a sum up to this is still normal.
    const CEILING: i16 = if T::BITS == 32 { 126 } else { 1022 };

    /// More than the term of a masked score.
    #[inline(always)]
    pub fn above_floor() -> T {
        Self::pow2(Self::FLOOR + 1)
    }

    /// A share of the sum of `2^bits` terms that is negligible beside the greatest of them.
    #[inline(always)]
    pub fn negligible(bits: i16) -> T {
        Self::pow2(Self::NEGLIGIBLE - bits)
    }

    /// The least sum of `2^bits` terms whose [negligible](Self::negligible) share is above the floor.
    #[inline(always)]
    pub fn least_sum(bits: i16) -> T {
        Self::pow2(Self::FLOOR + 1 - Self::NEGLIGIBLE + bits)
    }

    /// Up to this sum, no term of an [`Exp`] with zeros has a subnormal share of it.
    #[inline(always)]
    pub fn greatest_safe_sum() -> T {
        Self::pow2(Self::CEILING + Self::NEGLIGIBLE - 1)
    }

    #[inline(always)]
    pub fn greatest_sum() -> T {
        Self::pow2(Self::CEILING)
    }

    /// The power of two that each of `2^bits` terms may reach.
    #[inline(always)]
    pub fn highest(bits: i16) -> i16 {
        Self::CEILING - 1 - bits
    }

    #[inline(always)]
    fn pow2(power: i16) -> T {
        T::from_bits(((power + Self::CEILING + 1) as u64) << T::FRACTION_BITS)
    }
}

/// Gives a score its term, `e^(score / t)` over `2^shift`, in three stages that a loop can overlap.
///
/// A term is within 3 `EPSILON`, exactly a power of two for a score of 0, and NaN for NaN. With
/// `ZEROS`, one that is negligible beside 1 is exactly 0, which costs a back end with a table one
/// more instruction. Without, terms stop falling at the floor.
#[derive(Clone, Copy)]
pub struct Exp<V, const ZEROS: bool> {
    /// What is subtracted first, if anything. Each loop knows which when it is compiled.
    top: Option<V>,
    rate: V,
    doubling: V,
    shift: V,
    rounder: V,
    /// All scores up to this get the same term. `None` if the caller makes sure that none is lower.
    lowest: Option<V>,
}

/// A shift must leave the rounding constant its leading bit.
pub const FURTHEST_SHIFT: f32 = 120_000.0;

impl<V: FloatVector, const ZEROS: bool> Exp<V, ZEROS> {
    /// The power of two that the lowest scores get. A table rounds down to it, and no table to nearest.
    const LOWEST: i16 = match ZEROS {
        true => Range::<V::Element>::NEGLIGIBLE - (V::POW2_STEPS > 1) as i16,
        false => Range::<V::Element>::FLOOR,
    };
    /// Powers of two are first made this much too small, so that the lowest has an exponent field of 0.
    const LIFT: i16 = match ZEROS {
        true => Self::LOWEST + Range::<V::Element>::CEILING + 1,
        false => 0,
    };

    /// With no shift, for gaps below a maximum.
    #[inline(always)]
    pub fn of_gaps(temperature: Temperature<V::Element>) -> Self {
        Self::shifted(V::zero(), temperature)
    }

    /// The textbook way, which suits any scores: the finite `top` is subtracted, and its term is 1.
    #[inline(always)]
    pub fn below(top: V, temperature: Temperature<V::Element>) -> Self {
        Self {
            top: Some(top),
            ..Self::of_gaps(temperature)
        }
    }

    /// Shifts the term of `peak`, the same in every lane, to about `2^height`. `None` if that takes
    /// more than the `furthest` shift, or the back end has no fused multiply-add.
    #[inline(always)]
    pub fn placing(
        peak: V,
        height: i16,
        furthest: f32,
        temperature: Temperature<V::Element>,
    ) -> Option<Self> {
        let power = peak * V::splat(temperature.rate);
        let (rounder, furthest) = (V::splat(Real::ROUNDER), V::Element::from(furthest));
        let shift = (power + rounder) - (rounder + whole(height));
        if V::FUSED && (-furthest..furthest).contains(&power.first()) {
            Some(Self::shifted(shift, temperature))
        } else {
            None
        }
    }

    /// With a whole `shift`, the same in every lane.
    #[inline(always)]
    pub fn shifted(shift: V, temperature: Temperature<V::Element>) -> Self {
        // Adding this leaves a count of steps, with the exponent field's bias, in the low bits.
        let rounder = V::Element::ROUNDER / V::POW2_STEPS.into() + V::Element::EXPONENT_BIAS;
        let doubling = V::splat(temperature.doubling);
        // A quarter more keeps the rounding of this score, with any step, in its power of two.
        let lowest = V::splat((f32::from(Self::LOWEST) + 0.25).into());
        Self {
            top: None,
            rate: V::splat(temperature.rate),
            doubling,
            shift,
            rounder: V::splat(rounder) - whole(Self::LIFT) - shift,
            lowest: Some((shift + lowest) * doubling),
        }
    }

    /// Saves holding each score above the lowest, and returns that. A lower one gets nonsense.
    #[inline(always)]
    pub fn unguarded(self) -> (Self, V) {
        (
            Self {
                lowest: None,
                ..self
            },
            self.score_at(Self::LOWEST),
        )
    }

    /// The score whose term is `2^height`.
    #[inline(always)]
    pub fn score_at(&self, height: i16) -> V {
        (self.shift + whole(height)) * self.doubling
    }

    /// The first stage: the score, held above the lowest, and its power of two rounded to a step.
    #[inline(always)]
    pub fn round(&self, score: V) -> [V; 2] {
        let mut score = score;
        if let Some(top) = self.top {
            score = score - top;
        }
        if let Some(lowest) = self.lowest {
            score = lowest.fast_max(score);
        }
        [score, score.mul_add(self.rate, self.rounder)]
    }

    /// The second: 2 to the power of the steps, and the polynomial's argument.
    #[inline(always)]
    pub fn split(&self, [score, rounded]: [V; 2]) -> [V; 2] {
        let steps = match const { fit::<V>().offset } {
            0.0 => rounded - self.rounder,
            offset => rounded - (self.rounder + V::splat(Real::nearest(offset))),
        };
        let linear = rounded.steps_to_exponent();
        let power = if V::POW2_STEPS == 1 {
            linear
        } else if ZEROS {
            // The bits of infinity are those of the exponent field.
            let whole = linear.and(V::splat(Element::HIGHEST));
            whole * rounded.look_up(&const { powers::<V>(Self::LIFT) })
        } else {
            linear.add_bits(rounded.look_up(&const { corrections::<V>() }))
        };
        [power, score.mul_sub(self.rate, steps)]
    }

    /// The third: two factors of the term, so that a sum can multiply and add in one step.
    #[inline(always)]
    pub fn factors(&self, [power, argument]: [V; 2]) -> [V; 2] {
        let lift = const { two_to_the(if V::POW2_STEPS == 1 { Self::LIFT } else { 0 }) };
        [
            power,
            polynomial(argument, const { fit::<V>().coefficients }, lift),
        ]
    }

    /// The third, to the end.
    #[inline(always)]
    pub fn finish(&self, split: [V; 2]) -> V {
        let [power, fraction] = self.factors(split);
        power * fraction
    }

    /// All three stages.
    #[inline(always)]
    pub fn term(&self, score: V) -> V {
        self.finish(self.split(self.round(score)))
    }
}

/// `e^(gap / t)` for a `gap` of at most 0. Exactly 1 at 0, exactly 0 where negligible, NaN at NaN.
#[inline(always)]
pub fn exp<V: FloatVector>(gap: V, temperature: Temperature<V::Element>) -> V {
    Exp::<V, true>::of_gaps(temperature).term(gap)
}

#[inline(always)]
fn whole<V: FloatVector>(number: i16) -> V {
    V::splat(f32::from(number).into())
}
