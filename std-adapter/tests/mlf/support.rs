use std::io::{self, Read};

use logitkit::mlf::*;

pub fn reader(text: &[u8]) -> Reader<&[u8]> {
    Reader::new(text, "dir/test.mlf", ReadOptions::default())
}

pub fn try_read(text: impl AsRef<[u8]>) -> Result<Vec<Definition>, Error> {
    reader(text.as_ref()).collect()
}

#[track_caller]
pub fn read(text: impl AsRef<[u8]>) -> Vec<Definition> {
    try_read(text).unwrap()
}

#[track_caller]
pub fn entry(text: impl AsRef<[u8]>) -> Entry {
    match &read(text)[..] {
        [Definition::Entry(entry)] => entry.clone(),
        other => panic!("{other:?}"),
    }
}

/// One entry with these lines, which start at line 3.
pub fn wrap(lines: impl AsRef<[u8]>) -> Vec<u8> {
    [b"#!MLF!#\n\"*/a.lab\"\n", lines.as_ref(), b"\n.\n"].concat()
}

#[track_caller]
pub fn label(line: impl AsRef<[u8]>) -> Label {
    let [label] = entry(wrap(line)).labels().to_vec().try_into().unwrap();
    label
}

/// The states `a`, `b` and `c`.
pub fn abc() -> FrameOptions {
    FrameOptions::with_states(StateList::from_names(["a", "b", "c"]).unwrap())
}

pub fn load(text: impl AsRef<[u8]>, options: &FrameOptions) -> Result<FrameLabels, Error> {
    FrameLabels::read(text.as_ref(), "test.mlf", options)
}

/// An utterance as `key<TAB>frames<TAB>class:length ...`.
pub fn row(utterance: Utterance<'_>) -> String {
    let key = String::from_utf8_lossy(utterance.key());
    format!("{key}\t{}\t{}", utterance.frame_count(), runs(utterance))
}

pub fn runs(utterance: Utterance<'_>) -> String {
    let runs = utterance
        .runs()
        .map(|run| format!("{}:{}", run.class, run.frames));
    runs.collect::<Vec<_>>().join(" ")
}

pub fn rows(labels: &FrameLabels) -> Vec<String> {
    labels.iter().map(row).collect()
}

/// The line of an error, and its cause as `Debug` shows it.
pub fn fault(error: &Error) -> String {
    format!("{}: {:?}", error.line().unwrap_or(0), error.cause())
}

pub fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}"
        .encode_utf16()
        .chain(text.encode_utf16())
        .flat_map(bytes_of)
        .collect()
}

/// Hands out its bytes a few at a time, and is interrupted in between.
pub struct Trickle<'a, F>(pub &'a [u8], pub F);

impl<F: FnMut() -> usize> Read for Trickle<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.1().min(buffer.len()) {
            0 if !buffer.is_empty() => Err(io::ErrorKind::Interrupted.into()),
            count => self.0.read(&mut buffer[..count]),
        }
    }
}
