//! A clean master label file.

use std::io::Write;

use logitkit::mlf::{Cause, Directive, Entry, Error, Label, LabelLine, Writer};

use super::entries::Exporter;

pub struct Mlf<'a> {
    writer: Writer<&'a mut dyn Write>,
    /// What has followed the first names of the open entry.
    has_class_ids: bool,
    has_scores: bool,
}

impl<'a> Mlf<'a> {
    pub fn new(output: &'a mut dyn Write, ascii: bool) -> Result<Self, Error> {
        let writer = Writer::new(output)?;
        Ok(Self {
            writer: if ascii { writer.ascii_only() } else { writer },
            has_class_ids: false,
            has_scores: false,
        })
    }
}

impl Exporter for Mlf<'_> {
    const NEEDS_TEXT: bool = false;
    const NEEDS_TICKS: bool = false;

    fn begin(&mut self) {
        (self.has_class_ids, self.has_scores) = (false, false);
    }

    fn check(
        &mut self,
        line: &LabelLine<'_>,
        _previous: Option<&Label>,
        _level: usize,
    ) -> Result<(), Cause> {
        if line.class_id().is_some() {
            self.has_class_ids = true;
        } else if !self.has_scores {
            self.has_scores = matches!(line.levels().next(), Some((_, Some(_))));
        }
        Ok(())
    }

    fn entry(&mut self, _key: &[u8], entry: &Entry) -> Result<(), Cause> {
        if self.has_class_ids && !self.has_scores {
            self.writer.write_entry_with_class_ids(entry)
        } else {
            self.writer.write_entry(entry)
        }
        .map_err(Error::into_cause)
    }

    fn directive(&mut self, directive: &Directive) -> Result<bool, Cause> {
        self.writer
            .write_directive(directive)
            .map(|()| true)
            .map_err(Error::into_cause)
    }

    fn finish(self) -> Result<(), Error> {
        self.writer.finish().map(drop)
    }
}
