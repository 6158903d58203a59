//! One pass over a file, in either form, that sorts its utterances into good and faulty.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::FrameOptions;
use super::binary::{self, BinaryReader};
use super::catalog::Catalog;
use super::framer::Framer;
use super::runs::StoredRun;
use crate::mlf::key::base_name;
use crate::mlf::{Cause, Error, Event, KeyRule, ReadOptions, Reader, TimeUnit, printable};

/// What a load left out, and where it disagrees with the script file.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// With [`FrameOptions::skip_bad`], the first fault of each utterance that was left out.
    pub skipped: Vec<Error>,
    /// With [`FrameOptions::drop_short`], the number of labels that were left out.
    pub dropped: u64,
    /// With [`FrameOptions::script`], each key that has no labels, or labels of another length.
    pub mismatches: Vec<Error>,
}

/// Where the results of a pass go.
pub trait Sink {
    /// Whether faults go to [`fault`](Self::fault), every one, rather than end the pass.
    const TAKES_FAULTS: bool = false;

    /// Whether to read the utterance that starts at this byte.
    fn wants(&self, _position: u64) -> bool {
        true
    }

    /// Takes a good utterance, and its place in the input.
    fn utterance(&mut self, _key: &[u8], _runs: &[StoredRun], _bytes: Range<u64>) {}

    fn fault(&mut self, _error: Error) {}

    /// Sees each event of a text file.
    fn observe(&mut self, _event: &Event<'_>) {}

    /// Sees the reader once that event's faults have been dealt with.
    fn conclude<R>(&mut self, _reader: &Reader<R>) {}
}

/// The form of a file.
#[derive(Debug, Clone, Copy)]
pub enum Form {
    Text(Option<TimeUnit>),
    Binary { version: i16 },
}

/// The bytes that tell the forms apart.
pub fn read_head(input: &mut dyn Read, path: &Path) -> Result<Vec<u8>, Error> {
    let mut head = Vec::new();
    let outcome = input
        .take(binary::HEADER_BYTES as u64)
        .read_to_end(&mut head);
    outcome
        .map(|_| head)
        .map_err(|error| Error::io(error, path))
}

pub fn is_binary(head: &[u8]) -> bool {
    binary::version(head).is_some()
}

/// The utterances taken in so far, from any number of files.
#[derive(Debug)]
pub struct Intake<'a> {
    options: &'a FrameOptions,
    pub(super) catalog: Catalog,
    report: Report,
    largest_class: u32,
    /// The first key in the files, and whether the options have let any through.
    first_key: Option<String>,
    has_selected: bool,
    /// Each file, with the index of its first utterance.
    files: Vec<(PathBuf, usize)>,
    /// Each utterance's first line, or 0 in the binary form.
    lines: Vec<u64>,
}

impl<'a> Intake<'a> {
    pub fn new(options: &'a FrameOptions) -> Self {
        Self {
            options,
            catalog: Catalog::default(),
            report: Report::default(),
            largest_class: 0,
            first_key: None,
            has_selected: false,
            files: Vec::new(),
            lines: Vec::new(),
        }
    }

    /// Reads a whole file, and returns the form that it turned out to have.
    pub fn read(
        &mut self,
        input: &mut dyn Read,
        path: &Path,
        sink: &mut impl Sink,
    ) -> Result<Form, Error> {
        let head = read_head(input, path)?;
        match binary::version(&head) {
            Some(version) => self.read_as(Form::Binary { version }, input, path, sink),
            None => {
                let form = Form::Text(self.options.read.time_unit);
                self.read_as(form, &mut head.chain(input), path, sink)
            }
        }
    }

