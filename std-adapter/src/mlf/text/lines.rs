//! Splits a stream into numbered lines, in one reused buffer.

use std::borrow::Cow;
use std::io::{self, Chain, Cursor, ErrorKind, Read, Take};
use std::path::{Path, PathBuf};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::{memchr, memchr2, memchr3};

use super::fields::Fields;
use super::quoting::{Spelling, Unquoted};
use super::regular::{LONGEST, RegularLine, read_regular, start_time};
use super::scan::{BYTE_ORDER_MARK, PADDING, short_line_length, window};
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;

/// Small enough to stay in the L2 cache between the read and the parse.
const READ_SIZE: usize = 128 << 10;

/// Only this much of the buffer is cleared at first, since a corpus may be a million files of a few lines each.
const FIRST_READ_SIZE: usize = 4 << 10;

const DOS_END_OF_FILE: &[u8] = b"\x1a";

/// What an input starts with, besides its text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ByteOrderMark {
    Utf8,
    Utf16,
}

/// The first bytes of an input, which have been looked at, and then the rest.
type Begun<R> = Chain<Cursor<Vec<u8>>, Take<R>>;

/// Why no more bytes will come.
#[derive(Debug, Clone, Copy)]
enum Stop {
    EndOfInput,
    Nul,
}

/// A line to come back to.
#[derive(Debug, Clone, Copy)]
pub struct Mark {
    position: u64,
    number: u64,
}

#[derive(Debug)]
pub struct Lines<R> {
    input: DecodeReaderBytes<Begun<R>, Vec<u8>>,
    /// Why the first bytes could not be read.
    failure: Option<io::Error>,
    pub byte_order_mark: Option<ByteOrderMark>,
    path: PathBuf,
    spelling: Spelling,
    max_line: usize,
    /// `buffer[..filled]` is input, which follows `discarded` earlier bytes.
    buffer: Vec<u8>,
    filled: usize,
    /// How many more bytes were read, from a NUL on.
    past_text: usize,
    discarded: u64,
    stop: Option<Stop>,
    mark: Option<Mark>,
    /// The current line is `buffer[start..end]`, and the one after it starts at `next`.
    start: usize,
    end: usize,
    next: usize,
    number: u64,
    /// There is nothing to unquote or decode from the current line up to here.
    plain_until: usize,
    /// Whether any input so far may have a backslash that counts, or a byte to decode.
    has_escapes: bool,
    unquoted: Unquoted,
}

impl<R: Read> Lines<R> {
    pub fn new(mut input: R, path: &Path, spelling: Spelling, max_line: usize) -> Self {
        let mut start = Vec::with_capacity(FIRST_READ_SIZE);
        let mut first = input.by_ref().take(FIRST_READ_SIZE as u64);
        let failure = first.read_to_end(&mut start).err();
        let rest = if first.limit() == 0 { u64::MAX } else { 0 };
        let byte_order_mark = match &start[..] {
            start if start.starts_with(BYTE_ORDER_MARK) => Some(ByteOrderMark::Utf8),
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some(ByteOrderMark::Utf16),
            _ => None,
        };
        let mut buffer = Vec::with_capacity(READ_SIZE + PADDING);
        buffer.resize(start.len() + 1 + PADDING, 0);
        let decoder_buffer = vec![0; start.len().max(4)];
        Self {
            input: DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build_with_buffer(Cursor::new(start).chain(input.take(rest)), decoder_buffer)
                .expect("the buffer holds a character"),
            failure,
            byte_order_mark,
            path: path.to_owned(),
            spelling: Spelling {
                is_unicode: byte_order_mark.is_some(),
                ..spelling
            },
            max_line,
            past_text: 0,
            buffer,
            filled: 0,
            discarded: 0,
            stop: None,
            mark: None,
            start: 0,
            end: 0,
            next: 0,
            number: 0,
            plain_until: 0,
            has_escapes: spelling.encoding.is_some(),
            unquoted: Unquoted::default(),
        }
    }

