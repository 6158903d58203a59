//! What scoring finds.

use super::align::Edit;
use super::counts::Counts;
use crate::mlf::walk::report::Report;

/// The result of a [`Scoring`](crate::mlf::Scoring).
#[derive(Debug)]
#[non_exhaustive]
pub struct Scorecard {
    /// The totals over the recognised entries.
    pub counts: Counts,
    /// Each substitution that occurs, the commonest first, then by their bytes.
    pub confusions: Vec<Confusion>,
    /// With `keep_alignments`, each entry that has an error, in the order read.
    pub alignments: Vec<Alignment>,
    /// The keys of the references that nothing was recognised for. They are in no count.
    pub unrecognised: Vec<Vec<u8>>,
    /// How many recognised entries have the same reference as an earlier one. All of them count.
    pub repeats: u64,
    /// What was left out of the references, and what is in doubt.
    pub reference_report: Report,
    /// The same for the recognised entries.
    pub recognised_report: Report,
}

/// One name taken for another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Confusion {
    /// The right name.
    pub reference: Vec<u8>,
    /// What was recognised in its place.
    pub recognised: Vec<u8>,
    /// How often.
    pub count: u64,
}

/// A recognised entry beside its reference.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alignment {
    /// The key of the recognised entry.
    pub key: Vec<u8>,
    /// Its steps, in order.
    pub steps: Vec<Step>,
}

/// An edit, and the names that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// How the two compare.
    pub edit: Edit,
    /// `None` in an insertion.
    pub reference: Option<Vec<u8>>,
    /// `None` in a deletion.
    pub recognised: Option<Vec<u8>>,
}
