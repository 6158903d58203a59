//! Input past each limit gets a quick refusal or the right answer, in little memory.

use std::io::{self, Read};

use logitkit::mlf::*;

use crate::support::*;

fn within_memory<T>(bytes: u64, job: impl FnOnce() -> T) -> T {
    let mut outcome = None;
    let used = allocation_counter::measure(|| outcome = Some(job()));
    assert!(used.bytes_max <= bytes, "{} bytes", used.bytes_max);
    outcome.unwrap()
}

#[test]
fn a_line_of_a_gigabyte_is_refused_after_a_megabyte() {
    let refusals: [fn(&mut dyn Read) -> Error; 4] = [
        |input| {
            Reader::new(input, "", ReadOptions::default())
                .next()
                .unwrap()
                .unwrap_err()
        },
        |input| {
            FrameLabels::read(
                input,
                "",
                &FrameOptions {
                    skip_bad: true,
                    ..abc()
                },
            )
            .unwrap_err()
        },
        |input| StateList::read(input, "", ReadOptions::default()).unwrap_err(),
        |input| Script::read(input, "", KeyRule::Path, ReadOptions::default()).unwrap_err(),
    ];
    for refuse in refusals {
        let mut line = io::repeat(b'a').take(1 << 30);
        assert_eq!(
            fault(&within_memory(4 << 20, || refuse(&mut line))),
            "1: LineTooLong(1048576)"
        );
        assert!((1 << 30) - line.limit() < 2 << 20);
    }
}

#[test]
fn limits_are_exact_and_adjustable() {
    let outcome = |text: &[u8], options| {
        Reader::new(text, "", options)
            .collect::<Result<Vec<_>, _>>()
            .map(drop)
            .map_err(|error| fault(&error))
    };
    for length in [10, 63, 64, 200_000] {
        let options = ReadOptions {
            max_line_bytes: length,
            ..ReadOptions::default()
        };
        assert_eq!(outcome(&wrap("x".repeat(length)), options), Ok(()));
        assert_eq!(
            outcome(&wrap("x".repeat(length + 1)), options),
            Err(format!("3: LineTooLong({length})"))
        );
    }
    let options = ReadOptions {
        max_entry_bytes: 13,
        ..ReadOptions::default()
    };
    assert_eq!(outcome(&wrap("x"), options), Ok(()));
    assert_eq!(
        outcome(&wrap("xx"), options),
        Err("2: EntryTooLong(13)".into())
    );
}

#[test]
fn an_endless_entry_is_refused() {
    let read = ReadOptions {
        max_entry_bytes: 1 << 20,
        ..ReadOptions::default()
    };
    let endless = b"0 1 a 0".chain(io::repeat(b'\n'));
    let error = within_memory(4 << 20, || {
        FrameLabels::read(endless, "", &FrameOptions { read, ..abc() }).unwrap_err()
    });
    assert_eq!(fault(&error), "1: EntryTooLong(1048576)");
}

#[test]
fn memory_does_not_follow_the_size_of_a_number() {
    within_memory(1 << 20, || {
        for end in ["1e18", "1000000000000000000", "429496729550000"] {
            assert_eq!(
                fault(&load(wrap(format!("0 {end} a")), &abc()).unwrap_err()),
                "3: TooManyFrames"
            );
        }
        assert_eq!(label("0 1e18 a").end, Some(1e18));

        let labels = load(
            wrap("0 429496729500000 x 4000000000"),
            &FrameOptions::default(),
        )
        .unwrap();
        assert_eq!(
            (labels.total_frames(), labels.dimension()),
            (u32::MAX.into(), 4_000_000_001)
        );
        assert_eq!(
            labels.class_counts(),
            [(4_000_000_000, u32::MAX.into())].into()
        );
        assert_eq!(labels.frame(4_000_000_000).unwrap().class, 4_000_000_000);

        let claim = [
            b"MLF\x02\0\x01\0a",
            &4_000_000_000_u32.to_le_bytes()[..],
            b"\x01\0\0\0\x01\0",
        ]
        .concat();
        assert!(
            load(claim, &abc())
                .unwrap_err()
                .to_string()
                .contains("do not add up")
        );
    });
}

/// These would not finish if they took exponential or quadratic time.
#[test]
fn stars_quotes_and_long_lines_do_not_blow_up() {
    let long_pattern = format!(
        "\"{}\"\n{}.",
        "p".repeat(1_000_000),
        "\"a\"\n".repeat(200_000)
    );
    assert_eq!(entry(long_pattern).labels().len(), 200_000);
    assert_eq!(read("#!MLF!#".repeat(70_000) + &" ".repeat(500_000)), []);
    for stars in ["*".repeat(10_000), "*a".repeat(10_000)] {
        let all: Transcriptions = read(format!("\"{stars}b\"\n.\n")).into_iter().collect();
        assert!(all.find("a".repeat(20_000)).is_none());
        assert!(all.find("a".repeat(20_000) + "b").is_some());
    }
    assert_eq!(label("'a \"b ".repeat(170_000)).levels.len(), 339_999);
}

#[test]
fn a_file_cut_at_any_byte_gives_an_error_or_whole_utterances() {
    let text = "#!MLF!#\r\n\"*/a.lab\"\r\n0 100000 a -1.5 'x y'\r\n100000 1200000 b\r\n.\r\n\"*/b.lab\"\r\n0 300000 \\143\r\n.";
    let whole = load(text, &abc()).unwrap();
    let mut binary = Vec::new();
    whole.write_binary(&mut binary).unwrap();
    for (bytes, good_cuts) in [
        (text.into(), 4),
        (utf16(text, u16::to_le_bytes), 4),
        (binary, 2),
    ] {
        let loads: Vec<_> = (0..=bytes.len())
            .filter_map(|cut| load(&bytes[..cut], &abc()).ok())
            .collect();
        assert!(
            loads
                .iter()
                .all(|labels| rows(&whole).starts_with(&rows(labels)))
        );
        assert_eq!(loads.len(), good_cuts);
    }
}

#[test]
fn streaming_allocates_nothing_per_line() {
    let allocations = |entries: usize| {
        let text = wrap("0 100000 a -1.5 b 2 c\n100000 200000 'x y' J\\303\\224C").repeat(entries);
        let mut scores = 0;
        let used = allocation_counter::measure(|| {
            let mut reader = reader(&text);
            while let Some(event) = reader.next_event().unwrap() {
                if let Event::Label(line) = event {
                    scores += line.levels().filter_map(|(_, score)| score).count();
                }
            }
        });
        assert_eq!(scores, 2 * entries);
        used.count_total
    };
    assert_eq!(allocations(10), allocations(10_000));
}

#[test]
fn every_format_has_the_limits_of_a_line_and_an_entry() {
    let read = ReadOptions {
        max_entry_bytes: 2 << 20,
        ..ReadOptions::default()
    };
    let options = FrameOptions {
        read,
        skip_bad: true,
        ..abc()
    };
    for start in [
        "u 1 0.0 0.1 a\n",
        "0.0\t0.1\ta\n",
        "#\n0.1 125 a\n",
        "File type = \"ooTextFile\"\n\"",
    ] {
        for (byte, expected) in [
            (b' ', "LineTooLong(1048576)"),
            (b'\n', "EntryTooLong(2097152)"),
        ] {
            let endless = start.as_bytes().chain(io::repeat(byte));
            let error = within_memory(8 << 20, || {
                FrameLabels::read(endless, "", &options).unwrap_err()
            });
            assert!(fault(&error).ends_with(expected), "{start}: {error}");
        }
    }
}
