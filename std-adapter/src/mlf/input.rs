//! What is to be read: a file, the label files of a folder, or any other bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;

use super::cause::Cause;
use super::error::Error;
use super::key::{SIGNALS, has_extension};

/// In a folder, a file with one of these extensions is a label file, whatever it holds.
const LABELS: &[&str] = &["ctm", "lab", "mlf", "phn", "rec", "textgrid", "wrd"];
const BACKUPS: &[&str] = &["bak", "old", "orig", "swp", "tmp"];

/// The bytes of one label file, and what to call it.
///
/// ```no_run
/// use logitkit::mlf::{Input, ReadOptions, Reader};
///
/// for input in Input::all(["train.mlf.gz", "grids"]) {
///     let mut reader = Reader::from_input(input?, ReadOptions::default());
///     if reader.is_meant()? {
///         println!("{} entries", reader.count());
///     }
/// }
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug)]
pub struct Input<R> {
    bytes: R,
    pub(super) name: Name,
}

/// What is known of an input without reading it.
#[derive(Debug, Clone, Default)]
pub(super) struct Name {
    pub path: PathBuf,
    /// The pattern of its entry, if the file itself gives none.
    pub pattern: Vec<u8>,
    pub is_gzip: bool,
    pub is_from_folder: bool,
}

impl Name {
    /// Whether only its content can tell that it is meant to be read.
    pub fn is_doubtful(&self) -> bool {
        self.is_from_folder && !has_extension(&self.pattern, LABELS)
    }
}

impl<R> Input<R> {
    /// Takes `bytes` as they are. `path` is never opened: it names the input in errors, and its
    /// last component names the entry of a file that has no patterns or keys.
    pub fn new(bytes: R, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let pattern = path.file_name().unwrap_or_default().as_encoded_bytes();
        let name = Name {
            path: path.to_owned(),
            pattern: pattern.to_vec(),
            is_gzip: false,
            is_from_folder: false,
        };
        Self { bytes, name }
    }

    /// Has the bytes unzipped as they are read, if the path ends in `.gz`.
    #[must_use]
    pub fn unzip_by_name(mut self) -> Self {
        if !self.name.is_gzip && has_extension(&self.name.pattern, &["gz"]) {
            self.name.is_gzip = true;
            self.name.pattern.truncate(self.name.pattern.len() - 3);
        }
        self
    }

    /// What the input is called in errors.
    pub fn path(&self) -> &Path {
        &self.name.path
    }

    /// The same input with its bytes wrapped, to show progress for instance.
    pub fn map<S>(self, wrap: impl FnOnce(R) -> S) -> Input<S> {
        Input::named(wrap(self.bytes), self.name)
    }

    pub(super) fn named(bytes: R, name: Name) -> Self {
        Self { bytes, name }
    }
}

impl<R: Read> Input<R> {
    /// So that what reads it is compiled once, in this crate. The name goes with the result.
    pub(super) fn as_dyn(&mut self) -> Input<&mut dyn Read> {
        Input::named(&mut self.bytes, std::mem::take(&mut self.name))
    }

    /// The bytes, unzipped if need be.
    pub fn contents(self) -> Contents<R> {
        self.into_parts().0
    }

    pub(super) fn into_parts(self) -> (Contents<R>, Name) {
        let packing = match self.name.is_gzip {
            true => Packing::Gzip(Box::new(MultiGzDecoder::new(self.bytes))),
            false => Packing::Plain(self.bytes),
        };
        (Contents(packing), self.name)
    }
}

impl Input<File> {
    /// Opens a file, which is unzipped if its name ends in `.gz`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Name::of_file(path.as_ref()).open()
    }

    /// Opens each path in turn. A folder stands for the label files under it, in sorted order, and
    /// their paths within it name their entries.
    pub fn all(
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> impl Iterator<Item = Result<Self, Error>> {
        Name::all(paths).map(|name| name?.open())
    }
}

impl Name {
    fn of_file(path: &Path) -> Self {
        Input::new((), path).unzip_by_name().name
    }

    pub fn all(
        paths: impl IntoIterator<Item: AsRef<Path>>,
    ) -> impl Iterator<Item = Result<Self, Error>> {
        paths.into_iter().flat_map(|path| match path.as_ref() {
            folder if folder.is_dir() => Self::under(folder),
            file => vec![Ok(Self::of_file(file))],
        })
    }

    fn under(folder: &Path) -> Vec<Result<Self, Error>> {
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        let found = walk
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()));
        let mut names: Vec<_> = found
            .filter_map(|entry| match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    Self::within(entry.relative_path(), entry.path()).map(Ok)
                }
                Ok(_) => None,
                Err(error) => {
                    // A recording whose link is broken costs no labels.
                    let path = error.path().unwrap_or(folder);
                    let name = Self::within(path, path)?;
                    Some(Err(Error::io(error.into(), &name.path)))
                }
            })
            .collect();
        if names.is_empty() {
            names.push(Err(Error::from(Cause::NoLabelFiles).in_file(folder)));
        }
        names
    }

    /// The name of a file that is at `inner` within a folder, unless that shows it to hold no labels.
    fn within(inner: &Path, path: &Path) -> Option<Self> {
        let mut pattern = Vec::with_capacity(inner.as_os_str().len() + 2);
        pattern.push(b'*');
        for part in inner {
            pattern.push(b'/');
            pattern.extend(part.as_encoded_bytes());
        }
        let name = Self {
            path: path.to_owned(),
            pattern,
            is_gzip: false,
            is_from_folder: true,
        };
        let name = Input::named((), name).unzip_by_name().name;
        let has = |extensions| has_extension(&name.pattern, extensions);
        (has(LABELS) || !(has(SIGNALS) || has(BACKUPS) || name.pattern.ends_with(b"~")))
            .then_some(name)
    }

    pub fn open(self) -> Result<Input<File>, Error> {
        match File::open(&self.path) {
            Ok(file) => Ok(Input::named(file, self)),
            Err(error) => Err(Error::io(error, &self.path)),
        }
    }
}

/// The bytes of an [`Input`], unzipped if need be.
#[derive(Debug)]
pub struct Contents<R>(Packing<R>);

#[derive(Debug)]
enum Packing<R> {
    Plain(R),
    Gzip(Box<MultiGzDecoder<R>>),
}

impl<R: Read> Read for Contents<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Packing::Plain(bytes) => bytes.read(buffer),
            Packing::Gzip(bytes) => bytes.read(buffer),
        }
    }
}
