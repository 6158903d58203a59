//! Quotes and backslash escapes in names.

use std::ops::Range;

use super::{Fields, PADDING, is_blank};

/// The fields of one line with their quotes and escapes resolved, in reused buffers.
#[derive(Debug, Default)]
pub struct Unquoted {
    bytes: Vec<u8>,
    spans: Vec<Span>,
}

#[derive(Debug)]
pub struct Span {
    /// The field's place in [`Unquoted::bytes`].
    pub bytes: Range<usize>,
    /// Where the field starts in the line.
    pub offset: usize,
    /// Whether it had quotes or escapes.
    pub literal: bool,
}

impl Unquoted {
    /// Splits `line` from byte `at` on. The error is the place of a backslash that ends the line.
    pub fn read(&mut self, mut line: &[u8], mut at: usize, escapes: bool) -> Result<(), usize> {
        while let [rest @ .., b' ' | b'\t'] = line {
            line = rest;
        }
        self.bytes.clear();
        self.spans.clear();
        // A quote that never closes would not close later in the line either. Without this
        // note, a line full of them would take quadratic time.
        let mut may_close = [true; 2];
        while let Some(&first) = line.get(at) {
            if is_blank(first) {
                at += 1;
                continue;
            }
            let (offset, start) = (at, self.bytes.len());
            let may_close = &mut may_close[usize::from(first == b'"')];
            if matches!(first, b'"' | b'\'') && *may_close {
                let closes = |at: usize| {
                    line[at] == first && line.get(at + 1).is_none_or(|&next| is_blank(next))
                };
                let close = self.copy_until(line, offset + 1, escapes, closes)?;
                *may_close = close < line.len();
                if *may_close {
                    at = close + 1;
                } else {
                    self.bytes.truncate(start);
                }
            }
            if at == offset {
                at = self.copy_until(line, offset, escapes, |at| is_blank(line[at]))?;
            }
            let bytes = start..self.bytes.len();
            let literal = bytes.len() != at - offset;
            self.spans.push(Span {
                bytes,
                offset,
                literal,
            });
        }
        self.bytes.extend([0; PADDING]);
        Ok(())
    }

    #[inline(always)]
    pub fn fields(&self) -> Fields<'_> {
        Fields::split(&self.bytes, &self.spans)
    }

    /// Copies from `at` up to the first unescaped byte that `stops`, and returns its place.
    fn copy_until(
        &mut self,
        line: &[u8],
        mut at: usize,
        escapes: bool,
        stops: impl Fn(usize) -> bool,
    ) -> Result<usize, usize> {
        while at < line.len() && !stops(at) {
            let (byte, length) = match line[at..] {
                [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] if escapes => {
                    ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4)
                }
                [b'\\', escaped, ..] if escapes => (escaped, 2),
                [b'\\'] if escapes => return Err(at),
                _ => (line[at], 1),
            };
            self.bytes.push(byte);
            at += length;
        }
        Ok(at)
    }
}
