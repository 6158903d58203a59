//! The values of a Praat text file.
//!
//! Only free-standing numbers, texts in double quotes and flags in angle brackets count. Any other
//! word is a comment, as is the rest of a line after `!`. So the long form, with its `xmin =` and
//! `item [1]:`, reads just as the short one.

use std::io::Read;

use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::stream::clock::ticks_of_seconds;
use crate::mlf::stream::source::Source;
use crate::mlf::text::number::real;
use crate::mlf::text::scan::{is_blank, skip_spaces};

pub struct Tokens<'a, R> {
    pub source: &'a mut Source<R>,
    /// The latest value starts here in the current line, and what is unread at `at`.
    pub offset: usize,
    at: usize,
}

impl<'a, R: Read> Tokens<'a, R> {
    pub fn new(source: &'a mut Source<R>) -> Self {
        Self {
            source,
            offset: 0,
            at: 0,
        }
    }

    /// Moves to the next value, and gives its first byte. `None` at the end of the input.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<Option<u8>, Error> {
        loop {
            let line = self.source.lines.text();
            self.offset = next_value(line, self.at);
            match line.get(self.offset) {
                None | Some(b'!') => self.at = 0,
                first => return Ok(first.copied()),
            }
            if !self.source.advance_in_entry()? {
                self.offset = 0;
                return Ok(None);
            }
        }
    }

    /// The next value, which is a number or a flag.
    #[inline(always)]
    pub fn word(&mut self, what: &'static str) -> Result<&[u8], Error> {
        if self.advance()?.is_none_or(|first| first == b'"') {
            return Err(self.expected(what));
        }
        let word = self.source.lines.words(self.offset).next();
        let word = word.map_or(&[][..], |word| word.bytes);
        self.at = self.offset + word.len();
        Ok(word)
    }

    #[inline(always)]
    pub fn seconds(&mut self) -> Result<f64, Error> {
        real(self.word("a time")?).ok_or_else(|| self.expected("a time"))
    }

    pub fn count(&mut self) -> Result<u64, Error> {
        let digits = str::from_utf8(self.word("a count")?).ok();
        let count = digits.and_then(|digits| digits.parse().ok());
        count.ok_or_else(|| self.expected("a count"))
    }

    /// Replaces `text` with the next value. A quote in it is doubled, and it may span lines.
    #[inline(always)]
    pub fn text(&mut self, text: &mut Vec<u8>) -> Result<(), Error> {
        if self.advance()? != Some(b'"') {
            return Err(self.expected("a text in double quotes"));
        }
        text.clear();
        self.at = self.offset + 1;
        loop {
            let rest = &self.source.lines.text()[self.at..];
            let length = rest.iter().position(|&byte| byte == b'"');
            text.extend_from_slice(&rest[..length.unwrap_or(rest.len())]);
            self.at += length.unwrap_or(0) + 1;
            match length.map(|length| rest.get(length + 1)) {
                Some(None | Some(b' ' | b'\t')) => return Ok(()),
                Some(Some(b'"')) => {
                    text.push(b'"');
                    self.at += 1;
                }
                Some(_) => return Err(self.expected("each quote within a text to be doubled")),
                None => {
                    text.push(b'\n');
                    (self.offset, self.at) = (0, 0);
                    if !self.source.advance_in_entry()? {
                        return Err(self.expected("a closing quote"));
                    }
                }
            }
        }
    }

    #[cold]
    pub fn expected(&self, what: &'static str) -> Error {
        self.error(Cause::Expected(what))
    }

    #[cold]
    pub fn error(&self, cause: Cause) -> Error {
        self.source.lines.error(cause, self.offset)
    }

    #[inline(always)]
    pub fn ticks(&self, seconds: f64) -> Result<f64, Error> {
        ticks_of_seconds(seconds).map_err(|cause| self.error(cause))
    }
}

/// Where the first value or `!` is in `line`, from `at` on.
#[inline(always)]
fn next_value(line: &[u8], at: usize) -> usize {
    let opens_value = |byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'"' | b'<' | b'!');
    let mut at = skip_spaces(line, at);
    // Most of a long file is these, and this spares them the loop.
    if let Some(b"xmin = " | b"xmax = " | b"text = ") = line[at..].first_chunk() {
        at += 7;
    }
    let mut starts_word = true;
    while let Some(&byte) = line
        .get(at)
        .filter(|&&byte| !(starts_word && opens_value(byte)))
    {
        (at, starts_word) = (at + 1, is_blank(byte) || byte == b'=');
    }
    at
}
