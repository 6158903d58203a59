//! From label lines to frames.

use std::num::NonZeroU32;

use logitkit::mlf::*;

use crate::support::*;

/// The runs of one entry with these lines, or its first fault.
fn outcome(lines: &str, options: &FrameOptions) -> String {
    match load(wrap(lines), options) {
        Ok(labels) => runs(labels.get("a").unwrap()),
        Err(error) => {
            assert_eq!(error.pattern(), Some(&b"*/a.lab"[..]));
            fault(&error)
        }
    }
}

fn with_period(ticks: u32) -> FrameOptions {
    let frame_period = NonZeroU32::new(ticks).unwrap();
    FrameOptions {
        read: ReadOptions {
            frame_period,
            ..ReadOptions::default()
        },
        ..abc()
    }
}

fn with_unit(unit: TimeUnit) -> FrameOptions {
    FrameOptions {
        read: ReadOptions {
            time_unit: Some(unit),
            ..ReadOptions::default()
        },
        ..abc()
    }
}

#[test]
fn keys_lose_one_star_and_one_extension() {
    for (pattern, path, base) in [
        ("*/a.lab", "a", "a"),
        ("*\\d\\A.b.lab", "d\\A.b", "A.b"),
        ("*/*/a.lab", "*/a", "a"),
        ("/x/v1.2/a", "/x/v1.2/a", "a"),
    ] {
        let keys = [KeyRule::Path, KeyRule::BaseName, KeyRule::Verbatim].map(|key| {
            let labels = load(
                format!("\"{pattern}\"\n0 100000 a\n."),
                &FrameOptions { key, ..abc() },
            )
            .unwrap();
            printable(labels.utterance(0).unwrap().key())
        });
        assert_eq!(keys, [path, base, pattern]);
    }
}

#[test]
fn times_round_to_the_nearest_frame() {
    assert_eq!(
        outcome("49999 149999 a\n149999 150000 b\n160000 349999.9 c", &abc()),
        "0:1 1:1 2:1"
    );
    assert_eq!(
        outcome("0 50000 a\n50000 150000 b", &with_period(50_000)),
        "0:1 1:2"
    );
}

#[test]
fn a_start_within_a_tick_of_the_previous_end_is_that_end() {
    let options = with_period(200_000);
    assert_eq!(
        outcome("0 16699999 a\n16700000 17000000 b", &options),
        "0:83 1:2"
    );
    assert_eq!(
        outcome("0 16700000 a\n16699999 17000000 b", &options),
        "0:84 1:1"
    );
    assert_eq!(
        outcome(
            "0 16699999 a\n16700000 16700000 c\n16700000 17000000 b",
            &options
        ),
        "0:83 1:2"
    );
    assert_eq!(
        outcome("0 16699998 a\n16700000 17000000 b", &options),
        "4: Gap(83..84)"
    );
}

#[test]
fn a_zero_length_label_gets_no_frame() {
    assert_eq!(
        outcome(
            "0 0 c\n0 100000 a\n100000 100000 sp\n100000 200000 a",
            &abc()
        ),
        "0:1 0:1"
    );
}

#[test]
fn the_unit_is_as_said_or_else_shown_by_the_first_timed_entry() {
    assert_eq!(
        outcome("0 3 a\n3 5 b", &with_unit(TimeUnit::Frames)),
        "0:3 1:2"
    );
    assert_eq!(
        outcome("0 0.145 a\n0.145 0.3 b", &with_unit(TimeUnit::Seconds)),
        "0:15 1:15"
    );
    assert_eq!(
        outcome("0 550 a 0", &with_unit(TimeUnit::Ticks)),
        "3: ShorterThanFrame"
    );
    assert_eq!(outcome("0 550 a 0\n550 99998 b 1", &abc()), "0:550 1:99448");
    assert_eq!(outcome("0 60000 a 0\n60000 200000 b 1", &abc()), "0:1 1:1");
    for ticks in [
        "0 99999 a 0",
        "0 60000 a",
        "0 60000 a -1",
        "0 60000.0 a 0",
        "0 60000 a 0\n60000 60000 b",
    ] {
        assert_eq!(outcome(ticks, &abc()), "0:1", "{ticks}");
    }
    let text = "\"w.lab\"\nWORD\n.\n\"a.lab\"\n0 5 a 0\n.\n\"b.lab\"\n0 60000 b\n.\n";
    let labels = load(
        text,
        &FrameOptions {
            skip_bad: true,
            ..abc()
        },
    )
    .unwrap();
    assert_eq!(rows(&labels), ["a\t5\t0:5", "b\t60000\t1:60000"]);
}

