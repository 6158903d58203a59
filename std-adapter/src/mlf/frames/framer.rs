//! Turns the labels of one entry into runs of frames.

use super::grid::Grid;
use super::options::FrameOptions;
use super::runs::StoredRun;
use crate::mlf::cause::Cause;
use crate::mlf::error::{Fault, Place};
use crate::mlf::printable::printable;
use crate::mlf::reader::Reader;
use crate::mlf::stream::clock::Scale;
use crate::mlf::text::fields::{Field, Fields};
use crate::mlf::text::regular::RegularLine;
use crate::mlf::walk::timeline::{Joint, Timeline};
use crate::mlf::walk::visitor::Piece;

/// It notes each fault and carries on, so that one pass can find them all.
#[derive(Debug)]
pub struct Framer<'a> {
    options: &'a FrameOptions,
    grid: Grid,
    class_limit: usize,
    pub runs: Vec<StoredRun>,
    pub dropped: u64,
    /// Where the previous piece ended. `None` if that is past the last frame there can be.
    frame: Option<u32>,
    /// Whether the open label has a run, and where it is if it lasts and has none yet.
    has_run: bool,
    too_short: Option<Place>,
}

impl<'a> Framer<'a> {
    pub fn new(options: &'a FrameOptions) -> Self {
        Self {
            options,
            grid: Grid::new(options.read.frame_period),
            class_limit: options.class_limit(),
            runs: Vec::new(),
            dropped: 0,
            frame: Some(0),
            has_run: false,
            too_short: None,
        }
    }

    pub fn begin_entry(&mut self) {
        self.runs.clear();
        (self.frame, self.dropped, self.too_short) = (Some(0), 0, None);
    }

    /// The frames that the runs cover.
    pub fn frame_count(&self) -> u32 {
        self.runs.last().map_or(0, |run| run.end)
    }

    /// `piece` has both times, in order.
    #[inline(always)]
    pub fn push(&mut self, piece: &Piece<'_>, faults: &mut Vec<Fault>) {
        let (start, end) = (piece.start.unwrap_or(0.0), piece.end.unwrap_or(0.0));
        if !piece.continues {
            self.close_label(faults);
            self.has_run = false;
        }
        if piece.joint != Joint::Flush {
            self.jump(start, piece, faults);
        }
        let from = match piece.continues {
            true => Some(self.frame_count()),
            false => self.frame,
        };
        self.frame = self.grid.frame_at(end);
        match (from, self.frame) {
            (_, None) => faults.push(Cause::TooManyFrames.at(piece.place())),
            (Some(from), Some(frame)) if frame > from => self.cover(frame, piece, faults),
            (Some(_), _) if end > start && !self.has_run => {
                self.too_short = Some(if self.options.level == 0 {
                    piece.place()
                } else {
                    piece.label.place()
                });
                if self.options.level == 0 {
                    self.close_label(faults);
                }
            }
            _ => {}
        }
    }

    /// Gives the frames up to `end` to the label of `piece`, which only now needs a class.
    #[inline(always)]
    fn cover(&mut self, end: u32, piece: &Piece<'_>, faults: &mut Vec<Fault>) {
        if let Some(run) = self.runs.last_mut().filter(|_| self.has_run) {
            run.end = end;
            return;
        }
        let class = self
            .class(piece.label.name, piece.label.rest)
            .unwrap_or_else(|cause| {
                faults.push(cause.at(piece.label.place()));
                0
            });
        self.runs.push(StoredRun { class, end });
        (self.has_run, self.too_short) = (true, None);
    }

    #[inline(always)]
    pub fn close_label(&mut self, faults: &mut Vec<Fault>) {
        match self.too_short.take() {
            Some(_) if self.options.drop_short => self.dropped += 1,
            Some(place) => faults.push(Cause::ShorterThanFrame.at(place)),
            None => {}
        }
    }

    /// Moves to a start that is not the previous end. Gaps and overlaps are judged in frames.
    #[inline(never)]
    fn jump(&mut self, start: f64, piece: &Piece<'_>, faults: &mut Vec<Fault>) {
        let before = std::mem::replace(&mut self.frame, self.grid.frame_at(start));
        let (Some(before), Some(frame)) = (before, self.frame) else {
            return;
        };
        let cause = match self.options.fill_gaps {
            _ if piece.joint == Joint::Unknown || frame == before => return,
            _ if piece.joint == Joint::Clip => return self.clip(frame, piece, faults),
            _ if frame < before => Cause::Overlap,
            // A higher-level label lasts until the next of its level.
            Some(_) if piece.continues => return,
            Some(class) => return self.runs.push(StoredRun { class, end: frame }),
            None if before == 0 => Cause::LateStart(frame),
            None => Cause::Gap(before..frame),
        };
        faults.push(cause.at(piece.place()));
    }

