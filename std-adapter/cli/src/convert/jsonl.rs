//! JSON Lines: an object an entry.

use std::io::Write;

use logitkit::mlf::{Cause, Entry, Error, Label, Level};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

use super::entries::{Exporter, text};

pub struct Jsonl<'a> {
    output: &'a mut dyn Write,
    line: Vec<u8>,
}

impl<'a> Jsonl<'a> {
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self {
            output,
            line: Vec::new(),
        }
    }
}

impl Exporter for Jsonl<'_> {
    fn entry(&mut self, _key: &[u8], entry: &Entry) -> Result<(), Cause> {
        let alternatives = entry
            .alternatives
            .iter()
            .map(|labels| labels.iter().map(JsonLabel::from).collect());
        let entry = JsonEntry {
            pattern: text(&entry.pattern),
            alternatives: alternatives.collect(),
        };
        self.line.clear();
        serde_json::to_writer(&mut self.line, &entry)
            .map_err(|_| Cause::Unwritable("an infinite score in JSON"))?;
        self.line.push(b'\n');
        self.output.write_all(&self.line).map_err(Cause::Io)
    }

    fn finish(self) -> Result<(), Error> {
        Ok(())
    }
}

#[derive(Serialize)]
struct JsonEntry<'a> {
    pattern: &'a str,
    alternatives: Vec<Vec<JsonLabel<'a>>>,
}

#[derive(Serialize)]
struct JsonLabel<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Ticks>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<Ticks>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Score>,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "levels")]
    levels: &'a [Level],
}

impl<'a> From<&'a Label> for JsonLabel<'a> {
    fn from(label: &'a Label) -> Self {
        Self {
            name: text(&label.name),
            start: label.start.map(Ticks),
            end: label.end.map(Ticks),
            score: label.score.map(Score),
            levels: &label.levels,
        }
    }
}

fn levels<S: Serializer>(levels: &[Level], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(levels.iter().map(|level| JsonLabel {
        name: text(&level.name),
        start: None,
        end: None,
        score: level.score.map(Score),
        levels: &[],
    }))
}

/// An integer where it can be.
struct Ticks(f64);

impl Serialize for Ticks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as i64 {
            whole if whole as f64 == self.0 => serializer.serialize_i64(whole),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

/// An error where it would become `null`.
struct Score(f64);

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.is_finite() {
            true => serializer.serialize_f64(self.0),
            false => Err(S::Error::custom("infinite score")),
        }
    }
}
