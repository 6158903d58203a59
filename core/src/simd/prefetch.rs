//! Asking for memory ahead of its use.

/// Whether [`prefetch`] does anything on this target.
pub const CAN_PREFETCH: bool = cfg!(target_arch = "x86_64");

/// Starts bringing what is at `address` into the cache. Any address will do.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: every x86-64 CPU has the instruction, and it changes nothing that a program can see.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

/// For a long scan that has reached `address`. The CPU's own prefetching stops at each page's end.
#[inline(always)]
pub fn prefetch_ahead<T>(address: *const T) {
    prefetch(address.wrapping_byte_add(4096));
}
