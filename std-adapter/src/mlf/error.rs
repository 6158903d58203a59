//! What went wrong, and where.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::cause::Cause;
use super::printable::{printable, printable_path};

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// The file is wrong.
    Error,
    /// The file is read as written, but that may not be what its author meant.
    Warning,
}

/// A fault in a label file, a state list or a script file.
///
/// It prints as `path:line:column: cause (in "pattern")`, less the parts that do not apply.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    cause: Cause,
    path: Option<PathBuf>,
    line: Option<u64>,
    column: Option<usize>,
    source_line: Option<Vec<u8>>,
    pattern: Option<Vec<u8>>,
}

impl Error {
    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// What is wrong, without its place.
    pub fn into_cause(self) -> Cause {
        self.0.cause
    }

    /// The file at fault.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The byte of that line at which the fault starts, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }

    /// The text of the line at fault.
    pub fn source_line(&self) -> Option<&[u8]> {
        self.0.source_line.as_deref()
    }

    /// The pattern of the entry at fault, up to 4,096 bytes of it. In CTM and the binary form, its key.
    pub fn pattern(&self) -> Option<&[u8]> {
        self.0.pattern.as_deref()
    }

    pub(super) fn io(error: io::Error, path: &Path) -> Self {
        Self::from(error).in_file(path)
    }

    /// Names the file at fault.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        self.0.path = Some(path.to_owned());
        self
    }

    /// Names the entry at fault.
    #[must_use]
    pub fn in_entry(mut self, pattern: &[u8]) -> Self {
        self.0.pattern = Some(pattern[..pattern.len().min(4096)].to_vec());
        self
    }

    pub(super) fn at(mut self, line: u64, offset: usize) -> Self {
        // Entries in memory and in the binary form have no lines.
        if line > 0 {
            (self.0.line, self.0.column) = (Some(line), Some(offset + 1));
        }
        self
    }

    pub(super) fn showing(mut self, source_line: &[u8]) -> Self {
        self.0.source_line = Some(source_line.to_vec());
        self
    }
}

impl From<Cause> for Error {
    #[cold]
    fn from(cause: Cause) -> Self {
        Self(Box::new(Details {
            cause,
            path: None,
            line: None,
            column: None,
            source_line: None,
            pattern: None,
        }))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Cause::Io(error).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(f, "{}:", printable_path(path))?;
            if let (Some(line), Some(column)) = (self.line(), self.column()) {
                write!(f, "{line}:{column}:")?;
            }
            f.write_str(" ")?;
        }
        write!(f, "{}", self.cause())?;
        match self.pattern() {
            Some(pattern) => write!(f, " (in \"{}\")", printable(pattern)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

/// A cause and its place, before the reader has added the path, the pattern and the source line.
#[derive(Debug)]
pub(super) struct Fault {
    pub cause: Cause,
    pub place: Place,
    pub severity: Severity,
}

impl Cause {
    #[cold]
    pub(super) fn at(self, place: Place) -> Fault {
        Fault {
            cause: self,
            place,
            severity: Severity::Error,
        }
    }

    #[cold]
    pub(super) fn warning_at(self, place: Place) -> Fault {
        Fault {
            severity: Severity::Warning,
            ..self.at(place)
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Place {
    /// This byte of this line.
    Line { number: u64, offset: usize },
    /// The line that opened the current entry.
    Entry,
}
