//! NIST's CTM: `key channel start duration name [confidence]` on each line, sorted by key.

use std::collections::VecDeque;
use std::io::{Read, Write};

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashSet};

use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::options::TICKS_PER_SECOND;
use crate::mlf::printable::printable;
use crate::mlf::stream::clock::ticks_of_seconds;
use crate::mlf::stream::event::Head;
use crate::mlf::stream::replay::Gathered;
use crate::mlf::stream::source::Source;
use crate::mlf::stream::tape::Tape;
use crate::mlf::text::fields::Fields;
use crate::mlf::text::lines::Lines;
use crate::mlf::text::number::{push_decimal, real};
use crate::mlf::text::scan::skip_blanks;

pub const COMMENT: &[u8] = b";;";

/// The channel of labels that come with none.
pub const ONLY_CHANNEL: &[u8] = b"1";

#[derive(Debug, Default)]
pub struct Ctm {
    /// The keys of the recordings so far, as the file spells them.
    keys: HashSet<Vec<u8>, RandomState>,
    /// Whether the current line is the first of a recording that has yet to be read.
    is_ahead: bool,
}

/// The entries of one recording, a channel each.
struct Recording<'a> {
    entries: &'a mut VecDeque<Gathered>,
    channels: HashMap<Vec<u8>, usize, RandomState>,
    latest: (Vec<u8>, usize),
}

impl Ctm {
    pub fn is_finished(&self) -> bool {
        !self.is_ahead
    }

    /// Reads the next recording, if there is one, into `entries`, which is empty.
    pub fn read<R: Read>(
        &mut self,
        source: &mut Source<R>,
        entries: &mut VecDeque<Gathered>,
        tape: Tape,
    ) -> Result<(), Error> {
        let lines = &mut source.lines;
        while !self.is_ahead && lines.advance()? {
            self.is_ahead = fields(lines).is_some();
        }
        let Some((spelt, _)) = fields(lines).filter(|_| self.is_ahead) else {
            return Ok(());
        };
        let spelt = spelt.to_vec();
        let key = lines
            .decode(&spelt)
            .map_err(|cause| lines.error(cause, 0))?;
        if !self.keys.insert(spelt.clone()) {
            return Err(lines.error(Cause::ScatteredKey(printable(&key)), 0));
        }
        source.head.set_key(&key);
        (source.head.line, source.head.bytes.start) = (lines.number(), lines.position(0));
        entries.push_back(Gathered {
            tape,
            ..Gathered::default()
        });
        let mut recording = Recording {
            entries,
            channels: HashMap::default(),
            latest: (Vec::new(), 0),
        };
        while self.is_ahead {
            match fields(&source.lines) {
                Some((other, _)) if other != spelt => break,
                Some((_, rest)) => {
                    if let Err(cause) = recording.add(&source.lines, rest) {
                        recording.entries[0].add_fault(source.line_error(cause, 0))?;
                    }
                    source.head.bytes.end = source.line_end();
                }
                None => {}
            }
            source.check_entry_length()?;
            self.is_ahead = source.lines.advance()?;
        }
        recording.finish(&key, &source.head);
        Ok(())
    }
}

/// The key of the current line and the fields after it, unless it is blank or a comment.
#[inline(always)]
fn fields<R>(lines: &Lines<R>) -> Option<(&[u8], Fields<'_>)> {
    let mut fields = lines.words(skip_blanks(lines.text(), 0));
    let key = fields
        .next()
        .filter(|key| !key.bytes.starts_with(COMMENT))?;
    Some((key.bytes, fields))
}

impl Recording<'_> {
    #[inline(always)]
    fn add<R>(&mut self, lines: &Lines<R>, mut fields: Fields<'_>) -> Result<(), Cause> {
        let malformed = || Cause::Expected("a key, a channel, a start, a duration and a name");
        let channel = fields.next().ok_or_else(malformed)?;
        let mut time = || real(fields.next()?.bytes);
        let (start, duration) = time().zip(time()).ok_or_else(malformed)?;
        let name = fields.next().ok_or_else(malformed)?;
        // A type and a speaker may follow the confidence.
        let confidence = match fields.next().map(|field| field.bytes) {
            None | Some(b"NA" | b"<NA>") => None,
            Some(text) => Some(real(text).ok_or(Cause::Expected("a confidence after the name"))?),
        };
        let (start, end) = (
            ticks_of_seconds(start)?,
            ticks_of_seconds(start + duration)?,
        );
        let text = lines.decode(name.bytes)?;
        if channel.bytes != self.latest.0 {
            self.switch_to(channel.bytes, lines)?;
        }
        let tape = &mut self.entries[self.latest.1].tape;
        tape.label(Some(start), Some(end), lines.number())
            .name(&text, name.offset);
        if let Some(confidence) = confidence {
            tape.score(confidence, false);
        }
        Ok(())
    }

    fn switch_to<R>(&mut self, channel: &[u8], lines: &Lines<R>) -> Result<(), Cause> {
        let count = self.channels.len();
        let index = *self
            .channels
            .entry(lines.decode(channel)?.into())
            .or_insert(count);
        if index == self.entries.len() {
            self.entries.push_back(Gathered::default());
        }
        self.latest = (channel.to_vec(), index);
        Ok(())
    }

    fn finish(self, key: &[u8], whole: &Head) {
        // A faulty line may belong to any channel, so none of them can be trusted alone.
        if !self.entries[0].faults.is_empty() {
            self.entries.truncate(1);
        }
        for entry in self.entries.iter_mut() {
            entry.tape.seal();
            entry.tape.sort();
            entry.head.set_key(key);
            (entry.head.line, entry.head.bytes) = (whole.line, whole.bytes.clone());
        }
        let has_several = self.entries.len() > 1;
        for (channel, index) in self.channels {
            if let Some(Gathered { head, .. }) = self.entries.get_mut(index) {
                if has_several {
                    head.set_key(&[key, b"-", &channel].concat());
                }
                head.channel = Some((key.to_vec(), channel));
            }
        }
    }
}

/// Whether `text` can be a field. The format has no quotes, and its readers split at any blank.
pub fn is_one_field(text: &str) -> bool {
    let is_blank = |it: char| it.is_whitespace() || it.is_control() || it == '\u{feff}';
    !text.is_empty() && !text.contains(is_blank)
}

/// Writes the labels of `tape`, which have times. Scores are written only as `confidences`, which
/// HTK's log likelihoods are not.
pub fn write(
    [key, channel]: [&[u8]; 2],
    tape: &mut Tape,
    confidences: bool,
    output: &mut dyn Write,
) -> Result<(), Cause> {
    if !str::from_utf8(key).is_ok_and(is_one_field) || key.starts_with(COMMENT) {
        return Err(Cause::Unwritable(
            "a key that is empty, holds blanks or starts with ;; in CTM",
        ));
    }
    tape.sort();
    let mut text = [key, b" ", channel, b" "].concat();
    let prefix = text.len();
    for line in tape.labels() {
        let (start, end) = line.start.zip(line.end).ok_or(Cause::NoTimes)?;
        text.truncate(prefix);
        for ticks in [start, end - start] {
            push_decimal(&mut text, ticks / TICKS_PER_SECOND);
            text.push(b' ');
        }
        text.extend_from_slice(line.name());
        if confidences && let Some((_, Some(confidence))) = line.levels().next() {
            text.push(b' ');
            push_decimal(&mut text, confidence);
        }
        text.push(b'\n');
        output.write_all(&text).map_err(Cause::Io)?;
    }
    Ok(())
}
