//! Splits a line at its blanks, and stores fields that have been split.

use std::ops::Range;

use super::number;
use super::scan::{is_blank, positions_of, window};

/// One field of a line, with quotes and escapes resolved.
#[derive(Debug, Clone, Copy)]
pub struct Field<'a> {
    pub bytes: &'a [u8],
    /// Where the field starts in its line.
    pub offset: usize,
    /// The first bytes of the field, then whatever follows it.
    head: &'a [u8; 16],
    /// Quoted or escaped, and so never a number.
    literal: bool,
}

impl<'a> Field<'a> {
    #[inline(always)]
    pub(super) fn plain(padded: &'a [u8], place: Range<usize>) -> Self {
        Self {
            head: window(padded, place.start),
            offset: place.start,
            bytes: &padded[place],
            literal: false,
        }
    }

    /// The value of a field of up to 16 digits and nothing else.
    #[inline(always)]
    pub fn digits(&self) -> Option<u64> {
        number::digits(self.bytes, self.head).filter(|_| !self.literal)
    }

    /// The value of a field that the format takes for a number.
    #[inline(always)]
    pub fn number(&self) -> Option<f64> {
        number::decimal(self.bytes, self.head).filter(|_| !self.literal)
    }

    /// As [`number`](Self::number), but quicker where whole numbers are the rule. With
    /// `commas`, a decimal comma is a decimal point.
    #[inline(always)]
    pub fn time(&self, commas: bool) -> Option<f64> {
        match self.digits() {
            // By way of i64, the conversion is one instruction.
            Some(whole) => Some(whole as i64 as f64),
            None if commas && !self.literal => {
                self.number().or_else(|| number::with_comma(self.bytes))
            }
            None => self.number(),
        }
    }

    /// Appends the field to `store`, for [`Fields::stored`].
    #[inline(always)]
    pub fn store(&self, store: &mut Vec<u8>) {
        store_field(store, self.bytes, self.offset, self.literal);
    }

    /// The class id that the field spells.
    #[inline(always)]
    pub fn class_id(&self) -> Option<u32> {
        self.digits()?.try_into().ok()
    }

    /// A field of up to 16 bytes, none of them NUL, as an integer that no other field shares.
    /// For any other field, 0.
    #[inline(always)]
    pub fn packed(&self) -> u128 {
        if self.literal && self.bytes.contains(&0) {
            0
        } else {
            first_bytes(self.head, self.bytes.len())
        }
    }

    /// What [`packed`](Self::packed) gives for a field of these bytes.
    pub fn pack(bytes: &[u8]) -> u128 {
        let head = &std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0));
        Field {
            bytes,
            offset: 0,
            head,
            literal: true,
        }
        .packed()
    }
}

/// The first `count` of `bytes`, then zeros. 0 if there are not that many.
#[inline(always)]
pub(super) fn first_bytes(bytes: &[u8; 16], count: usize) -> u128 {
    const MASKS: [u128; 33] = {
        let mut masks = [0; 33];
        let mut count = 1;
        while count <= 16 {
            masks[count] = u128::MAX >> (128 - 8 * count);
            count += 1;
        }
        masks
    };
    u128::from_le_bytes(*bytes) & MASKS.get(count).unwrap_or(&0)
}

/// Appends a field to `store`. One that is `literal` is never a number.
#[inline(always)]
pub fn store_field(store: &mut Vec<u8>, bytes: &[u8], offset: usize, literal: bool) {
    store_count(store, (bytes.len() as u64 + 1) << 1 | u64::from(literal));
    store_count(store, offset as u64);
    store.extend_from_slice(bytes);
}

/// What must follow the last of some stored fields. Its first byte ends them.
pub const END_OF_STORE: [u8; 17] = [0; 17];

/// Appends `count`, seven bits a byte.
#[inline(always)]
pub fn store_count(store: &mut Vec<u8>, mut count: u64) {
    while count >= 0x80 {
        store.push(count as u8 | 0x80);
        count >>= 7;
    }
    store.push(count as u8);
}

/// Takes what [`store_count`] appended.
#[inline(always)]
pub fn take_count(store: &mut &[u8]) -> u64 {
    let (mut count, mut shift) = (0, 0);
    while let Some(&byte) = store.split_off_first() {
        count |= u64::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    count
}

/// The fields of a line that are still to come.
#[derive(Debug, Clone, Copy)]
pub struct Fields<'a> {
    padded: &'a [u8],
    /// What is left to split of a line with no quote or backslash.
    at: usize,
    end: usize,
    /// Whether `padded` holds stored fields instead.
    is_stored: bool,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    pub(super) fn plain(padded: &'a [u8], line: Range<usize>) -> Self {
        Self {
            padded,
            at: line.start,
            end: line.end,
            is_stored: false,
        }
    }

    /// The fields at the start of `store`, up to a zero byte.
    #[inline(always)]
    pub fn stored(store: &'a [u8]) -> Self {
        Self {
            is_stored: true,
            ..Self::plain(store, 0..0)
        }
    }

    /// What follows the last of these stored fields, from the zero byte on.
    #[inline(always)]
    pub fn after_stored(mut self) -> &'a [u8] {
        while self.next_stored().is_some() {}
        self.padded
    }

    #[inline(always)]
    fn next_stored(&mut self) -> Option<Field<'a>> {
        if !self.is_stored || self.padded[0] == 0 {
            return None;
        }
        let (mark, offset) = (take_count(&mut self.padded), take_count(&mut self.padded));
        let head = window(self.padded, 0);
        Some(Field {
            bytes: self.padded.split_off(..(mark >> 1) as usize - 1)?,
            offset: offset as usize,
            head,
            literal: mark & 1 == 1,
        })
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Field<'a>> {
        while self.at < self.end {
            let start = self.at;
            let head = window(self.padded, start);
            if is_blank(head[0]) {
                self.at += 1;
                continue;
            }
            // With no blank in the window, the count is 32, and the line's end may come first.
            let stop_from = |from: usize, bytes| {
                self.end
                    .min(from + positions_of(b' ', b'\t', bytes).trailing_zeros() as usize)
            };
            let (mut from, mut stop) = (start, stop_from(start, head));
            while stop > from + 16 {
                from += 16;
                stop = stop_from(from, window(self.padded, from));
            }
            self.at = stop + 1;
            return Some(Field::plain(self.padded, start..stop));
        }
        self.next_stored()
    }
}
