//! Frame labels: whole against chunked, piped, indented, and worked out from the entries.

#![no_main]

use std::fmt::Write;
use std::path::Path;

use logitkit::mlf::{
    Cause, Checker, ChunkIndex, Definition, Entry, Error, Frame, FrameLabels, FrameOptions, Reader,
    Report, Run, Severity, StateList,
};
use logitkit_fuzz::text::{Settings, contents, message};

const STATES: [&str; 6] = [
    "a",
    "b",
    "sil",
    "7",
    "sixteen_bytes_16",
    "seventeen_bytes17",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut settings, text) = Settings::split(input);
    let options = frame_options(&mut settings);
    let text = &with_tidy_lines(text, settings.pick(&[100_000, 1, 49_999, 1 << 40]));
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("a.lab");
    std::fs::write(path, text).unwrap();

    let whole = FrameLabels::read(&text[..], path, &options);
    let piped = FrameLabels::read(settings.trickle(text), path, &options);
    assert_eq!(outcome(&piped), outcome(&whole));
    check_chunks(
        path,
        &options,
        settings.pick(&[0, 60, 300, u64::MAX]),
        &whole,
    );
    if !options.skip_bad {
        check_checker(text, &options, &whole);
    }
    if let Ok(labels) = &whole {
        check_frame_mode(labels);
    }
    // What follows is for text in single bytes, whose names are one line each, within no tight limit.
    let is_limited =
        options.read.max_line_bytes < 1 << 20 || options.read.max_entry_bytes < 1 << 20;
    let is_grid = text.windows(8).any(|word| word == b"TextGrid");
    if !is_limited && !is_grid && !text.contains(&0) && !matches!(text[..], [0xfe | 0xff, ..]) {
        check_indented(text, &options, &whole);
        if let Ok(labels) = &whole {
            check_against_entries(text, &options, labels);
        }
    }
});

fn frame_options(settings: &mut Settings) -> FrameOptions {
    FrameOptions {
        states: (!settings.flag()).then(|| StateList::from_names(STATES).unwrap()),
        skip_bad: settings.flag(),
        fill_gaps: settings.pick(&[None, Some(2), Some(70_000)]),
        drop_short: settings.flag(),
        level: settings.pick(&[0, 1, 2]),
        alternative: settings.pick(&[None, Some(0), Some(1)]),
        dimension: settings.pick(&[None, Some(3), Some(100_000)]),
        keys: settings.flag().then(|| ["a", "two"].map(Vec::from).into()),
        key: settings.key_rule(),
        read: settings.read_options(),
        clip_overlaps: settings.flag(),
        script: None,
        tier: None,
    }
}

/// Replaces each line `@LETTERS` with a label a letter, end to end from time 0. Mutations alone
/// seldom make the long runs of good lines that the loader takes in batches.
fn with_tidy_lines(text: &[u8], step: u64) -> Vec<u8> {
    let expand = |line: &[u8]| {
        let Some(letters) = line.strip_prefix(b"@") else {
            return line.to_vec();
        };
        let (mut lines, mut start) = (String::new(), 0);
        for &letter in letters.trim_ascii_end() {
            let (class, end) = (
                usize::from(letter) % STATES.len(),
                start + step * u64::from(letter % 5),
            );
            writeln!(lines, "{start} {end} {} {class}", STATES[class]).unwrap();
            start = end;
        }
        lines.into_bytes()
    };
    text.split_inclusive(|&byte| byte == b'\n')
        .flat_map(expand)
        .collect()
}

fn summary(report: &Report) -> (Vec<String>, u64) {
    (report.skipped.iter().map(message).collect(), report.dropped)
}

fn outcome(result: &Result<FrameLabels, Error>) -> impl PartialEq + std::fmt::Debug + use<> {
    let result = result.as_ref().map_err(message);
    result.map(|labels| {
        (
            contents(labels),
            labels.dimension(),
            summary(labels.report()),
        )
    })
}

