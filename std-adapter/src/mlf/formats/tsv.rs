//! A start, an end and a name that runs to the line's end, as Audacity and MIREX have them.

use std::borrow::Cow;
use std::io::Read;

use bstr::ByteSlice;

use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::options::TimeUnit;
use crate::mlf::stream::clock::Unit;
use crate::mlf::stream::replay::Gathered;
use crate::mlf::stream::source::Source;
use crate::mlf::text::number::real;
use crate::mlf::text::scan::split_word;

/// Whether a line is a comment, or the frequency range of the label before it.
pub fn is_remark(line: &[u8]) -> bool {
    // A spreadsheet writes `#REF!` or the like where a start could not be worked out.
    let (first, rest) = split_word(line);
    let is_lost_start = matches!(first, [b'#', b'A'..=b'Z', .., b'!' | b'?'] | b"#N/A");
    matches!(line, [b'#' | b'\\', ..]) && !(is_lost_start && real(split_word(rest).0).is_some())
}

/// The start, end and name of a line.
pub fn parse(line: &[u8]) -> Option<(f64, f64, &[u8])> {
    let (start, rest) = split_word(line);
    let (end, name) = split_word(rest);
    Some((real(start)?, real(end)?, name))
}

/// A spreadsheet doubles the quotes in a cell and puts it in quotes, which nobody types.
fn unquoted(name: &[u8]) -> Cow<'_, [u8]> {
    match name {
        [b'"', text @ .., b'"']
            if text.contains(&b'"') && !text.replace("\"\"", "").contains(&b'"') =>
        {
            text.replace("\"\"", "\"").into()
        }
        _ => name.into(),
    }
}

pub fn read<R: Read>(source: &mut Source<R>) -> Result<Gathered, Error> {
    if source.clock.unit == Unit::Unsettled {
        source.clock.unit = Unit::Shown(TimeUnit::Seconds);
    }
    Gathered::from_lines(source, |Source { lines, clock, .. }, offset, tape| {
        let line = &lines.text()[offset..];
        if !is_remark(line) {
            let (start, end, name) =
                parse(line).ok_or(Cause::Expected("a start, an end and a name"))?;
            if name.is_empty() && line.trim_ascii_end().contains_str("\t\t") {
                return Err(Cause::Expected("an end in the second cell"));
            }
            let [start, end] = clock.ticks([Some(start), Some(end)])?;
            let text = lines.decode(name)?;
            tape.label(start, end, lines.number())
                .name(&unquoted(&text), lines.offset_of(name));
        }
        Ok(())
    })
}
