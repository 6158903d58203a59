//! The loop over entries and their lines.

use std::io::Read;
use std::ops::Range;
use std::path::PathBuf;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::level::{Held, Named};
use super::report::Report;
use super::selection::Selection;
use super::timeline::{Joint, Timeline};
use super::visitor::{Context, Needs, Piece, Visitor};
use crate::mlf::cause::Cause;
use crate::mlf::error::{Error, Fault, Place, Severity};
use crate::mlf::input::Input;
use crate::mlf::options::{Format, TimeUnit};
use crate::mlf::printable::printable;
use crate::mlf::reader::Reader;
use crate::mlf::stream::clock::{SHORTEST_TICKS, Unit};
use crate::mlf::stream::event::Event;
use crate::mlf::stream::label_line::LabelLine;

/// A walk over any number of files.
#[derive(Debug)]
pub struct Walk<'a> {
    pub selection: Selection<'a>,
    pub report: Report,
    needs: Needs,
    open: Open,
    held: Held,
    /// What the latest step found, which has yet to be dealt with.
    faults: Vec<Fault>,
    /// The frames of each accepted entry, by the line that the script file has for it.
    scripted: HashMap<u64, Option<u32>, RandomState>,
    /// The level that each tier was first met at.
    tier_levels: HashMap<Vec<u8>, usize, RandomState>,
    /// How many files have been begun.
    files: usize,
    /// For saying why nothing was taken.
    first_path: Option<PathBuf>,
    first_key: Option<String>,
    has_selected: bool,
    pub accepted: u64,
    /// Whether this file has been said to be in an unknown unit.
    has_doubted_unit: bool,
}

/// The entry in hand.
#[derive(Debug, Default)]
struct Open {
    /// Where its key is in its pattern.
    key: Range<usize>,
    is_wanted: bool,
    is_faulty: bool,
    is_binary: bool,
    alternative: usize,
    timeline: Timeline,
    lacks_times: bool,
    /// The first line outside any label of the chosen level, and whether any line was inside one.
    outside_level: Option<Place>,
    has_level: bool,
    clipped: u64,
}

impl<'a> Walk<'a> {
    pub fn new(selection: Selection<'a>) -> Self {
        let mut report = Report::default();
        report
            .warnings
            .extend(selection.states.and_then(|states| states.warning()));
        Self {
            selection,
            report,
            needs: Needs::default(),
            open: Open::default(),
            held: Held::default(),
            faults: Vec::new(),
            scripted: HashMap::default(),
            tier_levels: HashMap::default(),
            files: 0,
            first_path: None,
            first_key: None,
            has_selected: false,
            accepted: 0,
            has_doubted_unit: false,
        }
    }

    /// A reader with the selection's options.
    pub fn reader<R: Read>(&self, input: Input<R>) -> Reader<R> {
        let reader = Reader::from_input(input, self.selection.read).detect_time_unit();
        match self.selection.tier {
            Some(tier) => reader.tier(tier),
            None => reader,
        }
    }

    /// Walks over one file.
    pub fn read(
        &mut self,
        input: Input<&mut dyn Read>,
        visitor: &mut impl Visitor,
    ) -> Result<(), Error> {
        self.walk(&mut self.reader(input), visitor)
    }

    /// Walks over what `reader` has to give.
    pub fn walk<V: Visitor>(
        &mut self,
        reader: &mut Reader<&mut dyn Read>,
        visitor: &mut V,
    ) -> Result<(), Error> {
        if !reader.is_meant()? {
            self.report.other_files += 1;
            return Ok(());
        }
        self.files += 1;
        self.first_path
            .get_or_insert_with(|| reader.path().to_owned());
        (self.needs, self.has_doubted_unit) = (visitor.needs(), false);
        let mut is_empty = true;
        loop {
            self.open = Open::default();
            match reader.next_event() {
                Ok(None) => break,
                Ok(Some(Event::Directive(directive))) => {
                    let fault = visitor.directive(directive).err();
                    self.faults
                        .extend(fault.map(|cause| cause.at(Place::Entry)));
                }
                Ok(Some(_)) => self.entry(reader, visitor)?,
                Err(error) => self.refuse(error, visitor)?,
            }
            self.settle_faults(reader, visitor)?;
            is_empty = false;
        }
        if is_empty {
            self.warn(
                Error::from(Cause::NoDefinitions).in_file(reader.path()),
                visitor,
            );
        }
        Ok(())
    }

