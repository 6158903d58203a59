//! Takes regular lines a batch at a time. Any fault is left for [`Framer::push`] to find.

use super::{Framer, StoredRun, class_of};
use crate::mlf::Reader;
use crate::mlf::text::{Batch, RegularLine};

impl Framer<'_> {
    /// Takes the reader's coming lines for as long as they are regular and have no fault.
    pub fn take_regular<R>(&mut self, reader: &mut Reader<R>) {
        if self.options.level == 0 && self.is_chosen() {
            while reader.take_regular(self.end, |batch, unit| self.push_batch(batch, unit)) {}
        }
    }

    /// Returns how many lines it took. Their times are in units of `unit` ticks.
    fn push_batch(&mut self, batch: Batch<'_>, unit: u64) -> usize {
        let mut taken = 0;
        loop {
            taken += self.push_common(&batch.lines[taken..], unit);
            if taken == batch.lines.len() || self.push_faultless(batch, taken, unit).is_none() {
                return taken;
            }
            taken += 1;
        }
    }

    /// Takes the first lines that each get a frame and have a short, known name. The loop is
    /// where a load spends its time, so it calls nothing.
    #[inline(never)]
    fn push_common(&mut self, lines: &[RegularLine], unit: u64) -> usize {
        let Some(states) = self
            .options
            .states
            .as_ref()
            .filter(|states| states.len() <= self.class_limit)
        else {
            return 0;
        };
        let (ids, frame_at) = (states.packed_ids(), self.grid.quick_frames(unit));
        let (before, mut frame, mut taken) = (self.runs.len(), self.frame, 0);
        self.runs
            .resize(before + lines.len(), StoredRun { class: 0, end: 0 });
        for (run, line) in self.runs[before..].iter_mut().zip(lines) {
            if let Some(end) = frame_at(line.end)
                && end > frame
                && let Some(class) = ids(line.packed_name)
            {
                (*run, frame, taken) = (StoredRun { class, end }, end, taken + 1);
            } else {
                break;
            }
        }
        self.runs.truncate(before + taken);
        if let Some(last) = lines[..taken].last() {
            (self.end, self.frame) = ((last.end * unit) as f64, frame);
        }
        taken
    }

    /// Takes any regular line that has no fault.
    fn push_faultless(&mut self, batch: Batch<'_>, index: usize, unit: u64) -> Option<()> {
        let (name, rest) = batch.name(index)?;
        let ticks = batch.lines[index].end as f64 * unit as f64;
        let end = self.grid.frame_at(ticks)?;
        if end > self.frame {
            let class = class_of(name, rest, self.options.states.as_ref())?;
            ((class as usize) < self.class_limit)
                .then(|| self.runs.push(StoredRun { class, end }))?;
        } else if ticks != self.end {
            (ticks > self.end && self.options.drop_short).then(|| self.dropped += 1)?;
        }
        (self.end, self.frame) = (ticks, end);
        Some(())
    }
}
