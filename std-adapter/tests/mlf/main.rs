//! Label files, through the public interface.

mod binary;
mod cases;
mod check;
mod chunks;
mod convert;
mod decode;
mod folders;
mod formats;
mod frames;
mod grammar;
mod limits;
mod lists;
mod lookup;
mod output;
mod properties;
mod real;
mod score;
mod support;
mod textgrid;
mod training;
mod units;
mod untidy;
mod writer;
