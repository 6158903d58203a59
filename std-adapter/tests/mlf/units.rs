//! What the times count, when nobody says.

use logitkit::mlf::*;

use crate::support::*;

fn stats(text: &str, name: &str) -> Stats {
    Stats::of(
        [Ok(Input::new(text.as_bytes(), name))],
        Selection::default(),
    )
    .unwrap()
}

#[test]
fn the_size_and_form_of_the_times_tell_the_unit() {
    use TimeUnit::{Frames, Seconds, Ticks};
    for (name, text, unit, seconds) in [
        ("a.lab", "0 20000 a", Some(Ticks), Some(0.002)),
        ("a.lab", "0 19999 a", None, None),
        ("a.lab", "0 19999 a 1", Some(Frames), Some(199.99)),
        ("a.lab", "0 5000000.5 a", Some(Ticks), Some(0.500_000_05)),
        (
            "a.lab",
            "0 0 a\n0 2 b\n2 2.5 c -1.5",
            Some(Seconds),
            Some(2.5),
        ),
        ("a.lab", "0.0 272.0 song", Some(Seconds), Some(272.0)),
        (
            "a.lab",
            "1.5 1.5 beat\n2.5 2.5 beat",
            Some(Seconds),
            Some(0.0),
        ),
        ("a.lab", "500000 500000 sp", Some(Ticks), Some(0.0)),
        ("a.lab", "0 2.5e-1 a", Some(Seconds), Some(0.25)),
        ("a.WRD", "0 46797 she", None, None),
        ("a.phn", "0.0 0.5 sh", Some(Seconds), Some(0.5)),
        (
            "a.mlf",
            "\"a\"\n0 3 x\n.\n\"b\"\n0 1,5 y -2.0\n.\n",
            Some(Seconds),
            Some(4.5),
        ),
        (
            "a.mlf",
            "\"a.phn\"\n0 100000 x\n.\n",
            Some(Ticks),
            Some(0.01),
        ),
    ] {
        let stats = stats(text, name);
        assert_eq!(
            (&stats.report.units[..], stats.seconds),
            (&[unit][..], seconds),
            "{text}"
        );
        assert_eq!(stats.report.warnings.len(), usize::from(unit.is_none()));
    }
    let dummy = stats("0 0 a\n0 0 b", "a.lab");
    assert_eq!((dummy.seconds, dummy.report.warnings.len()), (Some(0.0), 0));
}

#[test]
fn an_unknown_unit_keeps_its_numbers_and_gives_no_seconds() {
    let text = "0 1600 h#\n1600 4000 aa\n";
    for to in [OutputFormat::Ctm, OutputFormat::TextGrid] {
        assert_eq!(
            fault(&converted(text, to, Selection::default()).unwrap_err()),
            "1: UnknownUnit"
        );
    }
    assert_eq!(
        converted(text, OutputFormat::Lab, Selection::default()).unwrap(),
        text
    );
}

#[test]
fn the_unit_is_settled_again_at_each_header() {
    let parts = [
        "\"a\"\n0 0.03 x 0\n.",
        "\"b\"\n0 3 x 0\n.",
        "\"c\"\n0 300000 x 0\n.",
    ];
    for joint in ["\n#!MLF!#\n", "#!MLF!#\n"] {
        for first in 0..3 {
            let text = [0, 1, 2].map(|step| parts[(first + step) % 3]).join(joint);
            let copy = converted(&text, OutputFormat::Mlf, Selection::default()).unwrap();
            for text in [text, copy] {
                let labels = load(&text, &FrameOptions::default()).unwrap();
                assert_eq!(
                    labels.iter().map(runs).collect::<Vec<_>>(),
                    ["0:3"; 3],
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn a_unit_that_changes_with_no_header_is_an_error() {
    let many = |line: &str| {
        (0..300)
            .map(|n| format!("\"u{n}\"\n{line}\n.\n"))
            .collect::<String>()
    };
    for (first, then, expected) in [
        ("0 0.25 a", "0 2500000 a", "902: UnitChanged(\"seconds\")"),
        ("0 25 a 0", "0 0.25 a 0", "902: UnitChanged(\"frames\")"),
        ("0 2500000 a", "0 0.25 a", "901: UnknownUnit"),
        ("0 2500000 a 0", "0 25 a 0", "901: UnknownUnit"),
    ] {
        let text = format!("{}\"last\"\n{then}\n.\n", many(first));
        assert_eq!(
            fault(&converted(&text, OutputFormat::Ctm, Selection::default()).unwrap_err()),
            expected
        );
        assert!(load(&text, &abc()).is_err());
    }
}

#[test]
fn a_copy_keeps_class_ids_and_frame_numbers() {
    for lines in ["0 3 x 1\n3 9 y 20", "0 300000 x 1", "0 300000 x 1.000000"] {
        let mut writer = Writer::new(Vec::new()).unwrap();
        writer.write(&read(wrap(lines))[0]).unwrap();
        assert_eq!(writer.finish().unwrap(), wrap(lines));
    }
}
