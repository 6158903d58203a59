//! The streaming reader: a file's lines as a sequence of events.

mod errors;
mod time_unit;

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use super::key::extension;
use super::text::syntax::{HEADER, Head, Inside, is_meant_as_head, skip_blanks};
use super::text::{Batch, Lines, open, trim};
use super::{Cause, Directive, Error, LabelLine, ReadOptions, TimeUnit};

/// One step through a label file. Every `Entry` is followed, after its labels, by an `End`.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// An entry begins.
    Entry {
        /// Its pattern. For a plain label file, the file's name.
        pattern: &'a [u8],
    },
    /// A label line.
    Label(LabelLine<'a>),
    /// `///`: the entry's next alternative begins.
    Alternative,
    /// The entry is over.
    End {
        /// False if its dot is missing.
        terminated: bool,
    },
    /// A pattern whose labels are in a directory.
    Directive(&'a Directive),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    /// Nothing but blanks so far: this may be a plain label file.
    Start,
    BetweenEntries,
    /// Passing over the lines of an entry whose pattern could not be read.
    Skipping,
    InEntry,
    /// A missing dot has been reported, and the entry's `End` is due.
    Interrupted,
    Finished,
}

/// Reads a master label file or a plain label file from any [`Read`], with no allocation per line.
///
/// [`next_event`](Self::next_event) lends each line in turn. As an [`Iterator`], the reader gives
/// whole [`Definition`](super::Definition)s instead. Either way it can go on after an error,
/// unless that [is fatal](Cause::is_fatal).
///
/// ```
/// use logitkit::mlf::{Event, ReadOptions, Reader};
///
/// let text = "#!MLF!#\n\"*/a.lab\"\n0 200000 sil\n200000 500000 ah -3.5\n.\n";
/// let mut reader = Reader::new(text.as_bytes(), "a.mlf", ReadOptions::default());
/// let mut silences = 0;
/// while let Some(event) = reader.next_event()? {
///     if let Event::Label(label) = event {
///         silences += usize::from(label.name() == b"sil");
///     }
/// }
/// assert_eq!(silences, 1);
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    options: ReadOptions,
    /// `None` until the first timed entry has shown it.
    time_unit: Option<TimeUnit>,
    state: State,
    /// The part of the current line that has yet to be read starts here.
    leftover: Option<usize>,
    current: Current,
    directive: Option<Directive>,
}

/// The latest definition.
#[derive(Debug, Default)]
struct Current {
    pattern: Vec<u8>,
    extension_length: usize,
    first_line: Vec<u8>,
    line_number: u64,
    offset: usize,
    bytes: Range<u64>,
    is_plain_file: bool,
}

impl Reader<File> {
    /// Opens the file at `path`.
    pub fn open(path: impl AsRef<Path>, options: ReadOptions) -> Result<Self, Error> {
        Ok(Self::new(open(path.as_ref())?, path, options))
    }
}

impl<R: Read> Reader<R> {
    /// Reads from `input`, which needs no buffering. `path` is never opened: it names the input
    /// in errors, and its last component names the entry of a plain label file.
    pub fn new(input: R, path: impl AsRef<Path>, options: ReadOptions) -> Self {
        Self {
            lines: Lines::new(input, path.as_ref(), &options),
            options,
            time_unit: options.time_unit.or(Some(TimeUnit::Ticks)),
            state: State::Start,
            leftover: None,
            current: Current::default(),
            directive: None,
        }
    }

