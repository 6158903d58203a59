//! How label lines become frames.

use std::collections::HashSet;

use crate::mlf::{Cause, Error, KeyRule, ReadOptions, Script, StateList};

/// How to turn label files into frame labels. The default refuses anything doubtful.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub struct FrameOptions {
    /// The class of each name. Without a list, the field after the name is the class id.
    pub states: Option<StateList>,
    /// The number of classes. By default the list's length, or else the largest id plus one.
    pub dimension: Option<usize>,
    /// Escapes, the time unit, the frame period and the limits.
    pub read: ReadOptions,
    /// How a pattern becomes a key.
    pub key: KeyRule,
    /// Load only these keys.
    pub keys: Option<HashSet<Vec<u8>>>,
    /// Load only this script's keys, and [report](super::Report::mismatches) where the two differ.
    #[cfg_attr(feature = "arbitrary", arbitrary(default))]
    pub script: Option<Script>,
    /// The level to take. A line's first name is level 0.
    pub level: usize,
    /// The alternative to take, counted from 0. Without one, an N-best entry is an error.
    pub alternative: Option<usize>,
    /// Leave out faulty utterances and [list them](super::Report::skipped), rather than fail.
    pub skip_bad: bool,
    /// Give this class to the frames before the first label and between labels.
    pub fill_gaps: Option<u32>,
    /// Leave out labels too short to get a frame and [count them](super::Report::dropped).
    pub drop_short: bool,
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
        match self.fill_gaps.map(|class| self.check_class(class)) {
            Some(Err(_)) => Err(Cause::BadOption(
                "the class that fills gaps must be below the dimension",
            )
            .into()),
            _ => Ok(()),
        }
    }

    /// Whether `keys` and `script` let this key through.
    pub(super) fn selects(&self, key: &[u8]) -> bool {
        self.keys.as_ref().is_none_or(|keys| keys.contains(key))
            && self
                .script
                .as_ref()
                .is_none_or(|script| script.get(key).is_some())
    }

    /// The dimension, if it does not depend on the labels.
    pub(super) fn fixed_dimension(&self) -> Option<usize> {
        self.dimension.or(self.states.as_ref().map(StateList::len))
    }

    /// Every class id must be below this.
    pub(super) fn class_limit(&self) -> usize {
        self.fixed_dimension().unwrap_or(usize::MAX)
    }

    pub(super) fn check_class(&self, class: u32) -> Result<(), Cause> {
        match self.class_limit() {
            dimension if class as usize >= dimension => {
                Err(Cause::ClassOutOfRange { class, dimension })
            }
            _ => Ok(()),
        }
    }
}
