//! Holds the references, and finds the one for a recognised entry.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::transcript::Sink;
use crate::mlf::cause::Cause;
use crate::mlf::key::{KeyRule, extension};
use crate::mlf::pattern;
use crate::mlf::pattern_index::PatternIndex;
use crate::mlf::printable::printable;
use crate::mlf::stream::event::Origin;
use crate::mlf::walk::visitor::Context;

#[derive(Debug, Default)]
pub struct References {
    entries: Vec<Reference>,
    /// The keys and patterns of all the entries, end to end, and likewise their labels.
    text: Vec<u8>,
    labels: Vec<u32>,
    patterns: PatternIndex,
    /// The entry with each key, or `None` if there are several. Made on first use, since two
    /// master label files seldom need it.
    keys: OnceCell<HashMap<Vec<u8>, Option<usize>, RandomState>>,
    /// The file name being looked up.
    wanted: Vec<u8>,
}

#[derive(Debug)]
struct Reference {
    key: Range<usize>,
    pattern: Range<usize>,
    labels: Range<usize>,
    /// False if its pattern was made from a key or a file's name.
    has_own_pattern: bool,
}

impl References {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn key(&self, index: usize) -> &[u8] {
        &self.text[self.entries[index].key.clone()]
    }

    pub fn labels(&self, index: usize) -> &[u32] {
        &self.labels[self.entries[index].labels.clone()]
    }

    /// Between two patterns, HTK's look-up decides, and otherwise the key. If the one finds
    /// nothing, the other is tried.
    pub fn find(&mut self, entry: Context<'_>) -> Result<usize, Cause> {
        if entry.head.origin == Origin::Pattern
            && let Some(index) = self.look_up(&entry.head.pattern)
            && self.entries[index].has_own_pattern
        {
            return Ok(index);
        }
        if let Some(index) = self.with_key(entry.key)? {
            return Ok(index);
        }
        match self.look_up(&entry.head.pattern) {
            // The order of a folder's files is no reason to prefer one of them.
            Some(index) => self.with_key(self.key(index)).map(|_| index),
            None => Err(Cause::NoReference(printable(entry.key))),
        }
    }

    fn with_key(&self, key: &[u8]) -> Result<Option<usize>, Cause> {
        let keys = self.keys.get_or_init(|| {
            let mut keys = HashMap::with_capacity_and_hasher(self.len(), RandomState::default());
            for index in 0..self.len() {
                let entry = keys.entry(self.key(index).to_vec());
                entry.and_modify(|only| *only = None).or_insert(Some(index));
            }
            keys
        });
        match keys.get(key) {
            Some(None) => Err(Cause::SeveralReferences(printable(key))),
            found => Ok(found.copied().flatten()),
        }
    }

    fn look_up(&mut self, name: &[u8]) -> Option<usize> {
        let stem = &name[..name.len() - extension(name).len()];
        self.wanted.clear();
        append(&mut self.wanted, &[stem, b".lab"]);
        self.patterns.candidates(&self.wanted).find(|&index| {
            let pattern = &self.text[self.entries[index].pattern.clone()];
            pattern::matches(pattern, &self.wanted)
        })
    }
}

impl Sink for References {
    fn take(&mut self, entry: Context<'_>, labels: &[u32]) -> Result<(), Cause> {
        let (index, name) = (self.len(), &entry.head.pattern[..]);
        let has_own_pattern = entry.head.origin == Origin::Pattern;
        let pattern = match has_own_pattern {
            true => append(&mut self.text, &[name]),
            false => append(&mut self.text, &[b"*/", KeyRule::Path.key(name), b".lab"]),
        };
        self.patterns.insert(&self.text[pattern.clone()], index);
        self.entries.push(Reference {
            key: append(&mut self.text, &[entry.key]),
            pattern,
            labels: append(&mut self.labels, &[labels]),
            has_own_pattern,
        });
        self.keys.take();
        Ok(())
    }
}

/// Adds `parts` to `store`, and says where they are.
fn append<T: Copy>(store: &mut Vec<T>, parts: &[&[T]]) -> Range<usize> {
    let start = store.len();
    parts.iter().for_each(|part| store.extend_from_slice(part));
    start..store.len()
}
