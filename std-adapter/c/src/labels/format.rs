//! What a label file is, as C spells it.

use std::ffi::{CStr, c_char};
use std::num::NonZeroU32;

use logitkit::mlf::{Format, FrameOptions, TimeUnit};

use crate::status::{Failure, Status};

/// The file's content tells its format.
pub const LOGITKIT_FORMAT_DETECT: u32 = 0;
/// A master label file, or a plain label file.
pub const LOGITKIT_FORMAT_HTK: u32 = 1;
/// Praat's TextGrid, long or short.
pub const LOGITKIT_FORMAT_TEXTGRID: u32 = 2;
/// NIST's CTM.
pub const LOGITKIT_FORMAT_CTM: u32 = 3;
/// A start and an end in seconds, then a name, as Audacity writes.
pub const LOGITKIT_FORMAT_TSV: u32 = 4;
/// ESPS xlabel.
pub const LOGITKIT_FORMAT_XLABEL: u32 = 5;
/// CNTK's binary form.
pub const LOGITKIT_FORMAT_CNTK_BINARY: u32 = 6;

/// What a label file does not say of itself. Any field may be 0 or null.
#[repr(C)]
#[derive(Debug)]
pub struct LabelFormat {
    /// For bytes, the name of their file, in place of `mlf`. It is in errors, it is the key of a
    /// file that has none, and if it ends in `.gz` the bytes are unzipped.
    pub name: *const c_char,
    /// The tier to take from a TextGrid, in UTF-8.
    pub tier: *const c_char,
    /// The encoding of the contents, such as `gbk` or `shift_jis`. Names and keys are then UTF-8.
    pub encoding: *const c_char,
    /// One of `LOGITKIT_FORMAT_*`.
    pub format: u32,
    /// The times count samples, so many a second. It needs `LOGITKIT_TIME_DETECT`.
    pub sample_rate: u32,
    /// If not 0, a label ends where the next one starts.
    pub clip_overlaps: u32,
}

impl LabelFormat {
    pub unsafe fn apply(&self, options: &mut FrameOptions) -> Result<(), Failure> {
        let bad = |reason| Status::BadOption.because(reason);
        options.tier = text(self.tier)?.map(String::from);
        options.clip_overlaps = self.clip_overlaps != 0;
        let read = &mut options.read;
        read.encoding = text(self.encoding)?
            .map(str::parse)
            .transpose()
            .map_err(bad)?;
        read.format = match self.format {
            LOGITKIT_FORMAT_DETECT => None,
            LOGITKIT_FORMAT_HTK => Some(Format::Htk),
            LOGITKIT_FORMAT_TEXTGRID => Some(Format::TextGrid),
            LOGITKIT_FORMAT_CTM => Some(Format::Ctm),
            LOGITKIT_FORMAT_TSV => Some(Format::Tsv),
            LOGITKIT_FORMAT_XLABEL => Some(Format::Xlabel),
            LOGITKIT_FORMAT_CNTK_BINARY => Some(Format::CntkBinary),
            _ => return Err(bad("`format` is not known")),
        };
        let samples = NonZeroU32::new(self.sample_rate).map(TimeUnit::Samples);
        if samples.and(read.time_unit).is_some() {
            return Err(bad("a sample rate is only for times in samples"));
        }
        read.time_unit = read.time_unit.or(samples);
        Ok(())
    }
}

/// The UTF-8 text at `text`, or `None` for null.
pub unsafe fn text<'a>(text: *const c_char) -> Result<Option<&'a str>, Failure> {
    let text = (!text.is_null()).then(|| CStr::from_ptr(text).to_str());
    text.transpose()
        .map_err(|error| Status::BadOption.because(error))
}
