//! Finds blanks and line endings.
//!
//! The buffers always run on for [`PADDING`] bytes past their content, so a whole vector can be
//! loaded at any line or field, and its end found with no loop over bytes.

use wide::u8x16;

/// Enough for a line of two 64-byte windows, and a vector at its last field.
pub const PADDING: usize = 144;

pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// `text` without the blanks at either end.
pub fn trim(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] | [rest @ .., b' ' | b'\t'] = text {
        text = rest;
    }
    text
}

#[inline(always)]
pub fn window<const N: usize>(padded: &[u8], at: usize) -> &[u8; N] {
    padded[at..at + N].try_into().expect("the range is N long")
}

/// A bit for each of `bytes` that is `a` or `b`.
#[inline(always)]
pub fn positions_of(a: u8, b: u8, bytes: &[u8; 16]) -> u32 {
    let bytes = u8x16::from_array(*bytes);
    (bytes.simd_eq(u8x16::splat(a)) | bytes.simd_eq(u8x16::splat(b))).to_bitmask()
}

/// The bytes before the first line ending in `bytes`, or all of them.
#[inline(always)]
pub fn short_line_length(bytes: &[u8; 64]) -> usize {
    let mut endings = 0;
    for (index, part) in bytes.as_chunks().0.iter().enumerate() {
        endings |= u64::from(positions_of(b'\n', b'\r', part)) << (16 * index);
    }
    endings.trailing_zeros() as usize
}

/// The first byte of `line`, from `at` on, that is no blank and no byte-order mark.
#[inline(always)]
pub fn skip_blanks(line: &[u8], mut at: usize) -> usize {
    loop {
        match line[at..] {
            [byte, ..] if is_blank(byte) => at += 1,
            [0xef, 0xbb, 0xbf, ..] => at += BYTE_ORDER_MARK.len(),
            _ => return at,
        }
    }
}

/// The first word of `text`, and what follows it, both without blanks at either end.
pub fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = trim(text);
    let length = text.iter().position(|&byte| is_blank(byte));
    let (word, rest) = text.split_at(length.unwrap_or(text.len()));
    (word, trim(rest))
}

/// A place in `line`, from `at` on, before which there are only spaces. It takes long indents
/// four bytes at a time.
#[inline(always)]
pub fn skip_spaces(line: &[u8], mut at: usize) -> usize {
    while line[at..].starts_with(b"    ") {
        at += 4;
    }
    at
}

/// For a text as short as a pattern, this is quicker than a call of `memchr`.
#[inline(always)]
pub fn has_double_quote(text: &[u8]) -> bool {
    let has = |bytes| positions_of(b'"', b'"', bytes) != 0;
    match text.last_chunk() {
        Some(last) => has(last) || text.as_chunks().0.iter().any(has),
        None => text.contains(&b'"'),
    }
}
