//! `mlf check`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use annotate_snippets::Renderer;
use anstream::{AutoStream, ColorChoice};
use logitkit::mlf::{Cause, Checker, Error, Severity};

use crate::args::CheckArgs;
use crate::diagnostics::{count, note, render};
use crate::input::{Input, without_progress};
use crate::is_closed_pipe;
use crate::names::Names;

pub fn run(args: &CheckArgs) -> Result<ExitCode, Error> {
    let CheckArgs {
        reading, framing, ..
    } = args;
    let options = framing.options(reading)?;
    let for_frames = args.frames
        || framing.is_given()
        || reading.scp.is_some()
        || reading.level.is_some()
        || reading.alternative.is_some();
    let mut checker = if for_frames {
        Checker::for_frames(&options)
    } else {
        Checker::new(options.read)
    };

    let mut findings = Findings::new(reading.names());
    for path in &args.files {
        match Input::open(path) {
            Ok(input) => checker.check(input, Input::name(path), |severity, error| {
                findings.add(severity, &error)
            }),
            Err(error) => findings.add(Severity::Error, &error),
        }
    }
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
            "{}, {}",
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
    names: Names,
    renderer: Renderer,
    output: BufWriter<AutoStream<io::Stdout>>,
    written: io::Result<()>,
    errors: u64,
    warnings: u64,
}

impl Findings {
    fn new(names: Names) -> Self {
        let stdout = io::stdout();
        let is_plain = AutoStream::choice(&stdout) == ColorChoice::Never;
        let capacity = if stdout.is_terminal() { 0 } else { 128 << 10 };
        Self {
            names,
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
            let text = render(severity, error, self.names, &self.renderer);
            self.written = without_progress(|| writeln!(self.output, "{text}\n"));
        }
    }
}
