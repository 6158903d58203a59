//! Loads frame labels into memory, from one input after another.

use std::io::Read;
use std::path::Path;

use super::intake::Intake;
use super::runs::RunStore;
use super::{FrameLabels, FrameOptions};
use crate::mlf::Error;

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
    intake: Intake<'a>,
    store: RunStore,
}

impl<'a> FrameLoader<'a> {
    /// A loader that holds nothing yet.
    pub fn new(options: &'a FrameOptions) -> Self {
        Self {
            intake: Intake::new(options),
            store: RunStore::default(),
        }
    }

    /// Adds the utterances of `input`, which is text or CNTK's binary form and needs no
    /// buffering. `path` names it in errors.
    pub fn read(self, mut input: impl Read, path: impl AsRef<Path>) -> Result<Self, Error> {
        self.read_dyn(&mut input, path.as_ref())
    }

    /// Not generic, so that it is compiled here, with this crate's optimisation level.
    fn read_dyn(mut self, input: &mut dyn Read, path: &Path) -> Result<Self, Error> {
        self.intake.read(input, path, &mut self.store)?;
        Ok(self)
    }

    /// The labels. It is an error if there are none.
    pub fn finish(mut self) -> Result<FrameLabels, Error> {
        let (catalog, dimension, report) = self.intake.finish()?;
        self.store.shrink_to_fit();
        Ok(FrameLabels {
            catalog,
            store: self.store,
            dimension,
            report,
        })
    }
}
