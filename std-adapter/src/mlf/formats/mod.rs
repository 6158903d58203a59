//! A file a format. Each reads to the one stream of labels, or writes from it.

pub mod binary;
pub mod ctm;
pub mod detect;
pub mod htk;
pub mod jsonl;
pub mod memory;
pub mod textgrid;
pub mod tsv;
pub mod xlabel;
