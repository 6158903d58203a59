//! The frame labels of one utterance.

use std::iter::repeat_n;

use super::runs::{Runs, StoredRun};

/// The frames of one label. Neighbouring labels of the same class stay separate runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    /// The class of each of its frames.
    pub class: u32,
    /// Its first frame, counted from the start of the utterance.
    pub start: u32,
    /// Its number of frames, at least 1.
    pub frames: u32,
}

/// The label of one frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frame {
    /// Its class.
    pub class: u32,
    /// Whether it is the first frame of its label.
    pub is_boundary: bool,
}

/// One utterance of a [`FrameLabels`](crate::mlf::FrameLabels). It has at least one frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Utterance<'a> {
    pub(super) key: &'a [u8],
    pub(super) runs: Runs<'a>,
}

impl<'a> Utterance<'a> {
    /// Its key.
    pub fn key(&self) -> &'a [u8] {
        self.key
    }

    /// Its number of frames.
    pub fn frame_count(&self) -> usize {
        self.runs.start_of(self.runs.len()) as usize
    }

    /// Its labels, in order.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = Run> + Clone + use<'a> {
        let mut next = 0;
        self.runs.iter().map(move |StoredRun { class, end }| {
            let start = std::mem::replace(&mut next, end);
            Run {
                class,
                start,
                frames: end - start,
            }
        })
    }

    /// The class of each frame, in order.
    pub fn classes(&self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        self.runs()
            .flat_map(|run| repeat_n(run.class, run.frames as usize))
    }

    /// Each frame, in order.
    pub fn frames(&self) -> impl Iterator<Item = Frame> + Clone + use<'a> {
        self.runs().flat_map(|Run { class, frames, .. }| {
            (0..frames).map(move |offset| Frame {
                class,
                is_boundary: offset == 0,
            })
        })
    }

    /// The frame at `offset`, or `None` past the utterance's end.
    pub fn frame(&self, offset: usize) -> Option<Frame> {
        let index = self.runs.ending_by(offset);
        (index < self.runs.len()).then(|| Frame {
            class: self.runs.get(index).class,
            is_boundary: offset == self.runs.start_of(index) as usize,
        })
    }

    /// The target sequence for CTC: the class at each boundary.
    pub fn ctc_target(&self) -> impl ExactSizeIterator<Item = u32> + Clone + use<'a> {
        self.runs.iter().map(|run| run.class)
    }
}
