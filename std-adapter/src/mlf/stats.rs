//! Counts the entries, labels, time and names of label files as they stream past.

use std::cmp::Reverse;
use std::io::Read;

use foldhash::fast::RandomState;
use hashbrown::HashMap;

use super::cause::Cause;
use super::error::{Error, Fault};
use super::input::Input;
use super::options::TICKS_PER_SECOND;
use super::states::StateList;
use super::walk::report::Report;
use super::walk::selection::Selection;
use super::walk::timeline::Joint;
use super::walk::visitor::{Context, Needs, Piece, Visitor};
use super::walk::walker::Walk;

/// What some label files hold. Memory grows only with the number of different names.
///
/// ```
/// use logitkit::mlf::{Input, Selection, Stats};
///
/// let input = Input::new("0.0\t0.5\tsil\n0.5\t2.0\tah\n2.0\t2.5\tsil\n".as_bytes(), "a.txt");
/// let stats = Stats::of([Ok(input)], Selection::default())?;
/// assert_eq!((stats.labels, stats.seconds), (3, Some(2.5)));
/// assert_eq!(stats.names[0], (b"sil".to_vec(), 2));
/// # Ok::<(), logitkit::mlf::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The number of entries.
    pub entries: u64,
    /// The number of labels of the chosen level, or of level 0.
    pub labels: u64,
    /// The summed lengths of those labels' lines, in the first alternative of each entry. `None` if
    /// the unit of any could not be told.
    pub seconds: Option<f64>,
    /// Each name and how often it occurs, the commonest first, then by their bytes.
    pub names: Vec<(Vec<u8>, u64)>,
    /// The units, and what was left out.
    pub report: Report,
}

impl Stats {
    /// Counts what `selection` takes of `inputs`, such as [`Input::all`] gives.
    pub fn of<R: Read>(
        inputs: impl IntoIterator<Item = Result<Input<R>, Error>>,
        selection: Selection<'_>,
    ) -> Result<Self, Error> {
        let mut walk = Walk::new(selection);
        let mut tally = Tally {
            undo: selection.skip_bad.then(Vec::new),
            ..Tally::default()
        };
        for input in inputs {
            tally.read(input?.as_dyn(), &mut walk)?;
        }
        let (entries, report) = (walk.accepted, walk.finish(true)?);
        tally.forget_open_entry();
        if let (Some(level @ 1..), 0) = (selection.level, tally.totals.labels) {
            return Err(Cause::NoSuchLevel(level).into());
        }
        let names = tally
            .ids
            .into_iter()
            .map(|(name, id)| (name, tally.counts[id]));
        let mut names: Vec<_> = names.filter(|&(_, count)| count > 0).collect();
        names.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        Ok(Self {
            entries,
            labels: tally.totals.labels,
            seconds: (!report.units.contains(&None))
                .then_some(tally.totals.ticks / TICKS_PER_SECOND),
            names,
            report,
        })
    }

    /// The names, numbered in the order of their bytes.
    pub fn state_list(&self) -> Result<StateList, Error> {
        let mut names: Vec<_> = self.names.iter().map(|(name, _)| name).collect();
        names.sort_unstable();
        StateList::from_names(names)
    }
}

#[derive(Clone, Copy, Default)]
struct Totals {
    labels: u64,
    ticks: f64,
}

#[derive(Default)]
struct Tally {
    /// Without the open entry, and with it.
    totals: Totals,
    running: Totals,
    in_first_alternative: bool,
    /// That of the latest line with both times.
    end: f64,
    ids: HashMap<Vec<u8>, usize, RandomState>,
    counts: Vec<u64>,
    /// The names counted in the open entry, if it may yet be skipped.
    undo: Option<Vec<usize>>,
}

impl Tally {
    /// Not generic, so that it is compiled here, with this crate's optimisation level.
    fn read(&mut self, input: Input<&mut dyn Read>, walk: &mut Walk<'_>) -> Result<(), Error> {
        walk.read(input, self)
    }

    fn forget_open_entry(&mut self) {
        self.running = self.totals;
        for id in self.undo.iter_mut().flat_map(|ids| ids.drain(..)) {
            self.counts[id] -= 1;
        }
    }

    #[cold]
    fn new_id(&mut self, name: &[u8]) -> usize {
        self.ids.insert(name.into(), self.counts.len());
        self.counts.push(0);
        self.counts.len() - 1
    }
}

impl Visitor for Tally {
    fn needs(&self) -> Needs {
        Needs::default()
    }

    fn begin(&mut self, _entry: Context<'_>, _faults: &mut Vec<Fault>) -> bool {
        self.forget_open_entry();
        self.in_first_alternative = true;
        true
    }

    #[inline(always)]
    fn label(&mut self, piece: &Piece<'_>, _faults: &mut Vec<Fault>) {
        if let (true, Some(start), Some(end)) =
            (self.in_first_alternative, piece.line.start, piece.line.end)
        {
            let previous_end = std::mem::replace(&mut self.end, end);
            self.running.ticks += (end - start).max(0.0);
            if piece.joint == Joint::Clip {
                self.running.ticks -= (previous_end - start).max(0.0);
            }
        }
        if !piece.continues {
            let name = piece.label.name.bytes;
            let id = self
                .ids
                .get(name)
                .copied()
                .unwrap_or_else(|| self.new_id(name));
            self.counts[id] += 1;
            self.running.labels += 1;
            if let Some(undo) = &mut self.undo {
                undo.push(id);
            }
        }
    }

    fn alternative(&mut self) {
        self.in_first_alternative = false;
    }

    fn accept(&mut self, _entry: Context<'_>) -> Result<Option<u32>, Cause> {
        self.totals = self.running;
        self.undo.iter_mut().for_each(Vec::clear);
        Ok(None)
    }
}
