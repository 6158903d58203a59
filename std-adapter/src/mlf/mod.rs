//! Label files: HTK's master label files (MLFs) and plain `.lab` files, what other aligners write,
//! and the frame labels that a speech model is trained against.
//!
//! | to | use |
//! | --- | --- |
//! | get one class id a frame | [`FrameLabels`], or [`ChunkIndex`] if they do not fit in memory |
//! | stream a file's lines or entries | [`Reader`] |
//! | find the transcription of a file name | [`Transcriptions`] |
//! | write a label file | [`Writer`] |
//! | convert between formats | [`Conversion`] |
//! | count labels, names and seconds | [`Stats`] |
//! | turn a model's output into labels | [`Decoder`] |
//! | get an error rate | [`Scoring`], or [`align`] and [`Counts`] for class ids |
//! | list every fault in a file | [`Checker`] |
//!
//! Names, patterns and keys are bytes, since files come in UTF-8, GBK and Latin-1 alike. Times are
//! in ticks of 100 ns. Levels and alternatives are counted from 0.

mod cause;
mod check;
mod convert;
mod error;
mod formats;
mod frames;
mod input;
mod key;
mod lookup;
mod options;
mod output;
mod pattern;
mod pattern_index;
mod printable;
mod reader;
mod score;
mod script;
mod short_names;
mod states;
mod stats;
mod stream;
mod text;
mod walk;

pub use cause::Cause;
pub use check::Checker;
pub use convert::target::{Conversion, OutputFormat};
pub use error::{Error, Severity};
pub use formats::htk::write::Writer;
pub use frames::chunks::{Chunk, ChunkIndex, Sequence};
pub use frames::decoder::Decoder;
pub use frames::labels::FrameLabels;
pub use frames::loader::FrameLoader;
pub use frames::options::FrameOptions;
pub use frames::sparse::SparseColumns;
pub use frames::utterance::{Frame, Run, Utterance};
pub use input::{Contents, Input};
pub use key::KeyRule;
pub use lookup::Transcriptions;
pub use options::{Format, ReadOptions, TICKS_PER_SECOND, TimeUnit};
pub use output::destination::Output;
pub use printable::{printable, printable_path, printable_text};
pub use reader::Reader;
pub use score::align::{Edit, MAX_ALIGNMENT_CELLS, align};
pub use score::counts::Counts;
pub use score::scorecard::{Alignment, Confusion, Scorecard, Step};
pub use score::scoring::Scoring;
pub use script::{Script, ScriptLine};
pub use states::StateList;
pub use stats::Stats;
pub use stream::event::Event;
pub use stream::label_line::LabelLine;
pub use stream::transcription::{Definition, Directive, Entry, Label, Level, Search};
pub use text::encoding::Encoding;
pub use walk::report::Report;
pub use walk::selection::Selection;
