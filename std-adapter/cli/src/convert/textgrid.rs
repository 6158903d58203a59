//! Praat's TextGrid, in its long text form: a file an entry, a tier a level.

use std::fmt::{self, Write as _};
use std::fs::{self, File};
use std::io::{ErrorKind, Write as _};
use std::path::{Path, PathBuf};

use logitkit::mlf::{Cause, Entry, Error, KeyRule, Label, LabelLine};
use tempfile::TempDir;

use super::entries::{Exporter, text};
use super::push_seconds;
use crate::args::Reading;
use crate::diagnostics::{count, note};
use crate::output::write_to;

pub struct TextGrids {
    destination: Destination,
    /// Whether files are named by the whole key, rather than the base name.
    by_key: bool,
    first_level: usize,
    zero_length_labels: u64,
    empty_entries: u64,
}

enum Destination {
    /// Standard output takes one grid, once it is clear that there is no other.
    Stdout(Option<String>),
    /// The files wait in `drafts` until all of them are written.
    Folder {
        path: PathBuf,
        drafts: TempDir,
        names: Vec<String>,
    },
}

impl TextGrids {
    pub fn new(folder: Option<&Path>, reading: &Reading) -> Result<Self, Error> {
        let destination = match folder {
            None => Destination::Stdout(None),
            Some(path) if path.is_file() => {
                let reason = "TextGrids go into a folder, but -o names a file";
                return Err(Error::from(Cause::BadOption(reason)).in_file(path));
            }
            Some(path) => {
                // The nearest folder that exists is on the same file system, so a rename will do.
                let drafts = std::path::absolute(path).and_then(|path| {
                    tempfile::tempdir_in(
                        path.ancestors().find(|path| path.exists()).unwrap_or(&path),
                    )
                });
                let drafts = drafts.map_err(|error| Error::from(error).in_file(path))?;
                Destination::Folder {
                    path: path.to_owned(),
                    drafts,
                    names: Vec::new(),
                }
            }
        };
        Ok(Self {
            destination,
            by_key: reading.key.is_some(),
            first_level: reading.level.unwrap_or(0),
            zero_length_labels: 0,
            empty_entries: 0,
        })
    }
}

impl Exporter for TextGrids {
    const IS_TIMELINE: bool = true;

    fn check(
        &mut self,
        line: &LabelLine<'_>,
        previous: Option<&Label>,
        _level: usize,
    ) -> Result<(), Cause> {
        match (previous.and_then(|label| label.end), line.start) {
            (Some(end), Some(start)) if start + 1.0 < end => Err(Cause::Overlap),
            _ => Ok(()),
        }
    }

