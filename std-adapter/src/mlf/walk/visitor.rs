//! What a walk hands its labels to.

use super::level::Named;
use super::timeline::{Joint, Timeline};
use crate::mlf::cause::Cause;
use crate::mlf::error::{Error, Fault, Place, Severity};
use crate::mlf::reader::Reader;
use crate::mlf::stream::clock::Clock;
use crate::mlf::stream::event::Head;
use crate::mlf::stream::label_line::LabelLine;
use crate::mlf::stream::transcription::Directive;
use std::path::Path;

/// What a visitor cannot do without. The lack of each is then an error.
#[derive(Debug, Clone, Copy, Default)]
pub struct Needs {
    /// One alternative, whose labels all have both times, in a known unit.
    pub timeline: bool,
    /// No label that ends before its start.
    pub order: bool,
    /// The last entry's dot.
    pub dot: bool,
    /// The chosen level, in every entry that has labels.
    pub level: bool,
}

/// The entry in hand.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    pub key: &'a [u8],
    pub head: &'a Head,
    /// Its file, and that file's number in the walk.
    pub path: &'a Path,
    pub file: usize,
    pub clock: &'a Clock,
}

/// What one line adds to the labels of the chosen level. At level 0 that is a whole label.
#[derive(Debug, Clone, Copy)]
pub struct Piece<'a> {
    /// The line as written, but in ticks.
    pub line: &'a LabelLine<'a>,
    pub label: Named<'a>,
    /// Whether it lengthens the label of the piece before it.
    pub continues: bool,
    /// Its times after the one-tick rule.
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub joint: Joint,
}

impl Piece<'_> {
    /// The start of its line.
    pub fn place(&self) -> Place {
        self.line.place(self.line.offset)
    }
}

/// An entry is `begin`, its labels and alternatives, `end`, and only if it had no fault `accept`.
/// The walk places, reports and counts what a method adds to `faults`.
pub trait Visitor {
    /// Whether every fault and warning goes to [`finding`](Self::finding), and none ends the walk.
    const TAKES_FINDINGS: bool = false;

    fn needs(&self) -> Needs;

    /// Starts a selected entry, and forgets the one before it. False passes over this one.
    fn begin(&mut self, entry: Context<'_>, faults: &mut Vec<Fault>) -> bool;

    /// May take the coming lines of level 0 straight from the reader, if it moves `timeline` too.
    fn short_cut<R>(
        &mut self,
        _reader: &mut Reader<R>,
        _timeline: &mut Timeline,
        _faults: &mut Vec<Fault>,
    ) {
    }

    fn label(&mut self, piece: &Piece<'_>, faults: &mut Vec<Fault>);

    /// Starts another alternative. It is not called where one was chosen.
    fn alternative(&mut self) {}

    /// The entry's lines are over. It `is_sound` if it has had no fault so far.
    fn end(&mut self, _entry: Context<'_>, _is_sound: bool, _faults: &mut Vec<Fault>) {}

    /// Takes the entry. The result is its number of frames, to hold against the script file.
    fn accept(&mut self, entry: Context<'_>) -> Result<Option<u32>, Cause>;

    fn directive(&mut self, _directive: &Directive) -> Result<(), Cause> {
        Ok(())
    }

    fn finding(&mut self, _severity: Severity, _error: Error) {}
}
