//! Quotes and backslash escapes in names.

use super::encoding::Encoding;
use super::fields::{END_OF_STORE, Fields, store_field};
use super::scan::{BYTE_ORDER_MARK, is_blank};
use crate::mlf::cause::Cause;

/// How the names of a file are spelt.
#[derive(Debug, Clone, Copy, Default)]
pub struct Spelling {
    pub escapes: bool,
    /// That of the bytes that octal escapes stand for.
    pub encoding: Option<Encoding>,
    /// Whether the text itself is known to be UTF-8, whatever `encoding` says.
    pub is_unicode: bool,
}

impl Spelling {
    /// The encoding of the text itself.
    pub fn of_text(self) -> Option<Encoding> {
        self.encoding.filter(|_| !self.is_unicode)
    }
}

/// The fields of one line with their quotes and escapes resolved, in reused buffers.
#[derive(Debug, Default)]
pub struct Unquoted {
    store: Vec<u8>,
    field: Vec<u8>,
}

impl Unquoted {
    /// Splits `line` from byte `at` on. An error comes with its place in the line.
    pub fn read(
        &mut self,
        mut line: &[u8],
        mut at: usize,
        spelling: Spelling,
    ) -> Result<(), (Cause, usize)> {
        while let [rest @ .., b' ' | b'\t'] = line {
            line = rest;
        }
        self.store.clear();
        // A quote that never closes would not close later in the line either. Without this
        // note, a line full of them would take quadratic time.
        let mut may_close = [true; 2];
        while let Some(&first) = line.get(at) {
            if is_blank(first) {
                at += 1;
                continue;
            }
            let offset = at;
            let may_close = &mut may_close[usize::from(first == b'"')];
            if matches!(first, b'"' | b'\'') && *may_close {
                let closes = |at: usize| {
                    line[at] == first && line.get(at + 1).is_none_or(|&next| is_blank(next))
                };
                let close = self.copy_until(line, offset + 1, spelling, closes)?;
                *may_close = close < line.len();
                if *may_close {
                    at = close + 1;
                }
            }
            if at == offset {
                at = self.copy_until(line, offset, spelling, |at| is_blank(line[at]))?;
            }
            self.keep_field(&line[offset..at], offset, spelling)
                .map_err(|cause| (cause, offset))?;
        }
        self.store.extend(END_OF_STORE);
        Ok(())
    }

    #[inline(always)]
    pub fn fields(&self) -> Fields<'_> {
        Fields::stored(&self.store)
    }

    fn keep_field(&mut self, spelt: &[u8], offset: usize, spelling: Spelling) -> Result<(), Cause> {
        let literal = self.field.len() != spelt.len();
        match spelling.encoding {
            Some(encoding) if spelt.is_ascii() || !spelling.is_unicode => {
                let text = encoding.decode(&self.field)?;
                store_field(&mut self.store, text.as_bytes(), offset, literal);
            }
            _ => store_field(&mut self.store, &self.field, offset, literal),
        }
        Ok(())
    }

    /// Copies from `at` up to the first unescaped byte that `stops`, and returns its place.
    fn copy_until(
        &mut self,
        line: &[u8],
        mut at: usize,
        spelling: Spelling,
        stops: impl Fn(usize) -> bool,
    ) -> Result<usize, (Cause, usize)> {
        let opens_pair = |byte| spelling.of_text().is_some_and(|it| it.opens_pair(byte));
        self.field.clear();
        while at < line.len() && !stops(at) {
            let (byte, length) = match line[at..] {
                [first, second @ 0x40..=0xff, ..] if opens_pair(first) => {
                    self.field.push(first);
                    (second, 2)
                }
                [byte, ..] if byte != b'\\' || !spelling.escapes => (byte, 1),
                [_, a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                    ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4)
                }
                [_, escaped @ (b'\\' | b'"' | b'\''), ..] => (escaped, 2),
                // Nobody escapes what needs no escape in the middle of a character.
                _ if spelling.encoding.is_none() && ends_within_character(&line[..at]) => {
                    return Err((Cause::BackslashInCharacter, at));
                }
                [_, escaped, ..] => (escaped, 2),
                _ => return Err((Cause::TrailingBackslash, at)),
            };
            self.field.push(byte);
            at += length;
        }
        Ok(at)
    }
}

fn ends_within_character(text: &[u8]) -> bool {
    !text.is_empty() && bstr::decode_last_utf8(text).0.is_none()
}

/// Whether the bare name would not even be one field.
pub fn needs_quotes_anywhere(name: &[u8]) -> bool {
    name.is_empty()
        || name.starts_with(BYTE_ORDER_MARK)
        // At the start of a file, these would announce UTF-16.
        || matches!(name, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
        || name.iter().any(|&byte| is_blank(byte))
}

/// Appends `name` with the escapes that it needs, and those of the bytes that are `in_octal`.
pub fn push_name(text: &mut Vec<u8>, name: &[u8], quoted: bool, in_octal: impl Fn(u8) -> bool) {
    let quote = quoted.then_some(b'\'');
    text.extend(quote);
    for &byte in name {
        if byte.is_ascii_control() || in_octal(byte) {
            let digits = [byte >> 6, byte >> 3 & 7, byte & 7];
            text.push(b'\\');
            text.extend(digits.map(|digit| b'0' + digit));
        } else if byte == b'\\' || Some(byte) == quote {
            text.extend([b'\\', byte]);
        } else {
            text.push(byte);
        }
    }
    text.extend(quote);
}
