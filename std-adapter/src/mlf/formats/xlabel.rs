//! ESPS xlabel: a header up to a lone `#`, then an end time, a colour and a name on each line.

use std::io::Read;

use bstr::ByteSlice;

use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::stream::clock::ticks_of_seconds;
use crate::mlf::stream::replay::Gathered;
use crate::mlf::stream::source::Source;
use crate::mlf::text::number::real;
use crate::mlf::text::scan::{split_word, trim};

/// The end in seconds, and what follows the colour.
pub fn parse(line: &[u8]) -> Option<(f64, &[u8])> {
    let (end, rest) = split_word(line);
    let (colour, fields) = split_word(rest);
    colour.to_str().ok()?.parse::<i32>().ok()?;
    Some((real(end)?, fields))
}

pub fn read<R: Read>(source: &mut Source<R>) -> Result<Gathered, Error> {
    let (mut in_header, mut separator, mut start) = (true, None, 0.0);
    let entry = Gathered::from_lines(source, |Source { lines, .. }, offset, tape| {
        let line = &lines.text()[offset..];
        if in_header {
            match split_word(line) {
                (b"#", []) => in_header = false,
                (b"separator", &[byte]) => separator = Some(byte),
                _ => {}
            }
            return Ok(());
        }
        let (end, fields) =
            parse(line).ok_or(Cause::Expected("an end time, a colour and a name"))?;
        // Festival lists a label's features after its name.
        let length = separator.and_then(|separator| fields.find_byte(separator));
        let name = lines.decode(trim(&fields[..length.unwrap_or(fields.len())]))?;
        let end = ticks_of_seconds(end)?;
        tape.label(Some(start), Some(end), lines.number())
            .name(&name, lines.offset_of(fields));
        start = end;
        Ok(())
    })?;
    if in_header {
        let cause = Cause::Expected("a line with a lone # after the header");
        return Err(Error::from(cause).in_file(source.lines.path()));
    }
    Ok(entry)
}
