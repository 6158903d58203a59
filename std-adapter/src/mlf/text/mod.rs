//! The one tokeniser: bytes to lines, lines to fields, fields to numbers.
//!
//! `regular` is a short cut through all three for runs of tidy label lines.
//!
//! The buffers always run on for [`PADDING`] bytes past their content, so a whole vector can be
//! loaded at any line or field, and its end found with no loop over bytes.

mod fields;
mod lines;
mod number;
mod quoting;
mod regular;
pub(super) mod syntax;

pub(super) use fields::{Field, Fields};
pub(super) use lines::{Lines, open};
pub(super) use quoting::Unquoted;
pub(super) use regular::{Batch, RegularLine};

use wide::u8x16;

/// Enough for a line of two 64-byte windows, and a vector at its last field.
const PADDING: usize = 144;

pub(super) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// `text` without the blanks at either end.
pub(super) fn trim(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] | [rest @ .., b' ' | b'\t'] = text {
        text = rest;
    }
    text
}

#[inline(always)]
fn window<const N: usize>(padded: &[u8], at: usize) -> &[u8; N] {
    padded[at..at + N].try_into().expect("the range is N long")
}

/// A bit for each of `bytes` that is `a` or `b`.
#[inline(always)]
fn positions_of(a: u8, b: u8, bytes: &[u8; 16]) -> u32 {
    let bytes = u8x16::from_array(*bytes);
    (bytes.simd_eq(u8x16::splat(a)) | bytes.simd_eq(u8x16::splat(b))).to_bitmask()
}

/// The bytes before the first line ending in `bytes`, or all of them.
#[inline(always)]
fn short_line_length(bytes: &[u8; 64]) -> usize {
    let mut endings = 0;
    for (index, part) in bytes.as_chunks().0.iter().enumerate() {
        endings |= u64::from(positions_of(b'\n', b'\r', part)) << (16 * index);
    }
    endings.trailing_zeros() as usize
}
