//! Draws with no table: from weights, and speculative decoding's.

use logitkit_core::{self as kit, Verdict, Weight};

use crate::buffer::{input, put};
use crate::status::Status;

/// The index that `word` draws in proportion to `weights`, in O(n) time and with no table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_weights_pick_f32(
    weights: *const f32,
    len: usize,
    word: u64,
    index: *mut usize,
) -> Status {
    pick(weights, len, word, index)
}

/// `logitkit_weights_pick_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_weights_pick_f64(
    weights: *const f64,
    len: usize,
    word: u64,
    index: *mut usize,
) -> Status {
    pick(weights, len, word, index)
}

/// `logitkit_weights_pick_f32` for `uint32_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_weights_pick_u32(
    weights: *const u32,
    len: usize,
    word: u64,
    index: *mut usize,
) -> Status {
    pick(weights, len, word, index)
}

/// `logitkit_weights_pick_f32` for `uint64_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_weights_pick_u64(
    weights: *const u64,
    len: usize,
    word: u64,
    index: *mut usize,
) -> Status {
    pick(weights, len, word, index)
}

/// Checks a `token` that was drawn from the probabilities `draft`, so that `outcome` follows
/// `target`. That is `token` if it is accepted, and otherwise the other token that replaces it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_speculative_pick(
    token: usize,
    draft: *const f32,
    draft_len: usize,
    target: *const f32,
    target_len: usize,
    word: u64,
    outcome: *mut usize,
) -> Status {
    Status::of(|| {
        let (draft, target) = (input(draft, draft_len)?, input(target, target_len)?);
        match kit::pick_speculative(token, draft, target, word)? {
            Verdict::Accepted => put(outcome, token),
            Verdict::Resampled(other) => put(outcome, other),
        }
    })
}

unsafe fn pick<W: Weight>(weights: *const W, len: usize, word: u64, index: *mut usize) -> Status {
    Status::of(|| put(index, kit::pick_weights(input(weights, len)?, word)?))
}
