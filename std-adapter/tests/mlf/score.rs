//! Scoring, against HResults' counts and a plain table.

use logitkit::Xoshiro256PlusPlus;
use logitkit::mlf::*;
use logitkit::rand_core::{Rng, SeedableRng};

use crate::support::*;

/// The whole table of costs, and the way back through it.
fn plain_alignment(reference: &[u32], recognised: &[u32]) -> Vec<Edit> {
    let mut table = vec![vec![0_u32; recognised.len() + 1]; reference.len() + 1];
    let ways_in = |table: &[Vec<u32>], i: usize, j: usize| {
        let diagonal = (i > 0 && j > 0).then(|| match reference[i - 1] == recognised[j - 1] {
            true => (table[i - 1][j - 1], Edit::Hit),
            false => (table[i - 1][j - 1] + 10, Edit::Substitution),
        });
        let down = (i > 0).then(|| (table[i - 1][j] + 7, Edit::Deletion));
        let across = (j > 0).then(|| (table[i][j - 1] + 7, Edit::Insertion));
        // The first of equals wins.
        let ways = diagonal.into_iter().chain(down).chain(across);
        ways.min_by_key(|&(cost, _)| cost)
    };
    for i in 0..=reference.len() {
        for j in 0..=recognised.len() {
            table[i][j] = ways_in(&table, i, j).map_or(0, |(cost, _)| cost);
        }
    }
    let (mut i, mut j, mut edits) = (reference.len(), recognised.len(), Vec::new());
    while let Some((_, edit)) = ways_in(&table, i, j) {
        edits.push(edit);
        i -= usize::from(edit != Edit::Insertion);
        j -= usize::from(edit != Edit::Deletion);
    }
    edits.reverse();
    edits
}

fn words(rng: &mut impl Rng, length: u32, names: u32) -> Vec<u32> {
    (0..length).map(|_| rng.next_u32() % names).collect()
}

/// Hits, deletions, substitutions and insertions.
fn edits(card: &Scorecard) -> [u64; 4] {
    let it = card.counts;
    [it.hits, it.deletions, it.substitutions, it.insertions]
}

fn score_with(
    scoring: &Scoring,
    selection: Selection<'_>,
    reference: &str,
    recognised: &str,
) -> Result<Scorecard, Error> {
    scoring.run(
        [Ok(Input::new(reference.as_bytes(), "u.lab"))],
        [Ok(Input::new(recognised.as_bytes(), "u.rec"))],
        selection,
    )
}

fn score(reference: &str, recognised: &str) -> Result<Scorecard, Error> {
    let (scoring, selection) = Default::default();
    score_with(&scoring, selection, reference, recognised)
}

fn renaming(ignore: &[&str], same: &[(&str, &str)]) -> Scoring {
    Scoring {
        ignore: ignore.iter().map(|&name| name.into()).collect(),
        same: same.iter().map(|&(a, b)| (a.into(), b.into())).collect(),
        ..Scoring::default()
    }
}

#[test]
fn the_counts_are_those_of_hresults() {
    let reference = include_str!("cases/score/reference.mlf");
    let recognised = include_str!("cases/score/recognised.mlf");
    for (scoring, expected, labels, right) in [
        (renaming(&[], &[]), [344, 42, 53, 26], 439, 11),
        (renaming(&["sil"], &[]), [297, 39, 43, 26], 379, 13),
        (renaming(&[], &[("zero", "oh")]), [349, 43, 47, 27], 439, 11),
    ] {
        let card = score_with(&scoring, Selection::default(), reference, recognised).unwrap();
        let counts = card.counts;
        assert_eq!((edits(&card), counts.labels()), (expected, labels));
        assert_eq!((counts.sentences, counts.sentences_right), (60, right));
        let confused = card.confusions.iter().map(|confusion| confusion.count);
        assert_eq!(confused.clone().sum::<u64>(), counts.substitutions);
        assert!(confused.rev().is_sorted());
    }
}

#[test]
fn files_score_as_a_plain_table_aligns_them() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let (mut reference, mut recognised, mut expected) = (String::new(), String::new(), [0; 4]);
    for case in 0..3000 {
        let [a, b] = [&mut reference, &mut recognised].map(|file| {
            let length = rng.next_u32() % [5, 12, 70][case % 3];
            let words = words(&mut rng, length, 2 + case as u32 % 7);
            let lines: String = words.iter().map(|word| format!("w{word}\n")).collect();
            *file += &format!("\"*/{case}.lab\"\n{lines}.\n");
            words
        });
        let plain = plain_alignment(&a, &b);
        assert_eq!(align(&a, &b).unwrap(), plain, "{a:?} {b:?}");
        let kinds = [
            Edit::Hit,
            Edit::Deletion,
            Edit::Substitution,
            Edit::Insertion,
        ];
        for (total, kind) in expected.iter_mut().zip(kinds) {
            *total += plain.iter().filter(|&&edit| edit == kind).count() as u64;
        }
    }
    assert_eq!(edits(&score(&reference, &recognised).unwrap()), expected);
}

#[test]
fn long_sequences_align_as_in_a_plain_table() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for (height, width, names) in [
        (2100, 4200, 3),
        (2049, 2048, 40),
        (5000, 3, 9),
        (3, 5000, 9),
    ] {
        let [a, b] = [height, width].map(|length| words(&mut rng, length, names));
        assert!(align(&a, &b).unwrap() == plain_alignment(&a, &b));
    }
}

