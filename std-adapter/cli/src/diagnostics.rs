//! Errors and warnings as a compiler shows them.

use std::io::{ErrorKind, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use logitkit::mlf::{
    Cause, Encoding, Error, Report, Severity, printable, printable_path, printable_text,
};

use crate::input::without_progress;

/// Shows a fault on standard error.
pub fn tell(severity: Severity, error: &Error, encoding: Option<Encoding>) {
    say(&render(severity, error, encoding, &Renderer::styled()));
}

/// Shows what was left out or changed, and what is in doubt.
pub fn tell_report(report: &Report, encoding: Option<Encoding>) {
    for error in [&report.warnings, &report.skipped, &report.mismatches]
        .into_iter()
        .flatten()
    {
        tell(Severity::Warning, error, encoding);
    }
    for (verb, number, noun, why) in [
        (
            "skipped",
            report.skipped.len() as u64,
            "faulty utterance",
            "",
        ),
        (
            "passed over",
            report.other_files,
            "file",
            " with no sign of labels",
        ),
        ("dropped", report.dropped, "label", " too short for a frame"),
        ("clipped", report.clipped, "overlap", ""),
        (
            "left out",
            report.lost_directives,
            "directive",
            ", which this format cannot hold",
        ),
        (
            "left out",
            report.lost_labels,
            "zero-length label",
            ", which Praat cannot hold",
        ),
        (
            "left out",
            report.lost_unnamed,
            "unnamed label",
            ", which Praat would show as a gap",
        ),
        (
            "left out",
            report.lost_entries,
            "empty transcription",
            ", which this format cannot hold",
        ),
    ] {
        if number > 0 {
            note(&format!("{verb} {}{why}", count(number, noun)));
        }
    }
}

/// The units that the times were taken in, if there were any times.
pub fn units(report: &Report) -> Vec<String> {
    let units = report.units.iter();
    units
        .map(|unit| unit.map_or("an unknown unit".into(), |it| it.to_string()))
        .collect()
}

/// Whether whoever reads the results has seen enough, as `head` does.
pub fn is_closed_pipe(error: &Error) -> bool {
    matches!(error.cause(), Cause::Io(error) if error.kind() == ErrorKind::BrokenPipe)
}

/// Shows a remark that has no place in a file on standard error.
pub fn note(text: &str) {
    say(&Renderer::styled().render(&[Group::with_title(Level::NOTE.primary_title(text))]));
}

fn say(text: &str) {
    // If standard error is closed, there is nobody left to tell.
    without_progress(|| writeln!(anstream::stderr(), "{text}")).ok();
}

pub fn render(
    severity: Severity,
    error: &Error,
    encoding: Option<Encoding>,
    renderer: &Renderer,
) -> String {
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(error.cause().to_string()));
    if let Some(path) = error.path() {
        let path = printable_path(path);
        let line = error.line().map(|line| line as usize);
        group = match (line, error.column(), error.source_line()) {
            (Some(line), Some(column), Some(source)) => {
                let (before, after) = source.split_at(source.len().min(column - 1));
                let decode = |part| match encoding.map(|it| it.decode(part)) {
                    Some(Ok(text)) => printable_text(text.as_bytes()),
                    _ => printable_text(part),
                };
                let (before, after) = (decode(before), decode(after));
                let length = after.find([' ', '\t']).unwrap_or(after.len());
                let field = AnnotationKind::Primary.span(before.len()..before.len() + length);
                let snippet = Snippet::source(before + &after);
                group.element(snippet.path(path).line_start(line).annotation(field))
            }
            (Some(line), Some(column), None) => {
                group.element(Origin::path(path).line(line).char_column(column))
            }
            _ => group.element(Origin::path(path)),
        };
    }
    if let Some(pattern) = error.pattern() {
        group = group.element(Level::NOTE.message(format!("in \"{}\"", printable(pattern))));
    }
    if let Some(help) = help(error.cause()) {
        group = group.element(Level::HELP.message(help));
    }
    renderer.render(&[group])
}

/// The flags that bear on a fault.
fn help(cause: &Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::AllSkipped(first) => return help(first.cause()),
        Cause::LineTooLong(_) => "--max-line-bytes raises the limit",
        Cause::EntryTooLong(_) => "--max-entry-bytes raises the limit",
        Cause::TrailingBackslash => "--no-escapes takes backslashes as they stand",
        Cause::NotUtf8 | Cause::BackslashInCharacter => {
            "--encoding names it, as in --encoding shift_jis"
        }
        Cause::NotLabels(_) => "if it is a label file after all, --from names its format",
        Cause::UnknownUnit => {
            "see --frame-ms, --time-unit and --sample-rate, which is 1000 for milliseconds"
        }
        Cause::UnitChanged(_) => "--time-unit says what the times count",
        Cause::CellsOrWords => "--from tsv takes them as one name, and --from htk as HTK does",
        Cause::SeveralTiers(_) | Cause::TierChangesLevel(_) | Cause::NoSuchTier { .. } => {
            "--tier NAME chooses one"
        }
        Cause::ScatteredKey(_) => "`LC_ALL=C sort -s -k1,1` sorts it",
        Cause::Overlap => "--clip-overlaps ends a label where the next starts",
        Cause::SameFileName => "with --key path, the name of a TextGrid includes the directories",
        Cause::NoClassId => "give a state list with --states; `mlf states` makes one",
        Cause::LateStart(_) | Cause::Gap(_) => "--fill-gaps gives a class to unlabelled frames",
        Cause::ShorterThanFrame => "see --frame-ms, --time-unit and --drop-short",
        Cause::TooManyFrames => "see --frame-ms and --time-unit",
        Cause::SeveralAlternatives => "choose one with --alternative; the first is 0",
        Cause::NoReference(_) => {
            "entries pair by pattern, key or file name: --key base ignores directories, and --skip-bad leaves this one out"
        }
        Cause::RepeatedKey { .. } | Cause::SeveralReferences(_) | Cause::NoKeySelected(_) => {
            "--key sets how a pattern becomes a key"
        }
        _ => return None,
    })
}

/// `1 error`, `2 errors`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
