//! What a file's times count, and what they come to in ticks.

use crate::mlf::cause::Cause;
use crate::mlf::key::has_extension;
use crate::mlf::options::{ReadOptions, TICKS_PER_SECOND, TimeUnit};

/// No label is meant to last less than 2 ms, so times that would make it so are not ticks.
pub const SHORTEST_TICKS: f64 = 20_000.0;

/// CNTK's frame numbers are below this, and so is any label's length in seconds.
pub const LARGEST_COUNT: f64 = 99_999.0;

/// Two times this close are one time: HVite's can be a tick out, and so can rounded seconds.
#[inline(always)]
pub fn is_same_time(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1.0
}

/// The whole ticks in a time of a format that counts seconds.
#[inline]
pub fn ticks_of_seconds(seconds: f64) -> Result<f64, Cause> {
    checked(rounded(seconds * TICKS_PER_SECOND))
}

/// `f64::round`, which is a call where the CPU may lack an instruction for it.
#[inline]
fn rounded(ticks: f64) -> f64 {
    match ticks {
        0.5..1e15 => (ticks + 0.5) as i64 as f64,
        _ => ticks.round(),
    }
}

#[inline]
fn checked(ticks: f64) -> Result<f64, Cause> {
    match ticks {
        f64::INFINITY => Err(Cause::InfiniteTime),
        ..0.0 => Err(Cause::NegativeTime),
        _ => Ok(ticks.abs()),
    }
}

/// What is known of the unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unit {
    /// No time but 0 has come yet.
    Unsettled,
    /// By the caller, or by the format.
    Said(TimeUnit),
    /// By the times themselves.
    Shown(TimeUnit),
    /// Samples, frames or milliseconds. The numbers are kept.
    Unknown,
}

impl Unit {
    #[inline(always)]
    pub fn known(self) -> Option<TimeUnit> {
        match self {
            Self::Said(unit) | Self::Shown(unit) => Some(unit),
            Self::Unsettled | Self::Unknown => None,
        }
    }
}

/// What some labels show of their unit.
#[derive(Debug, Default)]
pub struct Evidence {
    pub timed: u32,
    lasting: u32,
    length: f64,
    latest: f64,
    has_fractions: bool,
    /// TIMIT's files count samples. A long word would pass for ticks, and `3050.0` for seconds.
    is_timit: bool,
}

impl Evidence {
    /// For a plain label file of this name.
    pub fn for_file(name: &[u8]) -> Self {
        Self {
            is_timit: has_extension(name, &["phn", "wrd"]),
            ..Self::default()
        }
    }

    pub fn may_be_frames(&self) -> bool {
        !self.is_timit
    }

    /// Notes how a time is written.
    pub fn add_spelling(&mut self, text: &[u8], time: f64) {
        let has = |a, b| memchr::memchr2(a, b, text).is_some();
        let has_point = has(b'.', b',') && !has(b'e', b'E');
        self.has_fractions |= time.fract() != 0.0 || has_point && !self.is_timit;
    }

    pub fn add_label(&mut self, start: Option<f64>, end: Option<f64>) {
        if let Some(time) = end.or(start) {
            (self.timed, self.latest) = (self.timed + 1, self.latest.max(time));
        }
        if let Some((start, end)) = start.zip(end).filter(|(start, end)| start < end) {
            (self.lasting, self.length) = (self.lasting + 1, self.length + (end - start));
        }
    }

    pub fn unit(&self) -> Unit {
        let average = match self.lasting {
            0 => self.latest / f64::from(self.timed),
            lasting => self.length / f64::from(lasting),
        };
        match (average < SHORTEST_TICKS, self.has_fractions) {
            (true, true) => Unit::Shown(TimeUnit::Seconds),
            (false, _) if !self.is_timit => Unit::Shown(TimeUnit::Ticks),
            _ => Unit::Unknown,
        }
    }
}

/// Whether a time can be one of CNTK's frame numbers.
pub fn is_frame_number(time: f64) -> bool {
    time < LARGEST_COUNT && time == f64::from(time as u32)
}

/// Turns the times of a file into ticks.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    pub unit: Unit,
    pub frame_period: f64,
    /// Whether frame numbers that nobody announced stay as they are written.
    pub keeps_frame_numbers: bool,
}

impl Clock {
    pub fn new(options: &ReadOptions) -> Self {
        Self {
            unit: options.time_unit.map_or(Unit::Unsettled, Unit::Said),
            frame_period: options.frame_period.get().into(),
            keeps_frame_numbers: true,
        }
    }

    /// Forgets what the times have shown, where another file is joined on.
    pub fn restart(&mut self) {
        if !matches!(self.unit, Unit::Said(_)) {
            self.unit = Unit::Unsettled;
        }
    }

    /// A label's start and end in ticks.
    #[inline(never)]
    pub fn ticks(&self, times: [Option<f64>; 2]) -> Result<[Option<f64>; 2], Cause> {
        match (self.unit, times) {
            (Unit::Shown(TimeUnit::Frames), _) if self.keeps_frame_numbers => return Ok(times),
            (Unit::Shown(TimeUnit::Frames), _)
                if !times.into_iter().flatten().all(is_frame_number) =>
            {
                return Err(Cause::UnitChanged("frames"));
            }
            (Unit::Shown(TimeUnit::Seconds), [Some(start), Some(end)])
                if end - start >= LARGEST_COUNT =>
            {
                return Err(Cause::UnitChanged("seconds"));
            }
            _ => {}
        }
        let [start, end] = times.map(|time| time.map(|time| checked(self.scaled(time))));
        Ok([start.transpose()?, end.transpose()?])
    }

    fn scaled(&self, time: f64) -> f64 {
        match self.unit.known() {
            Some(TimeUnit::Ticks) | None => time,
            Some(TimeUnit::Frames) => time * self.frame_period,
            Some(TimeUnit::Seconds) => rounded(time * TICKS_PER_SECOND),
            Some(TimeUnit::Samples(rate)) => {
                rounded(time * TICKS_PER_SECOND / f64::from(rate.get()))
            }
        }
    }

    /// How whole times become ticks, if a multiplication does it.
    #[inline(always)]
    pub fn scale(&self) -> Option<Scale> {
        let (ticks, limit) = match self.unit {
            Unit::Said(TimeUnit::Ticks) | Unit::Shown(TimeUnit::Ticks) => (1, u64::MAX),
            Unit::Said(TimeUnit::Frames) => (self.frame_period as u64, u64::MAX),
            Unit::Shown(TimeUnit::Frames) => (self.frame_period as u64, LARGEST_COUNT as u64),
            _ => return None,
        };
        Some(Scale { ticks, limit })
    }
}

/// A whole time below `limit` stands for so many `ticks` a unit.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    pub ticks: u64,
    pub limit: u64,
}
