//! What a file's times count, and what they come to in ticks.

use std::io::Read;

use super::Reader;
use crate::mlf::text::syntax::Inside;
use crate::mlf::{Error, LabelLine, TICKS_PER_SECOND, TimeUnit};

impl<R: Read> Reader<R> {
    /// Where the options give no time unit, takes the times for frame numbers if, in the first
    /// timed entry, each is plain digits below 99,999 and each line's fourth field is a class id.
    #[must_use]
    pub fn detect_time_unit(mut self) -> Self {
        self.time_unit = self.options.time_unit;
        self
    }

    /// If the current line is timed, settles the unit from the rest of its entry, and comes back.
    #[inline(never)]
    pub(super) fn look_for_time_unit(&mut self, offset: usize) -> Result<(), Error> {
        let is_timed = matches!(self.lines.text()[offset], b'0'..=b'9' | b'+' | b'-')
            && self.lines.unquote(offset).is_ok()
            && LabelLine::parse(self.lines.fields(offset), 0)
                .is_ok_and(|label| label.start.or(label.end).is_some());
        if !is_timed {
            return Ok(());
        }
        self.lines.mark();
        let mut unit = TimeUnit::Frames;
        let mut next = Some(offset);
        while let Some(offset) = next
            && self.lines.position(offset) - self.current.bytes.start
                <= self.options.max_entry_bytes
        {
            match Inside::of(&self.lines.text()[offset..], self.current.extension()) {
                Inside::Dot | Inside::Definition => break,
                Inside::Label if !self.holds_frame_numbers(offset) => {
                    unit = TimeUnit::Ticks;
                    break;
                }
                _ => next = self.next_line()?,
            }
        }
        self.time_unit = Some(unit);
        self.lines.rewind();
        self.next_line().map(drop)
    }

    fn holds_frame_numbers(&mut self, offset: usize) -> bool {
        if self.lines.unquote(offset).is_err() {
            return false;
        }
        let mut fields = self.lines.fields(offset);
        let mut is_frame = || {
            fields
                .next()
                .and_then(|time| time.digits())
                .is_some_and(|time| time < 99_999)
        };
        is_frame() && is_frame() && fields.nth(1).is_some_and(|id| id.class_id().is_some())
    }
}

impl<R> Reader<R> {
    #[inline(always)]
    pub(super) fn ticks(&self, time: f64) -> f64 {
        let ticks = time * self.ticks_per_unit();
        if self.time_unit == Some(TimeUnit::Seconds) {
            ticks.round()
        } else {
            ticks
        }
    }

    pub(super) fn ticks_per_unit(&self) -> f64 {
        match self.time_unit {
            Some(TimeUnit::Frames) => self.options.frame_period.get().into(),
            Some(TimeUnit::Seconds) => TICKS_PER_SECOND,
            Some(TimeUnit::Ticks) | None => 1.0,
        }
    }

    /// The unit in use, once it is known.
    pub(in crate::mlf) fn time_unit(&self) -> Option<TimeUnit> {
        self.time_unit
    }
}
