//! Reads HTK's text a line at a time, with no allocation per line.

use std::io::Read;

use super::syntax::{HEADER, Inside, Opening, is_meant_as_opening};
use super::unit::settle;
use crate::mlf::cause::Cause;
use crate::mlf::error::Error;
use crate::mlf::key::{extension, has_extension};
use crate::mlf::options::TimeUnit;
use crate::mlf::stream::clock::{Scale, Unit};
use crate::mlf::stream::event::{Event, Origin};
use crate::mlf::stream::label_line::LabelLine;
use crate::mlf::stream::source::Source;
use crate::mlf::stream::transcription::Directive;
use crate::mlf::text::scan::{skip_blanks, trim};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum State {
    /// Nothing but blanks so far: this may be a plain label file.
    #[default]
    Start,
    BetweenEntries,
    /// Passing over the lines of an entry whose pattern could not be read.
    Skipping,
    InEntry,
    /// A missing dot has been reported, and the entry's `End` is due.
    Interrupted,
    Finished,
}

/// What was found outside an entry.
enum Outside {
    Entry,
    Directive,
    MissingEnd,
    EndOfInput,
}

#[derive(Debug, Default)]
pub struct Htk {
    state: State,
    /// The part of the current line that has yet to be read starts here.
    leftover: Option<usize>,
    /// Where the extension of the latest pattern starts.
    stem_length: usize,
    directive: Option<Directive>,
}

