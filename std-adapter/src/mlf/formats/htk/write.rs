//! Writes label files that read back equal.

use std::io::{self, BufWriter, Write};

use super::syntax::{HEADER, Opening, is_like_pattern};
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::stream::tape::Tape;
use crate::mlf::stream::transcription::{Definition, Directive, Entry, Label, Search};
use crate::mlf::text::number::{push_score, push_whole};
use crate::mlf::text::quoting::{needs_quotes_anywhere, push_name};

/// Writes a master label file in HTK's layout. Read as ticks with escapes on, it gives equal
/// definitions, except that every entry has its dot and at least one alternative.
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
    /// The line in hand.
    text: Vec<u8>,
}

impl<W: Write> Writer<W> {
    /// Starts a file with its header. `output` needs no buffering.
    pub fn new(output: W) -> Result<Self, Error> {
        let mut output = BufWriter::with_capacity(128 << 10, output);
        write_header(&mut output)?;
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
        self.write_whole(entry, entry.has_class_ids)
    }

    /// As [`write_entry`](Self::write_entry), as if the entry [had class ids](Entry::has_class_ids).
    pub fn write_entry_with_class_ids(&mut self, entry: &Entry) -> Result<(), Error> {
        self.write_whole(entry, true)
    }

    fn write_whole(&mut self, entry: &Entry, class_ids: bool) -> Result<(), Error> {
        let style = Style {
            ascii_only: self.ascii_only,
            class_ids,
            ticks_per_unit: 1.0,
        };
        let alternatives = entry.alternatives.iter().map(|labels| {
            (labels.iter()).map(|label| ([label.start, label.end], label.all_levels()))
        });
        (entry.alternatives.iter().flatten())
            .try_for_each(check_label)
            .and_then(|()| write_opening(&entry.pattern, None, &mut self.output))
            .map_err(|cause| in_entry(cause, &entry.pattern))?;
        style.write_labels(alternatives, false, &mut self.text, &mut self.output)?;
        Ok(self.output.write_all(DOT)?)
    }

    /// Writes a directive.
    pub fn write_directive(&mut self, directive: &Directive) -> Result<(), Error> {
        write_directive(directive, &mut self.output)
            .map_err(|cause| in_entry(cause, &directive.pattern))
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

fn in_entry(cause: Cause, pattern: &[u8]) -> Error {
    match cause {
        Cause::Io(error) => error.into(),
        cause => Error::from(cause).in_entry(pattern),
    }
}

fn check_label(label: &Label) -> Result<(), Cause> {
    let mut times = label.start.into_iter().chain(label.end);
    if !times.all(|time| (0.0..f64::INFINITY).contains(&time)) {
        return Err(Cause::Unwritable(
            "a time that is negative, infinite or NaN",
        ));
    }
    match label
        .all_levels()
        .any(|(_, score)| score.is_some_and(f64::is_nan))
    {
        true => Err(Cause::Unwritable("a score that is NaN")),
        false => Ok(()),
    }
}

pub const DOT: &[u8] = b".\n";

pub fn write_header(output: &mut impl Write) -> io::Result<()> {
    output.write_all(&[HEADER, b"\n"].concat())
}

pub fn write_directive(directive: &Directive, output: &mut impl Write) -> Result<(), Cause> {
    let target = (directive.search, &directive.directory[..]);
    write_opening(&directive.pattern, Some(target), output)
}

/// Writes the first line of a definition. Patterns have no escapes, so it tries each kind of quote
/// until the line reads back.
pub fn write_opening(
    pattern: &[u8],
    directive: Option<(Search, &[u8])>,
    output: &mut impl Write,
) -> Result<(), Cause> {
    for [first, second] in [*b"\"\"", *b"\"'", *b"'\"", *b"''"] {
        let mut text = [&[first], pattern, &[first]].concat();
        if let Some((search, directory)) = directive {
            let arrow = match search {
                Search::BaseName => b" -> ",
                Search::Subdirectories => b" => ",
            };
            text.extend([&arrow[..], &[second], directory, &[second]].concat());
        }
        if memchr::memchr3(b'\n', b'\r', 0, &text).is_none()
            && Opening::parse(&text).is_ok_and(|read| read == Opening { pattern, directive })
        {
            text.push(b'\n');
            return output.write_all(&text).map_err(Cause::Io);
        }
    }
    Err(Cause::Unwritable(
        "a pattern or directory with a line break, a NUL, or both kinds of quote before blanks",
    ))
}

/// How label lines are written.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub ascii_only: bool,
    /// Whether whole scores go without decimals.
    pub class_ids: bool,
    pub ticks_per_unit: f64,
}

impl Style {
    /// Writes the lines of an entry. Those of a plain label file have no pattern before them.
    pub fn write_tape(
        self,
        tape: &Tape,
        is_plain_file: bool,
        output: &mut impl Write,
    ) -> io::Result<()> {
        let alternatives = tape.alternatives();
        let alternatives =
            alternatives.map(|lines| lines.map(|it| ([it.start, it.end], it.levels())));
        self.write_labels(alternatives, is_plain_file, &mut Vec::new(), output)
    }

    fn write_labels<'a, L: Iterator<Item = (&'a [u8], Option<f64>)>>(
        self,
        alternatives: impl Iterator<Item = impl Iterator<Item = ([Option<f64>; 2], L)>>,
        mut opens_file: bool,
        text: &mut Vec<u8>,
        output: &mut impl Write,
    ) -> io::Result<()> {
        for (index, labels) in alternatives.enumerate() {
            if index > 0 {
                output.write_all(b"///\n")?;
            }
            for (times, levels) in labels {
                text.clear();
                self.push_times(text, times)?;
                for (name, score) in levels {
                    self.push_level(text, name, score, opens_file && text.is_empty());
                }
                text.pop();
                text.push(b'\n');
                output.write_all(text)?;
                opens_file = false;
            }
        }
        Ok(())
    }

    fn push_times(self, text: &mut Vec<u8>, times: [Option<f64>; 2]) -> io::Result<()> {
        if let [None, Some(_)] = times {
            text.extend(b"-1 ");
        }
        for ticks in times.into_iter().flatten() {
            let time = ticks / self.ticks_per_unit;
            match time as i64 {
                whole if whole as f64 == time => push_whole(text, whole),
                _ => write!(text, "{time}")?,
            }
            text.push(b' ');
        }
        Ok(())
    }

    fn push_level(self, text: &mut Vec<u8>, name: &[u8], score: Option<f64>, opens_file: bool) {
        let is_doubtful = could_be_misread(name);
        // A quoted name at the start of a file would be a pattern.
        let is_spelt_out = is_doubtful && opens_file && !name.is_empty();
        push_name(text, name, is_doubtful && !is_spelt_out, |byte| {
            is_spelt_out || self.ascii_only && !byte.is_ascii()
        });
        text.push(b' ');
        if let Some(score) = score {
            push_score(text, score, self.class_ids);
            text.push(b' ');
        }
    }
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
