//! One class id a frame, as CNTK's `MLFDataDeserializer` serves them.
//!
//! `framer` turns the labels of a walk into runs of frames. `intake` hands each good utterance to a
//! sink: the `loader`, which keeps it, or the index of `chunks`, which notes its place.

mod catalog;
pub mod chunks;
pub mod decoder;
mod framer;
mod gather;
pub mod grid;
pub mod intake;
pub mod labels;
pub mod loader;
pub mod options;
mod runs;
pub mod sparse;
pub mod utterance;
