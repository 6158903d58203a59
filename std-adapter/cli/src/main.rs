//! The `mlf` command: checks, summarises and converts HTK label files.

mod args;
mod check;
mod convert;
mod diagnostics;
mod frames;
mod input;
mod names;
mod output;
mod stats;
mod tally;
mod walk;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use logitkit::mlf::{Cause, Error, Severity};

use args::Command;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(args) => return check::run(&args).unwrap_or_else(fail),
        Command::Stats(args) => stats::run(&args),
        Command::States(args) => stats::states(&args),
        Command::Frames(args) => frames::run(&args),
        Command::Convert(args) => convert::run(&args),
    };
    outcome.map_or_else(fail, |()| ExitCode::SUCCESS)
}

fn fail(error: Error) -> ExitCode {
    if is_closed_pipe(&error) {
        return ExitCode::SUCCESS;
    }
    diagnostics::tell(Severity::Error, &error);
    match error.cause() {
        Cause::BadOption(_) => ExitCode::from(2),
        _ => ExitCode::FAILURE,
    }
}

/// Whether whoever reads the results has seen enough, as `head` does.
fn is_closed_pipe(error: &Error) -> bool {
    matches!(error.cause(), Cause::Io(error) if error.kind() == ErrorKind::BrokenPipe)
}
