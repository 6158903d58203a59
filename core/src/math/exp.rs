//! e to the power of a score's gap below the maximum.

use core::f64::consts::LOG2_E;

use super::polynomial::polynomial;
use crate::ScoreError;
use crate::simd::{FloatVector, Real};

/// What scores are divided by, in the forms that the kernels use.
#[derive(Clone, Copy, Debug)]
pub struct Temperature<T> {
    /// `1 / t`.
    pub inverse: T,
    /// `log2(e) / t`: exp multiplies by `log2(e)` anyway, so a temperature costs nothing.
    rate: T,
    /// Gaps below this count as -inf. That keeps subnormals, which are slow, out of every step.
    cutoff: T,
}

impl<T: Real> Temperature<T> {
    #[inline(always)]
    pub fn one() -> Self {
        Self::unchecked(1.into())
    }

    /// Within this range no field can overflow or go subnormal.
    #[inline]
    pub fn new(t: T) -> Result<Self, ScoreError> {
        let in_range = (T::nearest(1e-30)..=T::nearest(1e30)).contains(&t);
        in_range
            .then(|| Self::unchecked(t))
            .ok_or(ScoreError::Temperature)
    }

    #[inline(always)]
    fn unchecked(t: T) -> Self {
        // Just past the promised 64 and 640, to allow for the rounding of a gap.
        let cutoff = T::nearest(if T::BITS == 32 { -64.01 } else { -640.01 });
        Self {
            inverse: T::from(1) / t,
            rate: T::nearest(LOG2_E) / t,
            cutoff: cutoff * t,
        }
    }
}

/// `e^(gap / t)` for a `gap` of at most 0. Exactly 1 at 0, exactly 0 below the cutoff, NaN at NaN.
#[inline(always)]
pub fn exp<V: FloatVector>(gap: V, temperature: Temperature<V::Element>) -> V {
    let keep = gap.not_below(V::splat(temperature.cutoff));
    let [power, fraction] = factors(gap, temperature, Some(keep));
    (power * fraction).zero_unless(keep)
}

/// Two factors of [`exp`], for sums, which can multiply and add in one step. To save masking them,
/// their product is never 0, but stops falling somewhere below [`floor_of_factors`].
#[inline(always)]
pub fn exp_factors<V: FloatVector>(gap: V, temperature: Temperature<V::Element>) -> [V; 2] {
    // That is at e^-85 or e^-700, which are still normal.
    let further = Real::nearest(if V::Element::BITS == 32 { 1.33 } else { 1.094 });
    factors(
        V::splat(temperature.cutoff * further).fast_max(gap),
        temperature,
        None,
    )
}

/// More than [`exp_factors`] gives for -inf, and far less than any term that a sum must count.
#[inline(always)]
pub fn floor_of_factors<T: Real>() -> T {
    T::nearest(if T::BITS == 32 { 2e-37 } else { 2e-304 })
}

/// The power of two `gap * rate` splits into a whole number of the back end's steps and a small
/// fraction. The back end raises 2 to the first, and a polynomial to the second.
#[inline(always)]
fn factors<V: FloatVector>(
    gap: V,
    temperature: Temperature<V::Element>,
    keep: Option<V::Mask>,
) -> [V; 2] {
    let rate = V::splat(temperature.rate);
    let biased = gap.mul_add(rate, V::pow2_bias());
    let steps = biased - V::pow2_bias();
    let fraction = gap.mul_sub(rate, steps);
    [
        V::pow2(steps, biased, keep),
        polynomial(fraction, const { pow2_coefficients::<V>() }),
    ]
}

/// Minimax fits of `2^x` over half a step either side of 0, in relative error and with the
/// constant held at 1. Each is within one `EPSILON` of its type.
const fn pow2_coefficients<V: FloatVector>() -> &'static [f64] {
    #[allow(clippy::approx_constant, reason = "a fit only comes near ln 2")]
    match (V::Element::BITS, V::POW2_STEPS) {
        (32, 32..) => &[1.0, 0.6931574, 0.24022709],
        (32, _) => &[
            1.0,
            0.693147,
            0.24022242,
            0.05550734,
            0.00967153,
            0.001326473,
        ],
        (_, 16..) => &[
            1.0,
            0.6931471805599468,
            0.24022650695909947,
            0.05550410865209773,
            0.009618129111028204,
            0.0013333818800988415,
            0.000154034274070878,
        ],
        (_, _) => &[
            1.0,
            0.6931471805599492,
            0.240226506959091,
            0.055504108664481584,
            0.009618129107983289,
            0.0013333558225839353,
            0.00015403529994165608,
            1.525265940431659e-05,
            1.3215653589899398e-06,
            1.0208327606049672e-07,
            7.038186956314028e-09,
        ],
    }
}