    /// Walks from just after an entry's pattern to its end.
    #[inline(never)]
    fn entry<V: Visitor>(
        &mut self,
        reader: &mut Reader<&mut dyn Read>,
        visitor: &mut V,
    ) -> Result<(), Error> {
        self.open.key = reader.source.head.key_place(self.selection.key);
        let entry = self.context(reader);
        self.open.is_wanted = self.selects(entry.key) && visitor.begin(entry, &mut self.faults);
        self.open.is_binary = reader.format() == Some(Format::CntkBinary);
        if self.open.is_wanted && !entry.head.tiers.is_empty() {
            self.keep_levels(&entry.head.tiers);
        }
        self.held.clear();
        let level = self.selection.level.unwrap_or(0);
        let terminated = loop {
            self.settle_faults(reader, visitor)?;
            let is_chosen = self.is_chosen();
            if is_chosen && level == 0 && !self.open.is_faulty {
                visitor.short_cut(reader, &mut self.open.timeline, &mut self.faults);
            }
            match reader.next_event() {
                Ok(Some(Event::Label(line))) if is_chosen => {
                    self.label(&line, level, visitor);
                    let (place, is_timed) =
                        (line.place(line.offset), line.start.or(line.end).is_some());
                    if reader.source.clock.unit == Unit::Unknown && is_timed {
                        self.doubt_unit(place);
                    }
                }
                Ok(Some(Event::Label(_))) => {}
                Ok(Some(Event::Alternative)) => {
                    self.alternative(reader.source.lines.number(), visitor)
                }
                Ok(end) => break !matches!(end, Some(Event::End { terminated: false })),
                Err(error) => {
                    self.open.timeline.lose_place();
                    self.refuse(error, visitor)?;
                }
            }
        };
        // An entry that ran into the next one has had its error.
        if !terminated && reader.is_finished() {
            self.faults.push(match self.needs.dot {
                true => Cause::Unterminated.at(Place::Entry),
                false => Cause::Unterminated.warning_at(Place::Entry),
            });
        }
        if self.open.is_wanted {
            self.end(reader, visitor)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn context<'r, R>(&self, reader: &'r Reader<R>) -> Context<'r> {
        let source = &reader.source;
        Context {
            key: &source.head.pattern[self.open.key.clone()],
            file: self.files,
            head: &source.head,
            path: &source.name.path,
            clock: &source.clock,
        }
    }

    /// An empty tier, or words of one phone each, must not put one file's words among the phones.
    fn keep_levels(&mut self, tiers: &[Vec<u8>]) {
        let level_of = |name| tiers.iter().position(|it| it == name).unwrap_or(0);
        let moved = tiers.iter().find(|&name| {
            let level = level_of(name);
            *self.tier_levels.entry_ref(name).or_insert(level) != level
        });
        let fault = moved.map(|name| Cause::TierChangesLevel(printable(name)).at(Place::Entry));
        self.faults.extend(fault);
    }

    fn selects(&mut self, key: &[u8]) -> bool {
        let Selection { keys, script, .. } = self.selection;
        let is_selected = keys.is_none_or(|keys| keys.contains(key))
            && script.is_none_or(|script| script.get(key).is_some());
        self.first_key.get_or_insert_with(|| printable(key));
        self.has_selected |= is_selected;
        is_selected
    }

    #[inline(always)]
    fn is_chosen(&self) -> bool {
        let only = self
            .selection
            .alternative
            .or(self.needs.timeline.then_some(0));
        self.open.is_wanted && only.is_none_or(|only| only == self.open.alternative)
    }

