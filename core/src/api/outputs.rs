//! What the outputs of a call hold beforehand.

use core::mem::MaybeUninit;

use crate::view::Sink;

/// [`Init`] or [`Uninit`].
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Outputs: Slots + Sinks {}

/// Outputs are slices of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Init;

/// Outputs are slices of [`MaybeUninit`]. See [`Rows::uninit`](crate::Rows::uninit).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uninit;

impl Outputs for Init {}
impl Outputs for Uninit {}

pub trait Slots: Copy {
    /// Where a result of type `T` goes.
    type Slot<T>;
}

impl Slots for Init {
    type Slot<T> = T;
}

impl Slots for Uninit {
    type Slot<T> = MaybeUninit<T>;
}

pub(crate) trait Sinks: Slots {
    fn sink<T: Copy>(slots: &mut [Self::Slot<T>]) -> Sink<'_, T>;
}

impl Sinks for Init {
    #[inline(always)]
    fn sink<T: Copy>(slots: &mut [T]) -> Sink<'_, T> {
        Sink::new(slots)
    }
}

impl Sinks for Uninit {
    #[inline(always)]
    fn sink<T: Copy>(slots: &mut [MaybeUninit<T>]) -> Sink<'_, T> {
        Sink::uninit(slots)
    }
}
