//! The calls that a struct of options describes.

mod types;

mod options;

mod calls;
