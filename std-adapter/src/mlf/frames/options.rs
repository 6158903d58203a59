//! How label lines become frames.

use std::collections::HashSet;

use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::key::KeyRule;
use crate::mlf::options::ReadOptions;
use crate::mlf::script::Script;
use crate::mlf::states::StateList;
use crate::mlf::walk::selection::Selection;

/// How to turn label files into frame labels. The default refuses anything doubtful.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct FrameOptions {
    /// The class of each name. Without a list, the field after the name is the class id.
    pub states: Option<StateList>,
    /// The number of classes. By default the list's length, or else the largest id plus one.
    pub dimension: Option<usize>,
    /// The format, the encoding, the time unit, the frame period and the limits.
    pub read: ReadOptions,
    /// How a pattern becomes a key.
    pub key: KeyRule,
    /// Load only these keys.
    pub keys: Option<HashSet<Vec<u8>>>,
    /// Load only this script's keys, and [report](crate::mlf::Report::mismatches) where the two differ.
    #[cfg_attr(feature = "arbitrary", arbitrary(default))]
    pub script: Option<Script>,
    /// The tier to take from a TextGrid.
    pub tier: Option<String>,
    /// The level to take. A line's first name is level 0.
    pub level: usize,
    /// The alternative to take, counted from 0. Without one, an N-best entry is an error.
    pub alternative: Option<usize>,
    /// Leave out faulty utterances and [list them](crate::mlf::Report::skipped), rather than fail.
    pub skip_bad: bool,
    /// Give this class to the frames before the first label and between labels, and to those
    /// after the last that the `script` counts.
    pub fill_gaps: Option<u32>,
    /// Leave out labels too short to get a frame and [count them](crate::mlf::Report::dropped).
    pub drop_short: bool,
    /// End a label where the next one starts, and [count](crate::mlf::Report::clipped) those cut.
    pub clip_overlaps: bool,
}

impl FrameOptions {
    /// The default options, with a state list.
    pub fn with_states(states: StateList) -> Self {
        Self {
            states: Some(states),
            ..Self::default()
        }
    }

    /// Checks that the options agree with each other, as every load does first.
    pub fn validate(&self) -> Result<(), Error> {
        match self.fill_gaps {
            Some(class) if class as usize >= self.class_limit() => Err(Cause::BadOption(
                "the class that fills gaps must be below the dimension",
            )
            .into()),
            _ => Ok(()),
        }
    }

    /// Those of the options that say which labels to take.
    pub fn selection(&self) -> Selection<'_> {
        Selection {
            read: self.read,
            key: self.key,
            keys: self.keys.as_ref(),
            script: self.script.as_ref(),
            tier: self.tier.as_deref(),
            level: Some(self.level),
            alternative: self.alternative,
            skip_bad: self.skip_bad,
            clip_overlaps: self.clip_overlaps,
            states: self.states.as_ref(),
        }
    }

    /// The dimension, if it does not depend on the labels.
    pub(super) fn fixed_dimension(&self) -> Option<usize> {
        self.dimension.or(self.states.as_ref().map(StateList::len))
    }

    /// Every class id must be below this.
    pub(super) fn class_limit(&self) -> usize {
        self.fixed_dimension().unwrap_or(usize::MAX)
    }
}
