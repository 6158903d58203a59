//! Errors that say where the reader is.

use super::{Current, Reader};
use crate::mlf::error::{Fault, Place};
use crate::mlf::text::syntax::skip_blanks;
use crate::mlf::{Cause, Error};

impl<R> Reader<R> {
    /// An error that points at the first line of the latest definition, for a fault that the
    /// caller finds in it.
    #[cold]
    pub fn entry_error(&self, cause: Cause) -> Error {
        let Current {
            pattern,
            first_line,
            line_number,
            offset,
            ..
        } = &self.current;
        let error = Error::from(cause)
            .in_file(self.lines.path())
            .in_entry(pattern);
        error.at(*line_number, *offset).showing(first_line)
    }

    /// An error that points at the line just read, for a fault that the caller finds in it.
    #[cold]
    pub fn error(&self, cause: Cause) -> Error {
        self.line_error(cause, skip_blanks(self.lines.text(), 0))
    }

    #[cold]
    pub(super) fn line_error(&self, cause: Cause, offset: usize) -> Error {
        self.lines
            .error(cause, offset)
            .in_entry(&self.current.pattern)
    }

    #[cold]
    pub(in crate::mlf) fn locate(&self, Fault { cause, place }: Fault) -> Error {
        match place {
            Place::Offset(offset) => self.line_error(cause, offset),
            Place::Entry => self.entry_error(cause),
            Place::Earlier { line, offset } => Error::from(cause)
                .in_file(self.lines.path())
                .in_entry(&self.current.pattern)
                .at(line, offset),
        }
    }
}