    /// Reads whole utterances of a known form, with no binary header before them.
    pub(super) fn read_as(
        &mut self,
        form: Form,
        input: &mut dyn Read,
        path: &Path,
        sink: &mut impl Sink,
    ) -> Result<Form, Error> {
        self.options.validate()?;
        self.files.push((path.to_owned(), self.catalog.len()));
        match form {
            Form::Text(time_unit) => {
                let options = ReadOptions {
                    time_unit,
                    ..self.options.read
                };
                let mut reader = Reader::new(input, path, options).detect_time_unit();
                self.read_text(&mut reader, sink)?;
                Ok(Form::Text(reader.time_unit()))
            }
            Form::Binary { version } => self.read_binary(input, version, path, sink).map(|()| form),
        }
    }

    fn read_text<S: Sink>(
        &mut self,
        reader: &mut Reader<&mut dyn Read>,
        sink: &mut S,
    ) -> Result<(), Error> {
        let mut framer = Framer::new(self.options);
        loop {
            let event = reader.next_event();
            if let Ok(Some(event)) = &event {
                sink.observe(event);
            }
            match event {
                Ok(None) => return Ok(()),
                Ok(Some(Event::Entry { .. })) => self.read_entry(reader, &mut framer, sink)?,
                Ok(Some(_)) => {
                    self.refuse(reader.entry_error(Cause::Directive), &mut false, sink)?
                }
                Err(error) => self.refuse(error, &mut false, sink)?,
            }
        }
    }

    /// Reads from just after an entry's pattern to its end.
    #[inline(never)]
    fn read_entry<S: Sink>(
        &mut self,
        reader: &mut Reader<&mut dyn Read>,
        framer: &mut Framer<'_>,
        sink: &mut S,
    ) -> Result<(), Error> {
        let key = self.options.key.key(reader.pattern());
        let wanted = self.selects(key) && sink.wants(reader.entry_bytes().start);
        let mut faulty = false;
        if wanted && let Some(cause) = self.repetition(key) {
            self.refuse(reader.entry_error(cause), &mut faulty, sink)?;
        }
        sink.conclude(reader);
        framer.begin_entry();
        let mut open = true;
        while open {
            if wanted && !faulty && !S::TAKES_FAULTS {
                framer.take_regular(reader);
            }
            let event = reader.next_event();
            if let Ok(Some(event)) = &event {
                sink.observe(event);
            }
            match event {
                Ok(Some(Event::Label(line))) if wanted => framer.push(&line),
                Ok(Some(Event::Alternative)) if wanted => framer.next_alternative(),
                Ok(Some(Event::Label(_) | Event::Alternative)) => {}
                Ok(end) => {
                    open = false;
                    if matches!(end, Some(Event::End { terminated: false })) && reader.is_finished()
                    {
                        self.refuse(reader.entry_error(Cause::Unterminated), &mut faulty, sink)?;
                    }
                    if wanted {
                        framer.end_entry(faulty);
                    }
                }
                Err(error) => {
                    framer.lose_place();
                    self.refuse(error, &mut faulty, sink)?;
                    continue;
                }
            }
            if !framer.faults.is_empty() {
                for fault in framer.faults.drain(..) {
                    self.refuse(reader.locate(fault), &mut faulty, sink)?;
                }
            }
            sink.conclude(reader);
        }
        if wanted && !faulty {
            let key = self.options.key.key(reader.pattern());
            self.report.dropped += framer.dropped;
            self.accept(key, &framer.runs, reader.entry_line());
            sink.utterance(key, &framer.runs, reader.entry_bytes());
        }
        Ok(())
    }

    fn read_binary(
        &mut self,
        input: &mut dyn Read,
        version: i16,
        path: &Path,
        sink: &mut impl Sink,
    ) -> Result<(), Error> {
        let locate = |cause: Cause, key: &[u8]| match key {
            [] => Error::from(cause).in_file(path),
            _ => Error::from(cause).in_file(path).in_entry(key),
        };
        let mut reader = BinaryReader::new(input, version).map_err(|cause| locate(cause, &[]))?;
        loop {
            let start = reader.position;
            if !reader
                .advance()
                .map_err(|cause| locate(cause, &reader.key))?
            {
                return Ok(());
            }
            // These are keys already, with no extension left to remove.
            let key = match self.options.key {
                KeyRule::BaseName => base_name(&reader.key),
                KeyRule::Path | KeyRule::Verbatim => &reader.key,
            };
            if !self.selects(key) || !sink.wants(start) {
                continue;
            }
            if let Some(cause) = self
                .repetition(key)
                .or_else(|| self.binary_fault(&reader.runs))
            {
                self.refuse(locate(cause, key), &mut false, sink)?;
            } else {
                self.accept(key, &reader.runs, 0);
                sink.utterance(key, &reader.runs, start..reader.position);
            }
        }
    }