#[test]
fn frame_numbers_are_recognised_in_an_entry_longer_than_the_buffer() {
    let lines: String = (0..40_000)
        .map(|frame| format!("{frame} {} a 0\n", frame + 1))
        .collect();
    assert_eq!(load(wrap(&lines), &abc()).unwrap().total_frames(), 40_000);
    assert_eq!(
        outcome(&(lines + "40000 100000 a 0"), &abc()),
        "40003: UnitChanged(\"frames\")"
    );
}

#[test]
fn without_a_list_column_four_is_the_class() {
    let options = FrameOptions::default();
    let labels = load(wrap("0 100000 x 70000 y\n100000 300000 17 17"), &options).unwrap();
    assert_eq!(
        (rows(&labels), labels.dimension()),
        (vec!["a\t3\t70000:1 17:2".into()], 70_001)
    );
    for line in [
        "0 100000 x",
        "0 100000 x -1",
        "0 100000 x 1.5",
        "0 100000 x 4294967296",
    ] {
        assert_eq!(outcome(line, &options), "3: NoClassId");
    }
    let bounded = FrameOptions {
        dimension: Some(5),
        ..options
    };
    assert_eq!(load(wrap("0 100000 x 4"), &bounded).unwrap().dimension(), 5);
    assert_eq!(
        outcome("0 100000 x 5", &bounded),
        "3: ClassOutOfRange { class: 5, dimension: 5 }"
    );
}

#[test]
fn each_fault_has_its_line_and_key() {
    for (lines, expected) in [
        ("0 100000 a\n100000 200000 d", "4: UnknownState(\"d\")"),
        ("100000 200000 a", "3: LateStart(1)"),
        ("0 100000 a\n300000 400000 b", "4: Gap(1..3)"),
        ("0 200000 a\n100000 300000 b", "4: Overlap"),
        ("0 200000 a\n200000 100000 b", "4: EndBeforeStart"),
        ("a", "3: NoTimes"),
        ("0 a", "3: NoTimes"),
        ("", "2: NoFrames"),
        ("0 0 a", "2: NoFrames"),
        ("0 100000 a\n///\n0 100000 b", "4: SeveralAlternatives"),
        ("0 100000 a\n100000 120000 b", "4: ShorterThanFrame"),
    ] {
        assert_eq!(outcome(lines, &abc()), expected);
    }
    let short = Cause::ShorterThanFrame.to_string();
    assert!(short.contains("frame period") && short.contains("time unit"));
    assert_eq!(
        fault(&load("\"*\" -> \"dir\"", &abc()).unwrap_err()),
        "1: Directive"
    );
    assert_eq!(
        fault(&load("#!MLF!#\n", &abc()).unwrap_err()),
        "0: NothingLoaded"
    );
}

#[test]
fn a_key_may_not_come_twice_even_in_another_file() {
    let options = abc();
    let loader = FrameLoader::new(&options)
        .read(&wrap("0 100000 a")[..], "1.mlf")
        .unwrap();
    let error = loader
        .read(&b"\"a.rec\"\n0 100000 b\n."[..], "2.mlf")
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "2.mlf:1:1: repeated key `a`, first at 1.mlf:2 (in \"a.rec\")"
    );
}

#[test]
fn faulty_utterances_can_be_skipped_and_are_listed() {
    let text = "\"a.lab\"\n0 100000 x\n100000 200000 y\n.\n\"b.lab\"\n0 100000 a\n\"c.lab\"\n0 100000 c\n.\n\
                \"*\" -> \"d\"\n\"c.lab\"\n0 100000 a\n.\n\"e.lab\"\n0 100000 a\n";
    let options = FrameOptions {
        skip_bad: true,
        ..abc()
    };
    let labels = load(text, &options).unwrap();
    assert_eq!(rows(&labels), ["c\t1\t2:1"]);
    let lines: Vec<_> = labels
        .report()
        .skipped
        .iter()
        .filter_map(Error::line)
        .collect();
    assert_eq!(lines, [2, 7, 10, 11, 14]);
    assert!(matches!(
        load(wrap("x"), &options).unwrap_err().cause(),
        Cause::AllSkipped(_)
    ));
    assert!(matches!(
        load(format!("{text}\0"), &options).unwrap_err().cause(),
        Cause::NotText
    ));
}

#[test]
fn gaps_can_be_filled() {
    let options = FrameOptions {
        fill_gaps: Some(2),
        ..abc()
    };
    assert_eq!(
        outcome("200000 300000 a\n600000 700000 b", &options),
        "2:2 0:1 2:3 1:1"
    );
    assert_eq!(
        outcome("0 200000 a\n100000 300000 b", &options),
        "4: Overlap"
    );
    let outside = load(
        wrap("0 100000 a"),
        &FrameOptions {
            fill_gaps: Some(3),
            ..abc()
        },
    );
    assert!(matches!(outside.unwrap_err().cause(), Cause::BadOption(_)));
}

