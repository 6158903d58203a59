//! NIST's CTM: key, channel, start, duration and name on a line.

use std::io::Write;

use logitkit::mlf::{Cause, Entry, Error, Label, LabelLine};

use super::entries::{Exporter, text};
use super::push_seconds;

pub struct Ctm<'a> {
    output: &'a mut dyn Write,
    lines: String,
}

impl<'a> Ctm<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self {
            output,
            lines: String::new(),
        }
    }
}

impl Exporter for Ctm<'_> {
    const IS_TIMELINE: bool = true;

    fn check(
        &mut self,
        line: &LabelLine<'_>,
        _previous: Option<&Label>,
        level: usize,
    ) -> Result<(), Cause> {
        let name = match level {
            0 => Some(line.name()),
            _ => line.levels().nth(level).map(|(name, _)| name),
        };
        match name.is_none_or(is_one_field) {
            true => Ok(()),
            false => Err(Cause::Unwritable(
                "a name that is empty or holds blanks in CTM, which has no quotes",
            )),
        }
    }

    fn entry(&mut self, key: &[u8], entry: &Entry) -> Result<(), Cause> {
        if !is_one_field(key) || key.starts_with(b";;") {
            return Err(Cause::Unwritable(
                "a key that is empty, holds blanks or starts with ;; in CTM",
            ));
        }
        let key = text(key);
        self.lines.clear();
        for label in entry.labels() {
            let (start, end) = label.start.zip(label.end).ok_or(Cause::NoTimes)?;
            self.lines.extend([key, " 1 "]);
            push_seconds(&mut self.lines, start);
            self.lines.push(' ');
            push_seconds(&mut self.lines, (end - start).max(0.0));
            self.lines.extend([" ", text(&label.name), "\n"]);
        }
        self.output
            .write_all(self.lines.as_bytes())
            .map_err(Cause::Io)
    }

    fn finish(self) -> Result<(), Error> {
        Ok(())
    }
}

fn is_one_field(name: &[u8]) -> bool {
    !name.is_empty() && name.iter().all(|&byte| byte > b' ')
}
