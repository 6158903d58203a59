//! The name that each line has at one level.

use crate::mlf::error::Place;
use crate::mlf::stream::label_line::LabelLine;
use crate::mlf::text::fields::{END_OF_STORE, Field, Fields, store_field};

/// A label's name, and where it was given.
#[derive(Debug, Clone, Copy)]
pub struct Named<'a> {
    pub name: Field<'a>,
    /// Its score or class id comes first among these, if it has one.
    pub rest: Fields<'a>,
    /// The number of the line that has the name.
    pub line: u64,
}

impl<'a> Named<'a> {
    #[inline(always)]
    pub fn first(line: &LabelLine<'a>) -> Self {
        Self {
            name: line.name,
            rest: line.rest,
            line: line.number,
        }
    }

    pub fn place(&self) -> Place {
        Place::Line {
            number: self.line,
            offset: self.name.offset,
        }
    }

    /// `line` with this label for its first level.
    #[inline]
    pub fn on(self, line: &LabelLine<'a>) -> LabelLine<'a> {
        LabelLine {
            name: self.name,
            rest: self.rest,
            ..*line
        }
    }

    /// The name, and its score if it has one.
    #[inline]
    pub fn with_score(mut self) -> impl Iterator<Item = Field<'a>> {
        let score = self.rest.next().filter(|field| field.number().is_some());
        std::iter::once(self.name).chain(score)
    }
}

/// A name that outlasts its line.
#[derive(Debug, Default)]
pub struct Held {
    store: Vec<u8>,
    line: u64,
}

impl Held {
    pub fn clear(&mut self) {
        self.store.clear();
    }

    /// Follows a `level` above 0 to `line`. True if the line names that level.
    pub fn follow(&mut self, line: &LabelLine<'_>, level: usize) -> bool {
        let Some((name, rest)) = line.level(level) else {
            return false;
        };
        self.clear();
        // An empty name ends the label before it, and starts none.
        if !name.bytes.is_empty() {
            let named = Named {
                name,
                rest,
                line: line.number,
            };
            named
                .with_score()
                .for_each(|field| field.store(&mut self.store));
            self.store.extend(END_OF_STORE);
            self.line = line.number;
        }
        true
    }

    /// Holds a name that no line has.
    pub fn set(&mut self, name: &[u8]) {
        self.clear();
        store_field(&mut self.store, name, 0, true);
        self.store.extend(END_OF_STORE);
    }

    pub fn get(&self) -> Option<Named<'_>> {
        let mut rest = Fields::stored(Some(&self.store).filter(|store| !store.is_empty())?);
        let name = rest.next()?;
        Some(Named {
            name,
            rest,
            line: self.line,
        })
    }
}