impl Htk {
    #[inline(always)]
    pub fn next_event<'a, R: Read>(
        &'a mut self,
        source: &'a mut Source<R>,
    ) -> Result<Option<Event<'a>>, Error> {
        while self.state == State::InEntry {
            let Some(offset) = self.next_line(source)? else {
                self.state = State::Finished;
                let terminated = source.head.origin == Origin::File;
                return Ok(Some(end_entry(source, 0, terminated)));
            };
            source.check_entry_length()?;
            let line = source.lines.text();
            match Inside::of(&line[offset..], &source.head.pattern[self.stem_length..]) {
                Inside::Blank => {}
                Inside::Label => return label(source, offset).map(|line| Some(Event::Label(line))),
                Inside::Alternative => return Ok(Some(Event::Alternative)),
                Inside::Dot => {
                    self.leftover = Some(offset + 1).filter(|&after| after < line.len());
                    self.state = State::BetweenEntries;
                    return Ok(Some(end_entry(source, offset + 1, true)));
                }
                Inside::Definition => {
                    (self.state, self.leftover) = (State::Interrupted, Some(offset));
                    return Err(source.line_error(Cause::MissingDot, offset));
                }
            }
        }
        Ok(match self.next_outside_entry(source)? {
            Outside::Entry => Some(Event::Entry {
                pattern: &source.head.pattern,
            }),
            Outside::Directive => self.directive.as_ref().map(Event::Directive),
            Outside::MissingEnd => Some(Event::End { terminated: false }),
            Outside::EndOfInput => None,
        })
    }

    /// Moves to the next line or leftover, and returns where its text starts.
    #[inline(always)]
    fn next_line<R: Read>(&mut self, source: &mut Source<R>) -> Result<Option<usize>, Error> {
        let from = match self.leftover.take() {
            Some(from) => from,
            None => match source.lines.advance() {
                Ok(true) => 0,
                Ok(false) => return Ok(None),
                Err(error) if self.state != State::InEntry => return Err(error),
                Err(error) => return Err(error.in_entry(&source.head.pattern)),
            },
        };
        Ok(Some(skip_blanks(source.lines.text(), from)))
    }

    #[inline(never)]
    fn next_outside_entry<R: Read>(&mut self, source: &mut Source<R>) -> Result<Outside, Error> {
        match self.state {
            State::Finished => return Ok(Outside::EndOfInput),
            State::Interrupted => {
                self.state = State::BetweenEntries;
                return Ok(Outside::MissingEnd);
            }
            _ => {}
        }
        while let Some(offset) = self.next_line(source)? {
            let text = &source.lines.text()[offset..];
            if text.is_empty() {
                continue;
            }
            if text.starts_with(HEADER) {
                source.clock.restart();
                (self.state, self.leftover) = (State::BetweenEntries, Some(offset + HEADER.len()));
                continue;
            }
            let kind = || Inside::of(text, &source.head.pattern[self.stem_length..]);
            if self.state == State::Skipping && kind() != Inside::Definition {
                if kind() == Inside::Dot {
                    (self.state, self.leftover) = (State::BetweenEntries, Some(offset + 1));
                }
                continue;
            }
            return self.open(source, offset).map_err(|cause| {
                if Inside::of(&source.lines.text()[offset..], b"") != Inside::Dot {
                    self.state = State::Skipping;
                }
                source.lines.error(cause, offset)
            });
        }
        // A folder has an empty file for an utterance in which nothing was found.
        let name = &source.name;
        if self.state == State::Start
            && name.is_from_folder
            && has_extension(&name.pattern, &["lab", "rec"])
        {
            (source.head, self.state) = (source.file_head(), State::InEntry);
            return Ok(Outside::Entry);
        }
        self.state = State::Finished;
        Ok(Outside::EndOfInput)
    }

    /// Starts the definition that the current line opens at `offset`.
    #[inline(always)]
    fn open<R>(&mut self, source: &mut Source<R>, offset: usize) -> Result<Outside, Cause> {
        let Source { lines, head, .. } = source;
        let text = trim(&lines.text()[offset..]);
        let directive = match Opening::parse(text) {
            Ok(Opening { pattern, directive }) => {
                let directory = directive.map(|(search, it)| Ok((search, lines.decode(it)?)));
                let directory = directory.transpose()?;
                lines.decode(pattern)?[..].clone_into(&mut head.pattern);
                head.origin = Origin::Pattern;
                directory
            }
            Err(_) if self.state == State::Start && !is_meant_as_opening(text) => {
                head.pattern.clone_from(&source.name.pattern);
                (head.origin, self.leftover) = (Origin::File, Some(offset));
                None
            }
            Err(cause) => return Err(cause),
        };
        self.stem_length = head.pattern.len() - extension(&head.pattern).len();
        lines.text().clone_into(&mut head.text);
        (head.line, head.offset) = (lines.number(), offset);
        head.bytes = lines.position(offset)..lines.position(offset);
        let Some((search, directory)) = directive else {
            self.state = State::InEntry;
            return Ok(Outside::Entry);
        };
        self.directive = Some(Directive {
            pattern: head.pattern.clone(),
            search,
            directory: directory.into_owned(),
        });
        self.state = State::BetweenEntries;
        Ok(Outside::Directive)
    }

    /// The scale of the times, if the open entry may go on with regular lines from the time `ticks`.
    #[inline(always)]
    pub fn regular_from<R>(&self, source: &Source<R>, ticks: f64) -> Option<Scale> {
        let scale = source.clock.scale()?;
        let is_next = self.state == State::InEntry && self.leftover.is_none();
        (is_next && source.lines.next_start()? as i64 as f64 * scale.ticks as i64 as f64 == ticks)
            .then_some(scale)
    }

    /// Whether the input is used up.
    pub fn is_finished(&self) -> bool {
        self.state == State::Finished
    }
}

#[inline(always)]
fn end_entry<R>(source: &mut Source<R>, offset: usize, terminated: bool) -> Event<'static> {
    source.head.bytes.end = source.lines.position(offset);
    Event::End { terminated }
}

#[inline(always)]
fn label<R: Read>(source: &mut Source<R>, offset: usize) -> Result<LabelLine<'_>, Error> {
    if source.clock.unit == Unit::Unsettled {
        settle(source, offset)?;
    }
    let unquoted = source.lines.unquote(offset);
    unquoted.map_err(|error| error.in_entry(&source.head.pattern))?;
    let (fields, number) = (source.lines.fields(offset), source.lines.number());
    let fail = |cause| source.line_error(cause, offset);
    let unit = source.clock.unit.known();
    let has_commas = unit == Some(TimeUnit::Seconds);
    let mut line = LabelLine::parse(fields, number, has_commas).map_err(fail)?;
    let is_infinite = line.start == Some(f64::INFINITY) || line.end == Some(f64::INFINITY);
    if (unit != Some(TimeUnit::Ticks) || is_infinite) && line.start.or(line.end).is_some() {
        [line.start, line.end] = source.clock.ticks([line.start, line.end]).map_err(fail)?;
    }
    Ok(line)
}
