//! The options of a load, as C spells them.

use std::num::NonZeroU32;

use logitkit::mlf::{FrameOptions, KeyRule, ReadOptions, TimeUnit};

use crate::status::{Failure, Status};

/// Leave out faulty utterances and list them, rather than fail.
pub const LOGITKIT_LABELS_SKIP_BAD: u32 = 1;
/// Leave out labels too short to get a frame, and count them.
pub const LOGITKIT_LABELS_DROP_SHORT: u32 = 2;
/// Give `gap_class` to the frames before the first label and between labels.
pub const LOGITKIT_LABELS_FILL_GAPS: u32 = 4;
/// Take `alternative` from N-best entries, which are otherwise an error.
pub const LOGITKIT_LABELS_TAKE_ALTERNATIVE: u32 = 8;
/// A backslash in a name is itself, as in X-SAMPA.
pub const LOGITKIT_LABELS_NO_ESCAPES: u32 = 16;

/// The size and form of the times tell their unit. If they cannot, that is an error.
pub const LOGITKIT_TIME_DETECT: u32 = 0;
/// Times are ticks of 100 ns.
pub const LOGITKIT_TIME_TICKS: u32 = 1;
/// Times are frame numbers.
pub const LOGITKIT_TIME_FRAMES: u32 = 2;
/// Times are seconds.
pub const LOGITKIT_TIME_SECONDS: u32 = 3;

/// A key is its pattern without the extension and a leading wildcard directory.
pub const LOGITKIT_KEY_PATH: u32 = 0;
/// A key is its pattern without the extension and any directory.
pub const LOGITKIT_KEY_BASE_NAME: u32 = 1;
/// A key is its pattern as it stands.
pub const LOGITKIT_KEY_VERBATIM: u32 = 2;

/// How label lines become frames. Zeroed, it is the default, which refuses anything doubtful.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct LabelOptions {
    /// `LOGITKIT_LABELS_*`, joined with `|`.
    pub flags: u32,
    /// One of `LOGITKIT_TIME_*`.
    pub time_unit: u32,
    /// One of `LOGITKIT_KEY_*`.
    pub key_rule: u32,
    /// The length of a frame in ticks of 100 ns. 0 means 100,000, or 10 ms.
    pub frame_period: u32,
    /// The number of classes. 0 means the state list's length, or else the largest id plus one.
    pub dimension: u32,
    /// The level to take. A line's first name is level 0.
    pub level: u32,
    /// With `LOGITKIT_LABELS_TAKE_ALTERNATIVE`, which one, counted from 0.
    pub alternative: u32,
    /// With `LOGITKIT_LABELS_FILL_GAPS`, the class of the gaps.
    pub gap_class: u32,
}

impl LabelOptions {
    pub fn to_rust(self) -> Result<FrameOptions, Failure> {
        let unknown = |field| Status::BadOption.because(format_args!("`{field}` is not known"));
        if self.flags >= LOGITKIT_LABELS_NO_ESCAPES << 1 {
            return Err(unknown("flags"));
        }
        let has = |flag: u32| self.flags & flag != 0;
        let defaults = ReadOptions::default();
        let read = ReadOptions {
            escapes: !has(LOGITKIT_LABELS_NO_ESCAPES),
            time_unit: match self.time_unit {
                LOGITKIT_TIME_DETECT => None,
                LOGITKIT_TIME_TICKS => Some(TimeUnit::Ticks),
                LOGITKIT_TIME_FRAMES => Some(TimeUnit::Frames),
                LOGITKIT_TIME_SECONDS => Some(TimeUnit::Seconds),
                _ => return Err(unknown("time_unit")),
            },
            frame_period: NonZeroU32::new(self.frame_period).unwrap_or(defaults.frame_period),
            ..defaults
        };
        Ok(FrameOptions {
            read,
            key: match self.key_rule {
                LOGITKIT_KEY_PATH => KeyRule::Path,
                LOGITKIT_KEY_BASE_NAME => KeyRule::BaseName,
                LOGITKIT_KEY_VERBATIM => KeyRule::Verbatim,
                _ => return Err(unknown("key_rule")),
            },
            dimension: (self.dimension != 0).then_some(self.dimension as usize),
            level: self.level as usize,
            alternative: has(LOGITKIT_LABELS_TAKE_ALTERNATIVE).then_some(self.alternative as usize),
            skip_bad: has(LOGITKIT_LABELS_SKIP_BAD),
            fill_gaps: has(LOGITKIT_LABELS_FILL_GAPS).then_some(self.gap_class),
            drop_short: has(LOGITKIT_LABELS_DROP_SHORT),
            ..FrameOptions::default()
        })
    }
}
