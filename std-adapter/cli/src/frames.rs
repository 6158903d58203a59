//! `mlf frames`.

use std::path::PathBuf;

use logitkit::mlf::{Error, FrameLabels, FrameLoader, Output};

use crate::args::{FramesArgs, Framing, Reading};
use crate::diagnostics::tell_report;
use crate::input::label_files;

pub fn run(args: &FramesArgs) -> Result<(), Error> {
    let labels = load(&args.files, &args.reading, &args.framing)?;
    Output::Stdout.write(|output| labels.write_table(output))
}

/// Loads frame labels, and tells the user what was left out.
pub fn load(files: &[PathBuf], reading: &Reading, framing: &Framing) -> Result<FrameLabels, Error> {
    let options = framing.options(reading)?;
    let mut loader = FrameLoader::new(&options);
    for input in label_files(files, false) {
        loader = loader.read_input(input?)?;
    }
    let labels = loader.finish()?;
    tell_report(labels.report(), reading.encoding);
    Ok(labels)
}
