//! Where results go: standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use logitkit::mlf::{Cause, Error};
use tempfile::NamedTempFile;

/// Runs `write` on the file at `path`, or without one on standard output.
pub fn write_to(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let Some(path) = path else {
        return buffered(io::stdout().lock(), write);
    };
    replace(path, write).map_err(|error| match (error.cause(), error.path()) {
        (Cause::Io(_), None) => error.in_file(path),
        _ => error,
    })
}

fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe is there to be written to, not replaced.
    if existing
        .as_ref()
        .is_some_and(|metadata| !metadata.is_file())
    {
        return buffered(File::create(path)?, write);
    }
    // Through a symbolic link, it is the target that is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    // Created in the ordinary way, so that it gets the ordinary permissions.
    let draft: NamedTempFile = tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(&path), |draft| {
            File::create_new(draft)
        })?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    buffered(draft.as_file(), write)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map_err(io::Error::from)?;
    Ok(())
}

fn buffered(
    output: impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut output = BufWriter::with_capacity(128 << 10, output);
    write(&mut output)?;
    Ok(output.flush()?)
}
