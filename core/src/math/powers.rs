//! The constants of `2^x`: a table for whole steps, and a polynomial for what is left of one.

use crate::simd::{FloatVector, PowerTable, Real};

/// A polynomial in `x + offset` that is proportional to `2^x` for half a step either side of 0.
pub struct Fit {
    pub offset: f64,
    /// Lowest power first.
    pub coefficients: &'static [f64],
}

/// Minimax fits in relative error, each within 1.1 `EPSILON` of its type.
///
/// A table can make up for any scale, and exp can add any whole number of steps to `x` for free.
/// Near `1 / ln 2`, that offset leaves the leading coefficients 1 and 0, which saves an instruction.
/// The zero is negative, since the compiler knows that adding that changes nothing.
pub const fn fit<V: FloatVector>() -> Fit {
    #[allow(clippy::approx_constant, reason = "a fit only comes near ln 2")]
    let (offset, coefficients): (f64, &[f64]) = match (V::Element::BITS, V::POW2_STEPS) {
        (32, 32) => (1.4375, &[2.0812595, -0.0, 1.0]),
        (32, 8) => (1.5, &[6.0059004, 6.231996, -0.0, 1.0]),
        (32, _) => (
            0.0,
            &[
                1.0,
                0.693147,
                0.24022242,
                0.05550734,
                0.00967153,
                0.001326473,
            ],
        ),
        (_, 16) => (
            0.0,
            &[
                1.0,
                0.6931471805599468,
                0.24022650695909947,
                0.05550410865209773,
                0.009618129111028204,
                0.0013333818800988415,
                0.000154034274070878,
            ],
        ),
        (_, _) => (
            0.0,
            &[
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
        ),
    };
    Fit {
        offset,
        coefficients,
    }
}

/// 2 to the power i/16.
const SIXTEENTHS: [f64; 16] = [
    1.0,
    1.0442737824274138,
    1.0905077326652577,
    1.1387886347566916,
    1.189207115002721,
    1.241857812073484,
    1.2968395546510096,
    1.3542555469368927,
    core::f64::consts::SQRT_2,
    1.4768261459394993,
    1.5422108254079407,
    1.6104903319492543,
    1.681792830507429,
    1.7562521603732995,
    1.8340080864093424,
    1.9152065613971474,
];

/// 2 to the power 1/32.
const HALF_A_SIXTEENTH: f64 = 1.0218971486541166;

/// For step `i` of `n`, `2^(i / n + lift)` over the [`fit`]'s scale.
pub const fn powers<V: FloatVector>(lift: i16) -> PowerTable {
    table::<V>(two_to_the(lift), 0.0)
}

/// What to add to the bits of `1 + i / n` to make them those of [`powers`] with no lift.
pub const fn corrections<V: FloatVector>() -> PowerTable {
    table::<V>(1.0, 1.0)
}

pub const fn two_to_the(power: i16) -> f64 {
    f64::from_bits(((1023 + power) as u64) << 52)
}

const fn table<V: FloatVector>(factor: f64, less: f64) -> PowerTable {
    let (steps, factor) = (V::POW2_STEPS as usize, factor / scale(fit::<V>()));
    let (mut words, mut step) = ([0; 32], 0);
    while step < steps {
        let thirty_seconds = 32 * step / steps;
        let power = SIXTEENTHS[thirty_seconds / 2] * [1.0, HALF_A_SIXTEENTH][thirty_seconds % 2];
        let (power, line) = (power * factor, less * (1.0 + step as f64 / steps as f64));
        if V::Element::BITS == 32 {
            words[step] = (power as f32)
                .to_bits()
                .wrapping_sub((line as f32).to_bits());
        } else {
            let entry = power.to_bits().wrapping_sub(line.to_bits());
            (words[2 * step], words[2 * step + 1]) = (entry as u32, (entry >> 32) as u32);
        }
        step += 1;
    }
    words
}

/// The value of a fit at 0, as `f32` arithmetic finds it, so that `2^0` comes out as exactly 1.
const fn scale(fit: Fit) -> f64 {
    let (mut sum, mut lower) = (0.0, fit.coefficients);
    while let [rest @ .., coefficient] = lower {
        sum = (sum * fit.offset + *coefficient as f32 as f64) as f32 as f64;
        lower = rest;
    }
    sum
}
