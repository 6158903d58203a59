//! `mlf check`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use annotate_snippets::Renderer;
use anstream::{AutoStream, ColorChoice};
use logitkit::mlf::{Cause, Checker, Encoding, Error, Severity};

use crate::args::CheckArgs;
use crate::diagnostics::{count, is_closed_pipe, note, render, tell_report, units};
use crate::input::{label_files, without_progress};

pub fn run(args: &CheckArgs) -> Result<ExitCode, Error> {
    let CheckArgs {
        reading, framing, ..
    } = args;
    let options = framing.options(reading)?;
    let mut checker = if args.frames || framing.is_given() {
        Checker::for_frames(&options)
    } else {
        Checker::for_selection(reading.selection(&options))
    };

    let mut findings = Findings::new(reading.encoding);
    for input in label_files(&args.files, false) {
        match input {
            Ok(input) => {
                checker.check_input(input, |severity, error| findings.add(severity, &error))
            }
            Err(error) => findings.add(Severity::Error, &error),
        }
    }
    tell_report(checker.report(), reading.encoding);
    let units = match units(checker.report()).join(" and ") {
        units if units.is_empty() => units,
        units => format!("; times in {units}"),
    };
    for error in checker.finish() {
        // That nothing was loaded goes without saying after the faults that caused it.
        if findings.errors == 0 || !matches!(error.cause(), Cause::NothingLoaded) {
            findings.add(Severity::Error, &error);
        }
    }

    let Findings {
        errors,
        warnings,
        written,
        mut output,
        ..
    } = findings;
    match written.and_then(|()| output.flush()).map_err(Error::from) {
        Ok(()) => note(&format!(
            "{}, {}{units}",
            count(errors, "error"),
            count(warnings, "warning")
        )),
        Err(error) if is_closed_pipe(&error) => {}
        Err(error) => return Err(error),
    }
    Ok(ExitCode::from(u8::from(
        errors > 0 || args.strict && warnings > 0,
    )))
}

/// Counts the findings, and prints them for as long as anyone reads them.
struct Findings {
    encoding: Option<Encoding>,
    renderer: Renderer,
    output: BufWriter<AutoStream<io::Stdout>>,
    written: io::Result<()>,
    errors: u64,
    warnings: u64,
}

impl Findings {
    fn new(encoding: Option<Encoding>) -> Self {
        let stdout = io::stdout();
        let is_plain = AutoStream::choice(&stdout) == ColorChoice::Never;
        let capacity = if stdout.is_terminal() { 0 } else { 128 << 10 };
        Self {
            encoding,
            renderer: if is_plain {
                Renderer::plain()
            } else {
                Renderer::styled()
            },
            output: BufWriter::with_capacity(capacity, AutoStream::always(stdout)),
            written: Ok(()),
            errors: 0,
            warnings: 0,
        }
    }

    fn add(&mut self, severity: Severity, error: &Error) {
        match severity {
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
        }
        if self.written.is_ok() {
            let text = render(severity, error, self.encoding, &self.renderer);
            self.written = without_progress(|| writeln!(self.output, "{text}\n"));
        }
    }
}
