//! How kernels see their buffers: a checked shape, a source to read and a sink to write.
//!
//! A sink may be the source itself, another buffer or uninitialised memory. It can be read only as
//! far as it has been written.

#![allow(unsafe_code)]

mod draft;
mod scratch;
mod shape;
mod sink;
mod stream;

pub use draft::Draft;
pub use scratch::Scratch;
pub use shape::Shape;
pub use sink::Sink;
pub use stream::Stream;
