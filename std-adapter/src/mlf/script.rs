//! Script files: the list of utterances whose features a training run reads.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::text::syntax::skip_blanks;
use super::text::{Lines, open, trim};
use super::{Cause, Error, KeyRule, ReadOptions, printable};

/// A script (`.scp`) file: a line an utterance, `logical=physical[first,last]` or a bare path.
///
/// As [`FrameOptions::script`](super::FrameOptions::script) it restricts a load to its keys.
#[derive(Debug, Clone)]
pub struct Script {
    path: PathBuf,
    lines: Vec<ScriptLine>,
    index: HashMap<Vec<u8>, usize, RandomState>,
}

/// One utterance of a [`Script`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptLine {
    /// The key of its logical name.
    pub key: Vec<u8>,
    /// The file that holds its features.
    pub physical: Vec<u8>,
    /// Its frames in that file, if the line says.
    pub frames: Option<RangeInclusive<u64>>,
    /// The line's number, counted from 1.
    pub number: u64,
}

impl Script {
    /// Reads the file at `path` with the default options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(
            open(path.as_ref())?,
            path,
            KeyRule::default(),
            ReadOptions::default(),
        )
    }

    /// Reads from `input`, which `path` names in errors. Give the `rule` that the labels will be
    /// loaded with. A repeated key is an error, and so is an empty script.
    pub fn read(
        input: impl Read,
        path: impl AsRef<Path>,
        rule: KeyRule,
        options: ReadOptions,
    ) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut lines = Lines::new(input, path, &options);
        let mut script = Self {
            path: path.to_owned(),
            lines: Vec::new(),
            index: HashMap::default(),
        };
        while lines.advance()? {
            let offset = skip_blanks(lines.text(), 0);
            let text = trim(&lines.text()[offset..]);
            if text.is_empty() {
                continue;
            }
            let line = ScriptLine::parse(text, rule, lines.number())
                .ok_or_else(|| lines.error(Cause::BadScriptLine, offset))?;
            if let Some(first) = script.index.insert(line.key.clone(), script.lines.len()) {
                let first = format!("{}:{}", path.display(), script.lines[first].number);
                let key = printable(&line.key);
                return Err(lines.error(Cause::RepeatedKey { key, first }, offset));
            }
            script.lines.push(line);
        }
        if script.lines.is_empty() {
            return Err(Error::from(Cause::NothingLoaded).in_file(path));
        }
        Ok(script)
    }

    /// The utterances, in file order.
    pub fn lines(&self) -> &[ScriptLine] {
        &self.lines
    }

    /// The utterance with this key.
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<&ScriptLine> {
        self.index
            .get(key.as_ref())
            .map(|&index| &self.lines[index])
    }

    /// An error for each line whose key has no labels, or labels of another length.
    pub(super) fn mismatches(&self, frames_of: impl Fn(&[u8]) -> Option<u32>) -> Vec<Error> {
        let mismatch = |line: &ScriptLine| {
            let key = || printable(&line.key);
            let script = line
                .frames
                .as_ref()
                .map(|range| range.end() - range.start() + 1);
            let cause = match (script, frames_of(&line.key)) {
                (_, None) => Cause::KeyWithoutLabels(key()),
                (Some(script), Some(labels)) if script != u64::from(labels) => {
                    Cause::LengthMismatch {
                        key: key(),
                        script,
                        labels,
                    }
                }
                _ => return None,
            };
            Some(Error::from(cause).in_file(&self.path).at(line.number, 0))
        };
        self.lines.iter().filter_map(mismatch).collect()
    }
}

impl ScriptLine {
    fn parse(text: &[u8], rule: KeyRule, number: u64) -> Option<Self> {
        let text = match text {
            [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner,
            _ => text,
        };
        let (paths, frames) = match text.strip_suffix(b"]") {
            Some(text) => {
                let (paths, range) = text.rsplit_once_str("[")?;
                (paths, Some(parse_range(range)?))
            }
            // A range that was opened and never closed shows a line cut short.
            None if text.rfind_byte(b'[') > text.rfind_byte(b']') => return None,
            None => (text, None),
        };
        let (logical, physical) = paths.split_once_str("=").unwrap_or((paths, paths));
        let (logical, physical) = (trim(logical), trim(physical));
        (!logical.is_empty() && !physical.is_empty()).then(|| Self {
            key: rule.key(logical).to_vec(),
            physical: physical.to_vec(),
            frames,
            number,
        })
    }
}

fn parse_range(range: &[u8]) -> Option<RangeInclusive<u64>> {
    let (first, last) = str::from_utf8(range).ok()?.split_once(',')?;
    let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    (first <= last && last < u64::MAX).then_some(first..=last)
}
