//! The keys and lengths of a corpus's utterances, without their labels.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    /// All the keys, end to end.
    keys: Vec<u8>,
    key_ends: Vec<usize>,
    /// For each utterance, the frames up to and including its own.
    frame_ends: Vec<u64>,
    /// Each index with its hash, so that growing the table reads no key.
    by_key: HashTable<(u32, u32)>,
    hasher: RandomState,
}

/// The hash of a key that is not in the catalog.
#[derive(Debug, Clone, Copy, Default)]
pub struct Vacancy(u32);

/// Item `index` of a sequence stored as the end of each item.
pub fn extent<T: Copy + Default>(ends: &[T], index: usize) -> Range<T> {
    index
        .checked_sub(1)
        .map_or_else(T::default, |previous| ends[previous])..ends[index]
}

/// The table takes bits from both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Catalog {
    /// Adds an utterance whose key is new.
    #[inline]
    pub fn push(&mut self, key: &[u8], Vacancy(hash): Vacancy, frames: u32) {
        let index = self.len();
        self.keys.extend_from_slice(key);
        self.key_ends.push(self.keys.len());
        self.frame_ends
            .push(self.total_frames() + u64::from(frames));
        let slot = (
            hash,
            index
                .try_into()
                .expect("memory runs out before 2^32 utterances"),
        );
        self.by_key
            .insert_unique(widen(slot.0), slot, |&(hash, _)| widen(hash));
    }

    pub fn len(&self) -> usize {
        self.key_ends.len()
    }

    pub fn total_frames(&self) -> u64 {
        self.frame_ends.last().copied().unwrap_or(0)
    }

    pub fn find(&self, key: &[u8]) -> Option<usize> {
        self.search(key).ok()
    }

    /// The utterance with this key, or else what it takes to add one.
    #[inline]
    pub fn search(&self, key: &[u8]) -> Result<usize, Vacancy> {
        let hash = self.hasher.hash_one(key) as u32;
        let is_key =
            |&(other, index): &(u32, u32)| other == hash && self.key(index as usize) == key;
        self.by_key
            .find(widen(hash), is_key)
            .map(|&(_, index)| index as usize)
            .ok_or(Vacancy(hash))
    }

    pub fn key(&self, index: usize) -> &[u8] {
        &self.keys[extent(&self.key_ends, index)]
    }

    /// An utterance's frames, numbered through the whole corpus.
    pub fn frames(&self, index: usize) -> Range<u64> {
        extent(&self.frame_ends, index)
    }

    pub fn frame_count(&self, index: usize) -> u32 {
        let frames = self.frames(index);
        (frames.end - frames.start) as u32
    }

    /// The utterance that holds a frame of the corpus, and the frame's offset in it.
    pub fn locate(&self, frame: u64) -> Option<(usize, usize)> {
        let index = self.frame_ends.partition_point(|&end| end <= frame);
        (index < self.len()).then(|| (index, (frame - self.frames(index).start) as usize))
    }
}
