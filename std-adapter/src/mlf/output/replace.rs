//! Puts a draft in the place of files.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::draft::Draft;
use super::terminal::guarded;
use crate::mlf::error::Error;

/// What a path to be written stands for.
pub enum Target {
    /// A device, a pipe or an open descriptor, which is there to be written to.
    Stream(Box<dyn Write>),
    File(Replacement),
}

/// A regular file, or a name that is free.
pub struct Replacement {
    /// Past any symbolic links, so that those go on pointing at it.
    pub path: PathBuf,
    existing: Option<Metadata>,
}

impl Target {
    /// Refuses a file that the user may not write, though its folder would let it be replaced.
    pub fn of(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let mut path = std::path::absolute(path)?;
        let append = |path| File::options().append(true).open(path);
        // The look-up above has shown that the links do not go round in a circle.
        loop {
            let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
            if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
            {
                // Opened anew, a descriptor of ours would not share its place in the file.
                return Ok(Self::Stream(
                    match path.file_name().and_then(|name| name.to_str()) {
                        Some("1") => guarded(io::stdout()),
                        Some("2") => guarded(io::stderr()),
                        _ => guarded(append(path)?),
                    },
                ));
            }
            let Ok(link) = fs::read_link(&path) else {
                break;
            };
            path = folder.join(link);
        }
        match &existing {
            Some(found) if !found.is_file() => return Ok(Self::Stream(guarded(append(path)?))),
            Some(found) if found.permissions().readonly() => {
                return Err(ErrorKind::PermissionDenied.into());
            }
            Some(_) => drop(append(path.clone())?),
            None => {}
        }
        Ok(Self::File(Replacement { path, existing }))
    }
}

impl Replacement {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Writes a part of `draft` beside the file.
    fn stage(&self, draft: &mut Draft, part: Range<u64>) -> io::Result<TempPath> {
        // Created in the ordinary way, so that a new file gets the ordinary permissions.
        let staged =
            tempfile::Builder::new().make_in(self.folder(), |path| File::create_new(path))?;
        if let Some(existing) = &self.existing {
            keep_owner(staged.as_file(), existing)?;
            staged.as_file().set_permissions(existing.permissions())?;
        }
        let mut output = BufWriter::with_capacity(128 << 10, staged.as_file());
        draft.copy(part, &mut output)?;
        output.into_inner()?;
        // A crash must not leave an empty file where there was a full one.
        if self.existing.is_some() {
            staged.as_file().sync_all()?;
        }
        Ok(staged.into_temp_path())
    }
}

/// Gives each file its part of `draft`. None is replaced until all have been written out, and an
/// interrupt waits until that is over.
pub fn replace(draft: &mut Draft, files: Vec<(Replacement, Range<u64>)>) -> Result<(), Error> {
    let _undisturbed = hold_interrupts()?;
    let stage = |(file, part): (Replacement, _)| match file.stage(draft, part) {
        Ok(staged) => Ok((staged, file)),
        Err(error) => Err(Error::io(error, &file.path)),
    };
    for (staged, file) in files
        .into_iter()
        .map(stage)
        .collect::<Result<Vec<_>, _>>()?
    {
        // Where case does not count, two new names can turn out to be one.
        let outcome = match file.existing {
            Some(_) => staged.persist(&file.path),
            None => staged.persist_noclobber(&file.path),
        };
        outcome.map_err(|error| Error::io(error.into(), &file.path))?;
    }
    Ok(())
}

#[cfg(unix)]
fn keep_owner(file: &File, existing: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let (new, owner) = (file.metadata()?, (existing.uid(), existing.gid()));
    if (new.uid(), new.gid()) == owner {
        return Ok(());
    }
    fchown(file, Some(owner.0), Some(owner.1)).map_err(|error| {
        io::Error::new(
            error.kind(),
            "it would lose its owner or group: write to another file",
        )
    })
}

/// Keeps the signals that end a process from this thread, until the result is dropped.
#[cfg(unix)]
fn hold_interrupts() -> io::Result<impl Drop> {
    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use nix::sys::signal::{SigSet, SigmaskHow};

    struct Held(SigSet);

    impl Drop for Held {
        fn drop(&mut self) {
            self.0.thread_set_mask().ok();
        }
    }

    let signals = SIGHUP | SIGINT | SIGQUIT | SIGTERM;
    Ok(Held(signals.thread_swap_mask(SigmaskHow::SIG_BLOCK)?))
}

#[cfg(not(unix))]
fn keep_owner(_file: &File, _existing: &Metadata) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn hold_interrupts() -> io::Result<impl Sized> {
    Ok(())
}
