//! Label files, through the public interface.

mod binary;
mod check;
mod chunks;
mod frames;
mod grammar;
mod limits;
mod lists;
mod lookup;
mod properties;
mod real;
mod support;
mod untidy;
mod writer;
