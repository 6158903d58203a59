//! Making and freeing the handle.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use logitkit::mlf::{Cause, Error, FrameLabels, FrameLoader, FrameOptions, Input, StateList};

use super::Labels;
use super::format::{LabelFormat, text};
use super::options::LabelOptions;
use crate::buffer::{input, required};
use crate::status::{Failure, Status, c_text};

/// Loads a label file in any format, gzipped if its name ends in `.gz`, or a folder of them.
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
    logitkit_labels_open_as(mlf_path, state_list_path, None, options, labels)
}

/// Like `logitkit_labels_open`, with what the file does not say of itself. `format` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_open_as(
    mlf_path: *const c_char,
    state_list_path: *const c_char,
    format: Option<&LabelFormat>,
    options: Option<&LabelOptions>,
    labels: Option<&mut MaybeUninit<*mut Labels>>,
) -> Status {
    Status::of(|| {
        let (mlf, states) = (required(path(mlf_path)?)?, path(state_list_path)?);
        load(format, options, labels, |options| {
            if let Some(path) = states {
                let list = Input::open(path)?.contents();
                options.states = Some(StateList::read(list, path, options.read)?);
            }
            FrameLabels::open_all([mlf], options)
        })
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
    logitkit_labels_read_as(
        mlf,
        mlf_len,
        state_list,
        state_list_len,
        None,
        options,
        labels,
    )
}

/// Like `logitkit_labels_read`, with what the file does not say of itself. `format` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_labels_read_as(
    mlf: *const c_char,
    mlf_len: usize,
    state_list: *const c_char,
    state_list_len: usize,
    format: Option<&LabelFormat>,
    options: Option<&LabelOptions>,
    labels: Option<&mut MaybeUninit<*mut Labels>>,
) -> Status {
    Status::of(|| {
        let name = format.map_or(Ok(None), |format| text(format.name))?;
        let mlf = Input::new(input(mlf.cast::<u8>(), mlf_len)?, name.unwrap_or("mlf"));
        let list = input(state_list.cast::<u8>(), state_list_len)?;
        load(format, options, labels, |options| {
            if !state_list.is_null() {
                options.states = Some(StateList::read(list, "state list", options.read)?);
            }
            FrameLoader::new(options)
                .read_input(mlf.unzip_by_name())?
                .finish()
        })
    })
}

/// Frees the labels, and every text that came from them. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_labels_free(labels: Option<Box<Labels>>) {
    drop(labels);
}

/// `None` for null.
unsafe fn path<'a>(path: *const c_char) -> Result<Option<&'a Path>, Failure> {
    if path.is_null() {
        return Ok(None);
    }
    let path = CStr::from_ptr(path);
    #[cfg(unix)]
    let path: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(path.to_bytes());
    #[cfg(not(unix))]
    let path = path.to_str().map_err(|error| Status::Io.because(error))?;
    Ok(Some(Path::new(path)))
}

unsafe fn load(
    format: Option<&LabelFormat>,
    options: Option<&LabelOptions>,
    labels: Option<&mut MaybeUninit<*mut Labels>>,
    read: impl FnOnce(&mut FrameOptions) -> Result<FrameLabels, Error>,
) -> Result<(), Failure> {
    let labels = required(labels)?;
    let mut options = options.copied().unwrap_or_default().to_rust()?;
    format.map_or(Ok(()), |format| format.apply(&mut options))?;
    // Only the core is proven never to panic, so a fault in the reader becomes a status.
    let frames =
        catch_unwind(AssertUnwindSafe(|| read(&mut options))).map_err(|_| Status::Internal)??;
    labels.write(Box::into_raw(Box::new(Labels {
        skipped: frames.report().skipped.iter().map(c_text).collect(),
        warnings: frames.report().warnings.iter().map(c_text).collect(),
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
