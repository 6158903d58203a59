//! HTK label files: master label files (MLFs), plain `.lab` and `.rec` files, and the frame labels
//! that a speech model is trained against.
//!
//! | to | use |
//! | --- | --- |
//! | get one class id a frame | [`FrameLabels`], or [`ChunkIndex`] if they do not fit in memory |
//! | stream a file's lines or entries | [`Reader`] |
//! | find the transcription of a file name | [`Transcriptions`] |
//! | write a label file | [`Writer`] |
//! | list every fault in a file | [`Checker`] |
//!
//! Names, patterns and keys are bytes, since files come in UTF-8, GBK and Latin-1 alike. Times are
//! in ticks of 100 ns. Levels and alternatives are counted from 0.

mod cause;
mod check;
mod error;
mod frames;
mod key;
mod label_line;
mod lookup;
mod options;
mod pattern;
mod reader;
mod script;
mod short_names;
mod states;
mod text;
mod transcription;
mod writer;

pub use cause::Cause;
pub use check::{Checker, Severity};
pub use error::{Error, printable};
pub use frames::{
    Chunk, ChunkIndex, Frame, FrameLabels, FrameLoader, FrameOptions, Report, Run, Sequence,
    SparseColumns, Utterance,
};
pub use key::KeyRule;
pub use label_line::LabelLine;
pub use lookup::Transcriptions;
pub use options::{ReadOptions, TICKS_PER_SECOND, TimeUnit};
pub use reader::{Event, Reader};
pub use script::{Script, ScriptLine};
pub use states::StateList;
pub use transcription::{Definition, Directive, Entry, Label, Level, Search};
pub use writer::Writer;
