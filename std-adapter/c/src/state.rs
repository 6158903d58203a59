//! Rust values inside structs that C allocates, so that no sampler needs a heap.

use core::mem::MaybeUninit;

use crate::buffer::required;
use crate::status::{Failure, Status};

/// Private to the library. Zeroed, it stands for a struct that is not set up yet.
#[repr(C)]
#[derive(Debug)]
pub struct State {
    words: [u64; 8],
}

/// What the words hold. The tag comes first, so zeroed words are `Empty`.
#[repr(usize)]
enum Held<T> {
    #[expect(dead_code, reason = "only C makes one")]
    Empty = 0,
    Value(T),
}

impl State {
    /// Stores `value` in `out`, a struct whose only field is a `State`.
    pub fn write<S, T>(out: &mut MaybeUninit<S>, value: T) {
        const {
            assert!(size_of::<Held<T>>() <= size_of::<S>());
            assert!(align_of::<Held<T>>() <= align_of::<S>());
            assert!(!core::mem::needs_drop::<T>());
        }
        // SAFETY: the value fits, and `MaybeUninit` may hold any bytes.
        unsafe { out.as_mut_ptr().cast::<Held<T>>().write(Held::Value(value)) }
    }

    /// The value, if `state` is null, zeroed, or was last written with a `T`.
    #[inline(always)]
    pub unsafe fn get<'a, T>(state: *const Self) -> Result<&'a T, Failure> {
        // SAFETY: zeroed or written, the words are a valid `Held<T>`.
        match required(unsafe { state.cast::<Held<T>>().as_ref() })? {
            Held::Empty => Err(Status::NotReady.into()),
            Held::Value(value) => Ok(value),
        }
    }

    /// Like [`get`](Self::get), to change it.
    #[inline(always)]
    pub unsafe fn get_mut<'a, T>(state: *mut Self) -> Result<&'a mut T, Failure> {
        // SAFETY: as in `get`, and the caller lends the struct to this call alone.
        match required(unsafe { state.cast::<Held<T>>().as_mut() })? {
            Held::Empty => Err(Status::NotReady.into()),
            Held::Value(value) => Ok(value),
        }
    }
}
