//! Narrows down which of many patterns can match a name.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::key::after_any_directory;
use super::pattern::fixed_ends;

/// Each pattern is filed under a text that any name which matches it must have in a known place.
#[derive(Debug, Clone, Default)]
pub struct PatternIndex {
    /// Those with no wildcard but a leading `*/`.
    whole: Shelf,
    /// The others, by the text before their wildcards or after them, whichever fewer share.
    starts: Shelf,
    ends: Shelf,
}

#[derive(Debug, Clone, Default)]
struct Shelf {
    /// By the hash of the text alone, which spares a cache miss. A collision only adds candidates.
    ids: HashMap<u64, Ids, RandomState>,
    lengths: BTreeSet<usize>,
}

/// Most texts have one pattern, which then needs no allocation.
#[derive(Debug, Clone)]
enum Ids {
    One(usize),
    Many(Vec<usize>),
}

impl Shelf {
    fn insert(&mut self, text: &[u8], id: usize) {
        let add = |ids: &mut Ids| match ids {
            Ids::One(first) => *ids = Ids::Many(vec![*first, id]),
            Ids::Many(all) => all.push(id),
        };
        let hash = self.ids.hasher().hash_one(text);
        self.ids.entry(hash).and_modify(add).or_insert(Ids::One(id));
        self.lengths.insert(text.len());
    }

    fn get(&self, text: &[u8]) -> &[usize] {
        match self.ids.get(&self.ids.hasher().hash_one(text)) {
            None => &[],
            Some(Ids::One(id)) => std::slice::from_ref(id),
            Some(Ids::Many(all)) => all,
        }
    }

    fn lengths_within(&self, text: &[u8]) -> impl Iterator<Item = usize> + use<'_> {
        self.lengths.range(..=text.len()).copied()
    }
}

impl PatternIndex {
    /// Each `id` is larger than the one before.
    pub fn insert(&mut self, pattern: &[u8], id: usize) {
        let text = after_any_directory(pattern).unwrap_or(pattern);
        let cost = |shelf: &Shelf, text: &[u8]| (text.is_empty(), shelf.get(text).len());
        match fixed_ends(text) {
            None => self.whole.insert(text, id),
            Some((start, end)) if cost(&self.starts, start) < cost(&self.ends, end) => {
                self.starts.insert(start, id);
            }
            Some((_, end)) => self.ends.insert(end, id),
        }
    }

    /// The ids of all the patterns that match `name` and perhaps of others, in order.
    pub fn candidates(&self, name: &[u8]) -> impl Iterator<Item = usize> + use<'_> {
        let mut lists = Vec::new();
        let slashes = memchr::memchr2_iter(b'/', b'\\', name);
        for tail in slashes.map(|slash| &name[slash + 1..]).chain([name]) {
            let starts = self.starts.lengths_within(tail);
            lists.extend(starts.map(|length| self.starts.get(&tail[..length])));
            lists.push(self.whole.get(tail));
        }
        let ends = self.ends.lengths_within(name);
        lists.extend(ends.map(|length| self.ends.get(&name[name.len() - length..])));
        // The lists are merged only as far as the first match.
        let mut lists: BinaryHeap<_> = lists
            .into_iter()
            .filter_map(<[_]>::split_first)
            .map(Reverse)
            .collect();
        std::iter::from_fn(move || {
            let Reverse((&id, rest)) = lists.pop()?;
            lists.extend(rest.split_first().map(Reverse));
            Some(id)
        })
    }
}
