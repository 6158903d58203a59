//! The logarithm that ends a logsumexp.

use core::f64::consts::{LN_2, SQRT_2};

use super::polynomial::polynomial;
use crate::simd::{Element, FloatVector, Real};

/// The series of `atanh(z) / z` in `z * z`.
const ATANH: &[f64] = &[
    1.0,
    1.0 / 3.0,
    1.0 / 5.0,
    1.0 / 7.0,
    1.0 / 9.0,
    1.0 / 11.0,
    1.0 / 13.0,
    1.0 / 15.0,
    1.0 / 17.0,
    1.0 / 19.0,
];

/// `ln(1 + x)` for a finite `x` of at least 0, to full precision however small. NaN at NaN.
///
/// With `2^k` the power of two nearest `1 + x`, that is `k ln 2 + 2 atanh(z)` for
/// `z = (1 + x - 2^k) / (1 + x + 2^k)`, which is within 0.172 of 0.
#[inline(always)]
pub fn ln_1p<V: FloatVector>(x: V) -> V {
    let sqrt_2 = V::splat(Real::nearest(SQRT_2));
    let above = x.mul_add(sqrt_2, sqrt_2);
    // The bits of infinity are those of the exponent field.
    let (k, power) = (above.exponent(), above.and(V::splat(Element::HIGHEST)));
    // Taking the power from 1 first leaves a small `x` untouched.
    let z = (x + (V::one() - power)) / (x + (V::one() + power));
    // Too small to show in the result, this keeps the square from going subnormal.
    let nudged = z + V::splat(V::Element::EPSILON * V::Element::EPSILON);
    let terms = const {
        ATANH
            .split_at(if V::Element::BITS == 32 { 5 } else { 10 })
            .0
    };
    (z + z).mul_add(
        polynomial(nudged * nudged, terms, 1.0),
        k * V::splat(Real::nearest(LN_2)),
    )
}
