//! What every format reads from, and errors that say where it is.

use std::io::Read;

use super::clock::Clock;
use super::event::{Head, Origin};
use crate::mlf::cause::Cause;
use crate::mlf::error::{Error, Place};
use crate::mlf::input::{Contents, Input, Name};
use crate::mlf::options::ReadOptions;
use crate::mlf::text::lines::Lines;

#[derive(Debug)]
pub struct Source<R> {
    pub lines: Lines<Contents<R>>,
    pub name: Name,
    pub options: ReadOptions,
    pub clock: Clock,
    /// The latest definition.
    pub head: Head,
}

impl<R: Read> Source<R> {
    pub fn new(input: Input<R>, options: ReadOptions) -> Self {
        let (contents, name) = input.into_parts();
        Self {
            lines: options.lines(contents, &name.path),
            name,
            options,
            clock: Clock::new(&options),
            head: Head::default(),
        }
    }

    /// Moves to the next line of the open entry. False at the end of the input.
    #[inline(always)]
    pub fn advance_in_entry(&mut self) -> Result<bool, Error> {
        Ok(self.lines.advance()? && self.check_entry_length().map(|()| true)?)
    }
}

impl<R> Source<R> {
    /// The head of the one entry of a file that has no patterns or keys.
    pub fn file_head(&self) -> Head {
        Head {
            pattern: self.name.pattern.clone(),
            origin: Origin::File,
            line: 1,
            ..Head::default()
        }
    }

    /// Where the current line ends in the input.
    #[inline(always)]
    pub fn line_end(&self) -> u64 {
        self.lines.position(self.lines.text().len())
    }

    /// Refuses an entry that is too long with the current line.
    #[inline(always)]
    pub fn check_entry_length(&self) -> Result<(), Error> {
        let limit = self.options.max_entry_bytes;
        if self.line_end() - self.head.bytes.start > limit {
            return Err(self.error(Cause::EntryTooLong(limit), Place::Entry));
        }
        Ok(())
    }

    /// An error at byte `offset` of the current line.
    #[cold]
    pub fn line_error(&self, cause: Cause, offset: usize) -> Error {
        self.lines.error(cause, offset).in_entry(self.head.name())
    }

    /// An error in the latest definition. It shows the line at fault if that is still at hand.
    #[cold]
    pub fn error(&self, cause: Cause, place: Place) -> Error {
        let Self { head, lines, .. } = self;
        let (number, offset, text) = match place {
            Place::Entry => (head.line, head.offset, &head.text[..]),
            Place::Line { number, offset } if number == lines.number() => {
                (number, offset, lines.text())
            }
            Place::Line { number, offset } => (number, offset, &[][..]),
        };
        let error = Error::from(cause).in_file(lines.path()).at(number, offset);
        match text {
            [] => error.in_entry(head.name()),
            _ => error.in_entry(head.name()).showing(text),
        }
    }
}