    /// Ends the latest run at `frame`, which may leave it none.
    fn clip(&mut self, frame: u32, piece: &Piece<'_>, faults: &mut Vec<Fault>) {
        let run = self.runs.pop();
        if frame > self.frame_count() {
            self.runs
                .extend(run.map(|run| StoredRun { end: frame, ..run }));
        } else {
            (self.has_run, self.too_short) = (false, Some(piece.place()));
            if !piece.continues {
                self.close_label(faults);
            }
        }
    }

    /// Gives the frames up to `end` that come after the last label to the class of the gaps.
    pub fn fill_to(&mut self, end: u32) {
        let class = self.options.fill_gaps.filter(|_| end > self.frame_count());
        self.runs
            .extend(class.map(|class| StoredRun { class, end }));
    }

    /// The class of a name and the fields after it.
    #[inline(always)]
    fn class(&self, name: Field<'_>, mut rest: Fields<'_>) -> Result<u32, Cause> {
        let class = match &self.options.states {
            Some(states) => (states.packed_ids()(name.packed()))
                .or_else(|| states.id(name.bytes))
                .ok_or_else(|| Cause::UnknownState(printable(name.bytes)))?,
            None => rest
                .next()
                .and_then(|id| id.class_id())
                .ok_or(Cause::NoClassId)?,
        };
        self.check_class(class)
    }

    #[inline(always)]
    fn check_class(&self, class: u32) -> Result<u32, Cause> {
        match self.class_limit {
            dimension if class as usize >= dimension => {
                Err(Cause::ClassOutOfRange { class, dimension })
            }
            _ => Ok(class),
        }
    }
}

/// The short cuts, for which no line becomes an event.
impl Framer<'_> {
    /// Takes the runs of an utterance in the binary form, whose classes need no looking up.
    pub fn take_runs<R>(&mut self, reader: &mut Reader<R>, faults: &mut Vec<Fault>) {
        let (runs, mut end) = (reader.take_runs(), 0);
        if let Some(largest) = runs.iter().map(|&[class, _]| class).max() {
            faults.extend(
                self.check_class(largest)
                    .err()
                    .map(|cause| cause.at(Place::Entry)),
            );
            self.runs.extend(runs.iter().map(|&[class, frames]| {
                end += frames;
                StoredRun { class, end }
            }));
        }
    }

    /// Takes the reader's coming lines for as long as they are regular. Any fault is left for
    /// [`push`](Self::push) to find.
    #[inline(always)]
    pub fn take_regular<R>(&mut self, reader: &mut Reader<R>, timeline: &mut Timeline) {
        // A clip needs the start of the label before it, which is not kept here.
        if self.options.clip_overlaps {
            return;
        }
        let states = self.options.states.as_ref();
        if let Some(states) = states.filter(|states| states.len() <= self.class_limit) {
            let ids = states.packed_ids();
            self.take_while(reader, timeline, move |_, line| ids(line.packed_name));
        }
        self.take_while(reader, timeline, |framer, line| {
            let (name, rest) = line.name()?;
            framer.class(name, rest).ok()
        });
    }

    /// Takes regular lines for as long as each gets a frame and a `class`.
    #[inline(always)]
    fn take_while<R>(
        &mut self,
        reader: &mut Reader<R>,
        timeline: &mut Timeline,
        class: impl Fn(&Self, RegularLine<'_>) -> Option<u32>,
    ) {
        if let (Some(scale), Some(frame)) = (reader.regular_from(timeline.end), self.frame)
            && let Some(end) = self.run_through(reader, scale, frame, class)
        {
            timeline.end = end as i64 as f64 * scale.ticks as i64 as f64;
        }
    }

    /// Gives the last end that it took. This loop is where a load spends its time.
    #[inline(never)]
    fn run_through<R>(
        &mut self,
        reader: &mut Reader<R>,
        scale: Scale,
        mut frame: u32,
        class: impl Fn(&Self, RegularLine<'_>) -> Option<u32>,
    ) -> Option<u64> {
        let (frame_at, mut runs) = (
            self.grid.quick_frames(scale),
            std::mem::take(&mut self.runs),
        );
        let (before, mut last_end) = (runs.len(), 0);
        reader.take_regular(
            #[inline(always)]
            |line| {
                if let Some(end) = frame_at(line.end)
                    && end > frame
                    && let Some(class) = class(self, line)
                {
                    runs.push(StoredRun { class, end });
                    (frame, last_end) = (end, line.end);
                    return true;
                }
                false
            },
        );
        (self.runs, self.frame) = (runs, Some(frame));
        (self.runs.len() > before).then_some(last_end)
    }
}
