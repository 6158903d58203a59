//! Turns the label lines of one entry into runs of frames.

mod batches;

use super::FrameOptions;
use super::grid::Grid;
use super::runs::StoredRun;
use crate::mlf::error::{Fault, Place};
use crate::mlf::text::{Field, Fields};
use crate::mlf::{Cause, LabelLine, StateList, printable};

/// It notes each fault and carries on, so that one pass can find them all.
#[derive(Debug)]
pub struct Framer<'a> {
    options: &'a FrameOptions,
    grid: Grid,
    class_limit: usize,
    pub runs: Vec<StoredRun>,
    pub faults: Vec<Fault>,
    pub dropped: u64,
    /// Where the previous line ended, in ticks and in frames. NaN ticks after a line with no
    /// usable times, so that no gap is blamed on the next one.
    end: f64,
    frame: u32,
    alternative: usize,
    lacks_times: bool,
    /// The label that is open, at a level above 0.
    higher: Option<Higher>,
    lacks_level: bool,
}

#[derive(Debug)]
struct Higher {
    class: u32,
    /// Why it has no class. That is a fault only once it gets a frame.
    unknown: Option<Cause>,
    line: u64,
    offset: usize,
    lasts: bool,
    has_run: bool,
}

impl Higher {
    fn place(&self) -> Place {
        Place::Earlier {
            line: self.line,
            offset: self.offset,
        }
    }
}

/// What a line adds to its label.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Nothing,
    LessThanFrame,
    Frames,
}

impl<'a> Framer<'a> {
    pub fn new(options: &'a FrameOptions) -> Self {
        Self {
            options,
            grid: Grid::new(options.read.frame_period),
            class_limit: options.class_limit(),
            runs: Vec::new(),
            faults: Vec::new(),
            dropped: 0,
            end: 0.0,
            frame: 0,
            alternative: 0,
            lacks_times: false,
            higher: None,
            lacks_level: false,
        }
    }

    pub fn begin_entry(&mut self) {
        self.runs.clear();
        (self.end, self.frame, self.alternative, self.dropped) = (0.0, 0, 0, 0);
        (self.higher, self.lacks_times, self.lacks_level) = (None, false, false);
    }

    pub fn next_alternative(&mut self) {
        self.alternative += 1;
        if self.options.alternative.is_none() && self.alternative == 1 {
            self.fault(Cause::SeveralAlternatives, Place::Offset(0));
        }
    }

    pub fn end_entry(&mut self, had_fault: bool) {
        self.close_higher();
        match self.options.alternative {
            Some(chosen) if chosen > self.alternative => {
                self.fault(Cause::NoSuchAlternative(chosen), Place::Entry);
            }
            _ if self.runs.is_empty() && !had_fault && self.faults.is_empty() => {
                self.fault(Cause::NoFrames, Place::Entry);
            }
            _ => {}
        }
    }

    /// Notes that a line could not be read.
    pub fn lose_place(&mut self) {
        self.end = f64::NAN;
    }

    fn is_chosen(&self) -> bool {
        self.alternative == self.options.alternative.unwrap_or(0)
    }

    #[inline(always)]
    pub fn push(&mut self, line: &LabelLine<'_>) {
        if !self.is_chosen() {
            return;
        }
        if self.options.level > 0 {
            return self.push_higher(*line);
        }
        match self.advance(line, false) {
            Extent::Frames => {
                let class = self.class(line.name, line.rest).unwrap_or_else(|cause| {
                    self.fault(cause, Place::Offset(line.name.offset));
                    0
                });
                self.runs.push(StoredRun {
                    class,
                    end: self.frame,
                });
            }
            Extent::LessThanFrame => self.too_short(Place::Offset(line.offset)),
            Extent::Nothing => {}
        }
    }

