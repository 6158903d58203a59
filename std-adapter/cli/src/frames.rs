//! `mlf frames`.

use std::io::Write;
use std::path::PathBuf;

use logitkit::mlf::{Cause, Error, FrameLabels, FrameLoader, Severity};

use crate::args::{FramesArgs, Framing, Reading};
use crate::diagnostics::{count, note, tell};
use crate::input::Input;
use crate::output::write_to;

pub fn run(args: &FramesArgs) -> Result<(), Error> {
    let labels = load(&args.files, &args.reading, &args.framing)?;
    let keys = labels.iter().map(|utterance| {
        let key = args.reading.names().bytes(utterance.key());
        let key = key.and_then(
            |key| match key.iter().any(|byte| b"\t\n\r".contains(byte)) {
                true => Err(Cause::Unwritable(
                    "a key with a tab or a line break in a table",
                )),
                false => Ok(key),
            },
        );
        key.map_err(|cause| Error::from(cause).in_entry(utterance.key()))
    });
    let keys: Vec<_> = keys.collect::<Result<_, _>>()?;

    write_to(None, |output| {
        let mut line = Vec::new();
        let mut digits = itoa::Buffer::new();
        for (key, utterance) in keys.iter().zip(labels.iter()) {
            line.clear();
            line.extend_from_slice(key);
            write!(line, "\t{}", utterance.frame_count())?;
            for run in utterance.runs() {
                line.push(if run.start == 0 { b'\t' } else { b' ' });
                line.extend(digits.format(run.class).bytes());
                line.push(b':');
                line.extend(digits.format(run.frames).bytes());
            }
            line.push(b'\n');
            output.write_all(&line)?;
        }
        Ok(())
    })
}

/// Loads frame labels, and tells the user what was left out.
pub fn load(files: &[PathBuf], reading: &Reading, framing: &Framing) -> Result<FrameLabels, Error> {
    let options = framing.options(reading)?;
    let mut loader = FrameLoader::new(&options);
    for path in files {
        loader = loader.read(Input::open(path)?, Input::name(path))?;
    }
    let labels = loader.finish()?;
    let report = labels.report();
    for error in report.skipped.iter().chain(&report.mismatches) {
        tell(Severity::Warning, error);
    }
    if !report.skipped.is_empty() {
        note(&format!(
            "skipped {}",
            count(report.skipped.len() as u64, "faulty utterance")
        ));
    }
    if report.dropped > 0 {
        note(&format!(
            "dropped {} too short for a frame",
            count(report.dropped, "label")
        ));
    }
    Ok(labels)
}
