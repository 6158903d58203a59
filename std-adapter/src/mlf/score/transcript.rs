//! Turns each entry of a walk into the numbers of its names.

use std::io::Read;

use super::vocabulary::Vocabulary;
use crate::mlf::cause::Cause;
use crate::mlf::error::{Error, Fault};
use crate::mlf::input::Input;
use crate::mlf::stream::transcription::Directive;
use crate::mlf::walk::report::Report;
use crate::mlf::walk::selection::Selection;
use crate::mlf::walk::visitor::{Context, Needs, Piece, Visitor};
use crate::mlf::walk::walker::Walk;

/// What takes the transcript of each sound entry.
pub trait Sink {
    fn take(&mut self, entry: Context<'_>, labels: &[u32]) -> Result<(), Cause>;
}

pub fn read_transcripts<R: Read>(
    inputs: impl IntoIterator<Item = Result<Input<R>, Error>>,
    selection: Selection<'_>,
    vocabulary: &mut Vocabulary,
    sink: &mut dyn Sink,
) -> Result<Report, Error> {
    let mut walk = Walk::new(selection);
    let mut transcriber = Transcriber {
        vocabulary,
        labels: Vec::new(),
        sink,
    };
    for input in inputs {
        transcriber.read(input?.as_dyn(), &mut walk)?;
    }
    let mut report = walk.finish(false)?;
    // Times play no part in a score.
    let matters = |warning: &Error| !matches!(warning.cause(), Cause::UnknownUnit);
    report.warnings.retain(matters);
    Ok(report)
}

struct Transcriber<'a> {
    vocabulary: &'a mut Vocabulary,
    labels: Vec<u32>,
    sink: &'a mut dyn Sink,
}

impl Transcriber<'_> {
    /// Not generic, so that it is compiled here, with this crate's optimisation level.
    fn read(&mut self, input: Input<&mut dyn Read>, walk: &mut Walk<'_>) -> Result<(), Error> {
        walk.read(input, self)
    }
}

impl Visitor for Transcriber<'_> {
    fn needs(&self) -> Needs {
        Needs {
            level: true,
            ..Needs::default()
        }
    }

    fn begin(&mut self, _entry: Context<'_>, _faults: &mut Vec<Fault>) -> bool {
        self.labels.clear();
        true
    }

    #[inline(always)]
    fn label(&mut self, piece: &Piece<'_>, _faults: &mut Vec<Fault>) {
        if !piece.continues {
            let id = self.vocabulary.id(piece.label.name.bytes);
            self.labels.extend(id);
        }
    }

    fn accept(&mut self, entry: Context<'_>) -> Result<Option<u32>, Cause> {
        self.sink.take(entry, &self.labels).map(|()| None)
    }

    /// To pass over one would leave out labels, or let a later pattern match in its place.
    fn directive(&mut self, _directive: &Directive) -> Result<(), Cause> {
        Err(Cause::Directive)
    }
}
