//! Making and freeing the handle.

use std::ffi::{CStr, c_char};
use std::fs::File;
use std::io::Read;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use logitkit::mlf::{Cause, Error, FrameLabels, StateList};

use super::Labels;
use super::options::LabelOptions;
use crate::buffer::{input, required};
use crate::status::{Failure, Status, c_text};

/// Loads a master label file, as text or in CNTK's binary form.
///
/// With a null `state_list_path`, the field after each name is the class id. `options` may be
/// null too. Paths are UTF-8, or on Unix any bytes. Free the result with `logitkit_labels_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_open(
    mlf_path: *const c_char,
    state_list_path: *const c_char,
    options: Option<&LabelOptions>,
    labels: Option<&mut MaybeUninit<*mut Labels>>,
) -> Status {
    Status::of(|| {
        let mlf = required(open(mlf_path)?)?;
        load(mlf, open(state_list_path)?, options, labels)
    })
}

/// Like `logitkit_labels_open`, from the files' bytes, which it does not keep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_read(
    mlf: *const c_char,
    mlf_len: usize,
    state_list: *const c_char,
    state_list_len: usize,
    options: Option<&LabelOptions>,
    labels: Option<&mut MaybeUninit<*mut Labels>>,
) -> Status {
    Status::of(|| {
        let mlf = (input(mlf.cast::<u8>(), mlf_len)?, Path::new("mlf"));
        let states = (
            input(state_list.cast::<u8>(), state_list_len)?,
            Path::new("state list"),
        );
        load(
            mlf,
            (!state_list.is_null()).then_some(states),
            options,
            labels,
        )
    })
}

/// Frees the labels, and every text that came from them. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_labels_free(labels: Option<Box<Labels>>) {
    drop(labels);
}

/// The file at `path` with its name, or `None` for null.
unsafe fn open<'a>(path: *const c_char) -> Result<Option<(File, &'a Path)>, Failure> {
    if path.is_null() {
        return Ok(None);
    }
    let path = CStr::from_ptr(path);
    #[cfg(unix)]
    let path: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(path.to_bytes());
    #[cfg(not(unix))]
    let path = path.to_str().map_err(|error| Status::Io.because(error))?;
    let path = Path::new(path);
    let file = File::open(path).map_err(|error| Error::from(error).in_file(path))?;
    Ok(Some((file, path)))
}

fn load(
    (mlf, mlf_path): (impl Read, &Path),
    states: Option<(impl Read, &Path)>,
    options: Option<&LabelOptions>,
    labels: Option<&mut MaybeUninit<*mut Labels>>,
) -> Result<(), Failure> {
    let labels = required(labels)?;
    let mut options = options.copied().unwrap_or_default().to_rust()?;
    // Only the core is proven never to panic, so a fault in the reader becomes a status.
    let frames = catch_unwind(AssertUnwindSafe(|| {
        let states = states.map(|(list, path)| StateList::read(list, path, options.read));
        options.states = states.transpose()?;
        FrameLabels::read(mlf, mlf_path, &options)
    }))
    .map_err(|_| Status::Internal)??;
    labels.write(Box::into_raw(Box::new(Labels {
        skipped: frames.report().skipped.iter().map(c_text).collect(),
        states: options.states,
        frames,
    })));
    Ok(())
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.cause() {
            Cause::Io(_) => Status::Io,
            _ => Status::BadLabels,
        };
        status.because(error)
    }
}
