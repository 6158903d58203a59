//! Every fault in one pass.

use logitkit::mlf::*;

use crate::support::*;

fn findings(mut checker: Checker<'_>, files: &[&[u8]]) -> Vec<String> {
    let mut found = Vec::new();
    for (index, text) in files.iter().enumerate() {
        checker.check(*text, format!("{index}.mlf"), |severity, error| {
            found.push(format!("{severity:?} {}", fault(&error)))
        });
    }
    found.extend(checker.finish().iter().map(fault));
    found
}

#[test]
fn form_is_checked_and_doubtful_things_are_pointed_at() {
    let first = wrap(b"0 1\n0 900 a\xc2\xa0b\n500 999 caf\xe9 x\xa0y\n9 5 \xe0\xa0\x80\n///\n0 9 a\n8 20 \xb0\xa0");
    assert_eq!(
        findings(
            Checker::new(ReadOptions::default()),
            &[&first, b"\"*/a.lab\"\nx", b"", b"\0", b"MLF\x02\0\x01"]
        ),
        [
            "Error 3: MissingName",
            "Warning 4: NoBreakSpace",
            "Warning 4: UnknownUnit",
            "Warning 5: Overlap",
            "Warning 5: NoBreakSpace",
            "Error 6: EndBeforeStart",
            "Warning 1: RepeatedPattern(\"0.mlf:2\")",
            "Error 1: Unterminated",
            "Warning 0: NoDefinitions",
            "Error 1: NotText",
            "Error 0: BadBinary { offset: 5, reason: \"is cut short\" }",
        ]
    );
}

#[test]
fn each_frame_fault_is_reported_once_and_causes_no_other() {
    let lines = "0 100000 x\n200000 300000 y\n200000 400000 a\n400000 500000\n500000 600000 a\n600000 500000 a\n700000 800000 a\nb\nc";
    let good = b"\"b.lab\"\n0 100000 a\n.\n";
    assert_eq!(
        findings(Checker::for_frames(&abc()), &[&wrap(lines), good, good]),
        [
            "Error 3: UnknownState(\"x\")",
            "Error 4: Gap(1..2)",
            "Error 4: UnknownState(\"y\")",
            "Error 5: Overlap",
            "Error 6: MissingName",
            "Error 8: EndBeforeStart",
            "Error 10: NoTimes",
            "Error 1: RepeatedKey { key: \"b\", first: \"1.mlf:1\" }",
        ]
    );
}

#[test]
fn going_back_to_the_previous_end_is_rounding_only_by_one_tick() {
    let text = wrap("0 100000 a\n100001 100000 sp\n100002 100000 b");
    assert_eq!(
        findings(Checker::new(ReadOptions::default()), &[&text]),
        ["Error 5: EndBeforeStart"]
    );
}
