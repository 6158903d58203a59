//! Reading from the handle.

use std::ffi::{CString, c_char};

use logitkit::mlf;
use logitkit_core::ScoreError;

use super::Labels;
use crate::buffer::{input, output, put, required};
use crate::status::{Failure, Status};

/// What a load gave.
#[repr(C)]
#[derive(Debug)]
pub struct LabelSummary {
    /// The number of frames in all utterances.
    pub frames: u64,
    /// The number of labels that `LOGITKIT_LABELS_DROP_SHORT` left out.
    pub dropped: u64,
    /// The number of utterances, at least 1.
    pub utterances: usize,
    /// The number of classes. Every class id is below it.
    pub dimension: usize,
    /// The number of utterances that `LOGITKIT_LABELS_SKIP_BAD` left out.
    pub skipped: usize,
}

/// Bytes that the labels own, in the file's encoding, with no terminator: print them with `%.*s`.
#[repr(C)]
#[derive(Debug)]
pub struct Name {
    /// The first byte.
    pub bytes: *const c_char,
    /// The number of bytes.
    pub len: usize,
}

/// One utterance.
#[repr(C)]
#[derive(Debug)]
pub struct Utterance {
    /// Its key.
    pub key: Name,
    /// Its number of frames, at least 1.
    pub frames: usize,
    /// Its number of labels, at least 1.
    pub runs: usize,
}

/// The frames of one label. Neighbouring labels of the same class stay separate runs.
#[repr(C)]
#[derive(Debug)]
pub struct Run {
    /// The class of each of its frames.
    pub class_id: u32,
    /// Its first frame, counted from the start of the utterance.
    pub start: u32,
    /// Its number of frames, at least 1.
    pub frames: u32,
}

/// Counts what was loaded and what was left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_summary(
    labels: Option<&Labels>,
    summary: *mut LabelSummary,
) -> Status {
    Status::of(|| {
        let Labels {
            frames, skipped, ..
        } = required(labels)?;
        let counts = LabelSummary {
            frames: frames.total_frames(),
            dropped: frames.report().dropped,
            utterances: frames.len(),
            dimension: frames.dimension(),
            skipped: skipped.len(),
        };
        put(summary, counts)
    })
}

/// The place in file order of the utterance with this key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_find(
    labels: Option<&Labels>,
    key: *const c_char,
    key_len: usize,
    index: *mut usize,
) -> Status {
    Status::of(|| {
        let found = required(labels)?
            .frames
            .index_of(input(key.cast::<u8>(), key_len)?);
        put(index, found.ok_or(Status::NotFound)?)
    })
}

/// The key and the lengths of the utterance at `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_utterance(
    labels: Option<&Labels>,
    index: usize,
    utterance: *mut Utterance,
) -> Status {
    Status::of(|| {
        let found = at(labels, index)?;
        let (key, frames, runs) = (found.key().into(), found.frame_count(), found.runs().len());
        put(utterance, Utterance { key, frames, runs })
    })
}

/// Writes the class of each frame of the utterance at `index`. `classes` may be longer than that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_classes(
    labels: Option<&Labels>,
    index: usize,
    classes: *mut u32,
    classes_len: usize,
) -> Status {
    Status::of(|| {
        let utterance = at(labels, index)?;
        let classes = first(utterance.frame_count(), output(classes, classes_len)?)?;
        for run in utterance.runs() {
            classes[run.start as usize..][..run.frames as usize].fill(run.class);
        }
        Ok(())
    })
}

/// Writes the labels of the utterance at `index`. Their classes are its target sequence for CTC.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_runs(
    labels: Option<&Labels>,
    index: usize,
    runs: *mut Run,
    runs_len: usize,
) -> Status {
    Status::of(|| {
        let found = at(labels, index)?.runs();
        for (out, run) in first(found.len(), output(runs, runs_len)?)?
            .iter_mut()
            .zip(found)
        {
            *out = Run {
                class_id: run.class,
                start: run.start,
                frames: run.frames,
            };
        }
        Ok(())
    })
}

/// The name that the state list gives a class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_class_name(
    labels: Option<&Labels>,
    class_id: u32,
    name: *mut Name,
) -> Status {
    Status::of(|| {
        let states = required(labels)?.states.as_ref();
        let found = states.and_then(|states| states.name(class_id));
        put(name, found.ok_or(Status::NotFound)?.into())
    })
}

/// Why an utterance was left out, for `index` below the summary's `skipped`. The labels own the text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_skipped(
    labels: Option<&Labels>,
    index: usize,
    message: *mut *const c_char,
) -> Status {
    Status::of(|| put_message(&required(labels)?.skipped, index, message))
}

/// What was read as written but is in doubt, such as class ids that differ from CNTK's. Count `index`
/// up from 0 until the status is `LOGITKIT_STATUS_NOT_FOUND`. The labels own the text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_warning(
    labels: Option<&Labels>,
    index: usize,
    message: *mut *const c_char,
) -> Status {
    Status::of(|| put_message(&required(labels)?.warnings, index, message))
}

unsafe fn put_message(
    texts: &[CString],
    index: usize,
    message: *mut *const c_char,
) -> Result<(), Failure> {
    put(message, texts.get(index).ok_or(Status::NotFound)?.as_ptr())
}

fn at(labels: Option<&Labels>, index: usize) -> Result<mlf::Utterance<'_>, Failure> {
    Ok(required(labels)?
        .frames
        .utterance(index)
        .ok_or(Status::NotFound)?)
}

fn first<T>(needed: usize, out: &mut [T]) -> Result<&mut [T], Failure> {
    let found = out.len();
    let too_small = || Status::TooSmall.because(ScoreError::OutputLength { needed, found });
    out.get_mut(..needed).ok_or_else(too_small)
}

impl From<&[u8]> for Name {
    fn from(name: &[u8]) -> Self {
        Self {
            bytes: name.as_ptr().cast(),
            len: name.len(),
        }
    }
}
