//! Gathers the selected labels of each entry, and hands them to a format.

use logitkit::mlf::{Cause, Directive, Entry, Error, FrameOptions, Label, LabelLine, Reader};

use crate::args::ConvertArgs;
use crate::diagnostics::{count, note};
use crate::input::Input;
use crate::names::Names;
use crate::walk::{Visitor, Walk};

/// A format that is written an entry at a time.
pub trait Exporter {
    /// Whether names must be UTF-8.
    const NEEDS_TEXT: bool = true;
    /// Whether times must be ticks, even if the file turns out to hold frame numbers.
    const NEEDS_TICKS: bool = true;
    /// Whether it lays one alternative out in seconds.
    const IS_TIMELINE: bool = false;

    /// Starts an entry. One that is skipped as faulty never reaches [`entry`](Self::entry).
    fn begin(&mut self) {}

    /// Refuses a label line that the format cannot hold, while its place in the file is known.
    fn check(
        &mut self,
        _line: &LabelLine<'_>,
        _previous: Option<&Label>,
        _level: usize,
    ) -> Result<(), Cause> {
        Ok(())
    }

    fn entry(&mut self, key: &[u8], entry: &Entry) -> Result<(), Cause>;

    /// Writes a directive, and says whether the format could.
    fn directive(&mut self, _directive: &Directive) -> Result<bool, Cause> {
        Ok(false)
    }

    fn finish(self) -> Result<(), Error>;
}

pub fn export<E: Exporter>(
    args: &ConvertArgs,
    to_terminal: bool,
    exporter: E,
) -> Result<(), Error> {
    let options = args.reading.options()?;
    let mut input = Input::open(&args.file)?;
    if to_terminal {
        input.hide_progress();
    }
    let mut reader = Reader::new(input, Input::name(&args.file), options.read);
    if E::NEEDS_TICKS {
        reader = reader.detect_time_unit();
    }
    let mut entries = Entries {
        exporter,
        options: &options,
        names: args.reading.names(),
        level: args.reading.level,
        entry: Entry::new("", Vec::new()),
        spare: Vec::new(),
        lost_directives: 0,
    };
    let mut walk = Walk::new(&options);
    walk.read(&mut reader, &mut entries)?;
    walk.finish()?;
    if entries.lost_directives > 0 {
        note(&format!(
            "left out {}, which this format cannot hold",
            count(entries.lost_directives, "directive")
        ));
    }
    entries.exporter.finish()
}

/// A name of a format that [needs text](Exporter::NEEDS_TEXT).
pub fn text(name: &[u8]) -> &str {
    str::from_utf8(name).expect("names were decoded as they were read")
}

struct Entries<'a, E> {
    exporter: E,
    options: &'a FrameOptions,
    names: Names,
    level: Option<usize>,
    entry: Entry,
    /// The labels of earlier entries, whose memory is used again.
    spare: Vec<Label>,
    lost_directives: u64,
}

impl<E: Exporter> Entries<'_, E> {
    fn decode(&self, name: &mut Vec<u8>) -> Result<(), Cause> {
        if (E::NEEDS_TEXT || self.names.0.is_some())
            && !name.is_ascii()
            && let std::borrow::Cow::Owned(decoded) = self.names.text(name)?
        {
            *name = decoded.into_bytes();
        }
        Ok(())
    }

    fn labels(&mut self) -> &mut Vec<Label> {
        self.entry
            .alternatives
            .last_mut()
            .expect("an entry has an alternative")
    }
}

impl<E: Exporter> Visitor for Entries<'_, E> {
    fn begin(&mut self, pattern: &[u8]) -> Result<(), Cause> {
        self.exporter.begin();
        self.entry.alternatives.truncate(1);
        self.spare
            .extend(self.entry.alternatives[0].drain(..).rev());
        let mut pattern = pattern.to_vec();
        self.decode(&mut pattern)?;
        self.entry.pattern = pattern;
        Ok(())
    }

    fn label(&mut self, line: &LabelLine<'_>) -> Result<(), Cause> {
        if E::IS_TIMELINE {
            match (line.start, line.end) {
                (Some(start), Some(end)) if end < start => return Err(Cause::EndBeforeStart),
                (Some(_), Some(_)) => {}
                _ => return Err(Cause::NoTimes),
            }
        }
        let previous = self
            .entry
            .alternatives
            .last()
            .and_then(|labels| labels.last());
        self.exporter.check(line, previous, self.options.level)?;
        let mut label = self.spare.pop().unwrap_or_default();
        label.assign(line);
        self.decode(&mut label.name)?;
        label
            .levels
            .iter_mut()
            .try_for_each(|level| self.decode(&mut level.name))?;
        self.labels().push(label);
        Ok(())
    }

    fn alternative(&mut self) -> Result<(), Cause> {
        if E::IS_TIMELINE {
            return Err(Cause::SeveralAlternatives);
        }
        self.entry.alternatives.push(Vec::new());
        Ok(())
    }

    fn end(&mut self) -> Result<(), Cause> {
        let key = self.options.key.key(&self.entry.pattern);
        let Some(level) = self.level else {
            return self.exporter.entry(key, &self.entry);
        };
        let select = |lines: &Vec<Label>| match Label::at_level(lines, level) {
            labels if labels.is_empty() && !lines.is_empty() => Err(Cause::NoSuchLevel(level)),
            labels => Ok(labels),
        };
        let alternatives = self
            .entry
            .alternatives
            .iter()
            .map(select)
            .collect::<Result<_, _>>()?;
        self.exporter.entry(
            key,
            &Entry {
                pattern: self.entry.pattern.clone(),
                alternatives,
                terminated: true,
            },
        )
    }

    fn directive(&mut self, directive: &Directive) -> Result<(), Cause> {
        let mut directive = directive.clone();
        self.decode(&mut directive.pattern)?;
        self.decode(&mut directive.directory)?;
        self.lost_directives += u64::from(!self.exporter.directive(&directive)?);
        Ok(())
    }
}
