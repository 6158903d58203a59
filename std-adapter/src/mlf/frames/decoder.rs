//! From a class a frame, or a row of scores a frame, back to timed labels.

use std::num::NonZeroU32;

use logitkit_core::{Rows, Score};

use super::utterance::Run;
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::options::ReadOptions;
use crate::mlf::states::StateList;
use crate::mlf::stream::transcription::Label;

/// Greedy decoding: each run of one class becomes a label, and a blank's runs are dropped.
///
/// As in CTC, a blank between two runs of a class keeps them apart.
///
/// ```
/// use logitkit::mlf::{Decoder, StateList};
///
/// let states = StateList::from_names(["-", "a", "b"])?;
/// let labels = Decoder::new(&states).blank(0).labels([1, 1, 0, 1, 2])?;
/// assert!(labels.iter().map(|label| &label.name).eq([b"a", b"a", b"b"]));
/// assert_eq!((labels[1].start, labels[1].end), (Some(300_000.0), Some(400_000.0)));
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Decoder<'a> {
    states: &'a StateList,
    blank: Option<u32>,
    frame_period: NonZeroU32,
}

impl<'a> Decoder<'a> {
    /// Names the classes by `states`, with no blank, and frames of 10 ms.
    pub fn new(states: &'a StateList) -> Self {
        Self {
            states,
            blank: None,
            frame_period: ReadOptions::default().frame_period,
        }
    }

    /// Drops this class: one in the state list, or the one just after it.
    #[must_use]
    pub fn blank(mut self, class: u32) -> Self {
        self.blank = Some(class);
        self
    }

    /// Sets the length of a frame, in ticks of 100 ns.
    #[must_use]
    pub fn frame_period(mut self, ticks: NonZeroU32) -> Self {
        self.frame_period = ticks;
        self
    }

    /// The runs of `classes`, without the blank's.
    ///
    /// It is an error if a class or the blank is out of range, or with over `u32::MAX` frames.
    pub fn runs(&self, classes: impl IntoIterator<Item = u32>) -> Result<Vec<Run>, Error> {
        let dimension = self.dimension()?;
        let (mut runs, mut end) = (Vec::<Run>::new(), 0_u32);
        for class in classes {
            let start = end;
            let Some(next) = end.checked_add(1) else {
                return Err(Cause::TooManyFrames.into());
            };
            end = next;
            match runs.last_mut() {
                Some(run) if run.class == class => run.frames += 1,
                _ if class as usize >= dimension => {
                    return Err(Cause::ClassOutOfRange { class, dimension }.into());
                }
                _ => runs.push(Run {
                    class,
                    start,
                    frames: 1,
                }),
            }
        }
        runs.retain(|run| Some(run.class) != self.blank);
        Ok(runs)
    }

    /// The [runs](Self::runs) as labels with names and times, ready for an
    /// [`Entry`](crate::mlf::Entry).
    pub fn labels(&self, classes: impl IntoIterator<Item = u32>) -> Result<Vec<Label>, Error> {
        let ticks = |frame| Some(f64::from(frame) * f64::from(self.frame_period.get()));
        let label = |run: Run| {
            let name = self.states.name(run.class);
            Label {
                start: ticks(run.start),
                end: ticks(run.start + run.frames),
                name: name.expect("only the blank can lack a name").to_vec(),
                ..Label::default()
            }
        };
        Ok(self.runs(classes)?.into_iter().map(label).collect())
    }

    /// The [labels](Self::labels) of each row's [`argmax`](crate::argmax), in a row-major matrix
    /// with a row of `width` scores for each frame.
    ///
    /// It is an error if `width` is not the number of classes, or the last row is not whole.
    pub fn best_labels<T: Score>(&self, scores: &[T], width: usize) -> Result<Vec<Label>, Error> {
        let classes = self.dimension()?;
        if width != classes {
            return Err(Cause::WrongWidth { width, classes }.into());
        }
        let mut best = vec![0; scores.len().checked_div(width).unwrap_or(0)];
        Rows::of(width)
            .argmax(scores, &mut best)
            .map_err(Cause::BadScores)?;
        self.labels(best.into_iter().map(|class| class as u32))
    }

    /// The number of classes, with the blank.
    fn dimension(&self) -> Result<usize, Cause> {
        let named = self.states.len();
        match self.blank.map(|blank| blank as usize) {
            Some(blank) if blank > named => Err(Cause::BadOption(
                "the blank must be a class of the state list, or the one just after it",
            )),
            Some(blank) if blank == named => Ok(named + 1),
            _ => Ok(named),
        }
    }
}
