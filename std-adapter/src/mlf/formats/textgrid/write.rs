//! Writes the long text form.

use std::io::{self, Write};

use crate::mlf::options::TICKS_PER_SECOND;
use crate::mlf::stream::tape::Tape;
use crate::mlf::text::number::{push_decimal, push_whole};

/// The tiers of one entry.
#[derive(Debug, Default)]
pub struct Grid<'a> {
    tiers: Vec<Tier<'a>>,
    pub left_out: LeftOut,
}

/// How many labels lack what an interval needs to be a label.
#[derive(Debug, Default)]
pub struct LeftOut {
    pub no_length: u64,
    pub no_name: u64,
}

/// Intervals that follow on from time 0, each with its end in ticks and its text.
#[derive(Debug, Default)]
struct Tier<'a> {
    intervals: Vec<(f64, &'a [u8])>,
    /// The start and name of the label that has yet to end.
    open: Option<(f64, &'a [u8])>,
}

impl<'a> Tier<'a> {
    fn end(&self) -> f64 {
        self.intervals.last().map_or(0.0, |&(end, _)| end)
    }

    /// Ends the open label, if there is one.
    fn close(&mut self, end: f64, left_out: &mut LeftOut) {
        match self.open.take() {
            Some((start, _)) if end <= start.max(self.end()) => left_out.no_length += 1,
            Some((_, name)) if name.trim_ascii().is_empty() => {
                left_out.no_name += 1;
                self.extend_to(end);
            }
            Some((start, name)) => {
                self.extend_to(start);
                self.intervals.push((end, name));
            }
            None => {}
        }
    }

    fn extend_to(&mut self, time: f64) {
        if self.end() < time {
            self.intervals.push((time, b""));
        }
    }
}

impl<'a> Grid<'a> {
    /// The labels of `tape` have times, and do not overlap.
    pub fn new(tape: &'a Tape) -> Self {
        let (mut grid, mut end) = (Self::default(), 0.0);
        for line in tape.labels() {
            for (level, (name, _)) in line.levels().enumerate() {
                if level == grid.tiers.len() {
                    grid.tiers.push(Tier::default());
                }
                let tier = &mut grid.tiers[level];
                tier.close(end, &mut grid.left_out);
                let is_gap = level > 0 && name.is_empty();
                tier.open = line.start.zip(Some(name)).filter(|_| !is_gap);
            }
            end = line.end.unwrap_or(end);
        }
        for tier in &mut grid.tiers {
            tier.close(end, &mut grid.left_out);
        }
        let end = grid.tiers.iter().map(Tier::end).fold(0.0, f64::max);
        grid.tiers.iter_mut().for_each(|tier| tier.extend_to(end));
        grid
    }

    /// Whether it has no length, which Praat does not allow.
    pub fn is_empty(&self) -> bool {
        self.end() == 0.0
    }

    fn end(&self) -> f64 {
        self.tiers.first().map_or(0.0, Tier::end)
    }

    /// The tiers are named after their levels, from `first_level` up.
    pub fn write(&self, first_level: usize, output: &mut dyn Write) -> io::Result<()> {
        let mut text = b"File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n".to_vec();
        push_range(&mut text, b"", 0.0, self.end());
        writeln!(
            text,
            "tiers? <exists>\nsize = {}\nitem []:",
            self.tiers.len()
        )?;
        for (index, tier) in self.tiers.iter().enumerate() {
            writeln!(text, "    item [{}]:", index + 1)?;
            writeln!(text, "        class = \"IntervalTier\"")?;
            writeln!(text, "        name = \"level{}\"", first_level + index)?;
            push_range(&mut text, b"        ", 0.0, self.end());
            writeln!(text, "        intervals: size = {}", tier.intervals.len())?;
            let mut start = 0.0;
            for (index, &(end, name)) in tier.intervals.iter().enumerate() {
                push_interval(&mut text, index + 1, start, end, name);
                output.write_all(&text)?;
                text.clear();
                start = end;
            }
        }
        Ok(())
    }
}

fn push_interval(text: &mut Vec<u8>, number: usize, start: f64, end: f64, name: &[u8]) {
    text.extend(b"        intervals [");
    push_whole(text, number);
    text.extend(b"]:\n");
    push_range(text, b"            ", start, end);
    text.extend(b"            text = \"");
    for &byte in name {
        text.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == b'"')));
    }
    text.extend(b"\"\n");
}

fn push_range(text: &mut Vec<u8>, indent: &[u8], start: f64, end: f64) {
    for (field, ticks) in [(b"xmin = ", start), (b"xmax = ", end)] {
        text.extend_from_slice(indent);
        text.extend_from_slice(field);
        push_decimal(text, ticks / TICKS_PER_SECOND);
        text.push(b'\n');
    }
}
