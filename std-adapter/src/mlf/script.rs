//! Script files: the list of utterances whose features a training run reads.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::cause::Cause;
use super::error::Error;
use super::input::Input;
use super::key::{KeyRule, SIGNALS, extension, has_extension};
use super::options::ReadOptions;
use super::printable::{printable, printable_place};
use super::text::scan::{skip_blanks, trim};

/// A script (`.scp`) file: a line an utterance, `logical=physical[first,last]` or a bare path.
///
/// As [`FrameOptions::script`](super::FrameOptions::script) it restricts a load to its keys.
///
/// A line may also be a key itself, dots and all: `utt.002` is not `utt` with an extension.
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
            Input::open(&path)?.contents(),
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
        let mut lines = options.lines(input, path);
        lines.allow_utf8()?;
        let mut script = Self {
            path: path.to_owned(),
            lines: Vec::new(),
            index: HashMap::default(),
        };
        let mut suffixes = Vec::new();
        while lines.advance()? {
            let offset = skip_blanks(lines.text(), 0);
            let text = trim(&lines.text()[offset..]);
            if text.is_empty() {
                continue;
            }
            let text = lines
                .decode(text)
                .map_err(|cause| lines.error(cause, offset))?;
            let (line, suffix) = ScriptLine::parse(&text, rule, lines.number())
                .ok_or_else(|| lines.error(Cause::BadScriptLine, offset))?;
            script.lines.push(line);
            suffixes.push(suffix.to_vec());
        }
        if script.lines.is_empty() {
            return Err(Error::from(Cause::NothingLoaded).in_file(path));
        }
        script.settle_keys(&suffixes).map(|()| script)
    }

    /// Gives each line its key. It has lost a suffix, which is put back unless it is an extension.
    fn settle_keys(&mut self, suffixes: &[Vec<u8>]) -> Result<(), Error> {
        let mut uses = HashMap::<Vec<u8>, usize, RandomState>::default();
        for line in &self.lines {
            *uses.entry_ref(&line.key[..]).or_default() += 1;
        }
        for (index, suffix) in suffixes.iter().enumerate() {
            let line = &mut self.lines[index];
            let is_number = suffix.iter().skip(1).all(u8::is_ascii_digit);
            let is_known = has_extension(suffix, SIGNALS) || has_extension(suffix, &["lab", "rec"]);
            if is_number || !is_known && uses[&line.key] > 1 {
                line.key.extend(suffix);
            } else if !is_known {
                // Only the labels can tell whether `a.v1` is the key or `a` is.
                self.index
                    .entry([&line.key[..], suffix].concat())
                    .or_insert(index);
            }
            let (key, number) = (line.key.clone(), line.number);
            if let Some(first) = self
                .index
                .insert(key.clone(), index)
                .map(|it| &self.lines[it])
                && first.key == key
            {
                let (key, first) = (printable(&key), printable_place(&self.path, first.number));
                let cause = Cause::RepeatedKey { key, first };
                return Err(Error::from(cause).in_file(&self.path).at(number, 0));
            }
        }
        Ok(())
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

    /// An error for each line whose key has no labels, or labels of another length. Given a line's
    /// number, `found` tells whether it has labels, and their frames if those were counted.
    pub(super) fn mismatches(&self, found: impl Fn(u64) -> Option<Option<u32>>) -> Vec<Error> {
        let mismatch = |line: &ScriptLine| {
            let key = || printable(&line.key);
            let cause = match (line.frame_count(), found(line.number)) {
                (_, None) => Cause::KeyWithoutLabels(key()),
                (Some(script), Some(Some(labels))) if script != u64::from(labels) => {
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
    pub(super) fn frame_count(&self) -> Option<u64> {
        let range = self.frames.as_ref()?;
        Some(range.end() - range.start() + 1)
    }

    /// The line, and the suffix that its key has lost.
    fn parse(text: &[u8], rule: KeyRule, number: u64) -> Option<(Self, &[u8])> {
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
        let line = Self {
            key: rule.key(logical).to_vec(),
            physical: physical.to_vec(),
            frames,
            number,
        };
        let suffix = match rule {
            KeyRule::Verbatim => &[],
            _ => extension(logical),
        };
        (!logical.is_empty() && !physical.is_empty()).then_some((line, suffix))
    }
}

fn parse_range(range: &[u8]) -> Option<RangeInclusive<u64>> {
    let (first, last) = str::from_utf8(range).ok()?.split_once(',')?;
    let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    (first <= last && last < u64::MAX).then_some(first..=last)
}
