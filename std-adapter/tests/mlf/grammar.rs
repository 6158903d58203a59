//! The format itself.

use logitkit::mlf::*;

use crate::support::*;

#[test]
fn a_line_is_times_then_names_with_scores() {
    let level = |name: &str, score| Level {
        name: name.into(),
        score,
    };
    let expected = Label {
        start: Some(0.0),
        end: Some(1e5),
        name: "sil[2]".into(),
        score: Some(-0.78),
        levels: vec![
            level("sil", Some(454.79)),
            level("</s>", None),
            level("#;x", Some(1.0)),
            level("2", None),
        ],
    };
    assert_eq!(
        label("0 100000 sil[2] -0.78 sil 454.79 </s> #;x 1 2"),
        expected
    );
}

#[test]
fn numbers_and_names_are_told_apart() {
    for (line, start, end, name, score) in [
        ("5 b", Some(5.0), None, "b", None),
        ("c 3", None, None, "c", Some(3.0)),
        ("007 +1.5e2 a -.5", Some(7.0), Some(150.0), "a", Some(-0.5)),
        ("-1 -1 a", None, None, "a", None),
        ("-1 9 a", None, Some(9.0), "a", None),
        ("0 100 7", Some(0.0), Some(100.0), "7", None),
        ("0 1 17 17", Some(0.0), Some(1.0), "17", Some(17.0)),
        ("7", None, None, "7", None),
        ("5 '7'", Some(5.0), None, "7", None),
        (r"5 \067", Some(5.0), None, "7", None),
        (
            "000000000000000000012 123456789012345678 a",
            Some(12.0),
            Some(123456789012345678.0),
            "a",
            None,
        ),
    ] {
        let expected = Label {
            start,
            end,
            name: name.into(),
            score,
            levels: vec![],
        };
        assert_eq!(label(line), expected, "{line}");
    }
    for name in [
        "1st", ".5", "nan", "inf", "-inf", "1-2", "5.", "1e", "+", "1_000", "0x10", "1:2", "1/2",
        "1,5",
    ] {
        assert_eq!(label(format!("5 {name}")).name, name.as_bytes());
        assert_eq!(label(format!("a {name}")).levels[0].name, name.as_bytes());
    }
}

#[test]
fn whole_times_of_every_length_are_exact_and_one_stray_byte_makes_a_name() {
    let digits = "98765432109876543210";
    for length in 1..=digits.len() {
        let time = &digits[..length];
        assert_eq!(label(format!("{time} a")).start, time.parse().ok());
        for (place, stray) in
            (0..length).flat_map(|place| [b'/', b':', 0xb5].map(|stray| (place, stray)))
        {
            let mut name = time.as_bytes().to_vec();
            name[place] = stray;
            assert_eq!(label([&name[..], b" a"].concat()).name, name);
        }
    }
}

