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

/// Each entry as `pattern: name start-end, ...` in seconds, with `/` before each higher level.
pub fn show(reader: Reader<impl Read>) -> String {
    let label = |label: &Label| {
        let higher = label
            .levels
            .iter()
            .map(|level| format!("/{}", printable(&level.name)));
        let [start, end] = [label.start, label.end].map(|time| time.unwrap_or(f64::NAN) / 1e7);
        format!(
            "{}{} {start}-{end}",
            printable(&label.name),
            higher.collect::<String>()
        )
    };
    let entries = reader.map(|definition| match definition {
        Ok(Definition::Entry(entry)) => {
            let labels: Vec<_> = entry.labels().iter().map(label).collect();
            format!("{}: {}", printable(&entry.pattern), labels.join(", "))
        }
        Ok(directive) => format!("{directive:?}"),
        Err(error) => fault(&error),
    });
    entries.collect::<Vec<_>>().join("; ")
}

/// As [`show`], for a file named `a.txt`.
pub fn shown(text: impl AsRef<[u8]>) -> String {
    show(Reader::new(text.as_ref(), "a.txt", ReadOptions::default()))
}

/// What a file named `a.lab` is converted to.
pub fn converted(
    text: impl AsRef<[u8]>,
    to: OutputFormat,
    selection: Selection<'_>,
) -> Result<String, Error> {
    let (input, mut output) = (Input::new(text.as_ref(), "a.lab"), Vec::new());
    Conversion::new(to).run([Ok(input)], selection, Output::Writer(&mut output))?;
    Ok(String::from_utf8(output).unwrap())
}

/// A folder with these files in it.
pub fn folder(files: &[(&str, impl AsRef<[u8]>)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    folder
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut zipped = Vec::new();
    let mut encoder = flate2::read::GzEncoder::new(bytes.as_ref(), Default::default());
    encoder.read_to_end(&mut zipped).unwrap();
    zipped
}

/// A TextGrid in the short form. Each tier is its name and then `end text` for each interval.
pub fn grid(tiers: &[(&str, &[(f64, &str)])]) -> String {
    let mut text = format!(
        "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0\n9\n<exists>\n{}\n",
        tiers.len()
    );
    for (name, intervals) in tiers {
        text += &format!("\"IntervalTier\"\n\"{name}\"\n0\n9\n{}\n", intervals.len());
        let mut start = 0.0;
        for &(end, name) in *intervals {
            text += &format!("{start}\n{end}\n\"{name}\"\n");
            start = end;
        }
    }
    text
}
