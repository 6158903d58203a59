//! NIST's CTM: `key channel start duration name [confidence]` on each line, sorted by key.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::ops::Range;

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
    /// The keys of the recordings so far, and of the latest, as the file spells them.
    keys: Keys,
    key: Vec<u8>,
    /// Whether the current line is the first of a recording that has yet to be read.
    is_ahead: bool,
    /// The entry of each of the recording's channels but the first.
    channels: HashMap<Vec<u8>, usize, RandomState>,
}

/// A set that costs a sorted file only a copy of each key.
#[derive(Debug, Default)]
struct Keys {
    /// The place in `text` of each key that sorts after all those before it.
    ascending: Vec<Range<usize>>,
    text: Vec<u8>,
    others: HashSet<Box<[u8]>, RandomState>,
}

impl Keys {
    /// False if it was there.
    fn insert(&mut self, key: &[u8]) -> bool {
        let order = |place: &Range<usize>| self.text[place.clone()].cmp(key);
        if self
            .ascending
            .last()
            .is_some_and(|last| order(last).is_ge())
        {
            return self.ascending.binary_search_by(order).is_err()
                && self.others.insert(key.into());
        }
        self.ascending
            .push(self.text.len()..self.text.len() + key.len());
        self.text.extend_from_slice(key);
        true
    }
}

impl Ctm {
    pub fn is_finished(&self) -> bool {
        !self.is_ahead
    }

    /// Reads the next recording, if there is one, into `entries`: `spare`, and one more for each
    /// further channel.
    pub fn read<R: Read>(
        &mut self,
        source: &mut Source<R>,
        entries: &mut VecDeque<Gathered>,
        mut spare: Gathered,
    ) -> Result<(), Error> {
        let Source { lines, head, .. } = source;
        while !self.is_ahead && lines.advance()? {
            self.is_ahead = fields(lines).is_some();
        }
        let Some((key, _)) = fields(lines).filter(|_| self.is_ahead) else {
            return Ok(());
        };
        head.set_key(&lines.decode(key).map_err(|cause| lines.error(cause, 0))?);
        (head.line, head.bytes.start) = (lines.number(), lines.position(0));
        if !self.keys.insert(key) {
            return Err(lines.error(Cause::ScatteredKey(printable(head.name())), 0));
        }
        key.clone_into(&mut self.key);
        if !self.channels.is_empty() {
            self.channels = HashMap::default();
        }
        spare.head.channel.clear();
        entries.push_back(spare);
        while self.is_ahead {
            match fields(&source.lines) {
                Some((key, _)) if key != self.key => break,
                Some((_, rest)) => {
                    if let Err(cause) = self.add(&source.lines, rest, entries) {
                        entries[0].add_fault(source.line_error(cause, 0))?;
                    }
                    source.head.bytes.end = source.line_end();
                }
                None => {}
            }
            source.check_entry_length()?;
            self.is_ahead = source.lines.advance()?;
        }
        finish_recording(&source.head, entries);
        Ok(())
    }

    #[inline(always)]
    fn add<R>(
        &mut self,
        lines: &Lines<R>,
        mut fields: Fields<'_>,
        entries: &mut VecDeque<Gathered>,
    ) -> Result<(), Cause> {
        let malformed = || Cause::Expected("a key, a channel, a start, a duration and a name");
        let (Some(channel), Some(start), Some(duration), Some(name)) =
            (fields.next(), fields.next(), fields.next(), fields.next())
        else {
            return Err(malformed());
        };
        let (start, duration) =
            (real(start.bytes).zip(real(duration.bytes))).ok_or_else(malformed)?;
        // A type and a speaker may follow the confidence.
        let confidence = match fields.next().map(|field| field.bytes) {
            None | Some(b"NA" | b"<NA>") => None,
            Some(text) => Some(real(text).ok_or(Cause::Expected("a confidence after the name"))?),
        };
        let (start, end) = (
            ticks_of_seconds(start)?,
            ticks_of_seconds(start + duration)?,
        );
        let (channel, text) = (lines.decode(channel.bytes)?, lines.decode(name.bytes)?);
        let index = match entries[0].head.channel.iter().eq(&*channel) {
            true => 0,
            false => self.entry_of(&channel, entries),
        };
        let tape = &mut entries[index].tape;
        tape.label(Some(start), Some(end), lines.number())
            .name(&text, name.offset);
        if let Some(confidence) = confidence {
            tape.score(confidence, false);
        }
        Ok(())
    }

    /// The entry of a channel that is not known to be the first.
    fn entry_of(&mut self, channel: &[u8], entries: &mut VecDeque<Gathered>) -> usize {
        let index = match entries[0].head.channel.is_empty() {
            true => 0,
            false => *self.channels.entry_ref(channel).or_insert(entries.len()),
        };
        if index == entries.len() {
            entries.push_back(Gathered::default());
        }
        channel.clone_into(&mut entries[index].head.channel);
        index
    }
}

/// Sorts and names the entries of the recording that has this head.
fn finish_recording(whole: &Head, entries: &mut VecDeque<Gathered>) {
    // A faulty line may belong to any channel, so none of them can be trusted alone.
    if !entries[0].faults.is_empty() {
        entries.truncate(1);
    }
    let (key, has_several) = (whole.name(), entries.len() > 1);
    for Gathered { head, tape, .. } in entries {
        tape.seal();
        tape.sort();
        match has_several {
            true => head.set_key(&[key, b"-", &head.channel].concat()),
            false => head.set_key(key),
        }
        (head.line, head.bytes, head.recording_length) =
            (whole.line, whole.bytes.clone(), key.len());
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
