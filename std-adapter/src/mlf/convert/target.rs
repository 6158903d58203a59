//! The formats that can be written, and what each can hold.

use crate::mlf::cause::Cause;
use crate::mlf::formats::ctm;

/// A format that labels can be converted to. For CNTK's binary form, see
/// [`FrameLabels::write_binary`](crate::mlf::FrameLabels::write_binary).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// One master label file.
    Mlf,
    /// A plain label file an entry.
    Lab,
    /// JSON Lines: an object an entry.
    Jsonl,
    /// NIST's CTM, sorted by key, channel and start.
    Ctm,
    /// A Praat TextGrid an entry, with a tier a level.
    TextGrid,
}

/// How to write labels in another format. Memory stays near the size of the largest entry.
///
/// ```
/// use logitkit::mlf::{Conversion, Input, Output, OutputFormat, Selection};
///
/// let input = Input::new("0 2500000 sil\n2500000 4000000 ah\n".as_bytes(), "one.lab");
/// let mut ctm = Vec::new();
/// Conversion::new(OutputFormat::Ctm).run([Ok(input)], Selection::default(), Output::Writer(&mut ctm))?;
/// assert_eq!(ctm, b"one 1 0.0 0.25 sil\none 1 0.25 0.15 ah\n");
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    /// The format to write.
    pub to: OutputFormat,
    /// In HTK's formats, write the non-ASCII bytes of names as octal escapes.
    pub ascii_only: bool,
    /// Name a TextGrid after its whole key, with `_` for each slash, and not just its base name.
    pub grids_by_key: bool,
}

impl Conversion {
    /// The usual way to write this format.
    pub fn new(to: OutputFormat) -> Self {
        Self {
            to,
            ascii_only: false,
            grids_by_key: false,
        }
    }
}

impl OutputFormat {
    /// Whether it lays one alternative out in seconds.
    pub(super) fn is_timeline(self) -> bool {
        matches!(self, Self::Ctm | Self::TextGrid)
    }

    pub(super) fn has_file_per_entry(self) -> bool {
        matches!(self, Self::Lab | Self::TextGrid)
    }

    /// Refuses a name or a pattern that the format cannot hold.
    #[inline]
    pub(super) fn check_text(self, name: &[u8]) -> Result<(), Cause> {
        match self {
            Self::Mlf | Self::Lab => Ok(()),
            _ if name.is_ascii() || str::from_utf8(name).is_ok() => Ok(()),
            _ => Err(Cause::NotUtf8),
        }
    }

    /// Refuses a name and score that the format cannot hold.
    #[inline]
    pub(super) fn check_level(self, name: &[u8], score: Option<f64>) -> Result<(), Cause> {
        self.check_text(name)?;
        Err(Cause::Unwritable(match self {
            Self::Jsonl if score.is_some_and(f64::is_infinite) => "an infinite score in JSON",
            Self::TextGrid if name.contains(&0) || name.contains(&b'\r') => {
                "a name with a NUL or a carriage return in a TextGrid"
            }
            Self::Ctm if !str::from_utf8(name).is_ok_and(ctm::is_one_field) => {
                "a name that is empty or holds blanks in CTM, which has no quotes"
            }
            _ => return Ok(()),
        }))
    }
}
