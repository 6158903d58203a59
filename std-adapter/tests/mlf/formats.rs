//! CTM, Audacity's labels and xlabel, and telling them from each other and from anything else.

use logitkit::mlf::*;

use crate::support::*;

fn format_of(text: &str) -> Option<Format> {
    let mut reader = reader(text.as_bytes());
    reader.next_event().unwrap();
    reader.format()
}

#[test]
fn look_alikes_are_told_apart() {
    for (format, texts) in [
        (
            Format::Htk,
            &[
                "0 100000 17 3.5 word",
                "0 1 17 17",
                "0\t100000\ta\t-1.5",
                "0.0 0.5 a -1.5 b\n0.5 0.9 c",
                "0.0 0.5 'a b'",
                "#\n0 100000 a",
                "{\n@\n",
                "[noise]\n<s>",
                "<s>\n|\n",
                "a -1.5 b 2 c\nd",
                "a,b\nc;d",
                "0 100000 a,1,2",
                "0 5 12 12 -3.5 w\n5 9 13 13 -3.5 v",
                "0\t100000\ta -1.5 word",
            ][..],
        ),
        (
            Format::Ctm,
            &[
                "1001 1 0.0 0.25 7",
                "12 10 0.0 0.25 x",
                "#1 1 0.0 0.25 x",
                "u A 0 1 a 0.9",
                ";; by hand\nu 1 0.0 0.2 a",
            ],
        ),
        (
            Format::Tsv,
            &[
                "#\n0.0 1.5 C",
                "0 2 a\n2.5 4 b",
                "0.0\t4.0\tverse 2",
                "0.0 4.0 verse with solo",
                "0,5\t1,5\ta, b",
                "0.0 1.0 r\\`\n1.0 2.0 a",
                "0.0 1.5 verse 1\n1.5 3.0 chorus",
            ],
        ),
        (
            Format::Xlabel,
            &["#\n0.2 125 pau", "signal a\nnfields 1\n#\n"],
        ),
    ] {
        for text in texts {
            assert_eq!(format_of(text), Some(format), "{text}");
        }
    }
}

#[test]
fn anything_else_is_refused_by_name() {
    for (text, what) in [
        ("<!DOCTYPE html>\n<html>", "HTML"),
        ("<?xml version=\"1.0\"?>", "XML"),
        ("{\"pattern\":\"a.lab\",\"alternatives\":[[]]}", "JSON"),
        ("[\n  {\n    \"a\": 1", "JSON"),
        ("start,end,label\n0.0,0.25,sil\n0.25,0.4,a", "CSV"),
        ("0,0;0,25;sil", "CSV"),
        ("\"0.0\",\"0.25\",\"sil\"", "CSV"),
        ("0 |l 102:2\n0 |l 103:2", "CNTK's text"),
        ("|features 1 2 |labels 0 1", "CNTK's text"),
        ("d/one\t6\t0:2 1:3 1:1", "mlf frames"),
        ("7\t2\t0:2", "mlf frames"),
        ("SPEAKER a 1 0.0 1.5 <NA> <NA> s1 <NA>", "RTTM"),
        ("1\n00:00:01,000 --> 00:00:02,000\nHello", "subtitles"),
        ("a.mfc=all.chunk[0,367]", "script"),
        ("a,b,c\nd,e,f", "CSV"),
        ("utt1 1 1 1 2 2", "table"),
        ("1\t0.0\t0.25\tsil\n2\t0.25\t0.4\ta", "other numbers"),
        ("0.5\t1\n1.0\t2\n1.5\t3", "other numbers"),
        ("0.5 125 pau\n0.9 125 a", "other numbers"),
        ("utt1 rec1 0.0 1.5", "table"),
        ("file,label\na.wav,dog\nb.wav,cat", "CSV"),
        ("start\tend\ttext\n0\t30000\tHello there.", "headings"),
        ("tmin\ttext\ttmax\n0.5\thello\t1.0", "headings"),
        ("0.5\n1.0\n1.5", "no names"),
        ("0.01\t220.5\n0.02\t221.5\n0.03\t222.1", "other numbers"),
        (
            "w\tA\t0.5\t1.0\thello\nw\tA\t1.0\t1.5\tyes",
            "other numbers",
        ),
        ("the cat sat on the mat", "running text"),
        (
            "File type = \"ooTextFile\"\nObject class = \"Pitch 1\"",
            "Praat object",
        ),
    ] {
        let error = try_read(text).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::NotLabels(it) if it.contains(what)),
            "{text}: {error}"
        );
    }
    let options = ReadOptions {
        format: Some(Format::Htk),
        ..ReadOptions::default()
    };
    assert_eq!(
        show(Reader::new(&b"a b c"[..], "a", options)),
        "a: a/b/c NaN-NaN"
    );
}

