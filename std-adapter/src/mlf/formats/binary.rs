//! CNTK's binary form of frame labels.
//!
//! All numbers are little-endian. After `MLF` and an i16 version, each utterance has a key
//! (version 1: a u32; version 2: a u16 length, then bytes), a u32 count of frames, a u16 count of
//! runs, and a u16 class and a u16 length for each run.

use std::io::{BufWriter, Read, Write};

use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::stream::event::Event;
use crate::mlf::stream::source::Source;
use crate::mlf::stream::tape::Tape;
use crate::mlf::text::number::push_whole;

pub const HEADER_BYTES: usize = 5;
const MAX_KEY_BYTES: usize = 256;

/// The version of a file that starts with `head`, if it is in the binary form. Text has no NUL.
pub fn version(head: &[u8]) -> Option<i16> {
    match *head {
        [b'M', b'L', b'F', low, 0, ..] => Some(low.into()),
        _ => None,
    }
}

/// A class, and its number of frames.
pub type Run = [u32; 2];

#[derive(Debug, Default)]
pub struct Binary {
    /// `None` until the header has been read.
    version: Option<i16>,
    bytes: Vec<u8>,
    /// The runs of the open entry that have frames.
    runs: Vec<Run>,
    /// If an entry is open, how many of its runs have been given, and their frames.
    given: Option<(usize, u32)>,
    label: Tape,
    pub is_finished: bool,
}

impl Binary {
    /// A label is named by its class id, which is also its fourth column.
    #[inline(always)]
    pub fn next_event<'a, R: Read>(
        &'a mut self,
        source: &'a mut Source<R>,
    ) -> Result<Option<Event<'a>>, Error> {
        Ok(match self.given.take() {
            None => self.open(source)?.then_some(Event::Entry {
                pattern: &source.head.pattern,
            }),
            Some((index, _)) if index == self.runs.len() => Some(Event::End { terminated: true }),
            Some((index, start)) => {
                self.record(index, start, source.clock.frame_period);
                self.label.play(&mut 0)
            }
        })
    }

    #[inline(never)]
    fn open<R: Read>(&mut self, source: &mut Source<R>) -> Result<bool, Error> {
        let is_open = self.read_utterance(source).map_err(|cause| {
            let error = Error::from(cause).in_file(&source.name.path);
            match &source.head.pattern[..] {
                [] => error,
                _ => error.in_entry(source.head.name()),
            }
        })?;
        (self.given, self.is_finished) = (is_open.then_some((0, 0)), !is_open);
        Ok(is_open)
    }

    /// Makes a label of the run at `index`, which starts at frame `start`.
    #[inline(never)]
    fn record(&mut self, index: usize, start: u32, frame_period: f64) {
        let [class, frames] = self.runs[index];
        self.given = Some((index + 1, start + frames));
        let ticks = |frame| Some(f64::from(frame) * frame_period);
        self.bytes.clear();
        push_whole(&mut self.bytes, class);
        self.label.clear();
        let label = self.label.label(ticks(start), ticks(start + frames), 0);
        label.name(&self.bytes, 0).score(class.into(), true);
        self.label.seal();
    }

    /// The runs of an entry that has just been opened. They then give no events.
    pub fn take_runs(&mut self) -> &[Run] {
        match &mut self.given {
            Some((given @ 0, _)) => {
                *given = self.runs.len();
                &self.runs
            }
            _ => &[],
        }
    }

    /// False at the end of the input.
    fn read_utterance<R: Read>(&mut self, source: &mut Source<R>) -> Result<bool, Cause> {
        let Source { lines, head, .. } = source;
        head.pattern.clear();
        let mut read = |bytes: &mut [u8]| lines.read_bytes(bytes).map_err(Cause::Io);
        if self.version.is_none() {
            let mut header = [1; HEADER_BYTES];
            read(&mut header)?;
            (self.version, head.bytes.end) = (version(&header), HEADER_BYTES as u64);
        }
        let offset = head.bytes.end;
        let damaged = |reason| Cause::BadBinary { offset, reason };
        let mut key = [0; 4];
        let width = match self.version {
            Some(1) => 4,
            Some(2) => 2,
            Some(version) => return Err(Cause::UnknownVersion(version)),
            None => return Err(damaged("has no header before it")),
        };
        if read(&mut key[..1])? == 0 {
            return Ok(false);
        }
        let mut fill = |bytes: &mut [u8]| match read(bytes)? == bytes.len() {
            true => Ok(()),
            false => Err(damaged("is cut short")),
        };
        fill(&mut key[1..width])?;
        let key = u32::from_le_bytes(key);
        self.bytes.clear();
        if width == 4 {
            push_whole(&mut self.bytes, key);
        } else if key as usize > MAX_KEY_BYTES {
            return Err(damaged("has a key of more than 256 bytes"));
        } else {
            self.bytes.resize(key as usize, 0);
            fill(&mut self.bytes)?;
        }
        head.set_key(&self.bytes);
        let mut sizes = [0; 6];
        fill(&mut sizes)?;
        let [a, b, c, d, low, high] = sizes;
        self.bytes
            .resize(4 * usize::from(u16::from_le_bytes([low, high])), 0);
        fill(&mut self.bytes)?;
        let words = self
            .bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_le_bytes);
        self.runs.clear();
        self.runs
            .extend(words.map(|word| [word & 0xffff, word >> 16]));
        self.runs.retain(|&[_, frames]| frames > 0);
        // 65,535 runs of 65,535 frames still fit.
        if self.runs.iter().map(|[_, frames]| frames).sum::<u32>()
            != u32::from_le_bytes([a, b, c, d])
        {
            return Err(damaged("has runs that do not add up to its frames"));
        }
        head.bytes = offset..lines.position(0);
        let pattern = lines
            .decode(&head.pattern)
            .map_err(|_| damaged("has a key that is not in the encoding given"))?;
        if let std::borrow::Cow::Owned(pattern) = pattern {
            head.pattern = pattern;
        }
        Ok(true)
    }
}

