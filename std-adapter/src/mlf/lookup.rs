//! Finds the transcription of a file name among the definitions of several label files.

use std::borrow::Cow;
use std::io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
use std::path::{Component, Path};

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::key::after_any_directory;
use super::{Cause, Definition, Directive, Entry, Error, ReadOptions, Reader, Search, pattern};

/// The definitions of any number of label files, in load order, for look-up by file name.
///
/// In a pattern, `*` is any run of bytes and `?` is one byte, and `*/a.lab` also matches `a.lab`.
/// The first match wins. Patterns with no wildcard but a leading `*/` are found in constant time.
///
/// ```
/// use logitkit::mlf::{ReadOptions, Reader, Transcriptions};
///
/// let text = "\"*/one.lab\"\nONE\n.\n\"*.lab\"\nOTHER\n.\n";
/// let reader = Reader::new(text.as_bytes(), "words.mlf", ReadOptions::default());
/// let words: Transcriptions = reader.collect::<Result<_, _>>()?;
/// assert_eq!(words.find("data/one.lab").unwrap().labels()[0].name, b"ONE");
/// assert_eq!(words.find("data/two.lab").unwrap().labels()[0].name, b"OTHER");
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Transcriptions {
    definitions: Vec<Definition>,
    /// The definitions whose pattern is this text, alone or after `*/`.
    literal: HashMap<Vec<u8>, Vec<usize>, RandomState>,
    /// All the others, which are tried in turn.
    wild: Vec<usize>,
}

impl Transcriptions {
    /// Reads these files and no others.
    pub fn open_all(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        options: ReadOptions,
    ) -> Result<Self, Error> {
        let mut all = Self::default();
        for path in paths {
            for definition in Reader::open(path, options)? {
                all.push(definition?);
            }
        }
        Ok(all)
    }

    /// Adds a definition after the others.
    pub fn push(&mut self, definition: Definition) {
        let text = after_any_directory(definition.pattern()).unwrap_or(definition.pattern());
        let list = match pattern::has_wildcards(text) {
            true => &mut self.wild,
            false => self.literal.entry(text.to_vec()).or_default(),
        };
        list.push(self.definitions.len());
        self.definitions.push(definition);
    }

    /// The definitions in load order.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The first entry that matches `name`. Directives are passed over, and no file is opened.
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<&Entry> {
        self.matching(name.as_ref())
            .find_map(|definition| match definition {
                Definition::Entry(entry) => Some(entry),
                Definition::Directive(_) => None,
            })
    }

    /// As [`find`](Self::find), but a matching directive is followed, and the file that it leads
    /// to is read with `options`. If there is no such file, the search goes on.
    ///
    /// A relative directory is taken from the working directory, as in HTK.
    pub fn find_following(
        &self,
        name: impl AsRef<[u8]>,
        options: ReadOptions,
    ) -> Result<Option<Cow<'_, Entry>>, Error> {
        for definition in self.matching(name.as_ref()) {
            match definition {
                Definition::Entry(entry) => return Ok(Some(Cow::Borrowed(entry))),
                Definition::Directive(directive) => {
                    if let Some(entry) = follow(directive, name.as_ref(), options)? {
                        return Ok(Some(Cow::Owned(entry)));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The definitions that match `name`, in load order.
    fn matching<'a>(&'a self, name: &[u8]) -> impl Iterator<Item = &'a Definition> {
        let slashes = memchr::memchr2_iter(b'/', b'\\', name);
        let tails = slashes.map(|slash| &name[slash + 1..]).chain([name]);
        let mut literal: Vec<usize> = tails
            .filter_map(|tail| self.literal.get(tail))
            .flatten()
            .copied()
            .collect();
        literal.sort_unstable_by(|a, b| b.cmp(a));
        let mut wild = self.wild.iter().copied().peekable();
        std::iter::from_fn(move || {
            wild.next_if(|index| literal.last().is_none_or(|next| index < next))
                .or_else(|| literal.pop())
        })
        .map(|index| &self.definitions[index])
        .filter(|definition| pattern::matches(definition.pattern(), name))
    }
}

impl FromIterator<Definition> for Transcriptions {
    fn from_iter<I: IntoIterator<Item = Definition>>(definitions: I) -> Self {
        let mut all = Self::default();
        definitions
            .into_iter()
            .for_each(|definition| all.push(definition));
        all
    }
}

fn follow(
    directive: &Directive,
    name: &[u8],
    options: ReadOptions,
) -> Result<Option<Entry>, Error> {
    let depth = match directive.search {
        Search::BaseName => 1,
        Search::Subdirectories => usize::MAX,
    };
    // Stopping at `..`, or a drive, keeps the search inside the directory.
    let parts: Vec<_> = (name.rsplit(|byte| matches!(byte, b'/' | b'\\')))
        .filter(|part| !matches!(part, [] | [b'.']))
        .map(|part| part.to_path_lossy())
        .take_while(|part| matches!(part.components().next(), Some(Component::Normal(_))))
        .take(depth)
        .collect();
    for count in 1..=parts.len() {
        let mut path = directive.directory.to_path_lossy().into_owned();
        path.extend(parts[..count].iter().rev());
        match read_label_file(&path, options) {
            Err(error) if is_absent(&error) => {}
            outcome => return outcome.map(Some),
        }
    }
    Ok(None)
}

fn is_absent(error: &Error) -> bool {
    matches!(error.cause(), Cause::Io(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory))
}

fn read_label_file(path: &Path, options: ReadOptions) -> Result<Entry, Error> {
    let mut reader = Reader::open(path, options)?;
    match (reader.next().transpose()?, reader.next().transpose()?) {
        (Some(Definition::Entry(entry)), None) => Ok(entry),
        (None, _) => Ok(Entry::new(
            path.file_name().unwrap_or_default().as_encoded_bytes(),
            Vec::new(),
        )),
        _ => Err(reader.entry_error(Cause::NotOneEntry)),
    }
}