fn check_chunks(
    path: &Path,
    options: &FrameOptions,
    size: u64,
    whole: &Result<FrameLabels, Error>,
) {
    let (index, whole) = match (ChunkIndex::build([path], options.clone(), size), whole) {
        (Ok(index), Ok(whole)) => (index, whole),
        (Err(error), _) if matches!(error.cause(), Cause::NotIndexable(_)) => return,
        (index, whole) => {
            return assert_eq!(
                index.as_ref().err().map(message),
                whole.as_ref().err().map(message)
            );
        }
    };
    assert_eq!(index.len(), whole.len());
    assert_eq!(index.total_frames(), whole.total_frames());
    assert_eq!(summary(index.report()), summary(whole.report()));
    let mut joined = Vec::new();
    for chunk in index.chunks() {
        let labels = chunk.load().unwrap();
        assert_eq!(labels.dimension(), whole.dimension());
        assert_eq!(
            (labels.len(), labels.total_frames()),
            (chunk.len(), chunk.total_frames())
        );
        for (sequence, utterance) in chunk.sequences().zip(labels.iter()) {
            assert_eq!(index.get(utterance.key()), Some(sequence));
            assert_eq!(sequence.frame_count, utterance.frame_count());
        }
        joined.extend(contents(&labels));
    }
    assert_eq!(joined, contents(whole));
}

/// A file that the checker passes must load.
fn check_checker(text: &[u8], options: &FrameOptions, whole: &Result<FrameLabels, Error>) {
    let (mut checker, mut passes) = (Checker::for_frames(options), true);
    checker.check(text, "a.lab", |severity, _| {
        passes &= severity != Severity::Error
    });
    if passes && checker.finish().is_empty() {
        whole.as_ref().unwrap();
    }
}

fn check_frame_mode(labels: &FrameLabels) {
    let mut before = 0;
    for utterance in labels.iter() {
        assert_eq!(labels.get(utterance.key()), Some(utterance));
        for Run {
            class,
            start,
            frames,
        } in utterance.runs()
        {
            assert!(frames > 0 && (class as usize) < labels.dimension());
            for offset in [start, start + frames - 1] {
                let expected = Some(Frame {
                    class,
                    is_boundary: offset == start,
                });
                assert_eq!(utterance.frame(offset as usize), expected);
                assert_eq!(labels.frame(before + u64::from(offset)), expected);
            }
        }
        assert_eq!(utterance.frame(utterance.frame_count()), None);
        before += utterance.frame_count() as u64;
    }
    assert_eq!(
        (labels.total_frames(), labels.frame(before)),
        (before, None)
    );
}

/// A leading blank changes nothing, but keeps a line out of the loader's batches.
fn check_indented(text: &[u8], options: &FrameOptions, whole: &Result<FrameLabels, Error>) {
    let indent = |line: &[u8]| [&b" "[..usize::from(line[0].is_ascii_digit())], line].concat();
    let indented: Vec<u8> = text
        .split_inclusive(|&byte| byte == b'\n')
        .flat_map(indent)
        .collect();
    let indented = FrameLabels::read(&indented[..], "a.lab", options);
    let [found, expected] =
        [&indented, whole].map(|result| result.as_ref().map(contents).map_err(Error::line));
    assert_eq!(found, expected);
}

/// Each label that clearly covers a frame must give that frame its class.
fn check_against_entries(text: &[u8], options: &FrameOptions, labels: &FrameLabels) {
    if options.level > 0 || options.clip_overlaps || !labels.report().skipped.is_empty() {
        return;
    }
    for definition in Reader::new(text, "a.lab", options.read).detect_time_unit() {
        let Ok(Definition::Entry(Entry {
            pattern,
            alternatives,
            ..
        })) = definition
        else {
            continue;
        };
        let key = options.key.key(&pattern);
        if options
            .keys
            .as_ref()
            .is_some_and(|keys| !keys.contains(key))
        {
            continue;
        }
        let utterance = labels.get(key).unwrap();
        let period = f64::from(options.read.frame_period.get());
        let frame_at = |ticks: f64| (ticks / period + 0.5).floor() as usize;
        for label in &alternatives[options.alternative.unwrap_or(0)] {
            let class = match &options.states {
                Some(states) => states.id(&label.name),
                None => label.score.map(|id| id as u32),
            };
            // A time may be a tick out.
            let frames = frame_at(label.start.unwrap() + 2.0)..frame_at(label.end.unwrap() - 2.0);
            for offset in frames.clone().next().into_iter().chain(frames.last()) {
                assert_eq!(
                    utterance.frame(offset).map(|frame| frame.class),
                    class,
                    "{label:?}"
                );
            }
        }
    }
}
