//! Aligns each recognised entry with its reference, and keeps the tally.

use std::cmp::Reverse;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::align::{Aligner, Edit};
use super::counts::Counts;
use super::references::References;
use super::scorecard::{Alignment, Confusion, Scorecard, Step};
use super::transcript::Sink;
use super::vocabulary::Vocabulary;
use crate::mlf::cause::Cause;
use crate::mlf::walk::report::Report;
use crate::mlf::walk::visitor::Context;

/// An edit, with its reference label and its recognised label.
type NumberedStep = (Edit, Option<u32>, Option<u32>);

#[derive(Debug)]
pub struct Marker {
    references: References,
    is_paired: Vec<bool>,
    repeats: u64,
    aligner: Aligner,
    counts: Counts,
    confusions: HashMap<(u32, u32), u64, RandomState>,
    /// The key and steps of each entry with an error, if they are wanted.
    faulty: Option<Vec<(Vec<u8>, Vec<NumberedStep>)>>,
}

impl Marker {
    pub fn new(references: References, keep_alignments: bool) -> Self {
        Self {
            is_paired: vec![false; references.len()],
            references,
            repeats: 0,
            aligner: Aligner::default(),
            counts: Counts::default(),
            confusions: HashMap::default(),
            faulty: keep_alignments.then(Vec::new),
        }
    }

    pub fn finish(
        self,
        vocabulary: &Vocabulary,
        reference_report: Report,
        recognised_report: Report,
    ) -> Scorecard {
        let name = |id| vocabulary.name(id);
        let confusion = |((reference, recognised), count)| Confusion {
            reference: name(reference),
            recognised: name(recognised),
            count,
        };
        let mut confusions: Vec<_> = self.confusions.into_iter().map(confusion).collect();
        confusions.sort_unstable_by(|a, b| rank(a).cmp(&rank(b)));
        let step = |(edit, reference, recognised): NumberedStep| Step {
            edit,
            reference: reference.map(name),
            recognised: recognised.map(name),
        };
        let alignments = (self.faulty.into_iter().flatten()).map(|(key, steps)| Alignment {
            key,
            steps: steps.into_iter().map(step).collect(),
        });
        let unrecognised = (0..self.references.len())
            .filter(|&index| !self.is_paired[index])
            .map(|index| self.references.key(index).to_vec());
        Scorecard {
            counts: self.counts,
            confusions,
            alignments: alignments.collect(),
            unrecognised: unrecognised.collect(),
            repeats: self.repeats,
            reference_report,
            recognised_report,
        }
    }
}

fn rank(confusion: &Confusion) -> impl Ord {
    (
        Reverse(confusion.count),
        &confusion.reference,
        &confusion.recognised,
    )
}

impl Sink for Marker {
    fn take(&mut self, entry: Context<'_>, recognised: &[u32]) -> Result<(), Cause> {
        let index = self.references.find(entry)?;
        let reference = self.references.labels(index);
        let edits = self.aligner.align(reference, recognised)?;
        self.repeats += u64::from(std::mem::replace(&mut self.is_paired[index], true));
        self.counts.add(edits);
        if reference == recognised {
            return Ok(());
        }
        for step in steps(edits, reference, recognised) {
            if let (Edit::Substitution, Some(right), Some(wrong)) = step {
                *self.confusions.entry((right, wrong)).or_default() += 1;
            }
        }
        if let Some(faulty) = &mut self.faulty {
            let steps = steps(edits, reference, recognised).collect();
            faulty.push((entry.key.to_vec(), steps));
        }
        Ok(())
    }
}

fn steps(
    edits: &[Edit],
    reference: &[u32],
    recognised: &[u32],
) -> impl Iterator<Item = NumberedStep> {
    let (mut reference, mut recognised) = (reference.iter().copied(), recognised.iter().copied());
    edits.iter().map(move |&edit| match edit {
        Edit::Hit | Edit::Substitution => (edit, reference.next(), recognised.next()),
        Edit::Deletion => (edit, reference.next(), None),
        Edit::Insertion => (edit, None, recognised.next()),
    })
}
