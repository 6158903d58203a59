//! Files as editors, other tools and `cat` leave them.

use logitkit::mlf::*;

use crate::support::*;

const FIRST: &str = "\"*/one.lab\"\n0 100000 a -1.5 é\n100000 300000 b\n///\n0 300000 c\n.";
const SECOND: &str = "\"*/two.lab\"\n0 200000 c\n.\n";

fn clean() -> String {
    format!("#!MLF!#\n{FIRST}\n{SECOND}")
}

#[track_caller]
fn assert_reads_as_clean(text: impl AsRef<[u8]>) {
    assert_eq!(read(&text), read(clean()));
    let options = FrameOptions {
        alternative: Some(0),
        ..abc()
    };
    assert_eq!(
        rows(&load(&text, &options).unwrap()),
        ["one\t3\t0:1 1:2", "two\t2\t2:2"]
    );
}

#[test]
fn line_endings_marks_and_blanks_change_nothing() {
    for ending in ["\r\n", "\r", "\r\r\n", " \t\n", "\n\t ", "\n\n \n"] {
        assert_reads_as_clean(clean().replace('\n', ending));
    }
    assert_reads_as_clean(clean().replace(' ', "\t  \t"));
    assert_reads_as_clean(format!("\u{feff}{}", clean()));
    assert_reads_as_clean(format!("\n \n{}", clean()));
    assert_reads_as_clean(clean().trim_end());
    assert_reads_as_clean(utf16(&clean().replace('\n', "\r\n"), u16::to_le_bytes));
    assert_reads_as_clean(utf16(&clean(), u16::to_be_bytes));
}

#[test]
fn lines_are_counted_alike_whatever_ends_them() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = "#!MLF!#\n\n\"a.lab\"\nx\n0 1\n.\n".replace('\n', ending);
        assert_eq!(fault(&try_read(text).unwrap_err()), "5: MissingName");
    }
}

#[test]
fn bytes_that_are_not_utf8_survive_a_mark() {
    assert_eq!(
        entry([b"\xef\xbb\xbf", &wrap(b"caf\xe9")[..]].concat()).labels()[0].name,
        b"caf\xe9"
    );
}

#[test]
fn headers_may_be_missing_or_repeated() {
    assert_reads_as_clean(format!("{FIRST}\n{SECOND}"));
    for ending in ["", " ", "\n"] {
        for start in [
            "",
            "#!MLF!#\n",
            "\u{feff}",
            "\u{feff}#!MLF!#\n",
            "#!MLF!##!MLF!#\n",
        ] {
            assert_reads_as_clean(format!("#!MLF!#\n{FIRST}{ending}{start}{SECOND}"));
        }
    }
    assert_reads_as_clean(
        [
            utf16(FIRST, u16::to_le_bytes),
            utf16(SECOND, u16::to_le_bytes),
        ]
        .concat(),
    );
    assert_eq!(
        read(format!("\"*\" -> \"dir\"{}", clean()))[1..],
        read(clean())
    );
}

#[test]
fn a_plain_label_file_is_one_entry_named_after_it() {
    let entry = entry("\n  0 100 a\n100 200 b");
    assert_eq!(
        (&entry.pattern[..], entry.labels().len(), entry.terminated),
        (&b"test.mlf"[..], 2, true)
    );
    assert_eq!(
        rows(&load("     0 100000 a\n100000 200000 b", &abc()).unwrap()),
        ["test\t2\t0:1 1:1"]
    );
}

#[test]
fn a_nul_byte_is_not_text() {
    for text in [
        &b"\x1f\x8b\x08\0\0\0"[..],
        b"#\0!\0M\0",
        b"\x89PNG\r\n\x1a\n\0",
        &wrap("a\0b"),
    ] {
        let error = try_read(text).unwrap_err();
        assert!(error.to_string().contains("not text"), "{error}");
        assert!(matches!(
            load(text, &abc()).unwrap_err().cause(),
            Cause::NotText
        ));
    }
}

#[test]
fn a_quote_that_does_not_close_is_a_byte() {
    assert_eq!(label("'em").name, b"'em");
    let cause = label("0 1 'cause -3.1 'CAUSE");
    assert_eq!(
        (&cause.name[..], cause.score, &cause.levels[0].name[..]),
        (&b"'cause"[..], Some(-3.1), &b"'CAUSE"[..])
    );
    assert_eq!(entry(wrap("'tis\ndogs'\n\"")).labels().len(), 3);
    assert_eq!(entry("'em\nall").labels().len(), 2);
}

#[test]
fn a_definition_inside_an_entry_shows_a_missing_dot() {
    for line in [
        "\"*/b\"",
        "\"*\\b\"",
        "\"b.lab\"",
        "\"b.rec\"",
        "\"b.phn\"",
        "\"b\" -> \"dir\"",
        "#!MLF!#",
    ] {
        let error = try_read(format!("\"a.phn\"\n0 1 sil.\n{line}\n.\n")).unwrap_err();
        assert_eq!(
            (fault(&error).as_str(), error.pattern()),
            ("3: MissingDot", Some(&b"a.phn"[..])),
            "{line}"
        );
    }
    assert_eq!(
        entry(wrap("\"b.phn\"\n'b.lab'\n0 1 \"b.lab\"\n.5\n0 1 ."))
            .labels()
            .len(),
        5
    );
}

#[test]
fn an_unquoted_pattern_is_an_error() {
    assert_eq!(
        fault(&try_read("#!MLF!#\n*/a.lab\nx\n.\n").unwrap_err()),
        "2: ExpectedPattern"
    );
    assert_eq!(
        fault(&try_read(format!("{SECOND}*/a.lab\nx\n.\n")).unwrap_err()),
        "4: ExpectedPattern"
    );
}

#[test]
fn a_faulty_first_pattern_does_not_pass_for_a_label() {
    for (line, expected) in [
        ("\"*/a.lab", "1: ExpectedPattern"),
        ("\"a.lab\" x", "1: BadDirective"),
        ("\"*\" -> dir", "1: BadDirective"),
    ] {
        assert_eq!(fault(&try_read(line).unwrap_err()), expected);
    }
    assert_eq!(entry("\"a b\" -3.5").labels()[0].name, b"a b");
}

#[test]
fn a_missing_last_dot_is_marked_and_gives_no_frames() {
    let text = "#!MLF!#\n\"a.lab\"\n0 100000 a\n";
    assert!(!entry(text).terminated);
    assert_eq!(entry(text).labels().len(), 1);
    assert_eq!(fault(&load(text, &abc()).unwrap_err()), "2: Unterminated");
}

#[test]
fn doubtful_things_are_read_as_written() {
    assert_eq!(label("0 1 a\u{a0}b").name, "a\u{a0}b".as_bytes());
    assert_eq!(read(SECOND.repeat(2)).len(), 2);
    assert_eq!(entry(wrap("0 9 a\n5 12 b")).labels()[1].start, Some(5.0));
}

#[test]
fn an_unquoted_pattern_is_no_label_even_without_a_header() {
    let error = try_read("*/a.lab\n0 100 a\n.\n").unwrap_err();
    assert_eq!(fault(&error), "1: ExpectedPattern");
    assert_eq!(entry("*/ -1.5").labels()[0].name, b"*/");
}

#[test]
fn a_dot_glued_to_a_state_is_named_as_the_cause() {
    let error = load(wrap("0 100000 a."), &abc()).unwrap_err();
    assert!(error.to_string().contains("a line of its own"), "{error}");
}
