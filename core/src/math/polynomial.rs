//! Horner's rule.

use crate::simd::{FloatVector, Real, unroll};

/// The polynomial with up to 11 constant coefficients, lowest power first, times `scale`.
///
/// It is unrolled so that the coefficients are rounded at compile time, in a build for size too.
#[inline(always)]
pub fn polynomial<V: FloatVector>(x: V, coefficients: &[f64], scale: f64) -> V {
    let mut sum = V::zero();
    unroll::<11>(
        #[inline(always)]
        |step| {
            if step < coefficients.len() {
                let coefficient = V::splat(Real::nearest(
                    coefficients[coefficients.len() - 1 - step] * scale,
                ));
                sum = if step == 0 {
                    coefficient
                } else {
                    sum.mul_add(x, coefficient)
                };
            }
        },
    );
    sum
}
