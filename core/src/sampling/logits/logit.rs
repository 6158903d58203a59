//! The number types that serve as logits.

use crate::view::Stored;

/// A type of logit: `f32`, and with the `half` feature `half::f16` and `half::bf16`.
///
/// The narrow ones are widened to `f32`, which is exact, before anything else.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait TokenLogit: Copy + Stored<Wide = f32> {}

impl TokenLogit for f32 {}
#[cfg(feature = "half")]
impl TokenLogit for half::f16 {}
#[cfg(feature = "half")]
impl TokenLogit for half::bf16 {}
