//! One small file for each way in which a label file can be misread, with its right answer.

use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use logitkit::mlf::*;

use crate::support::*;

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/mlf/cases")
        .join(name)
}

fn options(name: &str) -> FrameOptions {
    let mut options = FrameOptions::with_states(StateList::open(case("../cases.states")).unwrap());
    let samples = |rate| NonZeroU32::new(rate).map(TimeUnit::Samples);
    match name {
        "samples.phn" => options.read.time_unit = samples(16_000),
        "samples-44100.lab" => options.read.time_unit = samples(44_100),
        "shift-jis.lab" => options.read.encoding = "shift_jis".parse().ok(),
        "nbest-check.mlf" => options.alternative = Some(0),
        "audacity-frequency.txt" => options.fill_gaps = Some(0),
        _ => {}
    }
    options
}

/// Each file, its labels, and its frame labels.
const CASES: [(&str, &str, &str); 16] = [
    (
        "seconds.lab",
        "seconds.lab: sil 0-0.25, a 0.25-0.4, sil 0.4-1.5",
        "0:25 1:15 0:110",
    ),
    ("comma.lab", "comma.lab: sil 0-0.25", "0:25"),
    (
        "samples.phn",
        "samples.phn: h# 0-0.1, aa 0.1-0.25, h# 0.25-1",
        "5:10 6:15 5:75",
    ),
    (
        "samples-44100.lab",
        "samples-44100.lab: a 0-3600",
        "1:360000",
    ),
    (
        "frames-then-ticks.mlf",
        "f.lab: x 0-0.03, y 0.03-0.09; */a.lab: x 0-0.01, y 0.01-0.03; */b.lab: y 0-0.02",
        "2:3 3:6; 2:1 3:2; 3:2",
    ),
    (
        "input.TextGrid",
        "input.lab: sil 0-0.25, a 0.25-0.4, sil 0.4-1.5",
        "0:25 1:15 0:110",
    ),
    ("input.ctm", "*/u1.lab: sil 0-0.25, a 0.25-0.4", "0:25 1:15"),
    (
        "xlabel.lab",
        "xlabel.lab: pau 0-0.2, a 0.2-0.35, pau 0.35-0.9",
        "4:20 1:15 4:55",
    ),
    (
        "name-with-spaces.txt",
        "name-with-spaces.txt: intro 0-4, verse with solo 4-9, chorus 9-12",
        "7:400 8:500 9:300",
    ),
    (
        "audacity-frequency.txt",
        "audacity-frequency.txt: chirp 0.5-1, trill 1.5-2",
        "0:50 13:50 0:50 14:50",
    ),
    (
        "audacity-unnamed.txt",
        "audacity-unnamed.txt:  0-1.5,  1.5-3",
        "15:150 15:150",
    ),
    ("comment.lab", "comment.lab: C 0-1.5", "11:150"),
    (
        "microsecond-overlap.lab",
        "microsecond-overlap.lab: C 0-1.500002, G 1.5-3",
        "11:150 12:150",
    ),
    ("shift-jis.lab", "shift-jis.lab: ソフト 0-0.01", "10:1"),
    ("one-tick.mlf", "*/a.lab: x 0-0.01, y 0.0100001-0.01", "2:1"),
    ("nbest-check.mlf", "*/a.rec: yes 0-0.01", "16:1"),
];

#[test]
fn each_gives_its_labels_and_frames_however_it_is_saved() {
    for (name, labels, frames) in CASES {
        let (options, bytes) = (options(name), fs::read(case(name)).unwrap());
        let with = |ending: &[u8]| {
            bytes
                .split(|&byte| byte == b'\n')
                .collect::<Vec<_>>()
                .join(ending)
        };
        let mut variants = vec![
            bytes.clone(),
            bytes.trim_ascii_end().to_vec(),
            [b"\n \n", &bytes[..]].concat(),
        ];
        variants.extend([&b"\r\n"[..], b"\r", b"\r\r\n", b" \t\n", b"\n\n", b"\n  "].map(with));
        if let Ok(text) = str::from_utf8(&bytes) {
            variants.extend([format!("\u{feff}{text}"), text.replace('\t', "    ")].map(Vec::from));
            variants.extend(
                [u16::to_le_bytes, u16::to_be_bytes]
                    .map(|order| utf16(&text.replace('\n', "\r\n"), order)),
            );
        }
        for (index, variant) in variants.iter().enumerate() {
            let reader = Reader::new(Trickle(variant, || 3), name, options.read);
            assert_eq!(show(reader.detect_time_unit()), labels, "variant {index}");
            let loaded = FrameLabels::read(&variant[..], name, &options).unwrap();
            let found: Vec<_> = loaded.iter().map(runs).collect();
            assert_eq!(found.join("; "), frames, "{name}, variant {index}");
        }
    }
}

#[test]
fn each_gives_the_same_frames_zipped_in_chunks_and_from_memory() {
    for (name, ..) in CASES {
        let options = options(name);
        let whole = rows(&FrameLabels::open_all([case(name)], &options).unwrap());

        let zipped = format!("{name}.gz");
        let folder = folder(&[(&zipped, gzip(fs::read(case(name)).unwrap()))]);
        assert_eq!(
            rows(&FrameLabels::open_all([folder.path().join(zipped)], &options).unwrap()),
            whole
        );

        for bytes in [0, u64::MAX] {
            let index = ChunkIndex::build([case(name)], options.clone(), bytes).unwrap();
            let chunks = index
                .chunks()
                .flat_map(|chunk| rows(&chunk.load().unwrap()));
            assert_eq!(chunks.collect::<Vec<_>>(), whole);
        }

        let reader = Reader::open(case(name), options.read)
            .unwrap()
            .detect_time_unit();
        let entries = reader.map(|definition| match definition.unwrap() {
            Definition::Entry(entry) => entry,
            Definition::Directive(directive) => panic!("{directive:?}"),
        });
        let in_ticks = FrameOptions {
            read: ReadOptions::default(),
            ..options
        };
        assert_eq!(
            rows(&FrameLabels::from_entries(entries, &in_ticks).unwrap()),
            whole
        );
    }
}

#[test]
fn a_unit_that_cannot_be_told_gives_no_frames() {
    for (name, expected) in [
        ("samples.phn", "1: UnknownUnit"),
        ("short-first-entry.mlf", "5: UnitChanged(\"frames\")"),
    ] {
        assert_eq!(
            fault(&FrameLabels::open_all([case(name)], &options("")).unwrap_err()),
            expected
        );
    }
}

#[test]
fn keys_with_dots_can_be_listed_in_a_script() {
    let list = "spk.1/utt.001\nutt.002\nutt.003\n";
    let script = Script::read(list.as_bytes(), "", KeyRule::Path, ReadOptions::default()).ok();
    let labels = FrameLabels::open_all(
        [case("dots.mlf")],
        &FrameOptions {
            script,
            ..options("")
        },
    )
    .unwrap();
    assert_eq!((labels.len(), labels.report().mismatches.len()), (3, 0));
}
