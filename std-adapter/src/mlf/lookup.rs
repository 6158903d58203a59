//! Finds the transcription of a file name among the definitions of several label files.

use std::borrow::Cow;
use std::io::ErrorKind::{IsADirectory, NotADirectory, NotFound};
use std::path::{Component, Path};

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::cause::Cause;
use super::error::Error;
use super::input::Input;
use super::key::KeyRule;
use super::options::ReadOptions;
use super::pattern;
use super::pattern_index::PatternIndex;
use super::reader::Reader;
use super::stream::transcription::{Definition, Directive, Entry, Search};

/// The definitions of any number of label files, in load order, for look-up by file name.
///
/// In a pattern, `*` is any run of bytes and `?` is one byte, and `*/a.lab` also matches `a.lab`.
/// The first match wins. Patterns are hashed by the text before or after their wildcards, so a
/// look-up among `*/name.lab` or `*/name.*` takes no longer in a large corpus.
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
    patterns: PatternIndex,
    /// The first entry with each key.
    keys: HashMap<Vec<u8>, usize, RandomState>,
}

impl Transcriptions {
    /// Reads these files and folders, and no others.
    pub fn open_all(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        options: ReadOptions,
    ) -> Result<Self, Error> {
        let mut all = Self::default();
        for input in Input::all(paths) {
            let mut reader = Reader::from_input(input?, options);
            if reader.is_meant()? {
                reader.try_for_each(|definition| definition.map(|it| all.push(it)))?;
            }
        }
        Ok(all)
    }

    /// Adds a definition after the others.
    pub fn push(&mut self, definition: Definition) {
        let index = self.definitions.len();
        self.patterns.insert(definition.pattern(), index);
        if let Definition::Entry(entry) = &definition {
            let key = KeyRule::Path.key(&entry.pattern);
            self.keys.entry_ref(key).or_insert(index);
        }
        self.definitions.push(definition);
    }

    /// The definitions in load order.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The first entry with this [key](KeyRule::Path), as frame labels have it: `d/a` for
    /// `*/d/a.lab`.
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<&Entry> {
        match &self.definitions[*self.keys.get(key.as_ref())?] {
            Definition::Entry(entry) => Some(entry),
            Definition::Directive(_) => None,
        }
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
        self.patterns
            .candidates(name)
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