    fn selects(&mut self, key: &[u8]) -> bool {
        let is_selected = self.options.selects(key);
        self.first_key.get_or_insert_with(|| printable(key));
        self.has_selected |= is_selected;
        is_selected
    }

    fn binary_fault(&self, runs: &[StoredRun]) -> Option<Cause> {
        match (
            self.options.level,
            self.options.alternative,
            largest_class(runs),
        ) {
            (level @ 1.., ..) => Some(Cause::NoSuchLevel(level)),
            (_, Some(alternative @ 1..), _) => Some(Cause::NoSuchAlternative(alternative)),
            (.., None) => Some(Cause::NoFrames),
            (.., Some(class)) => self.options.check_class(class).err(),
        }
    }

    fn repetition(&self, key: &[u8]) -> Option<Cause> {
        let index = self.catalog.find(key)?;
        let file = self.files.partition_point(|&(_, first)| first <= index) - 1;
        let path = self.files[file].0.display();
        let first = match self.lines[index] {
            0 => path.to_string(),
            line => format!("{path}:{line}"),
        };
        Some(Cause::RepeatedKey {
            key: printable(key),
            first,
        })
    }

    fn accept(&mut self, key: &[u8], runs: &[StoredRun], line: u64) {
        self.catalog.push(key, runs.last().map_or(0, |run| run.end));
        self.lines.push(line);
        if self.options.fixed_dimension().is_none() {
            self.largest_class = self.largest_class.max(largest_class(runs).unwrap_or(0));
        }
    }

    /// Deals with a fault in an utterance, which may be `faulty` already.
    #[cold]
    fn refuse<S: Sink>(
        &mut self,
        error: Error,
        faulty: &mut bool,
        sink: &mut S,
    ) -> Result<(), Error> {
        let is_first = !std::mem::replace(faulty, true);
        if error.cause().is_fatal() || !(S::TAKES_FAULTS || self.options.skip_bad) {
            return Err(error);
        }
        if S::TAKES_FAULTS {
            sink.fault(error);
        } else if is_first {
            self.report.skipped.push(error);
        }
        Ok(())
    }

    /// Where the script file disagrees with what has been taken in.
    fn mismatches(&self) -> Vec<Error> {
        let frames_of = |key: &[u8]| Some(self.catalog.frame_count(self.catalog.find(key)?));
        self.options
            .script
            .as_ref()
            .map_or_else(Vec::new, |script| script.mismatches(frames_of))
    }

    /// The catalog, the dimension and the report. Having taken in nothing is an error.
    pub fn finish(mut self) -> Result<(Catalog, usize, Report), Error> {
        if self.catalog.len() == 0 {
            let unselected = self.first_key.filter(|_| !self.has_selected);
            let cause = unselected.map_or(Cause::NothingLoaded, Cause::NoKeySelected);
            // If every utterance was skipped, the first one's fault says more.
            return Err(
                match (self.report.skipped.into_iter().next(), &self.files[..]) {
                    (Some(error), _) => Cause::AllSkipped(error).into(),
                    (None, [(path, _)]) => Error::from(cause).in_file(path),
                    (None, _) => cause.into(),
                },
            );
        }
        self.report.mismatches = self.mismatches();
        let dimension = self.options.fixed_dimension();
        let dimension = dimension.unwrap_or(self.largest_class as usize + 1);
        Ok((self.catalog, dimension, self.report))
    }
}

fn largest_class(runs: &[StoredRun]) -> Option<u32> {
    runs.iter().map(|run| run.class).max()
}
