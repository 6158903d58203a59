//! Horner's rule.

use crate::simd::{FloatVector, Real};

/// The polynomial with up to 11 constant coefficients, lowest power first.
///
/// The steps are written out: a build for size keeps a loop as it is, and would then round the
/// `f64` coefficients at run time.
#[inline(always)]
pub fn polynomial<V: FloatVector>(x: V, coefficients: &[f64]) -> V {
    let mut sum = V::zero();
    macro_rules! steps {
        ($($power:literal)*) => {$(
            if let Some(&coefficient) = coefficients.get($power) {
                let coefficient = V::splat(Real::nearest(coefficient));
                let highest = coefficients.len() == $power + 1;
                sum = if highest { coefficient } else { sum.mul_add(x, coefficient) };
            }
        )*};
    }
    steps!(10 9 8 7 6 5 4 3 2 1 0);
    sum
}
