//! Finds every fault in label files, and what is allowed but probably a mistake.

use std::io::Read;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::cause::Cause;
use super::error::{Error, Fault, Place, Severity};
use super::frames::grid::Grid;
use super::frames::intake::Intake;
use super::frames::options::FrameOptions;
use super::input::Input;
use super::options::ReadOptions;
use super::printable::printable_place;
use super::reader::Reader;
use super::stream::event::Origin;
use super::stream::transcription::Directive;
use super::walk::report::Report;
use super::walk::selection::Selection;
use super::walk::timeline::{Joint, Timeline};
use super::walk::visitor::{Context, Needs, Piece, Visitor};
use super::walk::walker::Walk;

/// Reports every fault in some files, where a load would stop at the first.
///
/// ```
/// use logitkit::mlf::{Checker, ReadOptions};
///
/// let text = "\"a.lab\"\n0 100000\n100000 200000 sil\n\"b.lab\"\n0 100000 sil\n.\n";
/// let mut lines = Vec::new();
/// Checker::new(ReadOptions::default())
///     .check(text.as_bytes(), "a.mlf", |_severity, error| lines.extend(error.line()));
/// assert_eq!(lines, [2, 4]); // a missing name and a missing dot
/// ```
#[derive(Debug)]
pub struct Checker<'a> {
    walk: Walk<'a>,
    frames: Option<Intake<'a, ()>>,
    /// What is wrong with the options themselves.
    bad_option: Option<Error>,
    patterns: Patterns,
}

#[derive(Debug, Default)]
struct Patterns {
    files: Vec<PathBuf>,
    /// The file and line at which each pattern came first.
    first: HashMap<Vec<u8>, (usize, u64), RandomState>,
}

impl<'a> Checker<'a> {
    /// Checks that files are well formed.
    pub fn new(options: ReadOptions) -> Self {
        Self::for_selection(Selection {
            read: options,
            ..Selection::default()
        })
    }

    /// Also checks that they have what `selection` asks for, and agree with its script file.
    pub fn for_selection(selection: Selection<'a>) -> Self {
        Self {
            walk: Walk::new(selection),
            frames: None,
            bad_option: None,
            patterns: Patterns::default(),
        }
    }

    /// Also checks that they give frame labels with these options.
    pub fn for_frames(options: &'a FrameOptions) -> Self {
        Self {
            frames: Some(Intake::new(options, ())),
            bad_option: options.validate().err(),
            ..Self::for_selection(options.selection())
        }
    }

    /// Checks one more file, in any format, and passes each finding to `report` as it is made.
    pub fn check(
        &mut self,
        input: impl Read,
        path: impl AsRef<Path>,
        report: impl FnMut(Severity, Error),
    ) {
        self.check_input(Input::new(input, path), report);
    }

    /// As [`check`](Self::check), for an [`Input`].
    pub fn check_input(
        &mut self,
        mut input: Input<impl Read>,
        mut report: impl FnMut(Severity, Error),
    ) {
        self.check_dyn(input.as_dyn(), &mut report);
    }

    fn check_dyn(&mut self, input: Input<&mut dyn Read>, report: &mut dyn FnMut(Severity, Error)) {
        (self.walk.report.warnings.drain(..)).for_each(|it| report(Severity::Warning, it));
        self.bad_option
            .take()
            .into_iter()
            .for_each(|it| report(Severity::Error, it));
        self.patterns.files.push(input.path().to_owned());
        let mut lints = Lints {
            frames: self.frames.as_mut(),
            patterns: &mut self.patterns,
            report,
            grid: Grid::new(self.walk.selection.read.frame_period),
            end: None,
        };
        if let Err(fatal) = self.walk.read(input, &mut lints) {
            report(Severity::Error, fatal);
        }
    }

    /// What there is to say of the files so far, besides findings.
    pub fn report(&self) -> &Report {
        &self.walk.report
    }

