//! A label line, borrowed from the reader's buffer.

use std::fmt;

use bstr::ByteSlice;

use crate::mlf::cause::Cause;
use crate::mlf::error::Place;
use crate::mlf::text::fields::{Field, Fields};

/// One label line. What follows its first name is parsed only when asked for.
#[derive(Clone, Copy)]
pub struct LabelLine<'a> {
    /// The start in ticks, if the line has one.
    pub start: Option<f64>,
    /// The end in ticks, if the line has one.
    pub end: Option<f64>,
    /// The line's number in its file, counted from 1. The binary form has none, and gives 0.
    pub number: u64,
    /// Where the first field starts in the line.
    pub(in crate::mlf) offset: usize,
    pub(in crate::mlf) name: Field<'a>,
    pub(in crate::mlf) rest: Fields<'a>,
}

impl<'a> LabelLine<'a> {
    /// The first name on the line, which is level 0.
    #[inline]
    pub fn name(&self) -> &'a [u8] {
        self.name.bytes
    }

    /// The name and score of every level on the line, from level 0 up.
    #[inline]
    pub fn levels(&self) -> impl Iterator<Item = (&'a [u8], Option<f64>)> + use<'a> {
        Levels {
            name: Some(self.name),
            rest: self.rest,
        }
    }

    /// The class id in column 4, if the line has both times and plain digits there.
    /// [`levels`](Self::levels) gives it as a score.
    pub fn class_id(&self) -> Option<u32> {
        let mut rest = self.rest;
        self.start.and(self.end).and(rest.next()?.class_id())
    }

    /// The name of a level, and the fields after it.
    pub(in crate::mlf) fn level(&self, level: usize) -> Option<(Field<'a>, Fields<'a>)> {
        let mut levels = Levels {
            name: Some(self.name),
            rest: self.rest,
        };
        for _ in 0..level {
            levels.next()?;
        }
        Some((levels.name?, levels.rest))
    }

    /// Byte `offset` of this line.
    #[inline(always)]
    pub(in crate::mlf) fn place(&self, offset: usize) -> Place {
        Place::Line {
            number: self.number,
            offset,
        }
    }

    /// Reads the times, which stay as written and may have decimal `commas`, and the first name.
    #[inline(always)]
    pub(in crate::mlf) fn parse(
        mut rest: Fields<'a>,
        number: u64,
        commas: bool,
    ) -> Result<Self, Cause> {
        let Some(mut name) = rest.next() else {
            return Err(Cause::MissingName);
        };
        let offset = name.offset;
        let (mut start, mut end) = (None, None);
        // A number alone on its line is a name.
        if let Some(time) = name.time(commas)
            && let Some(second) = rest.next()
        {
            (start, name) = (present(time), second);
            if let Some(time) = name.time(commas) {
                let Some(third) = rest.next() else {
                    return Err(Cause::MissingName);
                };
                (end, name) = (present(time), third);
            }
        }
        Ok(Self {
            start,
            end,
            number,
            offset,
            name,
            rest,
        })
    }
}

/// A negative time stands for none.
#[inline(always)]
fn present(time: f64) -> Option<f64> {
    (time >= 0.0).then_some(time.abs())
}

struct Levels<'a> {
    name: Option<Field<'a>>,
    rest: Fields<'a>,
}

impl<'a> Iterator for Levels<'a> {
    type Item = (&'a [u8], Option<f64>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let name = self.name?.bytes;
        self.name = self.rest.next();
        let score = self.name.and_then(|field| field.number());
        if score.is_some() {
            self.name = self.rest.next();
        }
        Some((name, score))
    }
}

impl fmt::Debug for LabelLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels = self.levels().map(|(name, score)| (name.as_bstr(), score));
        f.debug_struct("LabelLine")
            .field("start", &self.start)
            .field("end", &self.end)
            .field("number", &self.number)
            .field("levels", &levels.collect::<Vec<_>>())
            .finish()
    }
}

/// Tells whether the scores of an entry's first level are all class ids.
#[derive(Debug, Clone, Copy, Default)]
pub struct ClassIds {
    has_ids: bool,
    has_scores: bool,
}

impl ClassIds {
    #[inline]
    pub fn add(&mut self, line: &LabelLine<'_>) {
        if line.class_id().is_some() {
            self.has_ids = true;
        } else if !self.has_scores {
            self.has_scores = matches!(line.levels().next(), Some((_, Some(_))));
        }
    }

    pub fn are_all(self) -> bool {
        self.has_ids && !self.has_scores
    }
}