#[test]
fn quotes_and_escapes_give_bytes() {
    for (line, name) in [
        (&br"'a b' 1"[..], &b"a b"[..]),
        (br#""it's" 1"#, b"it's"),
        (br"'it's' 1", b"it's"),
        (br"'a\' b' 1", b"a' b"),
        (br"J\303\224C 1", "JÔC".as_bytes()),
        (br"a\\b\ c\9\400\000 1", b"a\\b c9400\0"),
        (b"'' 1", b""),
        (b"\xc4\xe3\xba\xc3 1", b"\xc4\xe3\xba\xc3"),
        (b"a\x0cb 1", b"a\x0cb"),
    ] {
        let label = label(line);
        assert_eq!((&label.name[..], label.score), (name, Some(1.0)));
    }
}

#[test]
fn escapes_can_be_turned_off() {
    let text = wrap("0 1 r\\ -3.1\n1 2 'l\\'\n2 3 r\\");
    assert_eq!(fault(&try_read(&text).unwrap_err()), "5: TrailingBackslash");
    let options = ReadOptions {
        escapes: false,
        ..ReadOptions::default()
    };
    let Definition::Entry(entry) = Reader::new(&text[..], "", options).next().unwrap().unwrap()
    else {
        panic!()
    };
    let names: Vec<_> = entry.labels().iter().map(|label| &label.name).collect();
    assert_eq!(names, [b"r\\", b"l\\", b"r\\"]);
    assert_eq!(entry.labels()[0].score, Some(-3.1));
}

#[test]
fn alternatives_and_entries_may_be_empty() {
    let lengths = |lines| {
        entry(wrap(lines))
            .alternatives
            .iter()
            .map(Vec::len)
            .collect::<Vec<_>>()
    };
    assert_eq!(lengths("a\nb\n///\n///\nc"), [2, 0, 1]);
    assert_eq!(lengths(""), [0]);
    assert_eq!(read(""), []);
    assert_eq!(read("#!MLF!#\n"), []);
}

#[test]
fn a_higher_label_lasts_until_the_next_of_its_level() {
    let entry = entry(wrap("0 1 s1 m1 -2 W\n1 2 s2\n2 3 s1 m2\n3 4 s1 m3 V"));
    let spans = |level| -> Vec<_> {
        let labels = Label::at_level(entry.labels(), level);
        labels
            .iter()
            .map(|l| {
                format!(
                    "{} {}-{}",
                    printable(&l.name),
                    l.start.unwrap(),
                    l.end.unwrap()
                )
            })
            .collect()
    };
    assert_eq!(spans(1), ["m1 0-2", "m2 2-3", "m3 3-4"]);
    assert_eq!(spans(2), ["W 0-3", "V 3-4"]);
}

#[test]
fn directives_and_patterns_have_no_escapes() {
    let directive = |pattern: &str, search, directory: &str| {
        Definition::Directive(Directive {
            pattern: pattern.into(),
            search,
            directory: directory.into(),
        })
    };
    assert_eq!(
        read("#!MLF!#\n\"*\\t.lab\" -> \"C:\\new\\\"\n'*'=>\"a b\"\n"),
        [
            directive("*\\t.lab", Search::BaseName, "C:\\new\\"),
            directive("*", Search::Subdirectories, "a b")
        ]
    );
    for line in [
        "\"*\" -> dir",
        "\"*\" \"dir\"",
        "\"*\" ->",
        "\"*\" -> \"a\" b",
    ] {
        assert_eq!(
            fault(&try_read(format!("#!MLF!#\n{line}\n")).unwrap_err()),
            "2: BadDirective"
        );
    }
}

#[test]
fn times_become_ticks_in_the_unit_given() {
    for (time_unit, end) in [
        (Some(TimeUnit::Ticks), 2.50000004),
        (None, 25e6),
        (Some(TimeUnit::Frames), 250000.004),
        (Some(TimeUnit::Seconds), 25e6),
    ] {
        let options = ReadOptions {
            time_unit,
            ..ReadOptions::default()
        };
        let mut reader = Reader::new(&b"0 2.50000004 a"[..], "a.lab", options);
        let Definition::Entry(entry) = reader.next().unwrap().unwrap() else {
            panic!()
        };
        assert!((entry.labels()[0].end.unwrap() - end).abs() < 1e-9);
    }
    assert_eq!(
        fault(&try_read(wrap("0 1e999 a")).unwrap_err()),
        "3: InfiniteTime"
    );
}

#[test]
fn an_error_names_path_line_column_pattern_and_cause() {
    let error = try_read(wrap("a\n  0 1")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "dir/test.mlf:4:3: a name is missing after the two times (in \"*/a.lab\")"
    );
    assert_eq!(error.source_line(), Some(&b"  0 1"[..]));
    let missing = Reader::open("no/such.mlf", ReadOptions::default()).unwrap_err();
    assert!(missing.to_string().starts_with("no/such.mlf: "));
    assert_eq!(printable(b"\x1b[0m\xff\xc3\xa9"), r"\033[0m\377é");
}

#[test]
fn reading_goes_on_after_an_error() {
    let text = "\"a.lab\"\n0 1\nx\n.\nb.lab\ny\n.\n\"c.lab\"\nz\n\"d.lab\"\n.\n.\n\"e.lab\"\n.\n";
    let show = |item: Result<Definition, Error>| {
        item.map_or_else(|error| fault(&error), |found| printable(found.pattern()))
    };
    assert_eq!(
        reader(text.as_bytes()).map(show).collect::<Vec<_>>(),
        [
            "2: MissingName",
            "5: ExpectedPattern",
            "10: MissingDot",
            "d.lab",
            "12: ExpectedPattern",
            "e.lab"
        ]
    );
}
