//! Settles the unit of an HTK file from the labels ahead.

use std::io::Read;

use super::syntax::{HEADER, Inside};
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::key::extension;
use crate::mlf::options::TimeUnit;
use crate::mlf::stream::clock::{Evidence, Unit, is_frame_number};
use crate::mlf::stream::event::Origin;
use crate::mlf::stream::label_line::LabelLine;
use crate::mlf::stream::source::Source;
use crate::mlf::text::fields::Fields;
use crate::mlf::text::scan::skip_blanks;

/// How far to look ahead.
const LABELS: u32 = 256;
const BYTES: u64 = 64 << 10;

/// If the current line has a time other than 0, settles the unit and comes back to it.
pub fn settle<R: Read>(source: &mut Source<R>, offset: usize) -> Result<(), Error> {
    let lines = &mut source.lines;
    let is_timed = matches!(lines.text()[offset], b'0'..=b'9' | b'+' | b'-')
        && lines.unquote(offset).is_ok()
        && LabelLine::parse(lines.fields(offset), 0, true)
            .is_ok_and(|line| line.start > Some(0.0) || line.end > Some(0.0));
    if is_timed {
        lines.mark();
        source.clock.unit = survey(source, offset)?;
        source.lines.rewind();
        source.lines.advance()?;
    }
    Ok(())
}

fn survey<R: Read>(source: &mut Source<R>, mut offset: usize) -> Result<Unit, Error> {
    let Source { lines, head, .. } = source;
    let (extension, far_enough) = (extension(&head.pattern), lines.position(0) + BYTES);
    let mut evidence = match head.origin {
        Origin::File => Evidence::for_file(&head.pattern),
        _ => Evidence::default(),
    };
    let (mut in_entry, mut in_first_entry) = (true, true);
    let mut has_frame_numbers = evidence.may_be_frames();
    while evidence.timed < LABELS && lines.position(0) < far_enough {
        let text = &lines.text()[offset..];
        let kind = Inside::of(text, extension);
        if kind != Inside::Label && memchr::memmem::find(text, HEADER).is_some() {
            break;
        }
        match kind {
            Inside::Dot => (in_entry, in_first_entry) = (text.contains(&b'"'), false),
            Inside::Definition => (in_entry, in_first_entry) = (true, false),
            Inside::Label if !in_entry => in_entry = true,
            Inside::Label if lines.unquote(offset).is_ok() => {
                let fields = lines.fields(offset);
                has_frame_numbers &= !in_first_entry || is_frame_line(fields);
                if let Ok(line) = LabelLine::parse(fields, 0, true) {
                    for time in fields.take_while(|field| field.offset < line.name.offset) {
                        evidence.add_spelling(time.bytes, time.time(true).unwrap_or(0.0));
                    }
                    evidence.add_label(line.start, line.end);
                }
            }
            _ => {}
        }
        match lines.advance() {
            Ok(true) => offset = skip_blanks(lines.text(), 0),
            Err(error) if matches!(error.cause(), Cause::Io(_)) => return Err(error),
            // A fault of the text is met again in its turn.
            _ => break,
        }
    }
    Ok(match has_frame_numbers {
        true => Unit::Shown(TimeUnit::Frames),
        false => evidence.unit(),
    })
}

/// Whether a line has CNTK's form: two frame numbers, a name and a class id.
fn is_frame_line(mut fields: Fields<'_>) -> bool {
    let mut is_frame = || {
        let time = fields.next().and_then(|time| time.digits());
        time.is_some_and(|time| is_frame_number(time as f64))
    };
    is_frame() && is_frame() && fields.nth(1).is_some_and(|id| id.class_id().is_some())
}
