//! Which labels to take.

use std::collections::HashSet;

use crate::mlf::key::KeyRule;
use crate::mlf::options::ReadOptions;
use crate::mlf::script::Script;
use crate::mlf::states::StateList;

/// How to read label files, and which of their labels to take. The default takes all of them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Selection<'a> {
    /// The format, the encoding, the time unit and the limits.
    pub read: ReadOptions,
    /// How a pattern becomes a key.
    pub key: KeyRule,
    /// Take only these keys.
    pub keys: Option<&'a HashSet<Vec<u8>>>,
    /// Take only this script's keys, and [report](crate::mlf::Report::mismatches) those that lack
    /// labels.
    pub script: Option<&'a Script>,
    /// Take only the tier of this name from a TextGrid.
    pub tier: Option<&'a str>,
    /// Take only this level. A line's first name is level 0.
    pub level: Option<usize>,
    /// Take only this alternative, counted from 0.
    pub alternative: Option<usize>,
    /// Leave out faulty entries and [list them](crate::mlf::Report::skipped), rather than fail.
    pub skip_bad: bool,
    /// End a label where the next one starts, and [count](crate::mlf::Report::clipped) those cut.
    pub clip_overlaps: bool,
    /// The names of the classes in CNTK's binary form. Without them, a label is named by its id.
    pub states: Option<&'a StateList>,
}
