//! Errors and warnings as a compiler shows them.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use logitkit::mlf::{Cause, Error, Severity, printable};

use crate::input::without_progress;
use crate::names::Names;

/// Shows a fault on standard error.
pub fn tell(severity: Severity, error: &Error) {
    say(&render(severity, error, Names(None), &Renderer::styled()));
}

/// Shows a remark that has no place in a file on standard error.
pub fn note(text: &str) {
    say(&Renderer::styled().render(&[Group::with_title(Level::NOTE.primary_title(text))]));
}

fn say(text: &str) {
    // If standard error is closed, there is nobody left to tell.
    without_progress(|| writeln!(anstream::stderr(), "{text}")).ok();
}

pub fn render(severity: Severity, error: &Error, names: Names, renderer: &Renderer) -> String {
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(error.cause().to_string()));
    if let Some(path) = error.path() {
        let path = path.to_string_lossy();
        let line = error.line().map(|line| line as usize);
        group = match (line, error.column(), error.source_line()) {
            (Some(line), Some(column), Some(source)) => {
                let (before, after) = source.split_at(source.len().min(column - 1));
                let decode = |part| {
                    names
                        .text(part)
                        .unwrap_or_else(|_| String::from_utf8_lossy(part))
                };
                let (before, after) = (decode(before), decode(after));
                let length = after.find([' ', '\t']).unwrap_or(after.len());
                let field = AnnotationKind::Primary.span(before.len()..before.len() + length);
                let snippet = Snippet::source(before.into_owned() + &after);
                group.element(snippet.path(path).line_start(line).annotation(field))
            }
            (Some(line), Some(column), None) => {
                group.element(Origin::path(path).line(line).char_column(column))
            }
            _ => group.element(Origin::path(path)),
        };
    }
    if let Some(pattern) = error.pattern() {
        let pattern = names.bytes(pattern).unwrap_or(pattern.into());
        group = group.element(Level::NOTE.message(format!("in \"{}\"", printable(&pattern))));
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
        Cause::NoClassId => "give a state list with --states; `mlf states` makes one",
        Cause::LateStart(_) | Cause::Gap(_) => "--fill-gaps gives a class to unlabelled frames",
        Cause::ShorterThanFrame => "see --frame-ms, --time-unit and --drop-short",
        Cause::TooManyFrames => "see --frame-ms and --time-unit",
        Cause::SeveralAlternatives => "choose one with --alternative; the first is 0",
        Cause::RepeatedKey { .. } | Cause::NoKeySelected(_) => {
            "--key sets how a pattern becomes a key"
        }
        _ => return None,
    })
}

/// `1 error`, `2 errors`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