#[test]
fn a_name_between_tabs_is_never_cut_or_shifted() {
    for text in [
        "0\t15\tverse 1\n15\t40\tverse 2",
        "0.0\t1.5\tdog bark\t0.9\n1.5\t3\tcat\t0.8",
        "0.0\t1.0\ta\t0.9\n1.0\t2.0\t\t0.8",
    ] {
        let error = try_read(text).unwrap_err();
        assert!(matches!(error.cause(), Cause::CellsOrWords), "{text}");
    }
    let error = try_read("0.5\t1.0\t1\n1.0\t\t2\n2.0\t3.0\t3").unwrap_err();
    assert_eq!(fault(&error), "2: Expected(\"an end in the second cell\")");
}

#[test]
fn what_a_spreadsheet_or_dos_adds_is_no_part_of_a_name() {
    assert_eq!(
        shown("0.5\t1.5\t\"say \"\"hi\"\"\"\r\n1.5\t2\t\"hi\"\r\n\x1a"),
        shown("0.5\t1.5\tsay \"hi\"\n1.5\t2\t\"hi\"")
    );
}

#[test]
fn samples_with_a_decimal_point_are_not_seconds() {
    let load = |text: &str| FrameLabels::read(text.as_bytes(), "a.phn", &abc());
    let error = load("0.0 3050.0 a\n3050.0 4559.0 b").unwrap_err();
    assert_eq!(fault(&error), "1: UnknownUnit");
    assert_eq!(rows(&load("0.0 0.25 a").unwrap()), ["a\t25\t0:25"]);
}

#[test]
fn ctm_gives_an_entry_for_each_recording_and_channel() {
    let text =
        ";; comment\nsw A 0.5 0.5 b 1\nsw B 0 1 c NA lex s2\nsw A 0 0.5 a 0.9\n\nv.1 A 0 2 d\n";
    assert_eq!(
        shown(text),
        "*/sw-A.lab: a 0-0.5, b 0.5-1; */sw-B.lab: c 0-1; */v.1.lab: d 0-2"
    );
    assert_eq!(
        converted(text, OutputFormat::Ctm, Selection::default()).unwrap(),
        "sw A 0.0 0.5 a 0.9\nsw A 0.5 0.5 b 1.0\nsw B 0.0 1.0 c\nv.1 A 0.0 2.0 d\n"
    );
    let folder = folder(&[("a.ctm", text.replace(" d\n", " a\n"))]);
    let index = ChunkIndex::build([folder.path()], abc(), 0).unwrap();
    assert_eq!(
        index
            .chunks()
            .flat_map(|chunk| rows(&chunk.load().unwrap()))
            .collect::<Vec<_>>(),
        [
            "sw-A\t100\t0:50 1:50",
            "sw-B\t100\t2:100",
            "v.1\t200\t0:200"
        ]
    );
    // A confidence is no class id.
    assert_eq!(
        fault(&load("u 1 0 1 a 1", &FrameOptions::default()).unwrap_err()),
        "1: NoClassId"
    );
}

