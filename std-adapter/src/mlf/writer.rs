//! Writes master label files that read back equal.

use std::io::{BufWriter, Write};

use super::text::syntax::{BYTE_ORDER_MARK, HEADER, Head, is_like_pattern};
use super::{Cause, Definition, Directive, Entry, Error, Label, Search};

/// Writes a master label file in HTK's layout. Read with escapes on, it gives equal definitions,
/// except that every entry has its dot and at least one alternative.
///
/// ```
/// use logitkit::mlf::{Entry, Label, Writer};
///
/// let label = Label { start: Some(0.0), end: Some(3e5), name: "7".into(), ..Label::default() };
/// let mut writer = Writer::new(Vec::new())?;
/// writer.write_entry(&Entry::new("*/a.lab", vec![label]))?;
/// assert_eq!(writer.finish()?, b"#!MLF!#\n\"*/a.lab\"\n0 300000 '7'\n.\n");
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<W: Write> {
    output: BufWriter<W>,
    ascii_only: bool,
    /// The definition in hand, which is written only if all of it can be.
    text: Vec<u8>,
}

impl<W: Write> Writer<W> {
    /// Starts a file with its header. `output` needs no buffering.
    pub fn new(output: W) -> Result<Self, Error> {
        let mut output = BufWriter::with_capacity(128 << 10, output);
        output.write_all(HEADER)?;
        output.write_all(b"\n")?;
        Ok(Self {
            output,
            ascii_only: false,
            text: Vec::new(),
        })
    }

    /// Writes the non-ASCII bytes of names as octal escapes, as HTK does by default.
    #[must_use]
    pub fn ascii_only(mut self) -> Self {
        self.ascii_only = true;
        self
    }

    /// Writes an entry or a directive.
    pub fn write(&mut self, definition: &Definition) -> Result<(), Error> {
        match definition {
            Definition::Entry(entry) => self.write_entry(entry),
            Definition::Directive(directive) => self.write_directive(directive),
        }
    }

    /// Writes an entry. If it has a negative or infinite time, a NaN, or a pattern that no quotes
    /// can hold, that is an error and none of it is written.
    pub fn write_entry(&mut self, entry: &Entry) -> Result<(), Error> {
        let outcome = format_entry(&mut self.text, entry, self.ascii_only, false);
        self.emit(outcome, &entry.pattern)
    }

    /// As [`write_entry`](Self::write_entry), for an entry whose scores are
    /// [class ids](super::LabelLine::class_id). With decimals, frame labels would not take them.
    pub fn write_entry_with_class_ids(&mut self, entry: &Entry) -> Result<(), Error> {
        let outcome = format_entry(&mut self.text, entry, self.ascii_only, true);
        self.emit(outcome, &entry.pattern)
    }

    /// Writes a directive.
    pub fn write_directive(
        &mut self,
        Directive {
            pattern,
            search,
            directory,
        }: &Directive,
    ) -> Result<(), Error> {
        let outcome = format_head(
            &mut self.text,
            &Head {
                pattern,
                directive: Some((*search, directory)),
            },
        );
        self.emit(outcome, pattern)
    }

    fn emit(&mut self, outcome: Result<(), Cause>, pattern: &[u8]) -> Result<(), Error> {
        outcome.map_err(|cause| Error::from(cause).in_entry(pattern))?;
        Ok(self.output.write_all(&self.text)?)
    }

    /// Flushes the output and returns it.
    pub fn finish(mut self) -> Result<W, Error> {
        self.output.flush()?;
        Ok(self
            .output
            .into_inner()
            .map_err(|error| error.into_error())?)
    }
}

fn format_entry(
    text: &mut Vec<u8>,
    entry: &Entry,
    ascii_only: bool,
    class_ids: bool,
) -> Result<(), Cause> {
    format_head(
        text,
        &Head {
            pattern: &entry.pattern,
            directive: None,
        },
    )?;
    for (index, labels) in entry.alternatives.iter().enumerate() {
        if index > 0 {
            text.extend(b"///\n");
        }
        for label in labels {
            format_label(text, label, ascii_only, class_ids)?;
        }
    }
    text.extend(b".\n");
    Ok(())
}

