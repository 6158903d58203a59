//! Invariants in code that must not panic.

/// For an `Option` that is `Some` unless this crate has a bug.
///
/// A debug build asserts that. A release build goes on with a harmless value, so that the linker can
/// prove that it has no panic.
pub trait Assured<T>: Sized {
    fn assured_or(self, harmless: T) -> T;

    #[inline(always)]
    #[track_caller]
    fn assured(self) -> T
    where
        T: Default,
    {
        self.assured_or(T::default())
    }
}

impl<T> Assured<T> for Option<T> {
    #[inline(always)]
    #[track_caller]
    fn assured_or(self, harmless: T) -> T {
        debug_assert!(self.is_some(), "a broken invariant");
        self.unwrap_or(harmless)
    }
}
