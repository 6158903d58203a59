//! Finds every fault in label files, and what is allowed but probably a mistake.

use std::io::Read;
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::error::{Fault, Place};
use super::frames::{Intake, Sink, is_binary, read_head};
use super::{Cause, Error, Event, FrameOptions, LabelLine, ReadOptions, Reader};

/// How much a finding of a [`Checker`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// The file is wrong.
    Error,
    /// The file is read as written, but that may not be what its author meant.
    Warning,
}

/// Reports every fault in some files, where a load would stop at the first.
///
/// ```
/// use logitkit::mlf::{Checker, ReadOptions};
///
/// let text = "\"a.lab\"\n0 100\n100 200 sil\n\"b.lab\"\n0 100 sil\n.\n";
/// let mut lines = Vec::new();
/// Checker::new(ReadOptions::default())
///     .check(text.as_bytes(), "a.mlf", |_severity, error| lines.extend(error.line()));
/// assert_eq!(lines, [2, 4]); // a missing name and a missing dot
/// ```
#[derive(Debug)]
pub struct Checker<'a> {
    options: ReadOptions,
    frames: Option<Intake<'a>>,
    files: Vec<PathBuf>,
    /// The file and line at which each pattern came first.
    patterns: HashMap<Vec<u8>, (usize, u64), RandomState>,
}

impl<'a> Checker<'a> {
    /// Checks that files are well formed.
    pub fn new(options: ReadOptions) -> Self {
        Self {
            options,
            frames: None,
            files: Vec::new(),
            patterns: HashMap::default(),
        }
    }

    /// Also checks that they give frame labels with these options.
    pub fn for_frames(options: &'a FrameOptions) -> Self {
        Self {
            frames: Some(Intake::new(options)),
            ..Self::new(options.read)
        }
    }

    /// Checks one more file, text or binary, and passes each finding to `report` as it is made.
    pub fn check(
        &mut self,
        mut input: impl Read,
        path: impl AsRef<Path>,
        mut report: impl FnMut(Severity, Error),
    ) {
        if let Err(fatal) = self.check_dyn(&mut input, path.as_ref(), &mut report) {
            report(Severity::Error, fatal);
        }
    }

    fn check_dyn(
        &mut self,
        input: &mut dyn Read,
        path: &Path,
        report: &mut dyn FnMut(Severity, Error),
    ) -> Result<(), Error> {
        self.files.push(path.to_owned());
        let mut lints = Lints {
            files: &self.files,
            patterns: &mut self.patterns,
            report,
            found: Vec::new(),
            previous_end: None,
            at_definition: false,
            is_empty: true,
            latest_errors: Vec::new(),
        };
        let head = read_head(input, path)?;
        let input = &mut head.chain(input);
        match &mut self.frames {
            Some(intake) => _ = intake.read(input, path, &mut lints)?,
            None if is_binary(&head) => {
                Intake::new(&FrameOptions::default()).read(input, path, &mut lints)?;
            }
            None => lints.read(&mut Reader::new(input, path, self.options).detect_time_unit()),
        }
        if lints.is_empty && !is_binary(&head) {
            (lints.report)(
                Severity::Warning,
                Error::from(Cause::NoDefinitions).in_file(path),
            );
        }
        Ok(())
    }

    /// The errors that only all the files together show, when checking for frames: where they
    /// disagree with the script file, or else that they hold no good utterance.
    pub fn finish(self) -> Vec<Error> {
        match self.frames.map(Intake::finish) {
            Some(Ok((.., report))) => report.mismatches,
            Some(Err(nothing_loaded)) => vec![nothing_loaded],
            None => Vec::new(),
        }
    }
}

/// Watches the events of one file.
struct Lints<'a> {
    files: &'a [PathBuf],
    patterns: &'a mut HashMap<Vec<u8>, (usize, u64), RandomState>,
    report: &'a mut dyn FnMut(Severity, Error),
    /// What the latest event showed.
    found: Vec<(Severity, Fault)>,
    previous_end: Option<f64>,
    at_definition: bool,
    is_empty: bool,
    /// What frame labels made of the latest event, which is not to be said twice.
    latest_errors: Vec<std::mem::Discriminant<Cause>>,
}

impl Lints<'_> {
    fn read(&mut self, reader: &mut Reader<impl Read>) {
        loop {
            match reader.next_event() {
                Ok(None) => return,
                Ok(Some(event)) => {
                    self.observe(&event);
                    if matches!(event, Event::End { terminated: false }) && reader.is_finished() {
                        self.fault(reader.entry_error(Cause::Unterminated));
                    }
                    self.conclude(reader);
                }
                Err(error) => self.fault(error),
            }
        }
    }

    #[inline(always)]
    fn label(&mut self, line: &LabelLine<'_>) {
        let mut note = |severity, cause, offset| {
            self.found.push((
                severity,
                Fault {
                    cause,
                    place: Place::Offset(offset),
                },
            ));
        };
        // A start within a tick of the previous end is that end.
        let is_rounding = |start: f64, end| self.previous_end == Some(end) && start <= end + 1.0;
        match (self.previous_end, line.start, line.end) {
            (_, Some(start), Some(end)) if end < start && !is_rounding(start, end) => {
                note(Severity::Error, Cause::EndBeforeStart, line.offset);
            }
            (Some(previous), Some(start), _) if start + 1.0 < previous => {
                note(Severity::Warning, Cause::Overlap, line.offset)
            }
            _ => {}
        }
        self.previous_end = line.end.or(line.start);
        let mut fields = std::iter::once(line.name).chain(line.rest);
        if let Some(field) =
            fields.find(|field| !field.bytes.is_ascii() && has_no_break_space(field.bytes))
        {
            note(Severity::Warning, Cause::NoBreakSpace, field.offset);
        }
    }
}

impl Sink for Lints<'_> {
    const TAKES_FAULTS: bool = true;

    fn fault(&mut self, error: Error) {
        self.is_empty = false;
        self.latest_errors.push(discriminant(error.cause()));
        (self.report)(Severity::Error, error);
    }

    #[inline(always)]
    fn observe(&mut self, event: &Event<'_>) {
        self.is_empty = false;
        self.latest_errors.clear();
        self.at_definition = matches!(event, Event::Entry { .. });
        match event {
            Event::Label(line) => self.label(line),
            _ => self.previous_end = None,
        }
    }

    #[inline(always)]
    fn conclude<R>(&mut self, reader: &Reader<R>) {
        // Plain label files in different directories may well share a name.
        if self.at_definition && !reader.is_plain_file() {
            let here = (self.files.len() - 1, reader.entry_line());
            if let Err(first) = self.patterns.try_insert(reader.pattern().to_vec(), here)
                && self.latest_errors.is_empty()
            {
                let (file, line) = *first.entry.get();
                let cause =
                    Cause::RepeatedPattern(format!("{}:{line}", self.files[file].display()));
                (self.report)(Severity::Warning, reader.entry_error(cause));
            }
        }
        if !self.found.is_empty() {
            for (severity, fault) in self.found.drain(..) {
                if !self.latest_errors.contains(&discriminant(&fault.cause)) {
                    (self.report)(severity, reader.locate(fault));
                }
            }
        }
    }
}

fn has_no_break_space(name: &[u8]) -> bool {
    match name.to_str() {
        Ok(name) => name.contains(['\u{a0}', '\u{2007}', '\u{202f}']),
        // Latin-1's, unless the byte is half of a wider character.
        Err(_) => name.split(u8::is_ascii).any(|run| run == b"\xa0"),
    }
}
