//! The `mlf` command: checks, summarises, converts and scores HTK label files.

mod args;
mod chart;
mod check;
mod convert;
mod diagnostics;
mod frames;
mod input;
mod score;
mod stats;

use std::process::ExitCode;

use clap::Parser;
use logitkit::mlf::{Cause, Severity};

use args::Command;
use diagnostics::{is_closed_pipe, tell};

fn main() -> ExitCode {
    let command = Command::parse();
    let success = |()| ExitCode::SUCCESS;
    let outcome = match &command {
        Command::Check(args) => check::run(args),
        Command::Stats(args) => stats::run(args).map(success),
        Command::States(args) => stats::states(args).map(success),
        Command::Frames(args) => frames::run(args).map(success),
        Command::Score(args) => score::run(args).map(success),
        Command::Convert(args) => convert::run(args).map(success),
    };
    outcome.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        tell(Severity::Error, &error, command.reading().encoding);
        match error.cause() {
            Cause::BadOption(_) => ExitCode::from(2),
            _ => ExitCode::FAILURE,
        }
    })
}
