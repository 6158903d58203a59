//! Walks the entries that the flags select, for the commands that need no frames.

use std::collections::HashSet;
use std::io::Read;

use logitkit::mlf::{
    Cause, Directive, Error, Event, FrameOptions, LabelLine, Reader, Severity, printable,
};

use crate::diagnostics::{count, note, tell};

/// A fault that a method returns is reported at the line in hand.
pub trait Visitor {
    /// Starts an entry, and forgets one that was started but not ended.
    fn begin(&mut self, pattern: &[u8]) -> Result<(), Cause>;
    fn label(&mut self, line: &LabelLine<'_>) -> Result<(), Cause>;
    /// Starts another alternative. Not called when the flags choose one.
    fn alternative(&mut self) -> Result<(), Cause>;
    /// Ends an entry that had no fault.
    fn end(&mut self) -> Result<(), Cause>;
    fn directive(&mut self, directive: &Directive) -> Result<(), Cause>;
}

pub struct Walk<'a> {
    options: &'a FrameOptions,
    has_taken: bool,
    skipped: u64,
    /// The lines of the script file whose keys have turned up.
    found: HashSet<u64>,
}

impl<'a> Walk<'a> {
    pub fn new(options: &'a FrameOptions) -> Self {
        Self {
            options,
            has_taken: false,
            skipped: 0,
            found: HashSet::new(),
        }
    }

    pub fn read(
        &mut self,
        reader: &mut Reader<impl Read>,
        visitor: &mut impl Visitor,
    ) -> Result<(), Error> {
        let mut is_empty = true;
        loop {
            let outcome = match reader.next_event() {
                Ok(None) => break,
                Ok(Some(Event::Entry { pattern })) if self.selects(pattern) => {
                    match visitor.begin(pattern) {
                        Ok(()) => self
                            .read_entry(reader, visitor)
                            .inspect(|()| self.has_taken = true),
                        Err(cause) => Err(reader.entry_error(cause)),
                    }
                }
                Ok(Some(Event::Directive(directive))) => visitor
                    .directive(directive)
                    .map_err(|cause| locate(cause, reader)),
                Ok(Some(Event::End { terminated: false })) => {
                    warn_if_cut_short(reader);
                    Ok(())
                }
                // The rest of an entry that is left out.
                Ok(Some(_)) => Ok(()),
                Err(error) => Err(error),
            };
            match outcome {
                Err(error) if self.options.skip_bad && !error.cause().is_fatal() => {
                    tell(Severity::Warning, &error);
                    self.skipped += 1;
                }
                outcome => outcome?,
            }
            is_empty = false;
        }
        if is_empty {
            tell(
                Severity::Warning,
                &Error::from(Cause::NoDefinitions).in_file(reader.path()),
            );
        }
        Ok(())
    }

    fn selects(&mut self, pattern: &[u8]) -> bool {
        let Some(script) = &self.options.script else {
            return true;
        };
        let line = script.get(self.options.key.key(pattern));
        self.found.extend(line.map(|line| line.number));
        line.is_some()
    }

    fn read_entry(
        &self,
        reader: &mut Reader<impl Read>,
        visitor: &mut impl Visitor,
    ) -> Result<(), Error> {
        let chosen = self.options.alternative;
        let mut alternative = 0;
        let terminated = loop {
            let outcome = match reader.next_event()? {
                Some(Event::Label(line)) if chosen.is_none_or(|chosen| chosen == alternative) => {
                    visitor.label(&line)
                }
                Some(Event::Label(_)) => Ok(()),
                Some(Event::Alternative) => {
                    alternative += 1;
                    if chosen.is_none() {
                        visitor.alternative()
                    } else {
                        Ok(())
                    }
                }
                end => break matches!(end, Some(Event::End { terminated: true })),
            };
            if let Err(cause) = outcome {
                return Err(reader.error(cause));
            }
        };
        if !terminated {
            warn_if_cut_short(reader);
        }
        match chosen {
            Some(chosen) if chosen > alternative => Err(Cause::NoSuchAlternative(chosen)),
            _ => visitor.end(),
        }
        .map_err(|cause| locate(cause, reader))
    }

    /// Tells the user what was left out, and what the script file lists in vain. Leaving out every
    /// entry is an error, so that an empty result never replaces a file.
    pub fn finish(self) -> Result<(), Error> {
        for line in self.options.script.iter().flat_map(|script| script.lines()) {
            if !self.found.contains(&line.number) {
                tell(
                    Severity::Warning,
                    &Cause::KeyWithoutLabels(printable(&line.key)).into(),
                );
            }
        }
        if self.skipped > 0 {
            note(&format!("skipped past {}", count(self.skipped, "fault")));
        }
        if !self.has_taken && (self.skipped > 0 || self.options.script.is_some()) {
            return Err(Cause::NothingLoaded.into());
        }
        Ok(())
    }
}

fn warn_if_cut_short<R>(reader: &Reader<R>) {
    if reader.is_finished() {
        tell(Severity::Warning, &reader.entry_error(Cause::Unterminated));
    }
}

fn locate<R>(cause: Cause, reader: &Reader<R>) -> Error {
    match cause {
        // This is the output failing, which no line of the input explains.
        Cause::Io(error) => error.into(),
        cause => reader.entry_error(cause),
    }
}
