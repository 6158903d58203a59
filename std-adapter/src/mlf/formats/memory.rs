//! Entries that are already in memory.

use crate::mlf::error::Error;
use crate::mlf::options::TimeUnit;
use crate::mlf::stream::clock::{Clock, Unit, is_frame_number};
use crate::mlf::stream::replay::Gathered;
use crate::mlf::stream::transcription::Entry;

/// The unit of the entries.
#[derive(Debug)]
pub struct Memory(Clock);

impl Memory {
    /// Takes over from a reader's `clock`, which will see only ticks.
    pub fn new(clock: &mut Clock) -> Self {
        let memory = Self(*clock);
        clock.unit = Unit::Said(TimeUnit::Ticks);
        memory
    }

    /// A negative time is none, as in a file, and so is a NaN.
    pub fn read(&mut self, entry: &Entry) -> Result<Gathered, Error> {
        let Self(clock) = self;
        let mut times = entry.labels().iter().filter_map(|label| label.end);
        if clock.unit == Unit::Unsettled && times.clone().any(|time| time > 0.0) {
            clock.unit = match entry.has_class_ids && times.all(is_frame_number) {
                true => Unit::Shown(TimeUnit::Frames),
                false => Unit::Said(TimeUnit::Ticks),
            };
        }
        let mut gathered = Gathered::default();
        gathered.head.pattern.clone_from(&entry.pattern);
        gathered.is_cut_short = !entry.terminated;
        for (index, labels) in entry.alternatives.iter().enumerate() {
            if index > 0 {
                gathered.tape.alternative();
            }
            for label in labels {
                let times = [label.start, label.end].map(|time| time.filter(|&time| time >= 0.0));
                match clock.ticks(times) {
                    Ok([start, end]) => _ = gathered.tape.label(start, end, 0),
                    Err(cause) => {
                        gathered.add_fault(Error::from(cause).in_entry(&entry.pattern))?;
                        continue;
                    }
                }
                for (name, score) in label.all_levels() {
                    gathered.tape.name(name, 0);
                    if let Some(score) = score.filter(|score| !score.is_nan()) {
                        gathered.tape.score(score, entry.has_class_ids);
                    }
                }
            }
        }
        Ok(gathered)
    }
}
