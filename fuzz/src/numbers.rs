//! Rows of numbers: any bit patterns, and long rows from few bytes.

use arbitrary::{Arbitrary, Result, Unstructured};
use logitkit::Xoshiro256PlusPlus;
use logitkit::rand_core::{Rng, SeedableRng};

/// Several of the blocks that a long row is taken in.
pub const LONGEST_ROW: usize = 20_000;

const SPECIALS: [f64; 10] = [
    f64::NEG_INFINITY,
    f64::INFINITY,
    f64::NAN,
    -0.0,
    -1e30,
    f32::MIN as f64,
    f32::MAX as f64,
    f64::MIN,
    f64::MAX,
    5e-324,
];

/// A score, a weight or a logit.
pub trait Number: Copy + for<'a> Arbitrary<'a> {
    /// The nearest to `value`.
    fn near(value: f64) -> Self;
    /// Itself, or the nearest `f64`.
    fn to_f64(self) -> f64;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            fn near(value: f64) -> Self {
                value as Self
            }
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}
numbers!(f32, f64, i8, u8, i16, i32, u32, u64);

/// An everyday number, a special one, or any bit pattern.
pub fn number<T: Number>(bytes: &mut Unstructured) -> Result<T> {
    Ok(match bytes.int_in_range(0..=3)? {
        0 => T::near(bytes.arbitrary::<i8>()?.into()),
        1 => T::near(f64::from(bytes.arbitrary::<i16>()?) / 1024.0),
        2 => T::near(*bytes.choose(&SPECIALS)?),
        _ => bytes.arbitrary()?,
    })
}

/// Mostly small, since long rows are slow to check.
pub fn length(bytes: &mut Unstructured) -> Result<usize> {
    let most = match bytes.arbitrary::<u8>()? {
        0..200 => 40,
        200..250 => 600,
        250.. => LONGEST_ROW,
    };
    bytes.int_in_range(0..=most)
}

/// Spends the rest of the bytes on single numbers, ramps, noise and repeats of what came before.
pub fn row<T: Number>(bytes: &mut Unstructured) -> Result<Box<[T]>> {
    let mut row = Vec::new();
    while !bytes.is_empty() && row.len() < LONGEST_ROW {
        match bytes.int_in_range(0..=7)? {
            0..=4 => row.push(number(bytes)?),
            5 => {
                let (len, start, rise) = stretch::<T>(bytes)?;
                row.extend((0..len).map(|at| T::near(start + rise * (at as f64 / len as f64))));
            }
            6 => {
                let (len, start, reach) = stretch::<T>(bytes)?;
                let mut rng = Xoshiro256PlusPlus::seed_from_u64(row.len() as u64);
                let mut fraction = || rng.next_u64() as f64 / u64::MAX as f64;
                row.extend((0..len).map(|_| T::near(start + reach * fraction())));
            }
            _ => {
                let repeats = row.iter().cycle().take(length(bytes)?);
                row.extend(repeats.copied().collect::<Vec<_>>());
            }
        }
    }
    // With no spare capacity, the sanitizer sees any access past the end.
    Ok(row.into())
}

fn stretch<T: Number>(bytes: &mut Unstructured) -> Result<(usize, f64, f64)> {
    let len = length(bytes)?;
    let (start, span) = (number::<T>(bytes)?, number::<T>(bytes)?);
    Ok((len, start.to_f64(), span.to_f64()))
}
