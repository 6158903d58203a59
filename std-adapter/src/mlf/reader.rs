//! The reader: a file in any format as one sequence of events.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::cause::Cause;
use super::error::{Error, Place};
use super::formats::binary::{Binary, Run};
use super::formats::ctm::Ctm;
use super::formats::detect::{Found, HEAD_BYTES, detect};
use super::formats::htk::read::Htk;
use super::formats::{textgrid, tsv, xlabel};
use super::input::Input;
use super::options::{Format, ReadOptions, TimeUnit};
use super::stream::clock::{Scale, Unit};
use super::stream::event::Event;
use super::stream::label_line::ClassIds;
use super::stream::replay::{Gathered, Replay};
use super::stream::source::Source;
use super::stream::transcription::{Definition, Entry};
use super::text::regular::RegularLine;
use super::text::scan::skip_blanks;

/// Reads a label file in any [`Format`] from any [`Read`], with no allocation per line.
///
/// [`next_event`](Self::next_event) lends each line in turn. As an [`Iterator`], the reader gives
/// whole [`Definition`]s instead. Either way it can go on after an error, unless that
/// [is fatal](Cause::is_fatal).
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
    pub(super) source: Source<R>,
    tier: Option<Vec<u8>>,
    /// `None` until the first event is asked for.
    format: Option<Format>,
    parser: Parser,
    /// Whether an error has put the rest of the input out of reach.
    is_stopped: bool,
}

#[derive(Debug)]
enum Parser {
    Unchosen,
    Htk(Htk),
    Binary(Binary),
    /// The entries that have been read whole, and where more come from.
    Whole(Box<Replay>, Option<Ctm>),
}

impl Parser {
    fn only(entry: Gathered) -> Self {
        let mut replay = Box::<Replay>::default();
        replay.waiting.push_back(entry);
        Self::Whole(replay, None)
    }
}

impl Reader<File> {
    /// Opens the file at `path`, which is unzipped if its name ends in `.gz`.
    pub fn open(path: impl AsRef<Path>, options: ReadOptions) -> Result<Self, Error> {
        Ok(Self::from_input(Input::open(path)?, options))
    }
}

impl<R: Read> Reader<R> {
    /// Reads from `input`, which needs no buffering. `path` is never opened: it names the input
    /// in errors, and its last component names the entry of a file that has no patterns or keys.
    pub fn new(input: R, path: impl AsRef<Path>, options: ReadOptions) -> Self {
        Self::from_input(Input::new(input, path), options)
    }

    /// Reads from `input`.
    pub fn from_input(input: Input<R>, options: ReadOptions) -> Self {
        Self {
            source: Source::new(input, options),
            tier: None,
            format: None,
            parser: Parser::Unchosen,
            is_stopped: false,
        }
    }

    /// Turns CNTK's frame numbers into ticks too, where the options give no unit. Without this they
    /// stay as written, so that a copy of the file has them.
    #[must_use]
    pub fn detect_time_unit(mut self) -> Self {
        self.source.clock.keeps_frame_numbers = false;
        self
    }

    /// Takes only the tier of this name from a TextGrid.
    #[must_use]
    pub fn tier(mut self, name: impl Into<Vec<u8>>) -> Self {
        self.tier = Some(name.into());
        self
    }

    /// The next event, or `None` at the end of the input.
    #[inline(always)]
    pub fn next_event(&mut self) -> Result<Option<Event<'_>>, Error> {
        if self.is_stopped {
            return Ok(None);
        }
        let is_ready = match &self.parser {
            Parser::Unchosen => false,
            Parser::Whole(replay, _) => !replay.is_idle(),
            Parser::Htk(_) | Parser::Binary(_) => true,
        };
        if !is_ready {
            self.prepare().inspect_err(|_| self.is_stopped = true)?;
        }
        let event = match &mut self.parser {
            Parser::Htk(htk) => htk.next_event(&mut self.source),
            Parser::Binary(binary) => binary.next_event(&mut self.source),
            Parser::Whole(replay, _) => replay.next_event(&mut self.source.head),
            Parser::Unchosen => Ok(None),
        };
        match event {
            Ok(event) => Ok(event),
            Err(error) => {
                self.is_stopped = error.cause().is_fatal();
                Err(error)
            }
        }
    }

    /// Chooses the parser, or has it read on.
    #[inline(never)]
    fn prepare(&mut self) -> Result<(), Error> {
        if let Parser::Unchosen = self.parser {
            self.start()?;
        }
        match &mut self.parser {
            Parser::Whole(replay, Some(ctm)) => {
                let spare = replay.spare();
                ctm.read(&mut self.source, &mut replay.waiting, spare)
            }
            _ => Ok(()),
        }
    }

    fn start(&mut self) -> Result<(), Error> {
        let format = match self.source.options.format {
            Some(format) => format,
            None => self.detect()?.unwrap_or(Format::Htk),
        };
        let source = &mut self.source;
        match format {
            Format::Htk | Format::Tsv => {}
            Format::CntkBinary => source.clock.unit = Unit::Said(TimeUnit::Frames),
            _ => source.clock.unit = Unit::Said(TimeUnit::Seconds),
        }
        self.format = Some(format);
        self.parser = match format {
            Format::Htk => Parser::Htk(Htk::default()),
            Format::CntkBinary => Parser::Binary(Binary::default()),
            Format::Ctm => Parser::Whole(Box::default(), Some(Ctm::default())),
            Format::TextGrid => Parser::only(textgrid::read::read(source, self.tier.as_deref())?),
            Format::Tsv => Parser::only(tsv::read(source)?),
            Format::Xlabel => Parser::only(xlabel::read(source)?),
        };
        Ok(())
    }

    /// False for a file that is only here because it is in a folder, and that neither its name nor
    /// its content shows to be a label file. Ask before the first event.
    pub fn is_meant(&mut self) -> Result<bool, Error> {
        if !self.source.name.is_doubtful() {
            return Ok(true);
        }
        match self.detect() {
            Err(error) if matches!(error.cause(), Cause::Io(_)) => Err(error),
            Err(error) => Ok(matches!(error.cause(), Cause::CellsOrWords)),
            Ok(format) => Ok(format.is_some()),
        }
    }

    /// The format that the content shows. `None` for mere words, which are read as HTK's.
    fn detect(&mut self) -> Result<Option<Format>, Error> {
        let Source {
            lines,
            name,
            options,
            ..
        } = &mut self.source;
        match detect(lines.peek(HEAD_BYTES)?, &name.pattern, options.time_unit) {
            Ok(Found::Sure(format)) => Ok(Some(format)),
            Ok(Found::Words) => Ok(None),
            // The error says on which line the NUL is.
            Ok(Found::NotText) => loop {
                lines.advance()?;
            },
            Err(cause) => Err(Error::from(cause).in_file(&name.path)),
        }
    }
}

