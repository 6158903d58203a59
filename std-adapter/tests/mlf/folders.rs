//! A folder as an input.

use logitkit::mlf::*;

use crate::support::*;

const ONE: &[u8] = b"0 100000 a\n";

#[test]
fn its_label_files_are_read_in_order_and_keyed_by_their_paths() {
    let folder = folder(&[
        ("s2/u.lab", ONE),
        ("s1/u.v2.LAB", ONE),
        ("s1/z.lab.gz", &gzip(ONE)),
        ("s1/grid.TextGrid", grid(&[("", &[(0.01, "a")])]).as_bytes()),
        ("audacity.txt", b"0.0\t0.01\ta"),
        ("all.mlf", b"\"*/k.lab\"\n0 100000 a\n.\n"),
        ("README.txt", b"Labels\nof the corpus"),
        ("features.npz", b"PK\x03\x04\0"),
        ("s1/u.wav", ONE),
        ("s1/u.lab~", ONE),
        ("s1/u.lab.bak", ONE),
        ("s1/._u.lab", b"\0"),
        (".git/x.lab", ONE),
    ]);
    let keys = ["k", "audacity", "s1/grid", "s1/u.v2", "s1/z", "s2/u"];
    let labels = FrameLabels::open_all([folder.path()], &abc()).unwrap();
    assert_eq!(rows(&labels), keys.map(|key| format!("{key}\t1\t0:1")));
    assert_eq!(labels.report().other_files, 2);
    let all = Transcriptions::open_all([folder.path()], ReadOptions::default()).unwrap();
    assert_eq!(all.definitions().len(), keys.len());
    assert!(keys.iter().all(|key| all.get(key).is_some()) && all.find("corpus/s2/u.lab").is_some());
}

#[test]
fn a_faulty_label_file_is_never_passed_over_in_silence() {
    for (name, contents, expected) in [
        ("b.lab", &b"<html>"[..], "0: NotLabels(\"HTML or XML\")"),
        ("b.lab", b"", "1: NoFrames"),
        (
            "b.TextGrid",
            b"File type",
            "2: Expected(\"a text in double quotes\")",
        ),
    ] {
        let folder = folder(&[("a.lab", ONE), (name, contents)]);
        assert_eq!(
            fault(&FrameLabels::open_all([folder.path()], &abc()).unwrap_err()),
            expected
        );
        let labels = FrameLabels::open_all(
            [folder.path()],
            &FrameOptions {
                skip_bad: true,
                ..abc()
            },
        )
        .unwrap();
        assert_eq!((labels.len(), labels.report().skipped.len()), (1, 1));
    }
}

#[test]
fn a_folder_with_no_labels_is_an_error() {
    for name in ["a.wav", "notes.txt"] {
        let folder = folder(&[(name, "words")]);
        let error = Stats::of(Input::all([folder.path()]), Selection::default()).unwrap_err();
        assert!(matches!(error.cause(), Cause::NoLabelFiles));
    }
}

#[test]
fn a_gzip_file_is_read_to_its_last_member_and_must_be_whole() {
    let joined = [gzip(wrap("a")), gzip(wrap("b"))].concat();
    let folder = folder(&[
        ("whole.mlf.gz", &joined[..]),
        ("cut.mlf.gz", &joined[..joined.len() - 5]),
    ]);
    let read = |name| Transcriptions::open_all([folder.path().join(name)], ReadOptions::default());
    assert_eq!(read("whole.mlf.gz").unwrap().definitions().len(), 2);
    assert!(matches!(
        read("cut.mlf.gz").unwrap_err().cause(),
        Cause::Io(_)
    ));
}
