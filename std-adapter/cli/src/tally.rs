//! Counts the entries, labels, time and names of label files as they stream past.

use std::path::PathBuf;

use foldhash::HashMap;
use logitkit::mlf::{Cause, Directive, Error, FrameOptions, LabelLine, Reader};

use crate::input::Input;
use crate::walk::{Visitor, Walk};

#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub entries: u64,
    pub labels: u64,
    /// The time that the labels of each entry's first alternative cover.
    pub ticks: f64,
}

#[derive(Default)]
pub struct Tally {
    level: usize,
    /// Without the open entry, and with it.
    pub totals: Totals,
    running: Totals,
    in_first_alternative: bool,
    ids: HashMap<Box<[u8]>, usize>,
    counts: Vec<u64>,
    /// The names counted in the open entry, if it may yet be skipped.
    undo: Option<Vec<usize>>,
}

impl Tally {
    pub fn of(files: &[PathBuf], options: &FrameOptions) -> Result<Self, Error> {
        let undo = options.skip_bad.then(Vec::new);
        let mut tally = Self {
            level: options.level,
            undo,
            ..Self::default()
        };
        let mut walk = Walk::new(options);
        for path in files {
            let reader = Reader::new(Input::open(path)?, Input::name(path), options.read);
            walk.read(&mut reader.detect_time_unit(), &mut tally)?;
        }
        walk.finish()?;
        tally.forget_open_entry();
        if tally.level > 0 && tally.totals.labels == 0 {
            return Err(Cause::NoSuchLevel(tally.level).into());
        }
        Ok(tally)
    }

    /// Each name that occurs, and how often, in no order.
    pub fn names(&self) -> impl Iterator<Item = (&[u8], u64)> {
        let names = self
            .ids
            .iter()
            .map(|(name, &id)| (&**name, self.counts[id]));
        names.filter(|&(_, count)| count > 0)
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
    fn begin(&mut self, _pattern: &[u8]) -> Result<(), Cause> {
        self.forget_open_entry();
        self.in_first_alternative = true;
        Ok(())
    }

    #[inline]
    fn label(&mut self, line: &LabelLine<'_>) -> Result<(), Cause> {
        if let (true, Some(start), Some(end)) = (self.in_first_alternative, line.start, line.end) {
            self.running.ticks += (end - start).max(0.0);
        }
        let name = match self.level {
            0 => Some(line.name()),
            level => line.levels().nth(level).map(|(name, _)| name),
        };
        if let Some(name) = name {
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
        Ok(())
    }

    fn alternative(&mut self) -> Result<(), Cause> {
        self.in_first_alternative = false;
        Ok(())
    }

    fn end(&mut self) -> Result<(), Cause> {
        self.running.entries += 1;
        self.totals = self.running;
        self.undo.iter_mut().for_each(Vec::clear);
        Ok(())
    }

    fn directive(&mut self, _directive: &Directive) -> Result<(), Cause> {
        Ok(())
    }
}