impl<R> Reader<R> {
    /// What the input is called in errors.
    pub fn path(&self) -> &Path {
        self.source.lines.path()
    }

    /// The format, once an event has been read.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// What the file's times count at this point. `None` before the first time other than 0, and
    /// where they could be samples, frames or milliseconds: they then stay as written.
    pub fn time_unit(&self) -> Option<TimeUnit> {
        self.source.clock.unit.known()
    }

    /// Whether the input is used up. An entry that is not terminated was cut short if so, and
    /// otherwise ran into the next definition, which was an error.
    pub fn is_finished(&self) -> bool {
        self.is_stopped
            || match &self.parser {
                Parser::Htk(htk) => htk.is_finished(),
                Parser::Whole(replay, ctm) => {
                    replay.is_idle() && ctm.as_ref().is_none_or(Ctm::is_finished)
                }
                Parser::Binary(binary) => binary.is_finished,
                Parser::Unchosen => false,
            }
    }

    /// An error that points at the first line of the latest definition, for a fault that the
    /// caller finds in it.
    #[cold]
    pub fn entry_error(&self, cause: Cause) -> Error {
        self.source.error(cause, Place::Entry)
    }

    /// An error that points at the line just read, for a fault that the caller finds in it. In a
    /// format other than HTK's it points at the entry.
    #[cold]
    pub fn error(&self, cause: Cause) -> Error {
        match self.parser {
            Parser::Htk(_) => {
                (self.source).line_error(cause, skip_blanks(self.source.lines.text(), 0))
            }
            _ => self.entry_error(cause),
        }
    }

    /// Makes `entry` the only one to come.
    pub(super) fn queue(&mut self, entry: Gathered) {
        self.parser = Parser::only(entry);
    }

    /// As [`Htk::regular_from`].
    #[inline(always)]
    pub(super) fn regular_from(&self, ticks: f64) -> Option<Scale> {
        match &self.parser {
            Parser::Htk(htk) => htk.regular_from(&self.source, ticks),
            _ => None,
        }
    }

    /// Offers `take` those regular lines, until it declines one. They give no events.
    #[inline(always)]
    pub(super) fn take_regular(&mut self, take: impl FnMut(RegularLine<'_>) -> bool) {
        let Source {
            lines,
            head,
            options,
            ..
        } = &mut self.source;
        lines.take_regular(
            head.bytes.start.saturating_add(options.max_entry_bytes),
            take,
        );
    }

    /// As [`Binary::take_runs`].
    #[inline(always)]
    pub(super) fn take_runs(&mut self) -> &[Run] {
        match &mut self.parser {
            Parser::Binary(binary) => binary.take_runs(),
            _ => &[],
        }
    }
}

/// An entry with a fault gives its first error in place of a definition.
impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Definition, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        // Events outside this entry are the rest of one that had a fault.
        let (mut entry, mut class_ids) = (None, ClassIds::default());
        loop {
            match (self.next_event().transpose()?, &mut entry) {
                (Err(error), _) => return Some(Err(error)),
                (Ok(Event::Directive(it)), _) => {
                    return Some(Ok(Definition::Directive(it.clone())));
                }
                (Ok(Event::Entry { pattern }), _) => entry = Some(Entry::new(pattern, Vec::new())),
                (Ok(_), None) => {}
                (Ok(Event::Alternative), Some(entry)) => entry.alternatives.push(Vec::new()),
                (Ok(Event::Label(line)), Some(entry)) => {
                    class_ids.add(&line);
                    entry.alternatives.last_mut()?.push(line.into());
                }
                (Ok(Event::End { terminated }), Some(_)) => {
                    return Some(Ok(Definition::Entry(Entry {
                        terminated,
                        has_class_ids: class_ids.are_all(),
                        ..entry?
                    })));
                }
            }
        }
    }
}
