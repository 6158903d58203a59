//! CNTK's binary form of frame labels.
//!
//! All numbers are little-endian. After `MLF` and an i16 version, each utterance has a key
//! (version 1: a u32; version 2: a u16 length, then bytes), a u32 count of frames, a u16 count of
//! runs, and a u16 class and a u16 length for each run.

use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};

use super::runs::StoredRun;
use super::{FrameLabels, Utterance};
use crate::mlf::{Cause, Error};

pub const HEADER_BYTES: usize = 5;
const MAX_KEY_BYTES: usize = 256;

/// The version of a file that starts with `head`, if it is in the binary form. Text has no NUL.
pub fn version(head: &[u8]) -> Option<i16> {
    match *head {
        [b'M', b'L', b'F', low, 0, ..] => Some(low.into()),
        _ => None,
    }
}

/// Reads the utterances that follow the header.
#[derive(Debug)]
pub struct BinaryReader<R> {
    input: BufReader<R>,
    version: i16,
    /// Bytes read so far.
    pub position: u64,
    pub key: Vec<u8>,
    pub runs: Vec<StoredRun>,
    bytes: Vec<u8>,
}

impl<R: Read> BinaryReader<R> {
    pub fn new(input: R, version: i16) -> Result<Self, Cause> {
        if !matches!(version, 1 | 2) {
            return Err(Cause::UnknownVersion(version));
        }
        Ok(Self {
            input: BufReader::with_capacity(128 << 10, input),
            version,
            position: 0,
            key: Vec::new(),
            runs: Vec::new(),
            bytes: Vec::new(),
        })
    }

    /// Reads the next utterance into `key` and `runs`. False at the end of the input.
    pub fn advance(&mut self) -> Result<bool, Cause> {
        let offset = HEADER_BYTES as u64 + self.position;
        self.key.clear();
        let reason = match self.read_utterance() {
            Ok(Ok(more)) => return Ok(more),
            Ok(Err(reason)) => reason,
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => "is cut short",
            Err(error) => return Err(Cause::Io(error)),
        };
        Err(Cause::BadBinary { offset, reason })
    }

    fn read_utterance(&mut self) -> io::Result<Result<bool, &'static str>> {
        if self.input.fill_buf()?.is_empty() {
            return Ok(Ok(false));
        }
        if self.version == 1 {
            let id = u32::from_le_bytes(self.array()?);
            write!(self.key, "{id}")?;
        } else {
            let length = u16::from_le_bytes(self.array()?).into();
            if length > MAX_KEY_BYTES {
                return Ok(Err("has a key of more than 256 bytes"));
            }
            self.fill(length)?;
            self.key.clone_from(&self.bytes);
        }
        let frames = u32::from_le_bytes(self.array()?);
        let runs = u16::from_le_bytes(self.array()?);
        self.fill(4 * usize::from(runs))?;
        self.runs.clear();
        // 65,535 runs of 65,535 frames still fit.
        let mut end = 0;
        for &[a, b, c, d] in self.bytes.as_chunks().0 {
            let (class, length) = (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
            if length > 0 {
                end += u32::from(length);
                self.runs.push(StoredRun {
                    class: class.into(),
                    end,
                });
            }
        }
        Ok(if end == frames {
            Ok(true)
        } else {
            Err("has runs that do not add up to its frames")
        })
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.position += N as u64;
        self.input.read_exact(&mut bytes).map(|()| bytes)
    }

    fn fill(&mut self, length: usize) -> io::Result<()> {
        self.bytes.resize(length, 0);
        self.position += length as u64;
        self.input.read_exact(&mut self.bytes)
    }
}

impl FrameLabels {
    /// Writes version 2 of CNTK's binary form. `output` needs no buffering.
    ///
    /// A key may have 256 bytes. A class id, a run's length and an utterance's number of runs may
    /// each be 65,535. Anything larger is an error, and nothing is written.
    pub fn write_binary(&self, output: impl Write) -> Result<(), Error> {
        for utterance in self.iter() {
            if let Some(what) = too_large(utterance) {
                return Err(Error::from(Cause::Unwritable(what)).in_entry(utterance.key()));
            }
        }
        let mut output = BufWriter::with_capacity(128 << 10, output);
        output.write_all(b"MLF\x02\0")?;
        for utterance in self.iter() {
            output.write_all(&(utterance.key().len() as u16).to_le_bytes())?;
            output.write_all(utterance.key())?;
            output.write_all(&(utterance.frame_count() as u32).to_le_bytes())?;
            output.write_all(&(utterance.runs().len() as u16).to_le_bytes())?;
            for run in utterance.runs() {
                output.write_all(&(run.class | run.frames << 16).to_le_bytes())?;
            }
        }
        Ok(output.flush()?)
    }
}

fn too_large(utterance: Utterance<'_>) -> Option<&'static str> {
    const MOST: u32 = u16::MAX as u32;
    if utterance.key().len() > MAX_KEY_BYTES {
        Some("a key of more than 256 bytes in CNTK's binary form")
    } else if utterance.runs().len() > MOST as usize {
        Some("more than 65535 labels an utterance in CNTK's binary form")
    } else if utterance.runs().any(|run| run.class > MOST) {
        Some("a class id above 65535 in CNTK's binary form")
    } else if utterance.runs().any(|run| run.frames > MOST) {
        Some("a label of more than 65535 frames in CNTK's binary form")
    } else {
        None
    }
}
