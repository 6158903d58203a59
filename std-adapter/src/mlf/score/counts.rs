//! The totals of any number of alignments, and the rates that follow from them.

use super::align::Edit;

/// Hits and errors, summed over sentences. A rate is a fraction, or `None` with nothing to divide by.
///
/// ```
/// use logitkit::mlf::{Counts, align};
///
/// let mut counts = Counts::default();
/// counts.add(&align(&[1, 2, 3, 4], &[1, 3, 4])?);
/// assert_eq!((counts.deletions, counts.error_rate()), (1, Some(0.25)));
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Reference labels that were recognised: H.
    pub hits: u64,
    /// Reference labels for which nothing was recognised: D.
    pub deletions: u64,
    /// Reference labels for which another was recognised: S.
    pub substitutions: u64,
    /// Recognised labels for which the reference has nothing: I.
    pub insertions: u64,
    /// The number of alignments.
    pub sentences: u64,
    /// Those with nothing but hits.
    pub sentences_right: u64,
}

impl Counts {
    /// Adds the alignment of one sentence.
    pub fn add(&mut self, edits: &[Edit]) {
        let errors = self.errors();
        for edit in edits {
            self.hits += u64::from(*edit == Edit::Hit);
            self.deletions += u64::from(*edit == Edit::Deletion);
            self.substitutions += u64::from(*edit == Edit::Substitution);
            self.insertions += u64::from(*edit == Edit::Insertion);
        }
        self.sentences += 1;
        self.sentences_right += u64::from(self.errors() == errors);
    }

    /// The number of reference labels: N = H + D + S.
    pub fn labels(&self) -> u64 {
        self.hits + self.deletions + self.substitutions
    }

    /// D + S + I.
    pub fn errors(&self) -> u64 {
        self.deletions + self.substitutions + self.insertions
    }

    /// H / N.
    pub fn correct(&self) -> Option<f64> {
        share(self.hits as f64, self.labels())
    }

    /// (H - I) / N, which can be negative.
    pub fn accuracy(&self) -> Option<f64> {
        share(self.hits as f64 - self.insertions as f64, self.labels())
    }

    /// (D + S + I) / N, which can be above 1. On words, this is the word error rate.
    pub fn error_rate(&self) -> Option<f64> {
        share(self.errors() as f64, self.labels())
    }

    /// The share of sentences that are right.
    pub fn sentence_accuracy(&self) -> Option<f64> {
        share(self.sentences_right as f64, self.sentences)
    }
}

fn share(part: f64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part / whole as f64)
}
