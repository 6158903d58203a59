//! `mlf convert`.

use std::io::{self, IsTerminal};
use std::path::Path;

use logitkit::mlf::{Cause, Conversion, Error, Output, OutputFormat};

use crate::args::{ConvertArgs, To};
use crate::diagnostics::tell_report;
use crate::frames;
use crate::input::label_files;

pub fn run(args: &ConvertArgs) -> Result<(), Error> {
    let ConvertArgs {
        files,
        reading,
        framing,
        ..
    } = args;
    let path = args
        .output
        .as_deref()
        .filter(|&path| path != Path::new("-"));
    let output = path.map_or(Output::Stdout, Output::Path);
    let to_terminal = path.is_none() && io::stdout().is_terminal();
    let refuse = |reason| Err(Cause::BadOption(reason).into());
    let mut conversion = Conversion::new(match args.to {
        To::Mlf => OutputFormat::Mlf,
        To::Lab => OutputFormat::Lab,
        _ if args.ascii => return refuse("--ascii is only for --to mlf and --to lab"),
        To::Jsonl => OutputFormat::Jsonl,
        To::Ctm => OutputFormat::Ctm,
        To::Textgrid => OutputFormat::TextGrid,
        To::CntkBinary if to_terminal => {
            return refuse("the binary form is not for a terminal: give a file with -o");
        }
        To::CntkBinary => {
            let labels = frames::load(files, reading, framing)?;
            return output.write(|output| labels.write_binary(output));
        }
    });
    if framing.shapes_frames() {
        return refuse("--dimension, --fill-gaps and --drop-short are only for --to cntk-binary");
    }
    (conversion.ascii_only, conversion.grids_by_key) = (args.ascii, reading.key.is_some());
    let options = framing.options(reading)?;
    let report = conversion.run(
        label_files(files, to_terminal),
        reading.selection(&options),
        output,
    )?;
    tell_report(&report, reading.encoding);
    Ok(())
}