    /// The next event, or `None` at the end of the input.
    #[inline(always)]
    pub fn next_event(&mut self) -> Result<Option<Event<'_>>, Error> {
        while self.state == State::InEntry {
            let Some(offset) = self.next_line()? else {
                self.state = State::Finished;
                return Ok(Some(self.end_entry(0, self.current.is_plain_file)));
            };
            let line = self.lines.text();
            let limit = self.options.max_entry_bytes;
            if self.lines.position(line.len()) - self.current.bytes.start > limit {
                let cause = Cause::EntryTooLong(limit);
                return Err(self.finish(self.entry_error(cause)));
            }
            match Inside::of(&line[offset..], self.current.extension()) {
                Inside::Blank => {}
                Inside::Label => return self.label(offset).map(|line| Some(Event::Label(line))),
                Inside::Alternative => return Ok(Some(Event::Alternative)),
                Inside::Dot => {
                    self.leftover = Some(offset + 1).filter(|&after| after < line.len());
                    self.state = State::BetweenEntries;
                    return Ok(Some(self.end_entry(offset + 1, true)));
                }
                Inside::Definition => {
                    (self.state, self.leftover) = (State::Interrupted, Some(offset));
                    return Err(self.line_error(Cause::MissingDot, offset));
                }
            }
        }
        Ok(match self.next_outside_entry()? {
            Outside::Entry => Some(Event::Entry {
                pattern: &self.current.pattern,
            }),
            Outside::Directive => self.directive.as_ref().map(Event::Directive),
            Outside::MissingEnd => Some(Event::End { terminated: false }),
            Outside::EndOfInput => None,
        })
    }

    /// Moves to the next line or leftover, and returns where its text starts.
    #[inline(always)]
    fn next_line(&mut self) -> Result<Option<usize>, Error> {
        let from = match self.leftover.take() {
            Some(from) => from,
            None => match self.lines.advance() {
                Ok(true) => 0,
                Ok(false) => return Ok(None),
                Err(error) => return Err(self.finish(error)),
            },
        };
        Ok(Some(skip_blanks(self.lines.text(), from)))
    }

    #[inline(always)]
    fn label(&mut self, offset: usize) -> Result<LabelLine<'_>, Error> {
        if self.time_unit.is_none() {
            self.look_for_time_unit(offset)?;
        }
        let unquoted = self.lines.unquote(offset);
        unquoted.map_err(|error| error.in_entry(&self.current.pattern))?;
        let mut label = LabelLine::parse(self.lines.fields(offset), self.lines.number())
            .map_err(|cause| self.line_error(cause, offset))?;
        if self.time_unit != Some(TimeUnit::Ticks) {
            label.start = label.start.map(|time| self.ticks(time));
            label.end = label.end.map(|time| self.ticks(time));
        }
        if label.start == Some(f64::INFINITY) || label.end == Some(f64::INFINITY) {
            return Err(self.line_error(Cause::InfiniteTime, offset));
        }
        Ok(label)
    }

    #[inline(never)]
    fn next_outside_entry(&mut self) -> Result<Outside, Error> {
        match self.state {
            State::Finished => return Ok(Outside::EndOfInput),
            State::Interrupted => {
                self.state = State::BetweenEntries;
                return Ok(Outside::MissingEnd);
            }
            _ => {}
        }
        while let Some(offset) = self.next_line()? {
            let text = &self.lines.text()[offset..];
            if text.is_empty() {
                continue;
            }
            if text.starts_with(HEADER) {
                (self.state, self.leftover) = (State::BetweenEntries, Some(offset + HEADER.len()));
                continue;
            }
            let text = trim(text);
            let kind = || Inside::of(text, self.current.extension());
            if self.state == State::Skipping && kind() != Inside::Definition {
                if kind() == Inside::Dot {
                    (self.state, self.leftover) = (State::BetweenEntries, Some(offset + 1));
                }
                continue;
            }
            return match Head::parse(text) {
                Ok(Head { pattern, directive }) => {
                    self.current.begin(pattern, &self.lines, offset, false);
                    self.directive = directive.map(|(search, directory)| Directive {
                        pattern: pattern.to_vec(),
                        search,
                        directory: directory.to_vec(),
                    });
                    let outside;
                    (self.state, outside) = match directive {
                        Some(_) => (State::BetweenEntries, Outside::Directive),
                        None => (State::InEntry, Outside::Entry),
                    };
                    Ok(outside)
                }
                Err(_) if self.state == State::Start && !is_meant_as_head(text) => {
                    self.lines
                        .make_sure_of_text()
                        .map_err(|error| self.finish(error))?;
                    let name = self.lines.path().file_name().unwrap_or_default();
                    self.current
                        .begin(name.as_encoded_bytes(), &self.lines, offset, true);
                    (self.state, self.leftover) = (State::InEntry, Some(offset));
                    Ok(Outside::Entry)
                }
                Err(cause) => {
                    if kind() != Inside::Dot {
                        self.state = State::Skipping;
                    }
                    Err(self.lines.error(cause, offset))
                }
            };
        }
        self.state = State::Finished;
        Ok(Outside::EndOfInput)
    }

    #[inline(always)]
    fn end_entry(&mut self, offset: usize, terminated: bool) -> Event<'static> {
        self.current.bytes.end = self.lines.position(offset);
        Event::End { terminated }
    }

    /// Ends the input at a fatal error.
    #[cold]
    fn finish(&mut self, error: Error) -> Error {
        match std::mem::replace(&mut self.state, State::Finished) {
            State::InEntry => error.in_entry(&self.current.pattern),
            _ => error,
        }
    }
}

/// What was found outside an entry.
enum Outside {
    Entry,
    Directive,
    MissingEnd,
    EndOfInput,
}

impl Current {
    #[inline(always)]
    fn extension(&self) -> &[u8] {
        &self.pattern[self.pattern.len() - self.extension_length..]
    }

    fn begin<R>(&mut self, pattern: &[u8], lines: &Lines<R>, offset: usize, is_plain_file: bool) {
        pattern.clone_into(&mut self.pattern);
        self.extension_length = extension(pattern).len();
        lines.text().clone_into(&mut self.first_line);
        (self.line_number, self.offset) = (lines.number(), offset);
        self.bytes = lines.position(offset)..lines.position(offset);
        self.is_plain_file = is_plain_file;
    }
}

impl<R> Reader<R> {
    /// If the open entry goes on with regular lines from the time `ticks`, offers them to `take`
    /// as [`Lines::take_regular`] does, with the ticks in a unit of their times. Those that it
    /// takes give no events.
    #[inline(always)]
    pub(super) fn take_regular(
        &mut self,
        ticks: f64,
        take: impl FnOnce(Batch<'_>, u64) -> usize,
    ) -> bool {
        let unit = self.ticks_per_unit();
        let limit = self
            .current
            .bytes
            .start
            .saturating_add(self.options.max_entry_bytes);
        matches!(
            (self.state, self.leftover, self.time_unit),
            (State::InEntry, None, Some(_))
        ) && self
            .lines
            .next_start()
            .is_some_and(|start| start as f64 * unit == ticks)
            && self
                .lines
                .take_regular(limit, |batch| take(batch, unit as u64))
    }

    /// What the input is called in errors.
    pub fn path(&self) -> &Path {
        self.lines.path()
    }

    /// The latest definition's pattern.
    pub(super) fn pattern(&self) -> &[u8] {
        &self.current.pattern
    }

    /// The number of the latest definition's first line.
    pub(super) fn entry_line(&self) -> u64 {
        self.current.line_number
    }

    /// The latest entry's place in the input. Its end is known once the entry is over.
    pub(super) fn entry_bytes(&self) -> Range<u64> {
        self.current.bytes.clone()
    }

    pub(super) fn is_plain_file(&self) -> bool {
        self.current.is_plain_file
    }

    /// Whether the input is used up. An entry that is not terminated was cut short if so, and
    /// otherwise ran into the next definition, which was an error.
    pub fn is_finished(&self) -> bool {
        self.state == State::Finished
    }
}