    fn entry(&mut self, key: &[u8], entry: &Entry) -> Result<(), Cause> {
        let labels = levels(entry.labels());
        let tiers: Vec<_> = labels.iter().map(|labels| Tier::of(labels)).collect();
        self.zero_length_labels += tiers.iter().map(|tier| tier.left_out).sum::<u64>();
        let end = tiers.iter().map(Tier::end).fold(0.0, f64::max);
        if end == 0.0 {
            self.empty_entries += 1;
            return Ok(());
        }
        let grid = format_grid(tiers, self.first_level, end).expect("a String takes any text");

        match &mut self.destination {
            Destination::Stdout(only @ None) => *only = Some(grid),
            Destination::Stdout(Some(_)) => {
                return Err(Cause::BadOption(
                    "several entries need a folder for their TextGrids: give one with -o",
                ));
            }
            Destination::Folder { drafts, names, .. } => {
                let name = file_name(if self.by_key {
                    key
                } else {
                    KeyRule::BaseName.key(&entry.pattern)
                });
                let file = File::create_new(drafts.path().join(&name));
                file.and_then(|mut file| file.write_all(grid.as_bytes())).map_err(|error| match error.kind() {
                    ErrorKind::AlreadyExists => {
                        Cause::Unwritable("two entries to one file name: with --key path, names include the directories")
                    }
                    ErrorKind::InvalidFilename => Cause::Unwritable("a file with so long a name"),
                    _ => Cause::Io(error),
                })?;
                names.push(name);
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<(), Error> {
        match self.destination {
            Destination::Stdout(grid) => write_to(None, |output| {
                Ok(output.write_all(grid.unwrap_or_default().as_bytes())?)
            })?,
            Destination::Folder {
                path,
                drafts,
                names,
            } => fs::create_dir_all(&path)
                .and_then(|()| {
                    names
                        .iter()
                        .try_for_each(|name| fs::rename(drafts.path().join(name), path.join(name)))
                })
                .map_err(|error| Error::from(error).in_file(&path))?,
        }
        for (number, what) in [
            (self.zero_length_labels, "zero-length label"),
            (self.empty_entries, "empty transcription"),
        ] {
            if number > 0 {
                note(&format!(
                    "left out {}, which Praat cannot hold",
                    count(number, what)
                ));
            }
        }
        Ok(())
    }
}

/// The labels of each level, from 0 up.
fn levels(lines: &[Label]) -> Vec<Vec<Label>> {
    let mut levels = vec![Label::at_level(lines, 0)];
    let mut lines = lines.to_vec();
    while lines.iter().any(|line| line.levels.len() >= levels.len()) {
        // A line that stops below this level only lengthens the one before it. Merging the two
        // keeps the time from growing as levels times lines.
        lines.dedup_by(|line, previous| {
            let merges = line.levels.len() < levels.len();
            if merges {
                previous.end = line.end;
            }
            merges
        });
        levels.push(Label::at_level(&lines, levels.len()));
    }
    levels
}

/// A name with no directory in it, on any system.
fn file_name(key: &[u8]) -> String {
    text(key).replace(
        |character: char| character.is_control() || r#"/\:*?"<>|"#.contains(character),
        "_",
    ) + ".TextGrid"
}

/// Intervals that follow on from time 0, each with its end in ticks and its text.
#[derive(Default)]
struct Tier<'a> {
    intervals: Vec<(f64, &'a str)>,
    left_out: u64,
}

impl<'a> Tier<'a> {
    fn of(labels: &'a [Label]) -> Self {
        let mut tier = Self::default();
        for label in labels {
            match label.start.zip(label.end) {
                Some((start, end)) if end > start.max(tier.end()) => {
                    // A gap of one tick is rounding.
                    if start > tier.end() + 1.0 {
                        tier.intervals.push((start, ""));
                    }
                    tier.intervals.push((end, text(&label.name)));
                }
                _ => tier.left_out += 1,
            }
        }
        tier
    }

    fn end(&self) -> f64 {
        self.intervals.last().map_or(0.0, |&(end, _)| end)
    }
}

fn format_grid(tiers: Vec<Tier<'_>>, first_level: usize, end: f64) -> Result<String, fmt::Error> {
    let mut grid = String::from("File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n");
    push_range(&mut grid, "", 0.0, end);
    writeln!(grid, "tiers? <exists>\nsize = {}\nitem []:", tiers.len())?;
    for (index, mut tier) in tiers.into_iter().enumerate() {
        if tier.end() < end {
            tier.intervals.push((end, ""));
        }
        writeln!(grid, "    item [{}]:", index + 1)?;
        writeln!(grid, "        class = \"IntervalTier\"")?;
        writeln!(grid, "        name = \"level{}\"", first_level + index)?;
        push_range(&mut grid, "        ", 0.0, end);
        writeln!(grid, "        intervals: size = {}", tier.intervals.len())?;
        let mut start = 0.0;
        for (index, (end, name)) in tier.intervals.into_iter().enumerate() {
            writeln!(grid, "        intervals [{}]:", index + 1)?;
            push_range(&mut grid, "            ", start, end);
            writeln!(grid, "            text = \"{}\"", name.replace('"', "\"\""))?;
            start = end;
        }
    }
    Ok(grid)
}

fn push_range(grid: &mut String, indent: &str, start: f64, end: f64) {
    for (field, ticks) in [("xmin = ", start), ("xmax = ", end)] {
        grid.extend([indent, field]);
        push_seconds(grid, ticks);
        grid.push('\n');
    }
}
