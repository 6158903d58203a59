//! Patterns and directives.

use std::fs;

use logitkit::mlf::*;

use crate::support::*;

fn matches(pattern: &str, name: &str) -> bool {
    let all: Transcriptions = [Definition::Entry(Entry::new(pattern, vec![]))]
        .into_iter()
        .collect();
    all.find(name).is_some()
}

#[test]
fn patterns_match_as_they_read() {
    for (pattern, yes, no) in [
        (
            "*/a.lab",
            &["a.lab", "/a.lab", "x/y/a.lab"][..],
            &["ba.lab", "x/A.lab", "x/a.rec", "a.lab/x"][..],
        ),
        (
            "*/dir/a.lab",
            &["dir/a.lab", "x/dir/a.lab"],
            &["a.lab", "xdir/a.lab"],
        ),
        ("*\\a.lab", &["c:\\x\\a.lab", "a.lab"], &["xa.lab"]),
        ("a.lab", &["a.lab"], &["x/a.lab"]),
        ("*/t?o*.lab", &["two.lab", "x/too/y.lab"], &["to.lab"]),
        ("%.lab", &["%.lab"], &["a.lab"]),
        ("*", &["", "a/b"], &[]),
    ] {
        assert!(yes.iter().all(|name| matches(pattern, name)), "{pattern}");
        assert!(!no.iter().any(|name| matches(pattern, name)), "{pattern}");
    }
}

#[test]
fn matching_agrees_with_a_recursive_matcher_on_all_short_inputs() {
    fn glob(pattern: &[u8], name: &[u8]) -> bool {
        match pattern {
            [] => name.is_empty(),
            [b'*', rest @ ..] => (0..=name.len()).any(|taken| glob(rest, &name[taken..])),
            [first, rest @ ..] => {
                name.first()
                    .is_some_and(|byte| byte == first || *first == b'?')
                    && glob(rest, &name[1..])
            }
        }
    }
    fn words(alphabet: &str) -> Vec<String> {
        (0..4).fold(vec![String::new()], |words, _| {
            let longer = words.iter().flat_map(|word| {
                alphabet
                    .chars()
                    .map(move |letter| format!("{word}{letter}"))
            });
            longer.chain([String::new()]).collect()
        })
    }
    let names = words("ab/");
    for pattern in words("a/*?") {
        for name in &names {
            let bare = pattern
                .strip_prefix("*/")
                .is_some_and(|rest| glob(rest.as_bytes(), name.as_bytes()));
            assert_eq!(
                matches(&pattern, name),
                bare || glob(pattern.as_bytes(), name.as_bytes()),
                "{pattern} {name}"
            );
        }
    }
}

#[test]
fn the_first_match_in_load_order_wins() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["1.mlf", "2.mlf"].map(|name| folder.path().join(name));
    fs::write(
        &paths[0],
        "\"*/a.lab\"\n1\n.\n\"*/b*.lab\"\n2\n.\n\"*/a.lab\"\n3\n.\n",
    )
    .unwrap();
    fs::write(
        &paths[1],
        "\"*/b.lab\"\n4\n.\n\"x/a.lab\"\n5\n.\n\"*/c.lab\"\n6\n.\n\"*\"\n7\n.\n",
    )
    .unwrap();
    let all = Transcriptions::open_all(&paths, ReadOptions::default()).unwrap();
    assert_eq!(all.definitions().len(), 7);
    for (name, found) in [
        ("x/a.lab", b"1"),
        ("b.lab", b"2"),
        ("c.lab", b"6"),
        ("d", b"7"),
    ] {
        assert_eq!(all.find(name).unwrap().labels()[0].name, found);
    }
}

#[test]
fn directives_are_followed_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir_all(root.join("flat/d.lab")).unwrap();
    fs::create_dir_all(root.join("tree/p/q")).unwrap();
    for (path, text) in [
        ("flat/a.lab", "FLAT"),
        ("flat/bad.lab", "0 1"),
        ("flat/empty.lab", ""),
        ("flat/many.lab", "\"a\"\n.\n\"b\"\n.\n"),
        ("tree/b.lab", "TOP"),
        ("tree/p/q/b.lab", "HIDDEN"),
        ("tree/p/q/c.lab", "DEEP"),
        ("secret.lab", "OUTSIDE"),
    ] {
        fs::write(root.join(path), text).unwrap();
    }
    let root = root.display();
    let all: Transcriptions = read(format!(
        "\"*\" -> \"{root}/flat\"\n\"*\" => \"{root}/tree\"\n\"*\"\nLAST\n.\n"
    ))
    .into_iter()
    .collect();
    let follow = |name| all.find_following(name, ReadOptions::default());
    for (name, found) in [
        ("x/a.lab", "FLAT"),
        ("p/q/b.lab", "TOP"),
        ("/o/p/q/c.lab", "DEEP"),
        ("q/c.lab", "LAST"),
        ("d.lab", "LAST"),
        ("../secret.lab", "LAST"),
    ] {
        assert_eq!(
            follow(name).unwrap().unwrap().labels()[0].name,
            found.as_bytes(),
            "{name}"
        );
        assert_eq!(all.find(name).unwrap().labels()[0].name, b"LAST");
    }
    assert_eq!(follow("empty.lab").unwrap().unwrap().labels(), []);
    assert_eq!(fault(&follow("bad.lab").unwrap_err()), "1: MissingName");
    assert_eq!(fault(&follow("many.lab").unwrap_err()), "3: NotOneEntry");
}

/// This would not finish if each look-up tried every pattern.
#[test]
fn a_corpus_of_wild_patterns_is_searched_in_linear_time() {
    const COUNT: usize = 40_000;
    for (before, after) in [
        ("*/", ".*"),
        ("*/", "_*.lab"),
        ("*/*/", "_a.lab"),
        ("*", "_a.lab"),
    ] {
        let pattern = |n| format!("{before}u{n}{after}");
        let all: Transcriptions = (0..COUNT)
            .map(|n| Definition::Entry(Entry::new(pattern(n), vec![])))
            .collect();
        for n in 0..COUNT {
            let name = format!(
                "data/s/u{n}{}",
                if after == ".*" { ".lab" } else { "_a.lab" }
            );
            assert_eq!(all.find(name).unwrap().pattern, pattern(n).as_bytes());
        }
    }
}
