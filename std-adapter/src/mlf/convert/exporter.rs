//! Writes each entry in the chosen format.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::PathBuf;

use super::file_name::file_name;
use super::target::{Conversion, OutputFormat};
use crate::mlf::cause::Cause;
use crate::mlf::formats::htk::write::{self as htk, Style};
use crate::mlf::formats::textgrid::write::Grid;
use crate::mlf::formats::{ctm, jsonl};
use crate::mlf::key::KeyRule;
use crate::mlf::options::TimeUnit;
use crate::mlf::stream::clock::Unit;
use crate::mlf::stream::tape::Tape;
use crate::mlf::stream::transcription::Directive;
use crate::mlf::walk::report::Report;
use crate::mlf::walk::visitor::Context;

/// What an entry's part of the output is filed under.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartName {
    /// A key and a channel, in CTM's order.
    Recording([Box<[u8]>; 2]),
    File(PathBuf),
}

pub struct Exporter<'a> {
    pub conversion: Conversion,
    output: BufWriter<Counted<'a>>,
    /// The level of the first name on each line.
    first_level: usize,
    /// Whether just one file can be written.
    is_for_stream: bool,
    /// That of the times under the latest header of an MLF.
    unit: Unit,
    pub done: Done,
}

/// What has been written.
#[derive(Debug, Default)]
pub struct Done {
    pub definitions: u64,
    /// The place of each entry, in a format that sorts them or gives each a file.
    pub parts: BTreeMap<PartName, Range<u64>>,
    pub losses: Report,
}

/// A writer, and how many bytes it has taken.
struct Counted<'a>(&'a mut dyn Write, u64);

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1 += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<'a> Exporter<'a> {
    pub fn new(
        conversion: Conversion,
        first_level: usize,
        is_for_stream: bool,
        output: &'a mut dyn Write,
    ) -> Self {
        Self {
            conversion,
            output: BufWriter::with_capacity(128 << 10, Counted(output, 0)),
            first_level,
            is_for_stream,
            unit: Unit::Unsettled,
            done: Done::default(),
        }
    }

    /// Writes an entry, or none of it if the error is any but the output's.
    pub fn entry(
        &mut self,
        entry: Context<'_>,
        tape: &mut Tape,
        class_ids: bool,
    ) -> Result<(), Cause> {
        let unit = match entry.clock.unit {
            // CNTK's frame numbers stay so where a reader will know them again.
            unit @ Unit::Shown(TimeUnit::Frames) if class_ids || unit == self.unit => unit,
            unit @ (Unit::Unknown | Unit::Unsettled) => unit,
            _ => Unit::Shown(TimeUnit::Ticks),
        };
        let in_frames = unit == Unit::Shown(TimeUnit::Frames);
        let style = Style {
            ascii_only: self.conversion.ascii_only,
            class_ids,
            ticks_per_unit: if in_frames {
                entry.clock.frame_period
            } else {
                1.0
            },
        };
        match self.conversion.to {
            OutputFormat::Mlf => self.mlf(entry, tape, style, unit)?,
            OutputFormat::Jsonl => {
                jsonl::write(&entry.head.pattern, tape, &mut self.output).map_err(Cause::Io)?
            }
            OutputFormat::Lab => self.part(self.file(entry, ".lab")?, |output| {
                style.write_tape(tape, true, output).map_err(Cause::Io)
            })?,
            OutputFormat::Ctm if tape.labels().next().is_none() => return self.lose_entry(),
            OutputFormat::Ctm => {
                let (head, from_ctm) = (entry.head, !entry.head.channel.is_empty());
                let name = match from_ctm {
                    true => [&head.name()[..head.recording_length], &head.channel],
                    false => [entry.key, ctm::ONLY_CHANNEL],
                };
                self.part(PartName::Recording(name.map(Box::from)), |output| {
                    ctm::write(name, tape, from_ctm, output)
                })?;
            }
            OutputFormat::TextGrid => {
                let (grid, first_level) = (Grid::new(tape), self.first_level);
                self.done.losses.lost_labels += grid.left_out.no_length;
                self.done.losses.lost_unnamed += grid.left_out.no_name;
                if grid.is_empty() {
                    return self.lose_entry();
                }
                self.part(self.file(entry, ".TextGrid")?, |output| {
                    grid.write(first_level, output).map_err(Cause::Io)
                })?;
            }
        }
        self.done.definitions += 1;
        Ok(())
    }

    fn lose_entry(&mut self) -> Result<(), Cause> {
        self.done.losses.lost_entries += 1;
        Ok(())
    }

    fn mlf(
        &mut self,
        entry: Context<'_>,
        tape: &Tape,
        style: Style,
        unit: Unit,
    ) -> Result<(), Cause> {
        self.header(unit).map_err(Cause::Io)?;
        htk::write_opening(&entry.head.pattern, None, &mut self.output)?;
        let written = style.write_tape(tape, false, &mut self.output);
        written
            .and_then(|()| self.output.write_all(htk::DOT))
            .map_err(Cause::Io)
    }

    /// Writes the header of an MLF, and another wherever the unit changes: a reader settles the
    /// unit again at each.
    fn header(&mut self, unit: Unit) -> io::Result<()> {
        let changes = unit != self.unit && ![unit, self.unit].contains(&Unit::Unsettled);
        if unit != Unit::Unsettled {
            self.unit = unit;
        }
        match changes || self.position() == 0 {
            true => htk::write_header(&mut self.output),
            false => Ok(()),
        }
    }

    pub fn directive(&mut self, directive: &Directive) -> Result<(), Cause> {
        if self.conversion.to != OutputFormat::Mlf {
            self.done.losses.lost_directives += 1;
            return Ok(());
        }
        self.header(Unit::Unsettled).map_err(Cause::Io)?;
        htk::write_directive(directive, &mut self.output)?;
        self.done.definitions += 1;
        Ok(())
    }

    fn file(&self, entry: Context<'_>, extension: &str) -> Result<PartName, Cause> {
        if self.is_for_stream {
            return match self.done.parts.is_empty() {
                true => Ok(PartName::File(PathBuf::new())),
                false => Err(Cause::BadOption(
                    "several entries need a folder to be written to",
                )),
            };
        }
        let name = match self.conversion.to {
            OutputFormat::Lab => file_name(entry.key, extension, true),
            _ if self.conversion.grids_by_key => file_name(entry.key, extension, false),
            _ => file_name(entry.head.key(KeyRule::BaseName), extension, false),
        };
        name.map(PartName::File)
    }

    fn part(
        &mut self,
        name: PartName,
        write: impl FnOnce(&mut BufWriter<Counted<'a>>) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        if self.done.parts.contains_key(&name) {
            return Err(match name {
                PartName::Recording(_) => {
                    Cause::Unwritable("two entries with one key in CTM, which would mingle them")
                }
                PartName::File(_) => Cause::SameFileName,
            });
        }
        let start = self.position();
        write(&mut self.output)?;
        self.done.parts.insert(name, start..self.position());
        Ok(())
    }

    fn position(&self) -> u64 {
        self.output.get_ref().1 + self.output.buffer().len() as u64
    }

    pub fn finish(mut self) -> io::Result<Done> {
        if self.conversion.to == OutputFormat::Mlf {
            self.header(Unit::Unsettled)?;
        }
        self.output.flush().map(|()| self.done)
    }
}
