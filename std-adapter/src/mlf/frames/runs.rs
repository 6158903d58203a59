//! How runs of frames are kept in memory.

use super::catalog::extent;

/// A run starts where the one before it ends, so a frame is a binary search away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StoredRun {
    pub class: u32,
    pub end: u32,
}

/// The runs of all utterances, end to end.
///
/// This is nearly all of a corpus's memory, and fresh memory is slow to touch. So a run takes one
/// word where its utterance's classes and frames fit 16 bits, and only otherwise two.
#[derive(Debug, Default)]
pub struct RunStore {
    words: Vec<u32>,
    ends: Vec<usize>,
    is_wide: Vec<bool>,
}

impl RunStore {
    pub fn get(&self, index: usize) -> Runs<'_> {
        let words = &self.words[extent(&self.ends, index)];
        if self.is_wide[index] {
            Runs::Wide(words.as_chunks().0)
        } else {
            Runs::Narrow(words)
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.words.shrink_to_fit();
    }

    /// Adds an utterance.
    pub fn push(&mut self, runs: &[StoredRun]) {
        let (before, mut bits) = (self.words.len(), 0);
        for run in runs {
            bits |= run.class | run.end;
            self.words.push(run.class | run.end << 16);
        }
        let is_wide = bits > 0xffff;
        if is_wide {
            self.words.truncate(before);
            self.words
                .extend(runs.iter().flat_map(|run| [run.class, run.end]));
        }
        self.ends.push(self.words.len());
        self.is_wide.push(is_wide);
    }
}

/// The runs of one utterance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Runs<'a> {
    Narrow(&'a [u32]),
    Wide(&'a [[u32; 2]]),
}

impl Runs<'_> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Narrow(words) => words.len(),
            Self::Wide(pairs) => pairs.len(),
        }
    }

    #[inline]
    pub fn get(self, index: usize) -> StoredRun {
        let [class, end] = match self {
            Self::Narrow(words) => [words[index] & 0xffff, words[index] >> 16],
            Self::Wide(pairs) => pairs[index],
        };
        StoredRun { class, end }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = StoredRun> + Clone {
        (0..self.len()).map(move |index| self.get(index))
    }

    /// The frames in the runs before `index`.
    #[inline]
    pub fn start_of(self, index: usize) -> u32 {
        index
            .checked_sub(1)
            .map_or(0, |previous| self.get(previous).end)
    }

    /// How many runs end at or before `frame`.
    pub fn ending_by(self, frame: usize) -> usize {
        match self {
            Self::Narrow(words) => words.partition_point(|word| (word >> 16) as usize <= frame),
            Self::Wide(pairs) => pairs.partition_point(|&[_, end]| end as usize <= frame),
        }
    }
}
