//! The labels of one entry, kept in about as many bytes as their text.

use super::event::Event;
use super::label_line::LabelLine;
use crate::mlf::text::fields::{END_OF_STORE, Field, Fields, store_count, store_field, take_count};
use crate::mlf::text::number::push_score;

const UNTIMED: u8 = 1;
const TIMED: u8 = 2;
const ALTERNATIVE: u8 = 3;

/// Records end to end. Each opens with a zero, which ends the fields before it, and its kind.
/// A label goes on with its two times if it has any, its line's number, and its fields.
#[derive(Debug, Default)]
pub struct Tape {
    bytes: Vec<u8>,
    /// Where the record of the alternative's latest label starts.
    last: Option<usize>,
    last_start: Option<f64>,
    is_unsorted: bool,
    score: Vec<u8>,
}

impl Tape {
    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.last, self.last_start, self.is_unsorted) = (None, None, false);
    }

    /// Makes room for about so many timed labels.
    pub fn reserve(&mut self, labels: usize) {
        self.bytes.reserve(32 * labels + 2 * END_OF_STORE.len());
    }

    /// Opens a label, which must be given a name.
    #[inline(always)]
    pub fn label(&mut self, start: Option<f64>, end: Option<f64>, line: u64) -> &mut Self {
        self.is_unsorted |= start < std::mem::replace(&mut self.last_start, start);
        self.last = Some(self.bytes.len());
        if start.or(end).is_some() {
            let mut record = [TIMED; 18];
            record[0] = 0;
            record[2..10].copy_from_slice(&time_bytes(start));
            record[10..].copy_from_slice(&time_bytes(end));
            self.bytes.extend_from_slice(&record);
        } else {
            self.bytes.extend_from_slice(&[0, UNTIMED]);
        }
        store_count(&mut self.bytes, line);
        self
    }

    /// Gives the open label its next level's name, which is at byte `offset` of its line.
    #[inline(always)]
    pub fn name(&mut self, name: &[u8], offset: usize) -> &mut Self {
        store_field(&mut self.bytes, name, offset, true);
        self
    }

    /// Gives the latest name a score, which is not NaN.
    pub fn score(&mut self, score: f64, may_be_class_id: bool) {
        self.score.clear();
        push_score(&mut self.score, score, may_be_class_id);
        store_field(&mut self.bytes, &self.score, 0, false);
    }

    /// Gives the open label names and scores as another line has them.
    #[inline(always)]
    pub fn fields<'a>(&mut self, fields: impl Iterator<Item = Field<'a>>) {
        fields.for_each(|field| field.store(&mut self.bytes));
    }

    /// Moves the end of the latest label.
    pub fn end_at(&mut self, end: Option<f64>) {
        let Some(at) = self.last else { return };
        if self.bytes[at + 1] == TIMED {
            self.bytes[at + 10..at + 18].copy_from_slice(&time_bytes(end));
        } else if end.is_some() {
            self.bytes[at + 1] = TIMED;
            self.bytes
                .splice(at + 2..at + 2, [None, end].map(time_bytes).concat());
        }
    }

    pub fn alternative(&mut self) {
        self.bytes.extend([0, ALTERNATIVE]);
        self.last = None;
    }

    /// Ends the recording. Only then can the tape be played. Sealing it again does no harm.
    pub fn seal(&mut self) {
        self.bytes.extend(END_OF_STORE);
    }

    /// The label or alternative at `*place`, which moves on to the next.
    #[inline(always)]
    pub fn play(&self, place: &mut usize) -> Option<Event<'_>> {
        let (&[_, kind], mut rest) = self.bytes[*place..].split_first_chunk()?;
        let mut time = || {
            let time = f64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?);
            Some(time).filter(|time| !time.is_nan())
        };
        let (start, end) = match kind {
            UNTIMED => (None, None),
            TIMED => (time(), time()),
            ALTERNATIVE => {
                *place += 2;
                return Some(Event::Alternative);
            }
            _ => return None,
        };
        let number = take_count(&mut rest);
        let mut rest = Fields::stored(rest);
        let name = rest.next()?;
        *place = self.bytes.len() - rest.after_stored().len();
        Some(Event::Label(LabelLine {
            start,
            end,
            number,
            offset: 0,
            name,
            rest,
        }))
    }

    /// The labels of each alternative.
    pub fn alternatives(&self) -> impl Iterator<Item = Labels<'_>> + Clone {
        std::iter::successors(Some(self.labels()), |&(mut labels)| {
            while let Event::Label(_) = self.play(&mut labels.place)? {}
            Some(labels)
        })
    }

    /// The labels of the first alternative.
    pub fn labels(&self) -> Labels<'_> {
        Labels {
            tape: self,
            place: 0,
        }
    }

    /// Puts the labels of a sealed tape with one alternative in order of their starts.
    pub fn sort(&mut self) {
        if !std::mem::take(&mut self.is_unsorted) {
            return;
        }
        let (mut labels, mut records, mut from) = (self.labels(), Vec::new(), 0);
        while let Some(line) = labels.next() {
            records.push((line.start.unwrap_or(0.0), from..labels.place));
            from = labels.place;
        }
        records.sort_by(|a, b| a.0.total_cmp(&b.0));
        let sorted = records.into_iter().flat_map(|(_, at)| &self.bytes[at]);
        self.bytes = sorted.copied().collect();
        self.seal();
    }
}

fn time_bytes(time: Option<f64>) -> [u8; 8] {
    time.unwrap_or(f64::NAN).to_le_bytes()
}

/// The labels of one alternative.
#[derive(Debug, Clone, Copy)]
pub struct Labels<'a> {
    tape: &'a Tape,
    place: usize,
}

impl<'a> Iterator for Labels<'a> {
    type Item = LabelLine<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<LabelLine<'a>> {
        let mut place = self.place;
        let Event::Label(line) = self.tape.play(&mut place)? else {
            return None;
        };
        self.place = place;
        Some(line)
    }
}
