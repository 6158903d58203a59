//! Gathers the selected labels of each entry, and hands them to the exporter.

use std::io::Read;
use std::path::PathBuf;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::exporter::Exporter;
use super::target::OutputFormat;
use crate::mlf::cause::Cause;
use crate::mlf::error::{Error, Fault, Place};
use crate::mlf::input::Input;
use crate::mlf::printable::{printable, printable_path};
use crate::mlf::stream::label_line::ClassIds;
use crate::mlf::stream::tape::Tape;
use crate::mlf::stream::transcription::Directive;
use crate::mlf::walk::timeline::Joint;
use crate::mlf::walk::visitor::{Context, Needs, Piece, Visitor};
use crate::mlf::walk::walker::Walk;

pub struct Recorder<'a> {
    pub exporter: Exporter<'a>,
    format: OutputFormat,
    /// Whether just one level is kept.
    has_one_level: bool,
    tape: Tape,
    class_ids: ClassIds,
    /// Where there are several inputs: each of them, and the one that had each pattern first.
    files: Vec<PathBuf>,
    patterns: HashMap<Box<[u8]>, usize, RandomState>,
}

impl<'a> Recorder<'a> {
    pub fn new(exporter: Exporter<'a>, has_one_level: bool) -> Self {
        Self {
            format: exporter.conversion.to,
            has_one_level: has_one_level || exporter.conversion.to == OutputFormat::Ctm,
            exporter,
            tape: Tape::default(),
            class_ids: ClassIds::default(),
            files: Vec::new(),
            patterns: HashMap::default(),
        }
    }

    /// Converts one input, which is either the only one or `one_of_several`.
    pub fn read(
        &mut self,
        input: Input<&mut dyn Read>,
        one_of_several: bool,
        walk: &mut Walk<'_>,
    ) -> Result<(), Error> {
        self.files
            .extend(one_of_several.then(|| input.path().to_owned()));
        walk.read(input, self)
    }

    fn check(&self, piece: &Piece<'_>) -> Result<(), Cause> {
        match self.format {
            OutputFormat::Mlf | OutputFormat::Lab => Ok(()),
            OutputFormat::TextGrid if piece.joint == Joint::Overlap => Err(Cause::Overlap),
            format if self.has_one_level => {
                let score = || piece.label.with_score().nth(1)?.number();
                let score = (format == OutputFormat::Jsonl).then(score).flatten();
                format.check_level(piece.label.name.bytes, score)
            }
            format => (piece.label.on(piece.line).levels())
                .try_for_each(|(name, score)| format.check_level(name, score)),
        }
    }

    /// Refuses a pattern that another file has had, since joined they could not be told apart.
    fn check_pattern(&mut self, entry: Context<'_>) -> Result<(), Cause> {
        let Some(here) = self.files.len().checked_sub(1) else {
            return Ok(());
        };
        match *self
            .patterns
            .entry(entry.head.pattern[..].into())
            .or_insert(here)
        {
            first if first == here => Ok(()),
            first => Err(Cause::RepeatedKey {
                key: printable(entry.key),
                first: printable_path(&self.files[first]),
            }),
        }
    }
}

impl Visitor for Recorder<'_> {
    fn needs(&self) -> Needs {
        Needs {
            timeline: self.format.is_timeline(),
            order: self.format.is_timeline(),
            level: true,
            dot: false,
        }
    }

    fn begin(&mut self, entry: Context<'_>, faults: &mut Vec<Fault>) -> bool {
        self.tape.clear();
        self.class_ids = ClassIds::default();
        let fault = self.format.check_text(&entry.head.pattern).err();
        faults.extend(fault.map(|cause| cause.at(Place::Entry)));
        true
    }

    #[inline]
    fn label(&mut self, piece: &Piece<'_>, faults: &mut Vec<Fault>) {
        if let Err(cause) = self.check(piece) {
            return faults.push(cause.at(piece.place()));
        }
        let (start, end) = match self.format.is_timeline() {
            true => (piece.start, piece.end),
            false => (piece.line.start, piece.line.end),
        };
        if piece.continues {
            return self.tape.end_at(end);
        }
        if piece.joint == Joint::Clip {
            self.tape.end_at(start);
        }
        self.tape.label(start, end, 0);
        if self.has_one_level {
            self.tape.fields(piece.label.with_score());
        } else {
            self.tape
                .fields(std::iter::once(piece.label.name).chain(piece.label.rest));
        }
        if !self.format.is_timeline() {
            self.class_ids.add(&piece.label.on(piece.line));
        }
    }

    fn alternative(&mut self) {
        self.tape.alternative();
    }

    fn accept(&mut self, entry: Context<'_>) -> Result<Option<u32>, Cause> {
        self.check_pattern(entry)?;
        self.tape.seal();
        self.exporter
            .entry(entry, &mut self.tape, self.class_ids.are_all())?;
        Ok(None)
    }

    fn directive(&mut self, directive: &Directive) -> Result<(), Cause> {
        self.exporter.directive(directive)
    }
}
