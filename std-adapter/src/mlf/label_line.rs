//! A label line, borrowed from the reader's buffer.

use std::fmt;

use bstr::ByteSlice;

use super::Cause;
use super::text::{Field, Fields};

/// One label line. What follows its first name is parsed only when asked for.
#[derive(Clone, Copy)]
pub struct LabelLine<'a> {
    /// The start in ticks, if the line has one.
    pub start: Option<f64>,
    /// The end in ticks, if the line has one.
    pub end: Option<f64>,
    /// The line's number in its file, counted from 1.
    pub number: u64,
    /// Where the first field starts in the line.
    pub(super) offset: usize,
    pub(super) name: Field<'a>,
    pub(super) rest: Fields<'a>,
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
    pub(super) fn level(&self, level: usize) -> Option<(Field<'a>, Fields<'a>)> {
        let mut levels = Levels {
            name: Some(self.name),
            rest: self.rest,
        };
        for _ in 0..level {
            levels.next()?;
        }
        Some((levels.name?, levels.rest))
    }

    /// Reads the times and the first name. The times are as written.
    #[inline(always)]
    pub(super) fn parse(mut rest: Fields<'a>, number: u64) -> Result<Self, Cause> {
        let Some(mut name) = rest.next() else {
            return Err(Cause::MissingName);
        };
        let offset = name.offset;
        let (mut start, mut end) = (None, None);
        // A number alone on its line is a name.
        if let Some(time) = name.time()
            && let Some(second) = rest.next()
        {
            (start, name) = (present(time), second);
            if let Some(time) = name.time() {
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
