//! Choosing a back end at run time.

use core::fmt;

use super::portable::Portable;
use super::vector::Kernel;
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};

/// An instruction set that this CPU has.
///
/// Calls use [`Backend::detect`] unless they are given another, as by
/// [`Rows::backend`](crate::Rows::backend).
///
/// ```
/// # use logitkit_core as logitkit;
/// for backend in logitkit::Backend::available() {
///     assert_eq!(backend.argmax(&[0.5, 2.0, 1.0]), Some(1), "on {}", backend.name());
/// }
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Backend(pub(super) Kind);

/// Holding one proves that the CPU has it: only the constructors below hand them out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl Backend {
    /// The widest back end that this CPU has. The CPU is asked only once.
    #[inline]
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if avx512::is_available() {
            return Self(Kind::Avx512);
        } else if avx2::is_available() {
            return Self(Kind::Avx2);
        }
        Self(Kind::Portable)
    }

    /// The back end that every CPU has. One build gives the same bits with it on every machine.
    pub const fn portable() -> Self {
        Self(Kind::Portable)
    }

    /// Every back end that this CPU has, widest first.
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            avx512::is_available().then_some(Kind::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::is_available().then_some(Kind::Avx2),
            Some(Kind::Portable),
        ];
        kinds.into_iter().flatten().map(Self)
    }

    /// `"avx512"`, `"avx2"` or `"portable"`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => "avx2",
            Kind::Portable => "portable",
        }
    }

    /// Runs `kernel` in a function of its own, compiled for this back end.
    #[inline(always)]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            // SAFETY: this kind exists only once `avx512::is_available` has said yes.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => unsafe { avx512::run(kernel) },
            // SAFETY: this kind exists only once `avx2::is_available` has said yes.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => unsafe { avx2::run(kernel) },
            Kind::Portable => run_portable(kernel),
        }
    }
}

/// Out of line like the others, or every call would pay for this one's stack frame.
#[inline(never)]
fn run_portable<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
