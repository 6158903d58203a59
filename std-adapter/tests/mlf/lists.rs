//! State lists and script files.

use logitkit::mlf::*;

use crate::support::*;

fn states(text: impl AsRef<[u8]>) -> Result<StateList, Error> {
    StateList::read(text.as_ref(), "states.list", ReadOptions::default())
}

fn script(text: impl AsRef<[u8]>, rule: KeyRule) -> Result<Script, Error> {
    Script::read(text.as_ref(), "test.scp", rule, ReadOptions::default())
}

#[test]
fn a_class_id_is_the_rank_among_lines_that_are_not_empty() {
    let text = "sil\r\n\r\n 7\t\r\n'a b'\r\n\\303\\251";
    for text in [
        Vec::from(text),
        format!("\u{feff}{text}\n").into(),
        utf16(text, u16::to_le_bytes),
    ] {
        let list = states(text).unwrap();
        assert_eq!(
            ["sil", "7", "a b", "é", "x"].map(|name| list.id(name)),
            [Some(0), Some(1), Some(2), Some(3), None]
        );
    }
}

#[test]
fn faulty_state_lists_are_refused() {
    assert_eq!(
        fault(&states("a\nb\n\na\n").unwrap_err()),
        "4: RepeatedState(\"a\")"
    );
    assert_eq!(
        fault(&states("a 0\n").unwrap_err()),
        "1: SeveralStatesOnLine"
    );
    assert_eq!(fault(&states("\n").unwrap_err()), "0: NothingLoaded");
}

#[test]
fn names_of_every_length_keep_their_own_class() {
    let names: Vec<_> = (1..40)
        .flat_map(|length| ["", "y", "\\000"].map(|tail| "x".repeat(length) + tail))
        .collect();
    let options = FrameOptions::with_states(states(names.join("\n")).unwrap());
    let lines = names
        .iter()
        .enumerate()
        .map(|(id, name)| format!("{id}e5 {}e5 {name} -1\n", id + 1));
    let labels = load(lines.collect::<String>(), &options).unwrap();
    assert!(
        labels
            .utterance(0)
            .unwrap()
            .classes()
            .eq(0..names.len() as u32)
    );
}

#[test]
fn a_written_state_list_reads_back() {
    let names = [
        "7",
        ".",
        "'em",
        "'a'",
        "a b",
        "",
        "r\\",
        "it' s",
        "\u{feff}x",
    ];
    for escapes in [true, false] {
        let mut text = Vec::new();
        StateList::from_names(names)
            .unwrap()
            .write(&mut text, escapes)
            .unwrap();
        assert!(text.starts_with(b"7\n.\n'em\n"));
        let list = StateList::read(
            &text[..],
            "",
            ReadOptions {
                escapes,
                ..ReadOptions::default()
            },
        )
        .unwrap();
        assert!(list.names().eq(names.map(str::as_bytes)));
    }
    assert!(
        StateList::from_names(["a\nb"])
            .unwrap()
            .write(Vec::new(), false)
            .is_err()
    );
}

#[test]
fn a_first_state_that_starts_like_a_byte_order_mark_reads_back() {
    for name in [&b"\xff\xfeab"[..], b"\xfe\xff", b"\xef\xbb\xbf"] {
        for escapes in [true, false] {
            let mut text = Vec::new();
            let list = StateList::from_names([name]).unwrap();
            list.write(&mut text, escapes).unwrap();
            let options = ReadOptions {
                escapes,
                ..ReadOptions::default()
            };
            let again = StateList::read(&text[..], "", options).unwrap();
            assert!(again.names().eq([name]), "{text:?}");
        }
    }
}

