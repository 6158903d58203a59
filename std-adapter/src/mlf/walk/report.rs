//! What a walk has to say besides its result.

use crate::mlf::error::Error;
use crate::mlf::options::TimeUnit;

/// What was left out or changed on the way, and what is in doubt.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// With `skip_bad`, the first fault of each entry that was left out.
    pub skipped: Vec<Error>,
    /// With a script file, each key that has no labels, or frame labels of another length.
    pub mismatches: Vec<Error>,
    /// What was read as written, but may not be what its author meant.
    pub warnings: Vec<Error>,
    /// With `drop_short`, the number of labels that were left out.
    pub dropped: u64,
    /// With `clip_overlaps`, the number of labels that were cut short.
    pub clipped: u64,
    /// The units that the times were taken in, each once. `None` is one that could not be told.
    pub units: Vec<Option<TimeUnit>>,
    /// The files in folders that were looked at, and are not label files.
    pub other_files: u64,
    /// The directives that the output's format cannot hold.
    pub lost_directives: u64,
    /// The labels that a TextGrid cannot hold, for want of a length.
    pub lost_labels: u64,
    /// The labels that became gaps in a TextGrid, for want of a name.
    pub lost_unnamed: u64,
    /// The entries that a TextGrid or CTM cannot hold, for want of labels.
    pub lost_entries: u64,
}
