//! From one format to another.

use std::fs;

use logitkit::Xoshiro256PlusPlus;
use logitkit::mlf::OutputFormat::{Ctm, Jsonl, Lab, Mlf, TextGrid};
use logitkit::mlf::*;
use logitkit::rand_core::{Rng, SeedableRng};

use crate::support::*;

/// Entries whose labels last and are in order, with gaps between some and up to three levels.
fn corpus(seed: u64) -> Vec<Entry> {
    const NAMES: [&str; 12] = [
        "a", "7", "é", "'em", "r\\", "\"", "#", ";;", "0.5", ".", "<s>", "!",
    ];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut below = |bound: u32| rng.next_u32() % bound;
    let entry = |key: &str| {
        let mut time = 0.0;
        let labels = (0..=below(12)).map(|_| {
            let start = time + f64::from(below(2) * (2 + below(500_000)));
            time = start + f64::from(50_000 + below(90_000_000));
            let mut name = || Vec::from(NAMES[below(12) as usize]);
            let (first, higher) = (name(), [name(), name()]);
            let levels = higher.into_iter().take(below(3) as usize);
            Label {
                start: Some(start),
                end: Some(time),
                name: first,
                score: None,
                levels: levels.map(|name| Level { name, score: None }).collect(),
            }
        });
        Entry::new(format!("*/{key}.lab"), labels.collect())
    };
    ["10", "9", "u.1", "é"].map(entry).into()
}

#[test]
fn each_format_reads_back_to_the_same_labels() {
    for seed in 0..60 {
        let (entries, mut writer) = (corpus(seed), Writer::new(Vec::new()).unwrap());
        entries
            .iter()
            .for_each(|entry| writer.write_entry(entry).unwrap());
        let text = writer.finish().unwrap();
        for (to, levels) in [(Mlf, 3), (Lab, 3), (TextGrid, 3), (Ctm, 1)] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("out");
            let input = Input::new(&text[..], "");
            Conversion::new(to)
                .run([Ok(input)], Selection::default(), Output::Path(&path))
                .unwrap();
            let again = Transcriptions::open_all([path], ReadOptions::default()).unwrap();
            for (entry, level) in entries
                .iter()
                .flat_map(|entry| (0..levels).map(move |level| (entry, level)))
            {
                let found = again.get(KeyRule::Path.key(&entry.pattern)).unwrap();
                let [found, expected] =
                    [found, entry].map(|it| Label::at_level(it.labels(), level));
                assert_eq!(found, expected, "{to:?}, seed {seed}, level {level}");
            }
        }
    }
}

#[test]
fn a_plain_label_file_never_opens_as_if_with_a_pattern() {
    for name in ["'7'", "'a b'", "'*/a.lab'", "'#!MLF!#'"] {
        let lines = format!("{name}\n{name}");
        let text = converted(wrap(&lines), Lab, Selection::default()).unwrap();
        assert_eq!(entry(text).labels(), entry(wrap(lines)).labels());
    }
}

#[test]
fn ctm_is_sorted_by_key_and_start_and_has_no_blank_in_a_field() {
    let text =
        "\"b\"\n200000 300000 y\n0 100000 x\n.\n\"a-1\"\n0 100000 z\n.\n\"a\"\n0 100000 w\n.\n";
    assert_eq!(
        converted(text, Ctm, Selection::default()).unwrap(),
        "a 1 0.0 0.01 w\na-1 1 0.0 0.01 z\nb 1 0.0 0.01 x\nb 1 0.02 0.01 y\n"
    );
    let blanks =
        ['\u{a0}', '\u{3000}', '\u{2028}', '\u{85}'].map(|blank| format!("0 100000 a{blank}b"));
    for text in blanks
        .into_iter()
        .chain([text.replace("a-1", "a"), text.replace('-', "\u{a0}")])
    {
        assert!(matches!(
            converted(text, Ctm, Selection::default())
                .unwrap_err()
                .cause(),
            Cause::Unwritable(_)
        ));
    }
}