    #[inline(never)]
    fn push_higher(&mut self, line: LabelLine<'_>) {
        let named = line.level(self.options.level);
        if let Some((name, rest)) = named {
            self.close_higher();
            let class = self.class(name, rest);
            self.higher = Some(Higher {
                class: *class.as_ref().unwrap_or(&0),
                unknown: class.err(),
                line: line.number,
                offset: name.offset,
                lasts: false,
                has_run: false,
            });
        }
        let extent = self.advance(&line, named.is_none() && self.higher.is_some());
        let Some(label) = &mut self.higher else {
            if extent != Extent::Nothing && !std::mem::replace(&mut self.lacks_level, true) {
                self.fault(
                    Cause::NoSuchLevel(self.options.level),
                    Place::Offset(line.offset),
                );
            }
            return;
        };
        label.lasts |= extent != Extent::Nothing;
        if self.frame > self.runs.last().map_or(0, |run| run.end) {
            if std::mem::replace(&mut label.has_run, true) {
                self.runs.pop();
            }
            self.runs.push(StoredRun {
                class: label.class,
                end: self.frame,
            });
            if let Some(cause) = label.unknown.take() {
                let place = match named {
                    Some(_) => Place::Offset(label.offset),
                    None => label.place(),
                };
                self.fault(cause, place);
            }
        }
    }

    fn close_higher(&mut self) {
        if let Some(label) = self.higher.take()
            && label.lasts
            && !label.has_run
        {
            self.too_short(label.place());
        }
    }

    /// Moves to the end of `line`, which `continues` a higher-level label or starts a new one.
    #[inline(always)]
    fn advance(&mut self, line: &LabelLine<'_>, continues: bool) -> Extent {
        let place = Place::Offset(line.offset);
        let (Some(start), Some(end)) = (line.start, line.end) else {
            self.lose_place();
            if !std::mem::replace(&mut self.lacks_times, true) {
                self.fault(Cause::NoTimes, place);
            }
            return Extent::Nothing;
        };
        // HVite's times can be a tick out, which may round to another frame.
        let follows_on = (start - self.end).abs() <= 1.0;
        if !follows_on {
            self.jump(start, place, continues);
        }
        if end == start || end == self.end {
            return Extent::Nothing;
        }
        let frame = self.grid.frame_at(end);
        let (Some(frame), true) = (frame, end > start.max(self.end)) else {
            self.lose_place();
            self.fault(
                frame.map_or(Cause::TooManyFrames, |_| Cause::EndBeforeStart),
                place,
            );
            return Extent::Nothing;
        };
        self.end = end;
        if std::mem::replace(&mut self.frame, frame) < frame {
            Extent::Frames
        } else {
            Extent::LessThanFrame
        }
    }

    /// Moves to a start that is not the previous end.
    #[inline(never)]
    fn jump(&mut self, start: f64, place: Place, continues: bool) {
        // A start that is out of range is reported with its end.
        let frame = self.grid.frame_at(start).unwrap_or(self.frame);
        match self.options.fill_gaps {
            _ if self.end.is_nan() || frame == self.frame => {}
            _ if frame < self.frame => self.fault(Cause::Overlap, place),
            // A higher-level label lasts until the next of its level.
            Some(_) if continues => {}
            Some(class) => self.runs.push(StoredRun { class, end: frame }),
            None if self.frame == 0 => self.fault(Cause::LateStart(frame), place),
            None => self.fault(Cause::Gap(self.frame..frame), place),
        }
        (self.end, self.frame) = (start, frame);
    }

    /// The class of a name and the fields after it.
    #[inline(always)]
    fn class(&self, name: Field<'_>, rest: Fields<'_>) -> Result<u32, Cause> {
        let class = class_of(name, rest, self.options.states.as_ref());
        match class {
            Some(class) if (class as usize) < self.class_limit => Ok(class),
            _ => Err(self.bad_class(class, name.bytes)),
        }
    }

    #[cold]
    fn bad_class(&self, class: Option<u32>, name: &[u8]) -> Cause {
        match (class, &self.options.states) {
            (Some(class), _) => Cause::ClassOutOfRange {
                class,
                dimension: self.class_limit,
            },
            (None, Some(_)) => Cause::UnknownState(printable(name)),
            (None, None) => Cause::NoClassId,
        }
    }

    fn too_short(&mut self, place: Place) {
        if self.options.drop_short {
            self.dropped += 1;
        } else {
            self.fault(Cause::ShorterThanFrame, place);
        }
    }

    #[cold]
    fn fault(&mut self, cause: Cause, place: Place) {
        self.faults.push(Fault { cause, place });
    }
}

#[inline(always)]
fn class_of(name: Field<'_>, mut rest: Fields<'_>, states: Option<&StateList>) -> Option<u32> {
    match states {
        Some(states) => states.packed_ids()(name.packed()).or_else(|| states.id(name.bytes)),
        None => rest.next()?.class_id(),
    }
}
