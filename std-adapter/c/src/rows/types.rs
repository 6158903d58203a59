//! From a type's code to the Rust type.

/// `float`.
pub const LOGITKIT_TYPE_F32: u32 = 1;
/// `double`.
pub const LOGITKIT_TYPE_F64: u32 = 2;
/// IEEE half floats, as `_Float16` or as their bits in `uint16_t`.
pub const LOGITKIT_TYPE_F16: u32 = 3;
/// bfloat16, as `__bf16` or as its bits in `uint16_t`.
pub const LOGITKIT_TYPE_BF16: u32 = 4;
/// `int8_t`. The integers are for argmax, argmin, top-k and ranks.
pub const LOGITKIT_TYPE_I8: u32 = 5;
/// `uint8_t`.
pub const LOGITKIT_TYPE_U8: u32 = 6;
/// `int16_t`.
pub const LOGITKIT_TYPE_I16: u32 = 7;
/// `int32_t`.
pub const LOGITKIT_TYPE_I32: u32 = 8;

/// Calls `function::<T>` for the float type that has this code.
macro_rules! on_logits {
    ($code:expr, $function:ident $arguments:tt, $otherwise:expr) => {{
        use logitkit_core::half::{bf16, f16};
        use $crate::rows::types::*;
        match $code {
            LOGITKIT_TYPE_F32 => $function::<f32> $arguments,
            LOGITKIT_TYPE_F64 => $function::<f64> $arguments,
            LOGITKIT_TYPE_F16 => $function::<f16> $arguments,
            LOGITKIT_TYPE_BF16 => $function::<bf16> $arguments,
            _ => $otherwise,
        }
    }};
}

/// Like [`on_logits`], with the integers too.
macro_rules! on_scores {
    ($code:expr, $function:ident $arguments:tt, $otherwise:expr) => {{
        use $crate::rows::types::*;
        match $code {
            LOGITKIT_TYPE_I8 => $function::<i8> $arguments,
            LOGITKIT_TYPE_U8 => $function::<u8> $arguments,
            LOGITKIT_TYPE_I16 => $function::<i16> $arguments,
            LOGITKIT_TYPE_I32 => $function::<i32> $arguments,
            code => on_logits!(code, $function $arguments, $otherwise),
        }
    }};
}

/// Calls `function::<T, R>` for the codes of the scores and of their results.
macro_rules! on_results {
    ($codes:expr, $function:ident $arguments:tt, $otherwise:expr) => {{
        use logitkit_core::half::{bf16, f16};
        use $crate::rows::types::*;
        match $codes {
            (LOGITKIT_TYPE_F32, LOGITKIT_TYPE_F32) => $function::<f32, f32> $arguments,
            (LOGITKIT_TYPE_F64, LOGITKIT_TYPE_F64) => $function::<f64, f64> $arguments,
            (LOGITKIT_TYPE_F16, LOGITKIT_TYPE_F16) => $function::<f16, f16> $arguments,
            (LOGITKIT_TYPE_F16, LOGITKIT_TYPE_F32) => $function::<f16, f32> $arguments,
            (LOGITKIT_TYPE_BF16, LOGITKIT_TYPE_BF16) => $function::<bf16, bf16> $arguments,
            (LOGITKIT_TYPE_BF16, LOGITKIT_TYPE_F32) => $function::<bf16, f32> $arguments,
            _ => $otherwise,
        }
    }};
}

pub(super) use {on_logits, on_results, on_scores};
