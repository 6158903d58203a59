//! How kernels see their buffers: a checked shape, a source to read and a sink to write.
//!
//! A sink may be the source itself, another buffer or uninitialised memory. It can be read only as
//! far as it has been written.
//!
//! Kernels take plain rows: contiguous, and of the type that they compute in. All others reach them
//! through a [`Stage`], but for the [`Strip`]s of a long strided axis.

#![allow(unsafe_code)]

mod bias;
mod columns;
mod draft;
mod gather;
#[cfg(feature = "half")]
mod halves;
mod labels;
mod scores;
mod scratch;
mod shape;
mod sink;
mod source;
mod stage;
mod stream;
mod strip;
mod tile;
mod transpose;

pub use bias::Bias;
pub use columns::for_each_group;
pub use draft::Draft;
pub use labels::{IGNORED, check_labels};
pub use scores::View;
pub use scratch::Scratch;
pub use shape::{Extent, Layout, Shape, check_output};
pub use sink::Sink;
pub(crate) use source::{Narrow, Source, SourceAndSink, Stored, span, span_mut, wide_slice};
pub use stage::{Room, Stage};
pub use stream::Stream;
pub use strip::{STRIP, Strip};
pub use tile::{ROOM, Tile};