    #[inline(always)]
    fn label(&mut self, line: &LabelLine<'_>, level: usize, visitor: &mut impl Visitor) {
        let Self {
            open,
            held,
            faults,
            needs,
            ..
        } = self;
        let place = line.place(line.offset);
        let (label, continues) = if level > 0 {
            let continues = !held.follow(line, level);
            (held.get(), continues)
        } else if open.is_binary
            && let Some(states) = self.selection.states
        {
            let class = line.class_id().unwrap_or(u32::MAX);
            let Some(name) = states.name(class) else {
                let dimension = states.len();
                open.timeline.lose_place();
                return faults.push(Cause::ClassOutOfRange { class, dimension }.at(place));
            };
            held.set(name);
            (held.get(), false)
        } else {
            (Some(Named::first(line)), false)
        };
        let Some(label) = label else {
            open.outside_level.get_or_insert(place);
            return;
        };
        open.has_level = true;
        let clips = self.selection.clip_overlaps;
        let ([start, end], joint) = open.timeline.advance([line.start, line.end], clips);
        open.clipped += u64::from(joint == Joint::Clip);
        match start.zip(end) {
            None if needs.timeline => {
                open.timeline.lose_place();
                if !std::mem::replace(&mut open.lacks_times, true) {
                    faults.push(Cause::NoTimes.at(place));
                }
            }
            Some((start, end)) if end < start && needs.order => {
                open.timeline.lose_place();
                faults.push(Cause::EndBeforeStart.at(place));
            }
            _ => visitor.label(
                &Piece {
                    line,
                    label,
                    continues,
                    start,
                    end,
                    joint,
                },
                faults,
            ),
        }
    }

    fn alternative(&mut self, number: u64, visitor: &mut impl Visitor) {
        self.open.alternative += 1;
        if !self.open.is_wanted || self.selection.alternative.is_some() {
            return;
        }
        if !self.needs.timeline {
            self.held.clear();
            self.open.timeline = Timeline::default();
            visitor.alternative();
        } else if self.open.alternative == 1 {
            let place = Place::Line { number, offset: 0 };
            self.faults.push(Cause::SeveralAlternatives.at(place));
        }
    }

    /// Deals with times that are not ticks, and may be anything else.
    #[cold]
    fn doubt_unit(&mut self, place: Place) {
        self.note_unit(None);
        if self.needs.timeline {
            // Whatever else seems wrong with the entry follows from this.
            self.faults.clear();
            self.faults.push(Cause::UnknownUnit.at(place));
            self.open.is_wanted = false;
        } else if !std::mem::replace(&mut self.has_doubted_unit, true) {
            self.faults.push(Cause::UnknownUnit.warning_at(place));
        }
    }

    #[inline(always)]
    fn note_unit(&mut self, unit: Option<TimeUnit>) {
        if self.report.units.last() != Some(&unit) && !self.report.units.contains(&unit) {
            self.report.units.push(unit);
        }
    }