    /// The errors that only all the files together show: where they disagree with the script file,
    /// or else that they hold no good entry where one is needed.
    pub fn finish(self) -> Vec<Error> {
        match self.walk.finish(self.frames.is_none()) {
            Ok(report) => report.mismatches,
            Err(nothing_loaded) => vec![nothing_loaded],
        }
    }
}

/// Watches the labels of one file, after the frame labels have if those are checked.
struct Lints<'a, 'b> {
    frames: Option<&'b mut Intake<'a, ()>>,
    patterns: &'b mut Patterns,
    report: &'b mut dyn FnMut(Severity, Error),
    grid: Grid,
    /// Where the latest label ended.
    end: Option<f64>,
}

impl Visitor for Lints<'_, '_> {
    const TAKES_FINDINGS: bool = true;

    fn needs(&self) -> Needs {
        let form = Needs {
            order: true,
            dot: true,
            level: true,
            timeline: false,
        };
        self.frames.as_ref().map_or(form, |frames| frames.needs())
    }

    fn begin(&mut self, entry: Context<'_>, faults: &mut Vec<Fault>) -> bool {
        self.end = None;
        if let Some(frames) = &mut self.frames {
            frames.begin(entry, faults);
        }
        let Patterns { files, first } = &mut *self.patterns;
        // Plain label files in different directories may well share a name.
        if entry.head.origin != Origin::File
            && let Err(repeated) = first.try_insert(
                entry.head.pattern.clone(),
                (files.len() - 1, entry.head.line),
            )
            && faults.is_empty()
        {
            let (file, line) = *repeated.entry.get();
            let cause = Cause::RepeatedPattern(printable_place(&files[file], line));
            faults.push(cause.warning_at(Place::Entry));
        }
        true
    }

    #[inline(always)]
    fn short_cut<R>(&mut self, reader: &mut Reader<R>, _: &mut Timeline, faults: &mut Vec<Fault>) {
        if let Some(frames) = &mut self.frames {
            frames.take_runs(reader, faults);
        }
    }

    #[inline(always)]
    fn label(&mut self, piece: &Piece<'_>, faults: &mut Vec<Fault>) {
        self.end = piece.end;
        if let Some(frames) = &mut self.frames {
            frames.label(piece, faults);
        }
        if piece.joint == Joint::Overlap
            && !faults.iter().any(|it| matches!(it.cause, Cause::Overlap))
        {
            faults.push(Cause::Overlap.warning_at(piece.place()));
        }
        let mut fields = std::iter::once(piece.line.name).chain(piece.line.rest);
        if let Some(field) = fields.find(|it| !it.bytes.is_ascii() && has_no_break_space(it.bytes))
        {
            faults.push(Cause::NoBreakSpace.warning_at(piece.line.place(field.offset)));
        }
    }

    fn end(&mut self, entry: Context<'_>, is_sound: bool, faults: &mut Vec<Fault>) {
        if let Some(frames) = &mut self.frames {
            frames.end(entry, is_sound, faults);
        }
    }

    fn accept(&mut self, entry: Context<'_>) -> Result<Option<u32>, Cause> {
        let end = self.end.filter(|_| entry.clock.unit.known().is_some());
        match &mut self.frames {
            Some(frames) => frames.accept(entry),
            None => Ok(end.and_then(|end| self.grid.frame_at(end))),
        }
    }

    fn directive(&mut self, directive: &Directive) -> Result<(), Cause> {
        (self.frames.as_mut()).map_or(Ok(()), |frames| frames.directive(directive))
    }

    fn finding(&mut self, severity: Severity, error: Error) {
        (self.report)(severity, error);
    }
}

fn has_no_break_space(name: &[u8]) -> bool {
    match name.to_str() {
        Ok(name) => name.contains(['\u{a0}', '\u{2007}', '\u{202f}']),
        // Latin-1's, unless the byte is half of a wider character.
        Err(_) => name.split(u8::is_ascii).any(|run| run == b"\xa0"),
    }
}