#[test]
fn overlaps_can_be_clipped_and_are_counted() {
    let text = "0 300000 a\n200000 500000 b\n499999 700000 c\n600000 800000 a\n";
    let options = FrameOptions {
        clip_overlaps: true,
        ..abc()
    };
    assert_eq!(
        converted(text, Lab, options.selection()).unwrap(),
        "0 200000 a\n200000 500000 b\n499999 600000 c\n600000 800000 a\n"
    );
    let labels = load(text, &options).unwrap();
    assert_eq!(
        (runs(labels.get("test").unwrap()), labels.report().clipped),
        ("0:2 1:3 2:1 0:2".into(), 2)
    );
    let stats = Stats::of([Ok(Input::new(text.as_bytes(), ""))], options.selection());
    assert_eq!(stats.unwrap().seconds, Some(0.080_000_1));
    // No clipping mends labels that are out of order.
    let unordered = "0 200000 a\n200000 500000 b\n100000 600000 c";
    assert_eq!(
        fault(&converted(unordered, TextGrid, options.selection()).unwrap_err()),
        "3: Overlap"
    );
    assert_eq!(fault(&load(unordered, &options).unwrap_err()), "3: Overlap");
}

#[test]
fn unpacking_stays_inside_its_folder_and_packing_undoes_it() {
    let folder = tempfile::tempdir().unwrap();
    let labs = folder.path().join("labs");
    let text = "\"*/s1/u.lab\"\na\n///\nb\n.\n\"../../u.lab\"\nc\n.\n\"/tmp/u.rec\"\n.\n";
    let input = Input::new(text.as_bytes(), "");
    Conversion::new(Lab)
        .run([Ok(input)], Selection::default(), Output::Path(&labs))
        .unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let mut packed = Vec::new();
    Conversion::new(Mlf)
        .run(
            Input::all([labs]),
            Selection::default(),
            Output::Writer(&mut packed),
        )
        .unwrap();
    assert_eq!(
        String::from_utf8(packed).unwrap(),
        "#!MLF!#\n\"*/__/__/u.lab\"\nc\n.\n\"*/s1/u.lab\"\na\n///\nb\n.\n\"*/tmp/u.lab\"\n.\n"
    );
}

#[test]
fn two_files_with_one_pattern_are_not_joined() {
    let inputs = ["s1/u.lab", "s2/u.lab"].map(|path| Ok(Input::new(&b"a"[..], path)));
    let error = Conversion::new(Mlf)
        .run(
            inputs,
            Selection::default(),
            Output::Writer(&mut Vec::new()),
        )
        .unwrap_err();
    assert_eq!(
        fault(&error),
        "1: RepeatedKey { key: \"u\", first: \"s1/u.lab\" }"
    );
}

#[test]
fn memory_stays_near_the_size_of_an_entry() {
    let timed: String = (0..200_000)
        .map(|n| format!("{n}e5 {}e5 a\n", n + 1))
        .collect();
    let entries: String = (0..2000)
        .map(|n| format!("\"{n}\"\n{}.\n", &timed[..timed.find("200e5 2").unwrap()]))
        .collect();
    let words = "a\n".repeat(1_000_000);
    for (text, largest, formats) in [
        (&timed, timed.len(), &[Mlf, Lab, Jsonl, Ctm, TextGrid][..]),
        (&words, words.len(), &[Mlf, Lab, Jsonl]),
        (&entries, 0, &[Mlf, Jsonl, Ctm]),
    ] {
        for &to in formats {
            let used = allocation_counter::measure(|| {
                let input = Input::new(text.as_bytes(), "a.lab");
                Conversion::new(to)
                    .run(
                        [Ok(input)],
                        Selection::default(),
                        Output::Writer(&mut std::io::sink()),
                    )
                    .unwrap();
            });
            // This counts a growing vector's spare half, which is never touched, and its old copy.
            assert!(
                used.bytes_max < 8 * largest as u64 + (3 << 20),
                "{to:?}: {}",
                used.bytes_max
            );
        }
    }
}

#[test]
fn a_higher_label_ends_with_its_last_line_even_if_its_first_has_no_times() {
    let selection = Selection {
        level: Some(1),
        ..Selection::default()
    };
    assert_eq!(
        converted(wrap("s W\n0 100000 t\nu V"), Lab, selection).unwrap(),
        "-1 100000 W\nV\n"
    );
}
