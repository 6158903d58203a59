//! State lists: the class id of each name.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::cause::Cause;
use super::error::Error;
use super::input::Input;
use super::options::ReadOptions;
use super::printable::printable;
use super::short_names::ShortNames;
use super::text::quoting::{Spelling, Unquoted, needs_quotes_anywhere, push_name};
use super::text::scan::skip_blanks;

/// Names, one a line, numbered from 0 in order. Blank lines do not count.
///
/// Quotes and escapes work as they do in a label file.
///
/// ```
/// use logitkit::mlf::{ReadOptions, StateList};
///
/// let states = StateList::read("sil\nah\n".as_bytes(), "states.list", ReadOptions::default())?;
/// assert_eq!(states.id("ah"), Some(1));
/// assert_eq!(states.name(0), Some(&b"sil"[..]));
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct StateList {
    names: Vec<Box<[u8]>>,
    ids: HashMap<Box<[u8]>, u32, RandomState>,
    /// Made on first use.
    short: OnceLock<ShortNames>,
    /// The first line of blanks that has a name after it.
    blank_line: Option<(PathBuf, u64)>,
}

impl StateList {
    /// Reads the file at `path` with the default options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(Input::open(&path)?.contents(), path, ReadOptions::default())
    }

    /// Reads from `input`, which `path` names in errors. A repeated name is an error, and so is
    /// an empty list.
    pub fn read(
        input: impl Read,
        path: impl AsRef<Path>,
        options: ReadOptions,
    ) -> Result<Self, Error> {
        let mut lines = options.lines(input, path.as_ref());
        lines.allow_utf8()?;
        let (mut list, mut blank_line) = (Self::default(), None);
        while lines.advance()? {
            let offset = skip_blanks(lines.text(), 0);
            lines.unquote(offset)?;
            let mut fields = lines.fields(offset);
            let Some(name) = fields.next() else {
                blank_line = blank_line.or((offset > 0).then_some(lines.number()));
                continue;
            };
            if let Some(number) = blank_line {
                list.blank_line
                    .get_or_insert_with(|| (lines.path().to_owned(), number));
            }
            if let Some(second) = fields.next() {
                return Err(lines.error(Cause::SeveralStatesOnLine, second.offset));
            }
            list.push(name.bytes)
                .map_err(|cause| lines.error(cause, offset))?;
        }
        if list.is_empty() {
            return Err(Error::from(Cause::NothingLoaded).in_file(path.as_ref()));
        }
        Ok(list)
    }

    /// Numbers `names` from 0 in order. A repeated name is an error.
    pub fn from_names(names: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Self, Error> {
        let mut list = Self::default();
        for name in names {
            list.push(name.as_ref())?;
        }
        Ok(list)
    }

    fn push(&mut self, name: &[u8]) -> Result<(), Cause> {
        let id = u32::try_from(self.len()).map_err(|_| Cause::BadOption("too many states"))?;
        if self.ids.insert(name.into(), id).is_some() {
            return Err(Cause::RepeatedState(printable(name)));
        }
        self.names.push(name.into());
        Ok(())
    }

    /// Writes a name a line, quoted only where it must be, to be read with [`ReadOptions::escapes`]
    /// as given. Without escapes, a name that holds a line break cannot be written.
    pub fn write(&self, mut output: impl Write, escapes: bool) -> Result<(), Error> {
        let mut text = Vec::new();
        let mut unquoted = Unquoted::default();
        for name in self.names() {
            let is_quoted = matches!(name, [b'"', .., b'"'] | [b'\'', .., b'\'']);
            let quoted = is_quoted || needs_quotes_anywhere(name);
            if escapes {
                push_name(&mut text, name, quoted, |_| false);
            } else {
                let mut reads_back = |line: &Vec<u8>| {
                    memchr::memchr3(b'\n', b'\r', 0, line).is_none()
                        && unquoted.read(line, 0, Spelling::default()).is_ok()
                        && unquoted.fields().map(|field| field.bytes).eq([name])
                };
                let quotes: &[&[u8]] = if quoted { &[b"'", b"\""] } else { &[b""] };
                let line = quotes
                    .iter()
                    .map(|quote| [quote, name, quote].concat())
                    .find(&mut reads_back);
                text.extend(line.ok_or(Cause::Unwritable(
                    "a state name that needs escapes without them",
                ))?);
            }
            text.push(b'\n');
        }
        Ok(output.write_all(&text)?)
    }

    /// Where CNTK would give this list's names other ids, if it would. Every load
    /// [reports](crate::mlf::Report::warnings) it.
    pub fn warning(&self) -> Option<Error> {
        let (path, line) = self.blank_line.as_ref()?;
        Some(
            Error::from(Cause::BlankStateLine)
                .in_file(path)
                .at(*line, 0),
        )
    }

    /// The names in order of class id.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.names.iter().map(|name| &**name)
    }

    /// The number of states.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there are no states.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The class id of `name`.
    pub fn id(&self, name: impl AsRef<[u8]>) -> Option<u32> {
        self.ids.get(name.as_ref()).copied()
    }

    /// The name of class `id`.
    pub fn name(&self, id: u32) -> Option<&[u8]> {
        self.names.get(id as usize).map(|name| &**name)
    }

    /// Gives the class id of most packed names. `None` does not mean that the name is unknown.
    #[inline(always)]
    pub(super) fn packed_ids(&self) -> impl Fn(u128) -> Option<u32> {
        self.short
            .get_or_init(|| ShortNames::new(self.names()))
            .ids()
    }
}

#[cfg(feature = "arbitrary")]
impl<'a> arbitrary::Arbitrary<'a> for StateList {
    fn arbitrary(input: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        let names: std::collections::BTreeSet<&[u8]> = input.arbitrary()?;
        Self::from_names(names).map_err(|_| arbitrary::Error::IncorrectFormat)
    }
}
