//! A clean master label file.

use std::io::Write;

use logitkit::mlf::{Cause, Directive, Entry, Error, Writer};

use super::entries::Exporter;

pub struct Mlf<'a>(Writer<&'a mut dyn Write>);

impl<'a> Mlf<'a> {
    pub fn new(output: &'a mut dyn Write, ascii: bool) -> Result<Self, Error> {
        let writer = Writer::new(output)?;
        Ok(Self(if ascii { writer.ascii_only() } else { writer }))
    }
}

impl Exporter for Mlf<'_> {
    const NEEDS_TEXT: bool = false;

    fn entry(&mut self, _key: &[u8], entry: &Entry) -> Result<(), Cause> {
        self.0.write_entry(entry).map_err(Error::into_cause)
    }

    fn directive(&mut self, directive: &Directive) -> Result<bool, Cause> {
        self.0
            .write_directive(directive)
            .map(|()| true)
            .map_err(Error::into_cause)
    }

    fn finish(self) -> Result<(), Error> {
        self.0.finish().map(drop)
    }
}
