//! The formulas, each written once for every layout.
//!
//! Each takes the rows' maxima, which may be -inf. Only [`rest`] takes +inf.

use core::cell::Cell;

use super::layout::{Layout, Row};
use crate::math::{Temperature, exp, exp_factors, floor_of_factors, ln_1p};
use crate::simd::{Element, FloatVector, InOut, Lane, Real, Vector, prefetch_ahead};

/// Writes `exp((score - max) / t)` over its sum.
#[inline(always)]
pub fn softmax<V: FloatVector>(
    mut rows: impl Layout<V>,
    mut io: InOut<V::Element>,
    max: V,
    temperature: Temperature<V::Element>,
) {
    let sum = rows.replace_and_sum(
        &mut io,
        finite(max),
        #[inline(always)]
        |score, max| exp(score - max, temperature),
    );
    // Only the sum of a fully masked row is below 1, and its zeros must not become 0 / 0.
    let factor = V::one() / V::one().fast_max(sum);
    rows.write(
        io,
        [factor],
        #[inline(always)]
        |term, [factor]| term * factor,
    );
}

/// [`softmax`] in one pass, given the [`rest`].
#[inline(always)]
pub fn softmax_given_rest<V: FloatVector>(
    rows: impl Layout<V>,
    io: InOut<V::Element>,
    [max, rest]: [V; 2],
    temperature: Temperature<V::Element>,
) {
    let reached = Cell::new(io.input().as_ptr());
    rows.write(
        io,
        [finite(max), V::one() / (V::one() + rest)],
        #[inline(always)]
        |score, [max, factor]| {
            // Only rows that have outgrown the caches come here.
            prefetch_ahead(reached.replace(reached.get().wrapping_add(V::LANES)));
            exp(score - max, temperature) * factor
        },
    );
}

/// Writes `(score - max) / t - ln(1 + rest)`.
#[inline(always)]
pub fn log_softmax_given_rest<V: FloatVector>(
    rows: impl Layout<V>,
    io: InOut<V::Element>,
    [max, rest]: [V; 2],
    temperature: Temperature<V::Element>,
) {
    // Halving first keeps a gap finite that only the temperature brings back into range.
    let half = V::splat(0.5.into());
    let scale = V::splat(temperature.inverse * 2.into());
    rows.write(
        io,
        [finite(max) * half, ln_1p(rest)],
        #[inline(always)]
        |score, [half_max, log_sum]| score.mul_sub(half, half_max).mul_sub(scale, log_sum),
    );
}

/// The sum of `exp((score - max) / t)` over all of a row's scores but one greatest.
///
/// That one's term is 1, beside which the others could vanish. So the scores that tie for the
/// maximum are counted, not added.
#[inline(always)]
pub fn rest<V: FloatVector, L: Layout<V>>(
    rows: &L,
    scores: &[V::Element],
    max: V,
    temperature: Temperature<V::Element>,
) -> V {
    let [lower, ties] = rows.sums(
        scores,
        finite(max),
        #[inline(always)]
        |[lower, ties], score, max| {
            let is_lower = max.not_at_most(score);
            let [power, fraction] = exp_factors(score - max, temperature);
            [
                V::select(is_lower, power.mul_add(fraction, lower), lower),
                V::select(is_lower, ties, ties + V::one()),
            ]
        },
    );
    // A sum no greater than masked scores and padding could make is 0.
    let terms = V::Element::from_count(scores.len() / L::ROWS + V::LANES);
    let lower = lower.zero_unless(lower.not_below(V::splat(terms * floor_of_factors())));
    lower + (ties - V::one()).fast_max(V::zero())
}

/// The [`rest`] of a block of a row whose maximum lies in another block, so that an error relative
/// to `1 + rest` will do. And the maximum of `next`, no longer a block, whose loads hide behind the
/// arithmetic.
#[inline(always)]
pub fn rough_rest_and_next_max<V: FloatVector>(
    scores: &[V::Element],
    max: V,
    next: &[V::Element],
    temperature: Temperature<V::Element>,
) -> [V; 2] {
    let mut next_max = V::load_last(next, Element::LOWEST);
    let (ahead, last, mut place) = (V::body(next), next_max.to_array(), 0);
    let [sum] = Row::load(scores, scores.len()).sums(
        scores,
        finite(max),
        #[inline(always)]
        |[sum], score, max| {
            next_max = next_max.fast_max(V::load(ahead.get(place).unwrap_or(&last)));
            prefetch_ahead(ahead.as_ptr().wrapping_add(place));
            place += 1;
            let [power, fraction] = exp_factors(score - max, temperature);
            [power.mul_add(fraction, sum)]
        },
    );
    [V::zero().fast_max(sum - V::one()), next_max.spread_max()]
}

/// Logsumexp of two scores.
pub fn logaddexp_of<T: Real>(a: T, b: T) -> T {
    let (max, min) = if a > b { (a, b) } else { (b, a) };
    // Equal infinities are no gap apart, though their difference is NaN.
    let gap = Lane(min - max).zero_unless(a != b);
    max + ln_1p(exp(gap, Temperature::one())).first()
}

/// Lifts the maximum of a fully masked row off -inf, so that its gaps are -inf and not NaN.
#[inline(always)]
fn finite<V: FloatVector>(max: V) -> V {
    max.fast_max(V::splat(Real::MIN))
}