#[test]
fn script_lines_give_keys_paths_and_frames() {
    let text = "\u{feff}d/a.mfc=all.chunk[3,7]\r\n\r\n x y/b.v1.mfc \r\nc=c.mfc\r\n\"d.mfc[0, 0]\"";
    let show = |line: &ScriptLine| {
        format!(
            "{} {} {:?}",
            printable(&line.key),
            printable(&line.physical),
            line.frames
        )
    };
    assert_eq!(
        script(text, KeyRule::Path)
            .unwrap()
            .lines()
            .iter()
            .map(show)
            .collect::<Vec<_>>(),
        [
            "d/a all.chunk Some(3..=7)",
            "x y/b.v1 x y/b.v1.mfc None",
            "c c.mfc None",
            "d d.mfc Some(0..=0)"
        ]
    );
    assert!(script(text, KeyRule::BaseName).unwrap().get("a").is_some());
    assert!(
        script(text, KeyRule::Verbatim)
            .unwrap()
            .get("d/a.mfc")
            .is_some()
    );
}

#[test]
fn faulty_script_lines_are_refused() {
    for line in [
        "a=b[5,4]",
        "a=b[1]",
        "a=b[x,2]",
        "a=b[0,",
        "a=b0,1]",
        "=b",
        "a=",
        "a=b[0,18446744073709551615]",
    ] {
        assert_eq!(
            fault(&script(format!("ok\n{line}"), KeyRule::Path).unwrap_err()),
            "2: BadScriptLine",
            "{line}"
        );
    }
    let repeated = script("a.mfc\na.plp", KeyRule::Path).unwrap_err();
    assert_eq!(
        repeated.to_string(),
        "test.scp:2:1: repeated key `a`, first at test.scp:1"
    );
    assert_eq!(
        fault(&script("", KeyRule::Path).unwrap_err()),
        "0: NothingLoaded"
    );
}

#[test]
fn a_script_restricts_a_load_and_mismatches_are_reported() {
    let text =
        "\"a.lab\"\n0 200000 a\n.\n\"b.lab\"\n0 300000 b\n.\n\"c.lab\"\n0 100000 unknown\n.\n";
    let script = script("b.mfc=x[0,3]\na.mfc=x[4,5]\nz.mfc", KeyRule::Path).ok();
    let labels = load(text, &FrameOptions { script, ..abc() }).unwrap();
    assert_eq!(rows(&labels), ["a\t2\t0:2", "b\t3\t1:3"]);
    assert_eq!(
        labels
            .report()
            .mismatches
            .iter()
            .map(fault)
            .collect::<Vec<_>>(),
        [
            "1: LengthMismatch { key: \"b\", script: 4, labels: 3 }",
            "3: KeyWithoutLabels(\"z\")"
        ]
    );
}

#[test]
fn a_line_of_blanks_that_shifts_cntks_ids_is_reported() {
    for (list, expected) in [
        ("a\n\n \t\nb\n \nc", &["3: BlankStateLine"][..]),
        ("a\r\n\r\nb\n \n", &[]),
    ] {
        let labels = load(
            "0 100000 b",
            &FrameOptions::with_states(states(list).unwrap()),
        )
        .unwrap();
        assert_eq!(rows(&labels), ["test\t1\t1:1"]);
        assert_eq!(
            labels
                .report()
                .warnings
                .iter()
                .map(fault)
                .collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn a_script_line_may_be_a_key_with_dots() {
    let script = script("u.1\ns.A\ns.B\nt.v1\nw.x.mfc", KeyRule::Path).unwrap();
    let line = |key| script.get(key).map(|line| line.number);
    assert_eq!(
        ["u.1", "s.A", "s.B", "t.v1", "t", "w.x"].map(line),
        [1, 2, 3, 4, 4, 5].map(Some)
    );
    assert_eq!(["u", "s", "w"].map(line), [None; 3]);
}

#[test]
fn with_a_script_the_frames_after_the_last_label_are_a_gap_too() {
    let text = "\"a\"\n100000 200000 a\n.\n\"b\"\n0 300000 b\n.\n\"c\"\n.\n";
    let script = script("a=x[10,14]\nb=x[0,1]\nc=x[0,1]", KeyRule::Path).ok();
    let labels = load(
        text,
        &FrameOptions {
            script,
            fill_gaps: Some(2),
            ..abc()
        },
    )
    .unwrap();
    assert_eq!(
        rows(&labels),
        ["a\t5\t2:1 0:1 2:3", "b\t3\t1:3", "c\t2\t2:2"]
    );
    assert_eq!(labels.report().mismatches.len(), 1);
}
