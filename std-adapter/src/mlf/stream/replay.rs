//! Events for the formats that read a whole entry at once.

use std::collections::VecDeque;
use std::io::Read;

use super::event::{Event, Head};
use super::source::Source;
use super::tape::Tape;
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::text::scan::skip_blanks;

/// An entry with more faults than this is hardly in its format, and the rest go unsaid.
const MOST_FAULTS: usize = 100;

/// An entry that has been read.
#[derive(Debug, Default)]
pub struct Gathered {
    pub head: Head,
    pub tape: Tape,
    pub faults: VecDeque<Error>,
    pub is_cut_short: bool,
}

impl Gathered {
    /// The rest of a file as one entry. `read` gets each line that is not blank, and the place at
    /// which its text starts.
    pub fn from_lines<R: Read>(
        source: &mut Source<R>,
        mut read: impl FnMut(&Source<R>, usize, &mut Tape) -> Result<(), Cause>,
    ) -> Result<Self, Error> {
        let mut entry = Self::default();
        source.head = source.file_head();
        while source.advance_in_entry()? {
            let offset = skip_blanks(source.lines.text(), 0);
            if offset < source.lines.text().len()
                && let Err(cause) = read(source, offset, &mut entry.tape)
            {
                entry.add_fault(source.line_error(cause, offset))?;
            }
        }
        entry.head = std::mem::take(&mut source.head);
        entry.head.bytes.end = source.line_end();
        Ok(entry)
    }

    /// Notes a fault, unless it is fatal.
    #[cold]
    pub fn add_fault(&mut self, error: Error) -> Result<(), Error> {
        if error.cause().is_fatal() {
            return Err(error);
        }
        if self.faults.len() < MOST_FAULTS {
            self.faults.push_back(error);
        }
        Ok(())
    }
}

/// Plays entries in turn.
#[derive(Debug, Default)]
pub struct Replay {
    pub waiting: VecDeque<Gathered>,
    open: Gathered,
    /// The place on the open entry's tape.
    place: Option<usize>,
}

impl Replay {
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.place.is_none() && self.waiting.is_empty()
    }

    /// An empty entry, with the memory of the one that was played last.
    pub fn spare(&mut self) -> Gathered {
        self.open.tape.clear();
        std::mem::take(&mut self.open)
    }

    /// The next event. `head` becomes that of each entry.
    #[inline(always)]
    pub fn next_event<'a>(&'a mut self, head: &'a mut Head) -> Result<Option<Event<'a>>, Error> {
        let Some(mut place) = self.place.take() else {
            let pattern = self.open_next(head).then_some(&head.pattern[..]);
            return Ok(pattern.map(|pattern| Event::Entry { pattern }));
        };
        if let Some(fault) = self.open.faults.pop_front() {
            self.place = Some(place);
            return Err(fault);
        }
        let Some(event) = self.open.tape.play(&mut place) else {
            let terminated = !self.open.is_cut_short;
            return Ok(Some(Event::End { terminated }));
        };
        self.place = Some(place);
        Ok(Some(event))
    }

    fn open_next(&mut self, head: &mut Head) -> bool {
        if let Some(entry) = self.waiting.pop_front() {
            (self.open, self.place) = (entry, Some(0));
            self.open.tape.seal();
            std::mem::swap(head, &mut self.open.head);
        }
        self.place.is_some()
    }
}
