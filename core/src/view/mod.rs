//! How kernels see their buffers: a checked shape, a source to read and a sink to write.
//!
//! A sink may be the source itself, another buffer or uninitialised memory. It can be read only as
//! far as it has been written.
//!
//! Kernels take plain rows: contiguous, and of the type that they compute in. All others reach them
//! through a [`Stage`].

#![allow(unsafe_code)]

mod columns;
mod draft;
#[cfg(feature = "half")]
mod halves;
mod labels;
mod scratch;
mod shape;
mod sink;
mod source;
mod stage;
mod stream;
mod tile;
mod transpose;

pub use columns::for_each_group;
pub use draft::Draft;
pub use labels::{IGNORED, check_labels};
pub use scratch::Scratch;
pub use shape::{Extent, Layout, Shape, check_output};
pub use sink::Sink;
pub(crate) use source::{Narrow, Source, SourceAndSink, Stored, span, span_mut};
pub use stage::{Bias, ROOM, Room, Stage, View};
pub use stream::Stream;
pub use tile::Tile;
