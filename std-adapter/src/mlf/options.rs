//! How the text of a file is to be read.

use std::fmt;
use std::io::Read;
use std::num::NonZeroU32;
use std::path::Path;

use super::text::encoding::Encoding;
use super::text::lines::Lines;
use super::text::quoting::Spelling;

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
    /// Samples, so many a second. Each time is rounded to whole ticks, but the period is not.
    Samples(NonZeroU32),
}

impl fmt::Display for TimeUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ticks => f.write_str("ticks"),
            Self::Frames => f.write_str("frames"),
            Self::Seconds => f.write_str("seconds"),
            Self::Samples(rate) => write!(f, "samples at {rate} Hz"),
        }
    }
}

/// A format that can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
#[non_exhaustive]
pub enum Format {
    /// A master label file, or a plain label file.
    Htk,
    /// Praat's TextGrid, in its long or short text form.
    TextGrid,
    /// NIST's CTM: key, channel, start, duration, name and perhaps a confidence.
    Ctm,
    /// A start and an end in seconds, then a name up to the line's end, as Audacity writes.
    Tsv,
    /// ESPS xlabel, as Festival writes: a header, then an end, a colour and a name.
    Xlabel,
    /// CNTK's binary form of frame labels.
    CntkBinary,
}

/// How to read label files, state lists and script files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct ReadOptions {
    /// Whether a backslash in a name starts an escape. On by default; turn it off for X-SAMPA
    /// names such as `r\`.
    pub escapes: bool,
    /// The format. When unsaid, the file's content tells it.
    pub format: Option<Format>,
    /// The encoding of names and patterns, which are then given in UTF-8. Without one they are
    /// given as they stand. A byte-order mark overrules it.
    #[cfg_attr(feature = "arbitrary", arbitrary(default))]
    pub encoding: Option<Encoding>,
    /// What the file's times count. When unsaid, their size and form tell it. TextGrid, CTM, xlabel
    /// and the binary form have units of their own.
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
            format: None,
            encoding: None,
            time_unit: None,
            frame_period: const { NonZeroU32::new(100_000).unwrap() },
            max_line_bytes: 1 << 20,
            max_entry_bytes: 256 << 20,
        }
    }
}

impl ReadOptions {
    pub(super) fn lines<R: Read>(&self, input: R, path: &Path) -> Lines<R> {
        let spelling = Spelling {
            escapes: self.escapes,
            encoding: self.encoding,
            is_unicode: false,
        };
        Lines::new(input, path, spelling, self.max_line_bytes)
    }
}
