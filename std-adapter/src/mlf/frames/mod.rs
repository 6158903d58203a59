//! One class id a frame, as CNTK's `MLFDataDeserializer` serves them.
//!
//! `framer` turns label lines into runs of frames, and `binary` reads runs ready made. `intake`
//! drives either over a file and hands each good utterance to a sink: the `loader`, which keeps
//! it, or the index of `chunks`, which notes its place.

mod binary;
mod catalog;
mod chunks;
mod framer;
mod grid;
mod intake;
mod labels;
mod loader;
mod options;
mod runs;
mod sparse;
mod utterance;

pub use chunks::{Chunk, ChunkIndex, Sequence};
pub use intake::Report;
pub(super) use intake::{Intake, Sink, is_binary, read_head};
pub use labels::FrameLabels;
pub use loader::FrameLoader;
pub use options::FrameOptions;
pub use sparse::SparseColumns;
pub use utterance::{Frame, Run, Utterance};
