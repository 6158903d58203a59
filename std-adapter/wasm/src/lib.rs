//! The WebAssembly module: the C interface, and an allocator for the TypeScript in `js/` to call.

#![allow(unsafe_code, reason = "this is a foreign boundary")]

// Linking it is what exports its functions.
extern crate logitkit_c;

use std::alloc::{Layout, alloc, dealloc};
use std::ptr;

/// Aligned for a vector, and never empty.
fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.max(1), 16).ok()
}

/// Allocates a block, or returns null.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_allocate(bytes: usize) -> *mut u8 {
    // SAFETY: the layout is not empty.
    layout(bytes).map_or(ptr::null_mut(), |layout| unsafe { alloc(layout) })
}

/// Frees a block.
///
/// # Safety
///
/// `block` came from `logitkit_allocate(bytes)`, and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_deallocate(block: *mut u8, bytes: usize) {
    if let Some(layout) = layout(bytes) {
        // SAFETY: the caller's promise.
        unsafe { dealloc(block, layout) }
    }
}