    /// Moves to the next line, which ends at LF, CR or CRLF. False at the end of the input.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<bool, Error> {
        self.start = self.next;
        self.number += 1;
        let length = short_line_length(window(&self.buffer, self.start));
        let end = self.start + length;
        // The byte after the line's end must be there too, to tell CR from CRLF.
        if length < 64 && length <= self.max_line && end + 1 < self.filled {
            self.end_line_at(end);
            Ok(true)
        } else {
            self.advance_by_search()
        }
    }

    #[inline(always)]
    fn end_line_at(&mut self, end: usize) {
        self.end = end;
        self.next = end + 1;
        if self.buffer[end] == b'\r' && self.buffer[..self.filled].get(end + 1) == Some(&b'\n') {
            self.next += 1;
        }
    }

    /// Finds the end of a line that is long, or not yet wholly in the buffer.
    #[inline(never)]
    fn advance_by_search(&mut self) -> Result<bool, Error> {
        let mut length = 0;
        loop {
            let unsearched = &self.buffer[self.start + length..self.filled];
            let found = memchr2(b'\n', b'\r', unsearched);
            length += found.unwrap_or(unsearched.len());
            let end = self.start + length;
            if length > self.max_line {
                return Err(self.fatal(Cause::LineTooLong(self.max_line), self.max_line));
            }
            let may_be_crlf = || self.buffer[end] == b'\r' && end + 1 == self.filled;
            match self.stop {
                None if found.is_none() || may_be_crlf() => self.refill()?,
                _ if found.is_some() => {
                    self.end_line_at(end);
                    return Ok(true);
                }
                Some(Stop::Nul) => return Err(self.fatal(Cause::NotText, length)),
                _ => {
                    let has_mark = self.buffer[self.start..end].ends_with(DOS_END_OF_FILE);
                    (self.end, self.next) = (end - usize::from(has_mark), end);
                    return Ok(self.end > self.start);
                }
            }
        }
    }

    /// Reads more input, keeping the current line and everything from the mark on.
    fn refill(&mut self) -> Result<(), Error> {
        let keep = self.mark.map_or(self.start, |mark| self.index_of(mark));
        if keep > 0 {
            self.buffer.copy_within(keep..self.filled, 0);
            self.discarded += keep as u64;
            self.filled -= keep;
            self.start -= keep;
        }
        self.plain_until = 0;
        if self.filled + PADDING == self.buffer.len() {
            self.buffer.resize(self.buffer.len() + READ_SIZE, 0);
        }
        self.outgrow_first_read();
        let room = self.filled..self.buffer.len() - PADDING;
        let failure = self.failure.take();
        match failure.map_or_else(|| self.input.read(&mut self.buffer[room]), Err) {
            Ok(0) => self.stop = Some(Stop::EndOfInput),
            Ok(count) => {
                let fresh = &self.buffer[self.filled..][..count];
                let rare = memchr2(0, b'\\', fresh);
                let nul = rare.and_then(|_| memchr(0, fresh));
                self.has_escapes |= self.spelling.escapes && rare != nul;
                self.filled += nul.unwrap_or(count);
                self.past_text = count - nul.unwrap_or(count);
                self.stop = nul.map(|_| Stop::Nul);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::io(error, &self.path)),
        }
        Ok(())
    }

    fn outgrow_first_read(&mut self) {
        if self.discarded + self.filled as u64 >= FIRST_READ_SIZE as u64 {
            self.buffer
                .resize(self.buffer.len().max(READ_SIZE + PADDING), 0);
        }
    }

    /// The first `count` bytes of the input, or all up to a NUL and the NUL itself. No line may
    /// have been read yet.
    pub fn peek(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.filled < count && self.stop.is_none() {
            self.refill()?;
        }
        Ok(&self.buffer[..count.min(self.filled + self.past_text.min(1))])
    }

    /// Takes the text for UTF-8 if it is that, whatever encoding was given. A list of names may
    /// have been written from decoded labels.
    pub fn allow_utf8(&mut self) -> Result<(), Error> {
        if self.spelling.encoding.is_some() {
            let fault = str::from_utf8(self.peek(16 << 20)?).err();
            self.spelling.is_unicode |= fault.is_none_or(|fault| fault.error_len().is_none());
        }
        Ok(())
    }

    /// The input as bytes, in place of lines.
    pub fn read_bytes(&mut self, mut bytes: &mut [u8]) -> io::Result<usize> {
        self.failure.take().map_or(Ok(()), Err)?;
        let wanted = bytes.len();
        self.filled += std::mem::take(&mut self.past_text);
        while !bytes.is_empty() {
            if self.next == self.filled {
                self.discarded += self.filled as u64;
                (self.next, self.filled) = (0, 0);
                self.outgrow_first_read();
                let room = self.buffer.len() - PADDING;
                match self.input.read(&mut self.buffer[..room]) {
                    Ok(0) => break,
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    outcome => self.filled = outcome?,
                }
            }
            self.next += io::Write::write(&mut bytes, &self.buffer[self.next..self.filled])?;
        }
        (self.start, self.end) = (self.next, self.next);
        Ok(wanted - bytes.len())
    }

    fn fatal(&self, cause: Cause, offset: usize) -> Error {
        Error::from(cause)
            .in_file(&self.path)
            .at(self.number, offset)
    }
}

