//! The visitor that sorts a walk's entries into good utterances and faulty ones.

use std::path::PathBuf;

use super::catalog::{Catalog, Vacancy};
use super::framer::Framer;
use super::options::FrameOptions;
use super::runs::StoredRun;
use crate::mlf::cause::Cause;
use crate::mlf::error::{Fault, Place};
use crate::mlf::printable::{printable, printable_place};
use crate::mlf::reader::Reader;
use crate::mlf::stream::transcription::Directive;
use crate::mlf::walk::timeline::Timeline;
use crate::mlf::walk::visitor::{Context, Needs, Piece, Visitor};

/// Where good utterances go.
pub trait Sink {
    /// Whether to read this entry at all.
    fn wants(&self, _entry: Context<'_>) -> bool {
        true
    }

    fn utterance(&mut self, _entry: Context<'_>, _runs: &[StoredRun]) {}
}

/// Keeps nothing.
impl Sink for () {}

/// The utterances taken in so far, from any number of files.
#[derive(Debug)]
pub struct Intake<'a, S> {
    pub(super) options: &'a FrameOptions,
    framer: Framer<'a>,
    pub(super) sink: S,
    pub(super) catalog: Catalog,
    /// That of the open entry's key.
    vacancy: Vacancy,
    pub(super) dropped: u64,
    largest_class: u32,
    /// Each file, with the index of its first utterance, and each utterance's first line.
    files: Vec<(PathBuf, usize)>,
    lines: Vec<u64>,
    /// The walk's number for the last of those files.
    file: usize,
}

impl<'a, S> Intake<'a, S> {
    pub fn new(options: &'a FrameOptions, sink: S) -> Self {
        Self {
            options,
            framer: Framer::new(options),
            sink,
            catalog: Catalog::default(),
            vacancy: Vacancy::default(),
            dropped: 0,
            largest_class: 0,
            files: Vec::new(),
            lines: Vec::new(),
            file: 0,
        }
    }

    pub(super) fn dimension(&self) -> usize {
        let found = (self.largest_class as usize).saturating_add(1);
        self.options.fixed_dimension().unwrap_or(found)
    }

    /// As [`Visitor::short_cut`], but only for the binary form, which has no lines to look at.
    pub fn take_runs<R>(&mut self, reader: &mut Reader<R>, faults: &mut Vec<Fault>) {
        self.framer.take_runs(reader, faults);
    }

    #[cold]
    fn repetition(&self, index: usize) -> Cause {
        let file = self.files.partition_point(|&(_, first)| first <= index) - 1;
        Cause::RepeatedKey {
            key: printable(self.catalog.key(index)),
            first: printable_place(&self.files[file].0, self.lines[index]),
        }
    }
}

impl<S: Sink> Visitor for Intake<'_, S> {
    fn needs(&self) -> Needs {
        Needs {
            timeline: true,
            order: true,
            dot: true,
            level: true,
        }
    }

    #[inline(always)]
    fn begin(&mut self, entry: Context<'_>, faults: &mut Vec<Fault>) -> bool {
        if !self.sink.wants(entry) {
            return false;
        }
        match self.catalog.search(entry.key) {
            Ok(index) => faults.push(self.repetition(index).at(Place::Entry)),
            Err(vacancy) => self.vacancy = vacancy,
        }
        self.framer.begin_entry();
        true
    }

    #[inline(always)]
    fn short_cut<R>(
        &mut self,
        reader: &mut Reader<R>,
        timeline: &mut Timeline,
        faults: &mut Vec<Fault>,
    ) {
        self.framer.take_regular(reader, timeline);
        self.take_runs(reader, faults);
    }

    #[inline(always)]
    fn label(&mut self, piece: &Piece<'_>, faults: &mut Vec<Fault>) {
        self.framer.push(piece, faults);
    }

    #[inline(always)]
    fn end(&mut self, entry: Context<'_>, is_sound: bool, faults: &mut Vec<Fault>) {
        self.framer.close_label(faults);
        let line = self
            .options
            .script
            .as_ref()
            .and_then(|script| script.get(entry.key));
        if let Some(frames) = line.and_then(|line| line.frame_count()?.try_into().ok()) {
            self.framer.fill_to(frames);
        }
        if self.framer.runs.is_empty() && is_sound && faults.is_empty() {
            faults.push(Cause::NoFrames.at(Place::Entry));
        }
    }

    #[inline(always)]
    fn accept(&mut self, entry: Context<'_>) -> Result<Option<u32>, Cause> {
        let (runs, frames) = (&self.framer.runs, self.framer.frame_count());
        if std::mem::replace(&mut self.file, entry.file) != entry.file {
            self.files.push((entry.path.to_owned(), self.catalog.len()));
        }
        self.catalog.push(entry.key, self.vacancy, frames);
        self.lines.push(entry.head.line);
        self.dropped += self.framer.dropped;
        if self.options.fixed_dimension().is_none() {
            let classes = runs.iter().map(|run| run.class);
            self.largest_class = classes.fold(self.largest_class, u32::max);
        }
        self.sink.utterance(entry, runs);
        Ok(Some(frames))
    }

    fn directive(&mut self, _directive: &Directive) -> Result<(), Cause> {
        Err(Cause::Directive)
    }
}