#[test]
fn a_long_pair_needs_no_whole_table_and_a_longer_one_is_refused() {
    let (a, b) = (vec![0; 8000], vec![1; 8000]);
    let used = allocation_counter::measure(|| {
        assert!(align(&a, &b).unwrap() == [Edit::Substitution; 8000]);
    });
    assert!(used.bytes_max < 20 << 20, "{}", used.bytes_max);

    let longest = vec![0; 200_001];
    assert_eq!(align(&longest[1..], &longest[1..]).unwrap().len(), 200_000);
    let refusal = align(&longest, &longest[1..]).unwrap_err().to_string();
    assert!(
        refusal.contains("limit of 200000 times 200000"),
        "{refusal}"
    );
}

#[test]
fn patterns_pair_by_the_first_match() {
    let reference = "\"*/a.lab\"\nx\n.\n\"*/b?.lab\"\ny\n.\n\"*/b1.lab\"\nz\n.\n";
    let recognised = "\"deep/er/a.rec\"\nx\n.\n\"*/b1.rec\"\ny\n.\n\"b2.rec\"\ny\n.\n";
    let card = score(reference, recognised).unwrap();
    assert_eq!((edits(&card), card.repeats), ([3, 0, 0, 0], 1));
    assert_eq!(card.unrecognised, [b"b1"]);

    let stray = "\"*/a.rec\"\nx\n.\n\"*/c.rec\"\nx\n.\n";
    let error = score(reference, stray).unwrap_err();
    assert_eq!(fault(&error), "4: NoReference(\"c\")");
    let lenient = Selection {
        skip_bad: true,
        ..Selection::default()
    };
    let card = score_with(&Scoring::default(), lenient, reference, stray).unwrap();
    assert_eq!(card.counts.sentences, 1);
    assert_eq!(card.recognised_report.skipped.len(), 1);
}

#[test]
fn any_format_pairs_with_any_other() {
    let textgrid = grid(&[("words", &[(1.0, "a"), (2.0, ""), (3.0, "b")])]);
    let formats = [
        "\"*/u.lab\"\na\nb\n.\n",
        "\"*/u.rec\"\na\nb\n///\nc\n.\n",
        "0 3 a\n3 5 b\n",
        "u 1 0.0 0.5 a\nu 1 0.5 0.5 b\n",
        "0.0\t0.5\ta\n0.5\t1.0\tb\n",
        &textgrid,
    ];
    for reference in formats {
        for recognised in formats {
            let card = score(reference, recognised).unwrap();
            assert_eq!(edits(&card), [2, 0, 0, 0], "{reference} {recognised}");
            assert!(card.reference_report.warnings.is_empty());
        }
    }
}

#[test]
fn in_a_folder_the_whole_key_wins_and_must_be_one_files() {
    let files = [
        ("a.lab", "x"),
        ("s/a.lab", "y"),
        ("t.phn", "p"),
        ("t.wrd", "w"),
    ];
    let references = folder(&files);
    let run = |recognised: &str| {
        let recognised = [Ok(Input::new(recognised.as_bytes(), "out.mlf"))];
        let references = Input::all([references.path()]);
        Scoring::default().run(references, recognised, Selection::default())
    };
    let card = run("\"*/s/a.rec\"\ny\n.\n\"out/a.rec\"\nx\n.\n").unwrap();
    assert_eq!(edits(&card), [2, 0, 0, 0]);
    let error = run("\"*/t.rec\"\nw\n.\n").unwrap_err();
    assert_eq!(fault(&error), "1: SeveralReferences(\"t\")");
}

#[test]
fn a_level_is_for_both_sides_and_an_alternative_for_the_recognised() {
    let reference = "0 100000 p ONE\n100000 200000 q\n200000 300000 r TWO\n";
    let at = |level, alternative, recognised| {
        let selection = Selection {
            level,
            alternative,
            ..Selection::default()
        };
        let card = score_with(&Scoring::default(), selection, reference, recognised);
        card.map(|card| edits(&card)).map_err(|error| fault(&error))
    };
    assert_eq!(at(Some(1), None, "0 100000 x ONE\n"), Ok([1, 1, 0, 0]));
    assert_eq!(at(Some(1), None, "ONE\n"), Err("1: NoSuchLevel(1)".into()));
    assert_eq!(at(None, Some(1), "x\n///\np\nq\nr\n"), Ok([3, 0, 0, 0]));
}

#[test]
fn renaming_follows_chains_and_refuses_contradictions() {
    let run = |ignore, same| {
        let scoring = renaming(ignore, same);
        let card = score_with(&scoring, Selection::default(), "a\nb\nx\n", "c\nc\nx\n");
        card.map(|card| edits(&card)).map_err(Error::into_cause)
    };
    let chain = &[("b", "c"), ("a", "b"), ("x", "x")][..];
    assert_eq!(run(&[], chain).unwrap(), [3, 0, 0, 0]);
    assert_eq!(run(&["a"], chain).unwrap(), [1, 0, 0, 0]);
    assert_eq!(run(&["b"], chain).unwrap(), [1, 1, 0, 0]);
    for same in [&[("a", "b"), ("b", "a")], &[("a", "c"), ("b", "c")]] {
        assert!(matches!(run(&[], same), Err(Cause::BadOption(_))));
    }
}

#[test]
fn nothing_to_score_gives_no_rate() {
    let empty = "\"*/u.lab\"\n.\n";
    let counts = score(empty, "a\n").unwrap().counts;
    assert_eq!((counts.insertions, counts.error_rate()), (1, None));
    assert_eq!(
        fault(&score(empty, "#!MLF!#\n").unwrap_err()),
        "0: NothingLoaded"
    );
    let error = score("\"*\" -> \"labels\"\n", "a\n").unwrap_err();
    assert_eq!(fault(&error), "1: Directive");
}