impl<R> Lines<R> {
    /// The current line, without its line ending.
    #[inline(always)]
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The current line's number, counted from 1.
    #[inline(always)]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Where byte `offset` of the current line lies in the input, not counting a byte-order mark.
    #[inline(always)]
    pub fn position(&self, offset: usize) -> u64 {
        self.discarded + (self.start + offset) as u64
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An error at byte `offset` of the current line.
    #[cold]
    pub fn error(&self, cause: Cause, offset: usize) -> Error {
        let error = Error::from(cause).in_file(&self.path);
        error.at(self.number, offset).showing(self.text())
    }

    /// `text`, which has no escapes, in UTF-8 if an encoding was given.
    #[inline(always)]
    pub fn decode<'t>(&self, text: &'t [u8]) -> Result<Cow<'t, [u8]>, Cause> {
        match self.spelling.of_text() {
            Some(encoding) if !text.is_ascii() => {
                Ok(encoding.decode(text)?.into_owned().into_bytes().into())
            }
            _ => Ok(text.into()),
        }
    }

    /// Where `part` of the current line starts in it.
    #[inline]
    pub fn offset_of(&self, part: &[u8]) -> usize {
        part.as_ptr().addr() - self.text().as_ptr().addr()
    }

    /// The current line from byte `offset` on, split at blanks with no regard for quotes.
    #[inline(always)]
    pub fn words(&self, offset: usize) -> Fields<'_> {
        Fields::plain(&self.buffer[self.start..], offset..self.end - self.start)
    }

    /// Resolves the current line's quotes and escapes, for [`fields`](Self::fields) from `offset`.
    #[inline(always)]
    pub fn unquote(&mut self, offset: usize) -> Result<(), Error> {
        if self.end <= self.plain_until {
            return Ok(());
        }
        self.search_and_unquote(offset)
    }

    #[inline(never)]
    fn search_and_unquote(&mut self, offset: usize) -> Result<(), Error> {
        self.search_for_quoting(self.start);
        if self.end <= self.plain_until {
            return Ok(());
        }
        let line = &self.buffer[self.start..self.end];
        let outcome = self.unquoted.read(line, offset, self.spelling);
        outcome.map_err(|(cause, offset)| self.error(cause, offset))
    }

    /// The fields of the current line from byte `offset` on. Call [`unquote`](Self::unquote) first.
    #[inline(always)]
    pub fn fields(&self, offset: usize) -> Fields<'_> {
        if self.end <= self.plain_until {
            self.words(offset)
        } else {
            self.unquoted.fields()
        }
    }

    /// The start of the next line, if that could be a regular line.
    #[inline(always)]
    pub fn next_start(&self) -> Option<u64> {
        match self.buffer[self.next] {
            b'0'..=b'9' => start_time(&self.buffer, self.next),
            _ => None,
        }
    }

    /// Offers `take` the regular lines that come next and end before input position `limit`, and
    /// passes over them until it declines one. There is then no current line until the next `advance`.
    #[inline(always)]
    pub fn take_regular(&mut self, limit: u64, take: impl FnMut(RegularLine<'_>) -> bool) {
        if self.max_line < LONGEST {
            return;
        }
        if self.has_escapes && self.plain_until < self.next {
            self.search_for_quoting(self.next);
        }
        let limit = usize::try_from(limit.saturating_sub(self.discarded)).unwrap_or(usize::MAX);
        let end = limit.min(if self.has_escapes {
            self.plain_until
        } else {
            self.filled
        });
        let (count, next) = read_regular(&self.buffer, self.next..end, take);
        (self.number, self.next) = (self.number + count, next);
    }

    /// One search serves all the lines up to the next quote, which is usually the next pattern.
    #[inline(never)]
    fn search_for_quoting(&mut self, from: usize) {
        let ahead = &self.buffer[from..self.filled];
        let found = match self.spelling.encoding {
            None => memchr3(b'"', b'\'', b'\\', ahead),
            Some(_) => ahead
                .iter()
                .position(|byte| matches!(byte, b'"' | b'\'' | b'\\' | 0x80..)),
        };
        self.plain_until = from + found.unwrap_or(ahead.len());
    }

    /// Keeps the input from the current line on, until [`rewind`](Self::rewind).
    pub fn mark(&mut self) {
        self.mark = Some(Mark {
            position: self.position(0),
            number: self.number,
        });
    }

    /// Makes the marked line the next one.
    pub fn rewind(&mut self) {
        if let Some(mark) = self.mark.take() {
            (self.next, self.number) = (self.index_of(mark), mark.number - 1);
            self.plain_until = 0;
        }
    }

    fn index_of(&self, mark: Mark) -> usize {
        (mark.position - self.discarded) as usize
    }
}
