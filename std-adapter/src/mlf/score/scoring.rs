//! Scores one set of label files against another.

use std::io::Read;

use super::marker::Marker;
use super::references::References;
use super::scorecard::Scorecard;
use super::transcript::read_transcripts;
use super::vocabulary::Vocabulary;
use crate::mlf::error::Error;
use crate::mlf::input::Input;
use crate::mlf::walk::selection::Selection;

/// How to score recognised labels against their references. The counts are those of HTK's HResults.
///
/// ```
/// use logitkit::mlf::{Input, Scoring, Selection};
///
/// let reference = Input::new("\"*/a.lab\"\nsil\none\ntwo\n.\n".as_bytes(), "words.mlf");
/// let recognised = Input::new("a 1 0.0 0.4 one\na 1 0.4 0.3 too\n".as_bytes(), "out.ctm");
/// let scoring = Scoring { ignore: vec!["sil".into()], ..Scoring::default() };
/// let card = scoring.run([Ok(reference)], [Ok(recognised)], Selection::default())?;
/// assert_eq!(card.counts.error_rate(), Some(0.5));
/// assert_eq!(card.confusions[0].recognised, b"too");
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Scoring {
    /// Names to drop from both sides, with any that are read as them.
    pub ignore: Vec<Vec<u8>>,
    /// In each pair, the second name is read as the first, on both sides. Chains are followed.
    pub same: Vec<(Vec<u8>, Vec<u8>)>,
    /// Whether to fill [`Scorecard::alignments`].
    pub keep_alignments: bool,
}

impl Scoring {
    /// Scores each entry of `recognised`, such as [`Input::all`] gives. The references are held in
    /// memory, and the recognised entries stream past.
    ///
    /// `selection` applies to both sides, except that a reference is always its first alternative.
    ///
    /// It is an error if a side has no entries, a recognised entry has no reference, a pair is
    /// [too long](crate::mlf::MAX_ALIGNMENT_CELLS), or `same` reads a name as two others or in a
    /// circle.
    pub fn run<R: Read, S: Read>(
        &self,
        references: impl IntoIterator<Item = Result<Input<R>, Error>>,
        recognised: impl IntoIterator<Item = Result<Input<S>, Error>>,
        selection: Selection<'_>,
    ) -> Result<Scorecard, Error> {
        let taking = |alternative| Selection {
            alternative: Some(alternative),
            ..selection
        };
        let mut vocabulary = Vocabulary::new(&self.ignore, &self.same)?;
        let mut held = References::default();
        let reference_report = read_transcripts(references, taking(0), &mut vocabulary, &mut held)?;
        let mut marker = Marker::new(held, self.keep_alignments);
        let chosen = taking(selection.alternative.unwrap_or(0));
        let recognised_report = read_transcripts(recognised, chosen, &mut vocabulary, &mut marker)?;
        Ok(marker.finish(&vocabulary, reference_report, recognised_report))
    }
}
