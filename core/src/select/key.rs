//! Scores as integers in the one [order](crate::order).

use crate::simd::Element;

/// A type of score whose values are numbered from the best to the worst.
pub trait Keyed: Element + Default {
    /// The width of a key.
    const KEY_BITS: u32 = 8 * size_of::<Self>() as u32;

    /// An integer that is lower for a better score, and equal for an equal one.
    fn key(self) -> u64;
    /// The inverse of [`Self::key`], from the highest score to the lowest.
    fn of_key(key: u64) -> Self;
    /// The value halfway to `other`.
    fn mean(self, other: Self) -> Self;
    /// The least value that compares as greater, on a CPU that takes subnormals for zero too.
    fn just_above(self) -> Option<Self>;
}

macro_rules! floats {
    ($($float:ty: $bits:ty),*) => {$(
        impl Keyed for $float {
            #[inline(always)]
            fn key(self) -> u64 {
                // Adding 0.0 turns -0.0 into it.
                let key = flip_positive((self + 0.0).to_bits().into(), Self::KEY_BITS);
                if self.is_nan() { 0 } else { key }
            }
            #[inline(always)]
            fn of_key(key: u64) -> Self {
                Self::from_bits(flip_positive(key, Self::KEY_BITS) as $bits)
            }
            #[inline(always)]
            fn mean(self, other: Self) -> Self {
                0.5 * self + 0.5 * other
            }
            #[inline(always)]
            fn just_above(self) -> Option<Self> {
                [self.next_up(), Self::MIN_POSITIVE].into_iter().find(|&next| next > self)
            }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Keyed for $integer {
            #[inline(always)]
            fn key(self) -> u64 {
                Self::MAX.abs_diff(self).into()
            }
            #[inline(always)]
            fn of_key(key: u64) -> Self {
                Self::MAX.wrapping_sub(key as Self)
            }
            #[inline(always)]
            fn mean(self, other: Self) -> Self {
                self.midpoint(other)
            }
            #[inline(always)]
            fn just_above(self) -> Option<Self> {
                self.checked_add(1)
            }
        }
    )*};
}

floats!(f32: u32, f64: u64);
integers!(i8, u8, i16, i32);

/// The bits of negative floats already grow as their value falls. This makes the others do so too.
#[inline(always)]
fn flip_positive(bits: u64, width: u32) -> u64 {
    let sign = 1 << (width - 1);
    if bits & sign == 0 {
        bits ^ (sign - 1)
    } else {
        bits
    }
}