    #[inline(always)]
    fn end<R, V: Visitor>(&mut self, reader: &Reader<R>, visitor: &mut V) -> Result<(), Error> {
        self.settle_faults(reader, visitor)?;
        match (reader.source.clock.unit, self.open.timeline.end) {
            // A file in another unit was joined on, with no header to say so.
            (Unit::Shown(TimeUnit::Ticks), end)
                if end > 0.0 && end < SHORTEST_TICKS && !self.open.is_faulty =>
            {
                self.doubt_unit(Place::Entry);
            }
            (Unit::Said(unit) | Unit::Shown(unit), _) => self.note_unit(Some(unit)),
            (Unit::Unsettled | Unit::Unknown, _) => {}
        }
        match (self.selection.alternative, self.open.outside_level) {
            (Some(chosen), _) if chosen > self.open.alternative => {
                self.faults
                    .push(Cause::NoSuchAlternative(chosen).at(Place::Entry));
            }
            (_, Some(place)) if self.needs.level && !self.open.has_level => {
                let level = self.selection.level.unwrap_or(0);
                self.faults.push(Cause::NoSuchLevel(level).at(place));
            }
            _ => {}
        }
        self.settle_faults(reader, visitor)?;
        let entry = self.context(reader);
        visitor.end(entry, !self.open.is_faulty, &mut self.faults);
        self.settle_faults(reader, visitor)?;
        if self.open.is_faulty {
            return Ok(());
        }
        match visitor.accept(entry) {
            Ok(frames) => {
                let line = self
                    .selection
                    .script
                    .and_then(|script| script.get(entry.key));
                if let Some(line) = line {
                    self.scripted.insert(line.number, frames);
                }
                self.accepted += 1;
                self.report.clipped += self.open.clipped;
            }
            Err(cause) => self.faults.push(cause.at(Place::Entry)),
        }
        Ok(())
    }

    #[inline(always)]
    fn settle_faults<R>(
        &mut self,
        reader: &Reader<R>,
        visitor: &mut impl Visitor,
    ) -> Result<(), Error> {
        match self.faults.is_empty() {
            true => Ok(()),
            false => self.place_faults(reader, visitor),
        }
    }

    #[cold]
    fn place_faults<R>(
        &mut self,
        reader: &Reader<R>,
        visitor: &mut impl Visitor,
    ) -> Result<(), Error> {
        for Fault {
            cause,
            place,
            severity,
        } in std::mem::take(&mut self.faults)
        {
            match (cause, severity) {
                // This is the output failing, which no line of the input explains.
                (Cause::Io(error), _) => return Err(error.into()),
                (cause, Severity::Error) => {
                    self.refuse(reader.source.error(cause, place), visitor)?
                }
                (cause, Severity::Warning) => self.warn(reader.source.error(cause, place), visitor),
            }
        }
        Ok(())
    }

    #[cold]
    fn refuse<V: Visitor>(&mut self, error: Error, visitor: &mut V) -> Result<(), Error> {
        let is_first = !std::mem::replace(&mut self.open.is_faulty, true);
        if error.cause().is_fatal() || !(V::TAKES_FINDINGS || self.selection.skip_bad) {
            return Err(error);
        }
        if V::TAKES_FINDINGS {
            visitor.finding(Severity::Error, error);
        } else if is_first {
            self.report.skipped.push(error);
        }
        Ok(())
    }

    fn warn<V: Visitor>(&mut self, error: Error, visitor: &mut V) {
        match V::TAKES_FINDINGS {
            true => visitor.finding(Severity::Warning, error),
            false => self.report.warnings.push(error),
        }
    }

    /// The report. It is an error if no entry was taken, unless that `may_be_empty` and none was
    /// left out either.
    pub fn finish(mut self, may_be_empty: bool) -> Result<Report, Error> {
        let Selection { keys, script, .. } = self.selection;
        let takes_all = keys.is_none() && script.is_none() && self.report.skipped.is_empty();
        if self.accepted == 0 && !(may_be_empty && takes_all && self.files > 0) {
            let unselected = self.first_key.filter(|_| !self.has_selected);
            let cause = unselected.map_or(Cause::NothingLoaded, Cause::NoKeySelected);
            // If every entry was skipped, the first one's fault says more.
            return Err(
                match (self.report.skipped.into_iter().next(), self.first_path) {
                    (Some(error), _) => Cause::AllSkipped(error).into(),
                    (None, None) if self.report.other_files > 0 => Cause::NoLabelFiles.into(),
                    (None, Some(path)) if self.files == 1 => Error::from(cause).in_file(&path),
                    (None, _) => cause.into(),
                },
            );
        }
        if let Some(script) = script {
            self.report.mismatches = script.mismatches(|line| self.scripted.get(&line).copied());
        }
        Ok(self.report)
    }
}
