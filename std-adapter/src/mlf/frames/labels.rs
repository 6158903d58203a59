//! The frame labels of a corpus, in memory.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;
use std::path::Path;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::catalog::Catalog;
use super::runs::RunStore;
use super::{Frame, FrameLoader, FrameOptions, Report, Utterance};
use crate::mlf::text::open;
use crate::mlf::{Error, StateList};

/// One class id a frame for each utterance of a corpus, in file order.
///
/// It takes 4 or 8 bytes a label, however many frames the label covers. For a corpus that is larger
/// than memory, see [`ChunkIndex`](super::ChunkIndex).
///
/// ```
/// use logitkit::mlf::{FrameLabels, FrameOptions, ReadOptions, StateList};
///
/// let states = StateList::read("sil\nah\n".as_bytes(), "states.list", ReadOptions::default())?;
/// let text = "#!MLF!#\n\"*/one.lab\"\n0 200000 sil\n200000 500000 ah\n.\n";
/// let labels = FrameLabels::read(text.as_bytes(), "one.mlf", &FrameOptions::with_states(states))?;
///
/// let one = labels.get("one").unwrap();
/// assert_eq!(one.classes().collect::<Vec<_>>(), [0, 0, 1, 1, 1]);
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
pub struct FrameLabels {
    pub(super) catalog: Catalog,
    pub(super) store: RunStore,
    pub(super) dimension: usize,
    pub(super) report: Report,
}

impl FrameLabels {
    /// Loads a label file with a state list and otherwise default options.
    pub fn open(
        mlf_path: impl AsRef<Path>,
        state_list_path: impl AsRef<Path>,
    ) -> Result<Self, Error> {
        let options = FrameOptions::with_states(StateList::open(state_list_path)?);
        Self::open_all([mlf_path], &options)
    }

    /// Loads several files, each of them text or CNTK's binary form.
    pub fn open_all(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        options: &FrameOptions,
    ) -> Result<Self, Error> {
        let mut loader = FrameLoader::new(options);
        for path in paths {
            loader = loader.read(open(path.as_ref())?, path)?;
        }
        loader.finish()
    }

    /// Loads text or CNTK's binary form from `input`, which `path` names in errors.
    pub fn read(
        input: impl Read,
        path: impl AsRef<Path>,
        options: &FrameOptions,
    ) -> Result<Self, Error> {
        FrameLoader::new(options).read(input, path)?.finish()
    }

    /// The number of utterances, at least 1.
    #[expect(clippy::len_without_is_empty, reason = "loading nothing is an error")]
    pub fn len(&self) -> usize {
        self.catalog.len()
    }

    /// The number of frames in all utterances.
    pub fn total_frames(&self) -> u64 {
        self.catalog.total_frames()
    }

    /// The number of classes. Every class id is below it.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// What was left out, and where the script file disagrees.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The utterance with this key.
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<Utterance<'_>> {
        self.catalog.find(key.as_ref()).map(|index| self.at(index))
    }

    /// The place in file order of the utterance with this key.
    pub fn index_of(&self, key: impl AsRef<[u8]>) -> Option<usize> {
        self.catalog.find(key.as_ref())
    }

    /// The utterance at this place in file order.
    pub fn utterance(&self, index: usize) -> Option<Utterance<'_>> {
        (index < self.len()).then(|| self.at(index))
    }

    /// The utterances in file order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Utterance<'_>> + Clone {
        (0..self.len()).map(|index| self.at(index))
    }

    /// The frame at this index, counting through all utterances. It takes two binary searches.
    pub fn frame(&self, index: u64) -> Option<Frame> {
        let (utterance, offset) = self.catalog.locate(index)?;
        self.at(utterance).frame(offset)
    }

    /// The number of frames of each class that occurs.
    pub fn class_counts(&self) -> BTreeMap<u32, u64> {
        let mut counts = HashMap::<u32, u64, RandomState>::default();
        for run in self.iter().flat_map(|utterance| utterance.runs()) {
            *counts.entry(run.class).or_default() += u64::from(run.frames);
        }
        counts.into_iter().collect()
    }

    fn at(&self, index: usize) -> Utterance<'_> {
        let runs = self.store.get(index);
        Utterance {
            key: self.catalog.key(index),
            runs,
        }
    }
}

impl fmt::Debug for FrameLabels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FrameLabels")
            .field("len", &self.len())
            .field("total_frames", &self.total_frames())
            .field("dimension", &self.dimension)
            .finish_non_exhaustive()
    }
}
