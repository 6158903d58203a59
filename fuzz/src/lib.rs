//! What the fuzz targets share: inputs made from a fuzzer's bytes.

pub mod numbers;
pub mod text;
