//! CNTK's binary form.

use logitkit::mlf::*;

use crate::support::*;

const VERSION_2: &[u8] = b"MLF\x02\0\x03\0d/a\x05\0\0\0\x02\0\x01\0\x02\0\x01\0\x03\0";

#[test]
fn version_2_is_written_and_both_are_read() {
    let mut written = Vec::new();
    let labels = load("\"*/d/a.lab\"\n0 200000 b\n200000 500000 b\n.", &abc()).unwrap();
    labels.write_binary(&mut written).unwrap();
    assert_eq!(written, VERSION_2);
    assert_eq!(rows(&load(VERSION_2, &abc()).unwrap()), ["d/a\t5\t1:2 1:3"]);
    let version_1 = load(
        b"MLF\x01\0\x39\x30\0\0\x02\0\0\0\x01\0\x09\0\x02\0",
        &FrameOptions::default(),
    )
    .unwrap();
    assert_eq!(
        (rows(&version_1), version_1.dimension()),
        (vec!["12345\t2\t9:2".into()], 10)
    );
}

#[test]
fn options_bear_on_it_as_on_text() {
    assert!(
        load(
            VERSION_2,
            &FrameOptions {
                key: KeyRule::BaseName,
                ..abc()
            }
        )
        .unwrap()
        .get("a")
        .is_some()
    );
    for (options, expected) in [
        (
            FrameOptions {
                dimension: Some(1),
                ..abc()
            },
            "0: ClassOutOfRange { class: 1, dimension: 1 }",
        ),
        (FrameOptions { level: 1, ..abc() }, "0: NoSuchLevel(1)"),
        (
            FrameOptions {
                keys: Some([].into()),
                ..abc()
            },
            "0: NoKeySelected(\"d/a\")",
        ),
    ] {
        assert_eq!(fault(&load(VERSION_2, &options).unwrap_err()), expected);
    }
}

#[test]
fn damage_is_an_error() {
    for (bytes, expected) in [
        (&b"MLF\x03\0"[..], "version 3"),
        (b"MLF\x02\0\x01\x01", "more than 256 bytes"),
        (b"MLF\x02\0\x01\0a\0\0\0\0\0\0", "no frames"),
        (&[VERSION_2, &VERSION_2[5..]].concat(), "repeated key `d/a`"),
        (&[VERSION_2, b"\x01"].concat(), "at byte 24 is cut short"),
    ] {
        let error = load(bytes, &abc()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn what_does_not_fit_is_refused_and_never_cut() {
    let many = |count: u32| {
        (0..count)
            .map(|frame| format!("{frame} {} x 0\n", frame + 1))
            .collect::<String>()
    };
    for excess in [0, 1] {
        for text in [
            format!("\"{}\"\n0 1 x 0\n.", "k".repeat(256 + excess as usize)),
            format!("0 1 x {}", 65_535 + excess),
            format!("0 {} x 0", 65_535 + excess),
            many(65_535 + excess),
        ] {
            let labels = load(text, &FrameOptions::default()).unwrap();
            let mut written = Vec::new();
            assert_eq!(labels.write_binary(&mut written).is_ok(), excess == 0);
            match excess {
                0 => assert_eq!(
                    rows(&load(written, &FrameOptions::default()).unwrap()),
                    rows(&labels)
                ),
                _ => assert_eq!(written, []),
            }
        }
    }
}
