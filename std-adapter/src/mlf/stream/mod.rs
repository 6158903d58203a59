//! The one stream of labels, which every format is read to and written from.

pub mod clock;
pub mod event;
pub mod label_line;
pub mod replay;
pub mod source;
pub mod tape;
pub mod transcription;
