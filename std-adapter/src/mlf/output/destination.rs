//! Standard output, a stream, or files that appear whole or not at all.

use std::fmt;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use flate2::{Compression, write::GzEncoder};

use super::draft::Draft;
use super::replace::{Target, replace};
use super::terminal::guarded;
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::key::has_extension;

/// Where a result goes.
pub enum Output<'a> {
    /// Standard output. If it is a terminal, control characters are shown as octal escapes.
    Stdout,
    /// Any writer, which needs no buffering.
    Writer(&'a mut dyn Write),
    /// A file, or a folder for a format that has a file an entry.
    ///
    /// A file appears whole or not at all, so it may be one of the inputs. One that exists keeps its
    /// owner, its mode and the symbolic links to it, or else is refused. A device, a pipe or
    /// `/dev/stdout` is written to, and never replaced. A file named `*.gz` is zipped.
    Path(&'a Path),
}

impl Output<'_> {
    /// Hands `write` a buffered writer. If it fails or writes nothing, no file is touched.
    pub fn write<T>(
        self,
        write: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.write_or_refuse(|output| write(output).map(|result| (result, true)))
    }

    /// As [`write`](Self::write), where `write` also says whether it wrote anything worth a file.
    pub(in crate::mlf) fn write_or_refuse<T>(
        self,
        write: impl FnOnce(&mut dyn Write) -> Result<(T, bool), Error>,
    ) -> Result<T, Error> {
        let path = match self {
            Self::Stdout => return Ok(buffered(guarded(io::stdout()), write)?.0),
            Self::Writer(output) => return Ok(buffered(output, write)?.0),
            Self::Path(path) => path,
        };
        let to_path = || match Target::of(path)? {
            Target::Stream(output) => Ok(buffered(output, write)?.0),
            Target::File(file) => {
                let mut draft = Draft::new(file.folder());
                let (result, is_worth_it) = write(&mut draft)?;
                if !is_worth_it || draft.len() == 0 {
                    return Err(Error::from(Cause::NothingToWrite).in_file(path));
                }
                if has_extension(path.as_os_str().as_encoded_bytes(), &["gz"]) {
                    let mut zipped =
                        GzEncoder::new(Draft::new(file.folder()), Compression::default());
                    draft.copy(0..draft.len(), &mut zipped)?;
                    draft = zipped.finish()?;
                }
                let whole = 0..draft.len();
                replace(&mut draft, vec![(file, whole)]).map(|()| result)
            }
        };
        to_path().map_err(|error| match (error.cause(), error.path()) {
            (Cause::Io(_), None) => error.in_file(path),
            _ => error,
        })
    }

    /// A folder for a draft: if it can be, on the same file system as the result.
    pub(in crate::mlf) fn scratch_folder(&self) -> PathBuf {
        let path = match self {
            Self::Path(path) => std::path::absolute(path).ok(),
            _ => None,
        };
        let path = path.filter(|path| !path.starts_with("/dev") && !path.starts_with("/proc"));
        let folder = path
            .as_ref()
            .and_then(|path| path.ancestors().find(|it| it.is_dir()));
        folder.map_or_else(std::env::temp_dir, Path::to_owned)
    }
}

/// Whether `path` is there to be written to, as a device or a descriptor is.
pub fn is_stream(path: &Path) -> bool {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => matches!(Target::of(path), Ok(Target::Stream(_))),
        found => found.is_ok_and(|found| !found.is_dir()),
    }
}

/// Makes a file under `folder` of each part of `draft`, as [`Output::Path`] makes one.
pub fn write_files(
    folder: &Path,
    draft: &mut Draft,
    parts: Vec<(PathBuf, Range<u64>)>,
) -> Result<(), Error> {
    if parts.is_empty() {
        return Err(Error::from(Cause::NothingToWrite).in_file(folder));
    }
    let mut files = Vec::new();
    for (name, part) in parts {
        let path = folder.join(name);
        let target =
            fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| Target::of(&path));
        match target.map_err(|error| Error::io(error, &path))? {
            Target::File(file) => files.push((file, part)),
            Target::Stream(output) => {
                buffered(output, |mut output| Ok(draft.copy(part, &mut output)?))?
            }
        }
    }
    replace(draft, files)
}

fn buffered<T>(
    output: impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut output = BufWriter::with_capacity(128 << 10, output);
    let result = write(&mut output)?;
    output.flush()?;
    Ok(result)
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("Stdout"),
            Self::Writer(_) => f.write_str("Writer"),
            Self::Path(path) => f.debug_tuple("Path").field(path).finish(),
        }
    }
}
