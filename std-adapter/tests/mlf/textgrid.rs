//! Reading Praat's TextGrids. `.ci/steps/30-praat` has Praat itself save some.

use logitkit::mlf::*;

use crate::support::*;

const WORDS: (&str, &[(f64, &str)]) = ("words", &[(1.0, ""), (3.0, "b"), (4.0, ""), (5.0, "c")]);
const PHONES: (&str, &[(f64, &str)]) = (
    "phones",
    &[(1.0, "a"), (2.0, "b"), (3.0, "c"), (4.0, "a"), (5.0, "c")],
);
const NOTES: (&str, &[(f64, &str)]) = ("notes", &[(1.5, "cough"), (5.0, " ")]);

#[test]
fn tiers_that_nest_are_levels_and_an_empty_interval_is_a_gap() {
    let text = grid(&[WORDS, ("empty", &[(5.0, "")]), PHONES]);
    assert_eq!(
        shown(&text),
        "a.lab: a 0-1, b/b 1-2, c 2-3, a/ 3-4, c/c 4-5"
    );
    let words = Label::at_level(entry(&text).labels(), 1);
    assert_eq!(
        words.iter().map(|word| word.end).collect::<Vec<_>>(),
        [Some(3e7), Some(5e7)]
    );

    let by_level = FrameOptions {
        level: 1,
        fill_gaps: Some(0),
        ..abc()
    };
    let by_name = FrameOptions {
        level: 0,
        tier: Some("words".into()),
        ..by_level.clone()
    };
    for options in [by_level, by_name] {
        assert_eq!(
            rows(&load(&text, &options).unwrap()),
            ["test\t500\t0:100 1:200 0:100 2:100"]
        );
    }
}

#[test]
fn phones_come_first_even_where_there_are_no_more_of_them() {
    assert_eq!(
        shown(grid(&[
            ("words", &[(1.0, "I")]),
            ("phones", &[(1.0, "AY")])
        ])),
        "a.lab: AY/I 0-1"
    );
}

#[test]
fn a_tier_is_the_same_level_in_every_file() {
    let words = ("words", &[(2.0, "a")][..]);
    let folder = folder(&[
        (
            "1.TextGrid",
            grid(&[words, ("phones", &[(1.0, "b"), (2.0, "c")])]),
        ),
        ("2.TextGrid", grid(&[words, ("phones", &[(2.0, "")])])),
    ]);
    let convert = |tier| {
        let selection = Selection {
            tier,
            ..Selection::default()
        };
        let (inputs, output) = (
            Input::all([folder.path()]),
            Output::Writer(&mut std::io::sink()),
        );
        Conversion::new(OutputFormat::Ctm).run(inputs, selection, output)
    };
    let error = convert(None).unwrap_err();
    assert!(matches!(error.cause(), Cause::TierChangesLevel(name) if name == "words"));
    convert(Some("words")).unwrap();
}

#[test]
fn other_tiers_must_be_chosen_among() {
    let text = grid(&[WORDS, NOTES]);
    assert_eq!(shown(&text), "0: SeveralTiers(\"`words`, `notes`\")");
    let tier = |name| show(reader(text.as_bytes()).tier(name));
    assert_eq!(tier("notes"), "test.lab: cough 0-1.5");
    assert_eq!(
        tier("Words"),
        "0: NoSuchTier { name: \"Words\", tiers: \"`words`, `notes`\" }"
    );
    let twice = grid(&[WORDS, WORDS]);
    assert!(show(reader(twice.as_bytes()).tier("words")).contains("NoSuchTier"));
}

#[test]
fn texts_may_hold_anything_and_comments_count_for_nothing() {
    let text = "\"ooTextFile\" \"TextGrid\" 0 9 ! 7 \"x\"\n<exists> 1 tier \"TextTier\" \"t\" 0 9 size=2\n\
                1e-1 \"say \"\"5\"\" ! no\" 2 \"two\r\nlines\"";
    assert_eq!(
        shown(text),
        "a.lab: say \"5\" ! no 0.1-0.1, two\\012lines 2-2"
    );
}

#[test]
fn a_file_that_is_cut_joined_or_miscounted_is_an_error() {
    let text = grid(&[WORDS, PHONES]);
    for cut in "File type".len()..text.len() - 1 {
        assert!(try_read(&text[..cut]).is_err(), "{}", &text[..cut]);
    }
    for damaged in [
        text.repeat(2),
        text.replace("9\n5\n", "9\n4\n"),
        text.replace("9\n5\n", "9\n99999999999999\n"),
        text.replace("\"a\"", "\"a\"b\""),
    ] {
        assert!(matches!(
            try_read(damaged).unwrap_err().cause(),
            Cause::Expected(_)
        ));
    }
}