#[test]
fn a_faulty_line_is_an_error_of_its_own_format() {
    for (text, expected) in [
        (
            "u 1 0 1 a\nu 1 1 b\nv 1 0 1 c",
            "2: Expected(\"a key, a channel, a start, a duration and a name\"); */v.lab: c 0-1",
        ),
        (
            "u 1 0 1 two words",
            "1: Expected(\"a confidence after the name\")",
        ),
        (
            "w 1 0 1 a\nu 1 0 1 b\nv 1 0 1 c\nu 1 1 1 d",
            "*/w.lab: a 0-1; */u.lab: b 0-1; */v.lab: c 0-1; 4: ScatteredKey(\"u\")",
        ),
        ("u 1 -1 1 a", "1: NegativeTime"),
        (
            "u 1 0 1 a\nv 1 0 1 b\nu 1 1 1 c",
            "*/u.lab: a 0-1; */v.lab: b 0-1; 3: ScatteredKey(\"u\")",
        ),
        (
            "My song\n0.0\t1.0\ta",
            "1: Expected(\"a start, an end and a name\")",
        ),
        (
            "0.0\t1.0\ta\n#REF!\t2.0\tb",
            "2: Expected(\"a start, an end and a name\")",
        ),
        ("-0.5\t1.0\ta", "1: NegativeTime"),
        (
            "#\n0.2 125 a\noops",
            "3: Expected(\"an end time, a colour and a name\")",
        ),
    ] {
        assert_eq!(shown(text), expected);
    }
}

#[test]
fn xlabel_has_a_header_and_may_have_features() {
    let text = "separator ;\nnfields 1\n#\n  0.11 26 # ; dur 1 ;\n  0.3 26 a b\n";
    assert_eq!(shown(text), "a.txt: # 0-0.11, a b 0.11-0.3");
}

#[test]
fn names_outside_htks_formats_have_no_quotes_or_escapes() {
    assert_eq!(shown("0.0\t1.0\t'r\\ \"x\"'"), "a.txt: 'r\\ \"x\"' 0-1");
    assert_eq!(shown("u 1 0 1 r\\"), "*/u.lab: r\\ 0-1");
}

#[test]
fn an_encoding_applies_to_the_contents_of_any_format() {
    let read = |bytes: &[u8], encoding: &str| {
        let options = ReadOptions {
            encoding: encoding.parse().ok(),
            ..ReadOptions::default()
        };
        show(Reader::new(bytes, "é.lab", options))
    };
    for (encoding, bytes, name) in [
        ("shift_jis", b"\x83\x5c", "ソ"),
        ("big5", b"\xa5\x5c", "功"),
        ("gbk", b"\x81\x5c", "乗"),
    ] {
        let with =
            |before: &str, after: &str| [before.as_bytes(), bytes, after.as_bytes()].concat();
        assert_eq!(
            read(&with("0 1e7 ", " -1"), encoding),
            format!("é.lab: {name} 0-1")
        );
        assert_eq!(
            read(&with("0.0\t1.0\t", ""), encoding),
            format!("é.lab: {name} 0-1")
        );
        assert_eq!(
            read(&with("", " 1 0 1 a"), encoding),
            format!("*/{name}.lab: a 0-1")
        );
        assert_eq!(
            read(&with("\"", ".lab\"\n."), encoding),
            format!("{name}.lab: ")
        );
        assert_eq!(
            read(&with("0 1e7 ", "a"), "none"),
            "1: BackslashInCharacter"
        );
    }
    assert_eq!(read(br"0 1e7 \203\\", "shift_jis"), "é.lab: ソ 0-1");
    assert_eq!(read("\u{feff}0 1e7 é".as_bytes(), "gbk"), "é.lab: é 0-1");
    assert_eq!(
        read(b"0 1e7 \x83", "shift_jis"),
        "1: NotInEncoding(\"Shift_JIS\")"
    );
}

#[test]
fn the_binary_form_is_a_stream_of_labels_too() {
    let binary = b"MLF\x02\0\x03\0a.b\x05\0\0\0\x02\0\x01\0\x02\0\x02\0\x03\0";
    assert_eq!(shown(binary), "*/a.b.lab: 1 0-0.02, 2 0.02-0.05");
    let options = abc();
    let text = converted(binary, OutputFormat::Mlf, options.selection()).unwrap();
    assert_eq!(
        text,
        "#!MLF!#\n\"*/a.b.lab\"\n0 200000 b\n200000 500000 c\n.\n"
    );
    let short = StateList::from_names(["a", "b"]).unwrap();
    let selection = Selection {
        states: Some(&short),
        ..Selection::default()
    };
    assert_eq!(
        fault(&converted(binary, OutputFormat::Mlf, selection).unwrap_err()),
        "0: ClassOutOfRange { class: 2, dimension: 2 }"
    );
}
