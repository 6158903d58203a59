//! `mlf convert`.

mod ctm;
mod entries;
mod jsonl;
mod mlf;
mod textgrid;

use std::io::{self, IsTerminal};
use std::path::Path;

use logitkit::mlf::{Cause, Error};

use crate::args::{ConvertArgs, Format};
use crate::frames;
use crate::output::write_to;
use entries::export;

pub fn run(args: &ConvertArgs) -> Result<(), Error> {
    let path = args
        .output
        .as_deref()
        .filter(|&path| path != Path::new("-"));
    let to_terminal = path.is_none() && io::stdout().is_terminal();
    let refuse = |reason| Err(Cause::BadOption(reason).into());
    match args.to {
        format if format != Format::Mlf && args.ascii => refuse("--ascii is only for --to mlf"),
        Format::CntkBinary if to_terminal => {
            refuse("the binary form is not for a terminal: give a file with -o")
        }
        Format::CntkBinary => {
            let labels = frames::load(
                std::slice::from_ref(&args.file),
                &args.reading,
                &args.framing,
            )?;
            write_to(path, |output| labels.write_binary(output))
        }
        _ if args.framing.is_given() => refuse(
            "--states, --dimension, --fill-gaps and --drop-short are only for --to cntk-binary",
        ),
        Format::Mlf => write_to(path, |output| {
            export(args, to_terminal, mlf::Mlf::new(output, args.ascii)?)
        }),
        Format::Jsonl => write_to(path, |output| {
            export(args, to_terminal, jsonl::Jsonl::new(output))
        }),
        Format::Ctm => write_to(path, |output| {
            export(args, to_terminal, ctm::Ctm::new(output))
        }),
        Format::Textgrid => export(args, false, textgrid::TextGrids::new(path, &args.reading)?),
    }
}

/// Appends a time in seconds, with every digit that it needs and no exponent.
fn push_seconds(text: &mut String, ticks: f64) {
    let seconds = ticks / logitkit::mlf::TICKS_PER_SECOND;
    match zmij::Buffer::new().format(seconds) {
        shortest if shortest.contains('e') => text.push_str(&seconds.to_string()),
        shortest => text.push_str(shortest),
    }
}
