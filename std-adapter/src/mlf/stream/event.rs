//! The steps of the stream, and what it knows of the entry in hand.

use std::ops::Range;

use super::label_line::LabelLine;
use super::transcription::Directive;
use crate::mlf::key::KeyRule;

/// One step through a label file. Every `Entry` is followed, after its labels, by an `End`.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// An entry begins.
    Entry {
        /// Its pattern. A format that has none gives the file's name, or `*/key.lab`.
        pattern: &'a [u8],
    },
    /// A label line.
    Label(LabelLine<'a>),
    /// `///`: the entry's next alternative begins.
    Alternative,
    /// The entry is over.
    End {
        /// False if its dot is missing.
        terminated: bool,
    },
    /// A pattern whose labels are in a directory.
    Directive(&'a Directive),
}

/// What names an entry.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Pattern,
    /// The name of a file that holds just this entry.
    File,
    /// A key, of which a pattern was made.
    Key,
}

/// The start of a definition.
#[derive(Debug, Default)]
pub struct Head {
    pub pattern: Vec<u8>,
    pub origin: Origin,
    /// The channel of an entry from CTM, or else nothing, and how much of its key is the recording's.
    pub channel: Vec<u8>,
    pub recording_length: usize,
    /// The tier of each level, if it is from a TextGrid and none was chosen.
    pub tiers: Vec<Vec<u8>>,
    /// Its first line's number, or 0 if it has none, and that line's text if it was kept.
    pub line: u64,
    pub text: Vec<u8>,
    pub offset: usize,
    /// The part of the input to read it from again. The end is known once the entry is over.
    pub bytes: Range<u64>,
}

impl Head {
    pub fn set_key(&mut self, key: &[u8]) {
        self.pattern.clear();
        for part in [b"*/", key, b".lab"] {
            self.pattern.extend_from_slice(part);
        }
        self.origin = Origin::Key;
    }

    #[inline]
    pub fn key(&self, rule: KeyRule) -> &[u8] {
        match (self.origin, rule) {
            (Origin::Key, KeyRule::Verbatim) => KeyRule::Path.key(&self.pattern),
            _ => rule.key(&self.pattern),
        }
    }

    /// Where its key is in its pattern.
    #[inline]
    pub fn key_place(&self, rule: KeyRule) -> Range<usize> {
        let key = self.key(rule);
        let start = key.as_ptr().addr() - self.pattern.as_ptr().addr();
        start..start + key.len()
    }

    /// What the file calls the entry.
    pub fn name(&self) -> &[u8] {
        self.key(KeyRule::Verbatim)
    }
}