/// Replaces `text` with the first line of a definition. Patterns have no escapes, so it tries each
/// kind of quote until the line reads back.
fn format_head(text: &mut Vec<u8>, head: &Head<'_>) -> Result<(), Cause> {
    for [first, second] in [*b"\"\"", *b"\"'", *b"'\"", *b"''"] {
        text.clear();
        text.extend([&[first], head.pattern, &[first]].into_iter().flatten());
        if let Some((search, directory)) = head.directive {
            let arrow = if search == Search::BaseName {
                b" -> "
            } else {
                b" => "
            };
            text.extend(
                [&arrow[..], &[second], directory, &[second]]
                    .into_iter()
                    .flatten(),
            );
        }
        if memchr::memchr3(b'\n', b'\r', 0, text).is_none()
            && Head::parse(text).is_ok_and(|read| read == *head)
        {
            text.push(b'\n');
            return Ok(());
        }
    }
    Err(Cause::Unwritable(
        "a pattern or directory with a line break, a NUL, or both kinds of quote before blanks",
    ))
}

fn format_label(
    text: &mut Vec<u8>,
    label: &Label,
    ascii_only: bool,
    class_ids: bool,
) -> Result<(), Cause> {
    match (label.start, label.end) {
        (Some(start), _) => format_time(text, start)?,
        (None, Some(_)) => text.extend(b"-1 "),
        (None, None) => {}
    }
    if let Some(end) = label.end {
        format_time(text, end)?;
    }
    let higher = label.levels.iter().map(|level| (&level.name, level.score));
    for (name, score) in std::iter::once((&label.name, label.score)).chain(higher) {
        format_name(text, name, could_be_misread(name), ascii_only);
        text.push(b' ');
        if let Some(score) = score {
            match score as u32 {
                id if class_ids && f64::from(id) == score => {
                    text.extend(itoa::Buffer::new().format(id).as_bytes())
                }
                _ => format_score(text, score)?,
            }
            text.push(b' ');
        }
    }
    text.pop();
    text.push(b'\n');
    Ok(())
}

fn format_time(text: &mut Vec<u8>, time: f64) -> Result<(), Cause> {
    if !(0.0..f64::INFINITY).contains(&time) {
        return Err(Cause::Unwritable(
            "a time that is negative, infinite or NaN",
        ));
    }
    match time as i64 {
        whole if whole as f64 == time => text.extend(itoa::Buffer::new().format(whole).as_bytes()),
        _ => write!(text, "{time}").map_err(Cause::Io)?,
    }
    text.push(b' ');
    Ok(())
}

/// Six decimals as in HTK, and more where the value needs them.
fn format_score(text: &mut Vec<u8>, score: f64) -> Result<(), Cause> {
    if score.is_nan() {
        return Err(Cause::Unwritable("a score that is NaN"));
    }
    if score.is_infinite() {
        // `inf` would be a name; this is a number that overflows.
        text.extend(if score < 0.0 {
            &b"-1e999"[..]
        } else {
            b"1e999"
        });
        return Ok(());
    }
    let mut buffer = zmij::Buffer::new();
    let shortest = buffer.format_finite(score).as_bytes();
    text.extend(shortest);
    let decimals = shortest
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    if shortest[..shortest.len() - decimals].ends_with(b".") {
        text.extend(std::iter::repeat_n(b'0', 6_usize.saturating_sub(decimals)));
    }
    Ok(())
}

/// Whether this reader or HTK's could take the bare name for something else.
fn could_be_misread(name: &[u8]) -> bool {
    needs_quotes_anywhere(name)
        || matches!(
            name,
            [b'0'..=b'9'] | [b'0'..=b'9' | b'+' | b'-', .., b'0'..=b'9']
        )
        || matches!(name, [b'.' | b'"' | b'\'', ..] | b"///")
        || name.starts_with(HEADER)
        || is_like_pattern(name, b"")
}

/// Whether the bare name would not even be one field.
pub(super) fn needs_quotes_anywhere(name: &[u8]) -> bool {
    name.is_empty()
        || name.starts_with(BYTE_ORDER_MARK)
        // At the start of a file, these would announce UTF-16.
        || matches!(name, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
        || name.iter().any(|&byte| super::text::is_blank(byte))
}

pub(super) fn format_name(text: &mut Vec<u8>, name: &[u8], quoted: bool, ascii_only: bool) {
    let quote = quoted.then_some(b'\'');
    text.extend(quote);
    for &byte in name {
        if byte.is_ascii_control() || ascii_only && !byte.is_ascii() {
            text.extend([
                b'\\',
                b'0' + (byte >> 6),
                b'0' + (byte >> 3 & 7),
                b'0' + (byte & 7),
            ]);
        } else if byte == b'\\' || Some(byte) == quote {
            text.extend([b'\\', byte]);
        } else {
            text.push(byte);
        }
    }
    text.extend(quote);
}
