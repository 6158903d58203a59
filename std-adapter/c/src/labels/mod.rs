//! Frame labels behind an opaque handle.

mod format;
mod load;
mod options;
mod query;

use std::ffi::CString;

use logitkit::mlf::{FrameLabels, StateList};

/// One class id a frame for each utterance of a label file. Threads can share it.
#[derive(Debug)]
pub struct Labels {
    frames: FrameLabels,
    states: Option<StateList>,
    skipped: Vec<CString>,
    warnings: Vec<CString>,
}