#[test]
fn short_labels_can_be_dropped_and_are_counted() {
    let options = FrameOptions {
        drop_short: true,
        ..with_period(300_000)
    };
    let labels = load(
        wrap("0 100000 a\n100000 300000 b\n300000 400000 a\n400000 900000 c"),
        &options,
    )
    .unwrap();
    assert_eq!(
        (rows(&labels), labels.report().dropped),
        (vec!["a\t3\t1:1 2:2".into()], 2)
    );
}

#[test]
fn a_higher_level_can_be_taken() {
    let level = |level| FrameOptions { level, ..abc() };
    let lines = "0 100000 s1 -1 a -2 c\n100000 120000 s2\n120000 300000 s3\n300000 400000 s1 a\n400000 600000 s1 b a";
    assert_eq!(outcome(lines, &level(1)), "0:3 0:1 1:2");
    assert_eq!(outcome(lines, &level(2)), "2:4 0:2");
    assert_eq!(outcome(lines, &level(3)), "3: NoSuchLevel(3)");
    assert_eq!(
        outcome("0 10000 s a\n10000 20000 s\n20000 200000 s b", &level(1)),
        "3: ShorterThanFrame"
    );
    let gappy = "0 100000 s a\n200000 300000 s\n400000 500000 s b";
    assert_eq!(outcome(gappy, &level(1)), "4: Gap(1..2)");
    assert_eq!(
        outcome(
            gappy,
            &FrameOptions {
                fill_gaps: Some(2),
                ..level(1)
            }
        ),
        "0:3 2:1 1:1"
    );
}

#[test]
fn a_higher_label_needs_a_class_only_if_it_gets_a_frame() {
    let options = FrameOptions { level: 1, ..abc() };
    let pause = "0 100000 s a\n100000 100000 s sp\n100000 200000 s";
    assert_eq!(outcome(&format!("{pause} b"), &options), "0:1 1:1");
    assert_eq!(outcome(pause, &options), "4: UnknownState(\"sp\")");
    assert_eq!(outcome("0 100000 s x", &options), "3: UnknownState(\"x\")");
}

#[test]
fn an_alternative_can_be_chosen() {
    let chosen = |index| {
        outcome(
            "0 100000 a\n///\n0 200000 b",
            &FrameOptions {
                alternative: Some(index),
                ..abc()
            },
        )
    };
    assert_eq!(
        [0, 1, 2].map(chosen),
        ["0:1", "1:2", "2: NoSuchAlternative(2)"]
    );
}

const TWO: &str =
    "\"z.lab\"\n0 200000 b\n200000 300000 b\n300000 400000 a\n.\n\"y.lab\"\n0 200000 c\n.\n";

#[test]
fn a_load_can_be_restricted_to_some_keys() {
    let keys = Some([b"y".to_vec()].into());
    assert_eq!(
        rows(&load(TWO, &FrameOptions { keys, ..abc() }).unwrap()),
        ["y\t2\t2:2"]
    );
}

#[test]
fn utterances_and_single_frames_are_served() {
    let labels = load(TWO, &abc()).unwrap();
    assert_eq!(
        (labels.len(), labels.total_frames(), labels.dimension()),
        (2, 6, 3)
    );
    assert_eq!(
        (labels.index_of("y"), labels.get("Y"), labels.utterance(2)),
        (Some(1), None, None)
    );
    assert_eq!(labels.class_counts(), [(0, 1), (1, 3), (2, 2)].into());

    let z = labels.get("z").unwrap();
    assert_eq!(z.classes().collect::<Vec<_>>(), [1, 1, 1, 0]);
    assert_eq!(z.ctc_target().collect::<Vec<_>>(), [1, 1, 0]);
    assert!((0..9).map_while(|offset| z.frame(offset)).eq(z.frames()));
    assert!(
        (0..9)
            .map_while(|index| labels.frame(index))
            .eq(labels.iter().flat_map(|utterance| utterance.frames()))
    );
    assert_eq!((z.frame(usize::MAX), labels.frame(u64::MAX)), (None, None));
}

#[test]
fn sparse_columns_mark_every_label_line() {
    let labels = load(TWO, &abc()).unwrap();
    let mut marked = SparseColumns::<f64>::with_boundaries();
    marked.extend(labels.get("z").unwrap().frames());
    assert_eq!(
        (marked.indices(), marked.values()),
        (&[1, 1, 1, 0][..], &[2.0, 1.0, 2.0, 2.0][..])
    );
    let mut plain = SparseColumns::<f32>::new();
    plain.extend(labels.frame(0));
    plain.clear();
    plain.extend([4, 3].map(|index| labels.frame(index).unwrap()));
    assert_eq!(
        (plain.indices(), plain.values()),
        (&[2, 0][..], &[1.0, 1.0][..])
    );
}
