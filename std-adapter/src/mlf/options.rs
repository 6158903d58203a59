//! How the text of a file is to be read.

use std::num::NonZeroU32;

/// Ticks, HTK's unit of time, in a second.
pub const TICKS_PER_SECOND: f64 = 1e7;

/// What the times in a file count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum TimeUnit {
    /// Ticks of 100 ns, as HTK writes.
    Ticks,
    /// Frames of [`ReadOptions::frame_period`].
    Frames,
    /// Seconds, which are rounded to whole ticks.
    Seconds,
}

/// How to read label files, state lists and script files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct ReadOptions {
    /// Whether a backslash in a name starts an escape. On by default; turn it off for X-SAMPA
    /// names such as `r\`.
    pub escapes: bool,
    /// What the file's times count. When unsaid it is ticks, except that frame labels
    /// [recognise frame numbers](super::Reader::detect_time_unit).
    pub time_unit: Option<TimeUnit>,
    /// The length of a frame in ticks: 100,000, or 10 ms, by default.
    pub frame_period: NonZeroU32,
    /// The longest line accepted: 1 MiB by default.
    pub max_line_bytes: usize,
    /// The longest entry accepted: 256 MiB by default.
    pub max_entry_bytes: u64,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            escapes: true,
            time_unit: None,
            frame_period: const { NonZeroU32::new(100_000).unwrap() },
            max_line_bytes: 1 << 20,
            max_entry_bytes: 256 << 20,
        }
    }
}
