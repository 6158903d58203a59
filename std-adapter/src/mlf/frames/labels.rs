//! The frame labels of a corpus, in memory.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::catalog::Catalog;
use super::gather::ClassTable;
use super::runs::RunStore;
use super::utterance::{Frame, Run, Utterance};
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::formats::binary;
use crate::mlf::text::number::push_whole;
use crate::mlf::walk::report::Report;

/// The most classes that a dense vector is made for. It then takes 2 GiB.
const MOST_DENSE_CLASSES: usize = 1 << 28;

/// One class id a frame for each utterance of a corpus, in file order.
///
/// It takes 4 or 8 bytes a label, however many frames the label covers. For a corpus that is larger
/// than memory, see [`ChunkIndex`](crate::mlf::ChunkIndex).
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
    catalog: Catalog,
    store: RunStore,
    dimension: usize,
    report: Report,
    /// Made by the first `gather`.
    table: OnceLock<ClassTable>,
}

impl FrameLabels {
    pub(super) fn new(catalog: Catalog, store: RunStore, dimension: usize, report: Report) -> Self {
        Self {
            catalog,
            store,
            dimension,
            report,
            table: OnceLock::new(),
        }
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

    /// The frames of the utterance with this key, as [`frame`](Self::frame) and
    /// [`gather`](Self::gather) count them.
    pub fn frames_of(&self, key: impl AsRef<[u8]>) -> Option<Range<u64>> {
        self.index_of(key).map(|index| self.catalog.frames(index))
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

    /// Writes the class of each of `frames`, counted through all utterances, to `classes`.
    ///
    /// The first call builds a table of 2 bytes a frame, or 4 past 65,535 classes, which makes each
    /// look-up one load. It is an error if the lengths differ or a frame is past the last, and
    /// `classes` is then untouched.
    pub fn gather(&self, frames: &[u64], classes: &mut [u32]) -> Result<(), Error> {
        let total = self.total_frames();
        if frames.len() != classes.len() {
            return Err(Cause::BadOption("there must be as many classes as frames").into());
        }
        // The top bit of either term is set just where a frame is past the last. Unlike a search
        // or a maximum, this is done a vector at a time on any CPU.
        let past = |bits, &frame: &u64| bits | frame | (total - 1).wrapping_sub(frame);
        if frames.iter().fold(0, past) >> 63 != 0 {
            return Err(Cause::BadOption("a frame is past the last one").into());
        }
        let table =
            (self.table).get_or_init(|| ClassTable::new(self.runs(), total, self.dimension));
        table.gather(frames, classes, |frame| {
            self.frame(frame).map_or(0, |it| it.class)
        });
        Ok(())
    }

    /// The number of frames of each class that occurs.
    pub fn class_counts(&self) -> BTreeMap<u32, u64> {
        let mut counts = HashMap::<u32, u64, RandomState>::default();
        for run in self.runs() {
            *counts.entry(run.class).or_default() += u64::from(run.frames);
        }
        counts.into_iter().collect()
    }

    /// The number of frames of every class below the dimension, by class id: the weights of a
    /// unigram sampler, for instance. A dimension past 2^28 is an error.
    pub fn dense_class_counts(&self) -> Result<Vec<u64>, Error> {
        if self.dimension > MOST_DENSE_CLASSES {
            return Err(Cause::BadOption("dense counts are for at most 268435456 classes").into());
        }
        let mut counts = vec![0; self.dimension];
        (self.runs()).for_each(|run| counts[run.class as usize] += u64::from(run.frames));
        Ok(counts)
    }

    /// Writes version 2 of CNTK's binary form. `output` needs no buffering.
    ///
    /// A key may have 256 bytes. A class id, a run's length and an utterance's number of runs may
    /// each be 65,535. Anything larger is an error, and nothing is written.
    pub fn write_binary(&self, output: impl Write) -> Result<(), Error> {
        let utterances = self
            .iter()
            .map(|it| (it.key(), it.runs().map(|run| [run.class, run.frames])));
        binary::write(utterances, output)
    }

    /// Writes a line an utterance, of three fields with tabs between them: its key, its number of
    /// frames, and `class:length` for each label. `output` needs no buffering.
    pub fn write_table(&self, output: impl Write) -> Result<(), Error> {
        let mut keys = self.iter().map(|utterance| utterance.key());
        if let Some(key) = keys.find(|key| memchr::memchr3(b'\t', b'\n', b'\r', key).is_some()) {
            let cause = Cause::Unwritable("a key with a tab or a line break in a table");
            return Err(Error::from(cause).in_entry(key));
        }
        let (mut output, mut line) = (BufWriter::with_capacity(128 << 10, output), Vec::new());
        for utterance in self.iter() {
            utterance.key().clone_into(&mut line);
            line.push(b'\t');
            push_whole(&mut line, utterance.frame_count());
            for run in utterance.runs() {
                line.push(if run.start == 0 { b'\t' } else { b' ' });
                push_whole(&mut line, run.class);
                line.push(b':');
                push_whole(&mut line, run.frames);
            }
            line.push(b'\n');
            output.write_all(&line)?;
        }
        Ok(output.flush()?)
    }

    fn runs(&self) -> impl Iterator<Item = Run> + Clone {
        self.iter().flat_map(|utterance| utterance.runs())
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
