//! Loads frame labels into memory, from one input after another.

use std::borrow::Borrow;
use std::io::{self, Read};
use std::path::Path;

use super::intake::{Intake, Sink};
use super::labels::FrameLabels;
use super::options::FrameOptions;
use super::runs::{RunStore, StoredRun};
use crate::mlf::error::Error;
use crate::mlf::formats::memory::Memory;
use crate::mlf::input::Input;
use crate::mlf::states::StateList;
use crate::mlf::stream::transcription::Entry;
use crate::mlf::walk::visitor::Context;
use crate::mlf::walk::walker::Walk;

/// Builds one [`FrameLabels`] from several inputs that need not be files.
///
/// ```
/// use logitkit::mlf::{FrameLoader, FrameOptions};
///
/// let options = FrameOptions::default();
/// let labels = FrameLoader::new(&options)
///     .read("\"a.lab\"\n0 300000 sil 0\n.\n".as_bytes(), "first.mlf")?
///     .read("\"b.lab\"\n0 200000 ah 1\n.\n".as_bytes(), "second.mlf")?
///     .finish()?;
/// assert_eq!((labels.len(), labels.total_frames()), (2, 5));
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug)]
pub struct FrameLoader<'a> {
    walk: Walk<'a>,
    intake: Intake<'a, RunStore>,
}

impl Sink for RunStore {
    fn utterance(&mut self, _entry: Context<'_>, runs: &[StoredRun]) {
        self.push(runs);
    }
}

impl<'a> FrameLoader<'a> {
    /// A loader that holds nothing yet.
    pub fn new(options: &'a FrameOptions) -> Self {
        Self {
            walk: Walk::new(options.selection()),
            intake: Intake::new(options, RunStore::default()),
        }
    }

    /// Adds the utterances of `input`, which is in any format and needs no buffering. `path` names
    /// it as in [`Input::new`].
    pub fn read(self, input: impl Read, path: impl AsRef<Path>) -> Result<Self, Error> {
        self.read_input(Input::new(input, path))
    }

    /// Adds the utterances of `input`.
    pub fn read_input(mut self, mut input: Input<impl Read>) -> Result<Self, Error> {
        self.read_dyn(input.as_dyn()).map(|()| self)
    }

    /// Not generic, so that it is compiled here, with this crate's optimisation level.
    fn read_dyn(&mut self, input: Input<&mut dyn Read>) -> Result<(), Error> {
        self.intake.options.validate()?;
        self.walk.read(input, &mut self.intake)
    }

    /// Adds entries that are in memory. Their times are ticks, unless the options give a unit or
    /// they are the frame numbers of CNTK's form.
    pub fn entries(
        mut self,
        entries: impl IntoIterator<Item: Borrow<Entry>>,
    ) -> Result<Self, Error> {
        self.intake.options.validate()?;
        let (mut nothing, path) = (io::empty(), Path::new("entries"));
        let mut reader = self
            .walk
            .reader(Input::new(&mut nothing as &mut dyn Read, path));
        let mut memory = Memory::new(&mut reader.source.clock);
        for entry in entries {
            reader.queue(memory.read(entry.borrow())?);
            self.walk.walk(&mut reader, &mut self.intake)?;
        }
        Ok(self)
    }

    /// The labels. It is an error if there are none.
    pub fn finish(self) -> Result<FrameLabels, Error> {
        let (mut report, dimension) = (self.walk.finish(false)?, self.intake.dimension());
        report.dropped = self.intake.dropped;
        let mut store = self.intake.sink;
        store.shrink_to_fit();
        Ok(FrameLabels::new(
            self.intake.catalog,
            store,
            dimension,
            report,
        ))
    }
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

    /// Loads several files or folders, in any format.
    pub fn open_all(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        options: &FrameOptions,
    ) -> Result<Self, Error> {
        let mut loader = FrameLoader::new(options);
        for input in Input::all(paths) {
            loader = loader.read_input(input?)?;
        }
        loader.finish()
    }

    /// Loads any format from `input`, which `path` names as in [`Input::new`].
    pub fn read(
        input: impl Read,
        path: impl AsRef<Path>,
        options: &FrameOptions,
    ) -> Result<Self, Error> {
        FrameLoader::new(options).read(input, path)?.finish()
    }

    /// Makes frame labels of entries in memory, as [`FrameLoader::entries`] does.
    ///
    /// ```
    /// use logitkit::mlf::{Entry, FrameLabels, FrameOptions, Label, StateList};
    ///
    /// let label = Label { start: Some(0.0), end: Some(2e5), name: "ah".into(), ..Label::default() };
    /// let options = FrameOptions::with_states(StateList::from_names(["sil", "ah"])?);
    /// let labels = FrameLabels::from_entries([Entry::new("*/one.lab", vec![label])], &options)?;
    /// assert_eq!(labels.get("one").unwrap().classes().collect::<Vec<_>>(), [1, 1]);
    /// # Ok::<(), logitkit::mlf::Error>(())
    /// ```
    pub fn from_entries(
        entries: impl IntoIterator<Item: Borrow<Entry>>,
        options: &FrameOptions,
    ) -> Result<Self, Error> {
        FrameLoader::new(options).entries(entries)?.finish()
    }
}