/// Writes version 2, or nothing if any of the utterances does not fit it.
pub fn write<'a, I: ExactSizeIterator<Item = Run> + Clone>(
    utterances: impl Iterator<Item = (&'a [u8], I)> + Clone,
    output: impl Write,
) -> Result<(), Error> {
    for (key, runs) in utterances.clone() {
        if let Some(what) = too_large(key, runs) {
            return Err(Error::from(Cause::Unwritable(what)).in_entry(key));
        }
    }
    let mut output = BufWriter::with_capacity(128 << 10, output);
    output.write_all(b"MLF\x02\0")?;
    for (key, runs) in utterances {
        let frames: u32 = runs.clone().map(|[_, frames]| frames).sum();
        output.write_all(&(key.len() as u16).to_le_bytes())?;
        output.write_all(key)?;
        output.write_all(&frames.to_le_bytes())?;
        output.write_all(&(runs.len() as u16).to_le_bytes())?;
        for [class, frames] in runs {
            output.write_all(&(class | frames << 16).to_le_bytes())?;
        }
    }
    Ok(output.flush()?)
}

fn too_large(
    key: &[u8],
    mut runs: impl ExactSizeIterator<Item = Run> + Clone,
) -> Option<&'static str> {
    const MOST: u32 = u16::MAX as u32;
    if key.len() > MAX_KEY_BYTES {
        Some("a key of more than 256 bytes in CNTK's binary form")
    } else if runs.len() > MOST as usize {
        Some("more than 65535 labels an utterance in CNTK's binary form")
    } else if runs.clone().any(|[class, _]| class > MOST) {
        Some("a class id above 65535 in CNTK's binary form")
    } else if runs.any(|[_, frames]| frames > MOST) {
        Some("a label of more than 65535 frames in CNTK's binary form")
    } else {
        None
    }
}
