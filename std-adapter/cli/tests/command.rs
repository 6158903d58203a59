//! The `mlf` command, run as a user runs it.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const ALIGNED: &str = "#!MLF!#\n\"*/d/one.lab\"\n0 200000 sil -1.500000 SIL\n200000 500000 a 2.000000 AB 3.000000\n\
                       500000 500000 sp\n500000 600000 a\n.\n\"*/two.lab\"\n0 1000000 sil\n.\n";

/// A working directory that holds `a.mlf` and `states.list`.
struct Folder(TempDir);

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a.mlf", ALIGNED);
        folder.write("states.list", "sil\na\nSIL\nAB\n");
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(name)).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mlf"));
        command
            .args(args.split_whitespace())
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, args: &str, stdin: impl AsRef<[u8]>) -> Outcome {
        let mut child = self.command(args).spawn().unwrap();
        // The command may stop without reading it.
        child.stdin.take().unwrap().write_all(stdin.as_ref()).ok();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    fn ok(&self, args: &str, stdin: impl AsRef<[u8]>) -> String {
        self.run(args, stdin).expect(0, "")
    }
}

impl Outcome {
    /// Standard output, after checking the status and that standard error holds `message`.
    #[track_caller]
    fn expect(self, status: i32, message: &str) -> String {
        assert!(
            self.status == status && self.stderr.contains(message),
            "status {}: {}",
            self.status,
            self.stderr
        );
        self.stdout
    }
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn the_status_tells_bad_input_from_bad_usage() {
    let folder = Folder::new();
    assert_eq!(
        folder.run("stats missing.mlf", "").expect(1, "missing.mlf"),
        ""
    );
    assert_eq!(folder.run("stats -", "a\n0 1\n").expect(1, "stdin:2:1"), "");
    assert_eq!(
        folder
            .run("convert - --to jsonl", "")
            .expect(0, "no entries"),
        ""
    );
    for args in [
        "",
        "stats",
        "frames a.mlf --frame-ms 0",
        "frames a.mlf --frame-ms nan",
        "frames a.mlf --fill-gaps what",
        "frames a.mlf --states states.list --fill-gaps 4",
        "check a.mlf --states states.list --fill-gaps 4",
        "stats a.mlf --encoding utf-16",
        "convert a.mlf --to ctm --drop-short",
        "convert a.mlf --to textgrid",
    ] {
        assert_eq!(folder.run(args, "").expect(2, ""), "", "{args}");
    }
}

#[test]
fn check_shows_every_fault_with_its_line() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .run("check a.mlf --states states.list", "")
            .expect(0, "0 errors, 0 warnings"),
        ""
    );
    let shown = folder
        .run(
            "check - missing.mlf",
            "\"a.lab\"\n0 9e5 \x1b[31mx\n5 9e5 y\n7 8\n\"b.lab\"\nz\n",
        )
        .expect(1, "4 errors, 1 warning");
    for part in [
        "warning: overlap",
        "--> stdin:3:1\n  |\n3 | 5 9e5 y\n  | ^\n",
        "stdin:4:1",
        "missing dot",
        "unterminated",
        "missing.mlf",
    ] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
    let shown = folder
        .run(
            "check - --states states.list",
            "0 100000 \x1b[31mx\n100000 200000 y\n",
        )
        .expect(1, "2 errors");
    assert!(
        shown.contains("stdin:2:15") && !shown.contains('\x1b'),
        "{shown}"
    );
    folder.run("check a.mlf a.mlf", "").expect(0, "2 warnings");
    folder
        .run("check a.mlf a.mlf --strict", "")
        .expect(1, "2 warnings");
}

#[test]
fn stats_counts_labels_over_all_alternatives_and_seconds_over_the_first() {
    let folder = Folder::new();
    let more = "\"*\" -> \"dir\"\n\"b\"\n0 10000000 a\n///\n0 90000000 b\n.\n";
    let commonest = json!([{"name": "a", "count": 3}, {"name": "sil", "count": 2}]);
    assert_eq!(
        parse(&folder.ok("stats a.mlf - --json --top 2", more)),
        json!({"entries": 3, "labels": 7, "seconds": 1.16, "names": 4, "commonest": commonest})
    );
    assert_eq!(
        parse(&folder.ok("stats - --json --alternative 1", more))["seconds"],
        9.0
    );
    assert_eq!(
        parse(&folder.ok("stats - --json", "0 550 dr1 0"))["seconds"],
        5.5
    );
    assert!(folder.ok("stats a.mlf", "").ends_with(&format!(
        "sil  2  {}\nsp   1  {}\n",
        "█".repeat(40),
        "█".repeat(20)
    )));
    let skipped = folder
        .run(
            "stats - --json --skip-bad",
            "\"a\"\nx\n0 1\n0 1\n.\n\"b\"\ny\n.\n",
        )
        .expect(0, "name is missing");
    assert_eq!(
        parse(&skipped)["commonest"],
        json!([{"name": "y", "count": 1}])
    );
}

#[test]
fn states_makes_a_list_that_frames_accepts() {
    let folder = Folder::new();
    assert_eq!(folder.ok("states a.mlf", ""), "a\nsil\nsp\n");
    assert_eq!(folder.ok("states a.mlf --level 1", ""), "AB\nSIL\n");
    for (flags, text, list) in [
        ("", &b"0 100000 'a b'\n100000 200000 7"[..], "7\n'a b'\n"),
        ("--no-escapes", b"0 100000 r\\\n100000 200000 l", "l\nr\\\n"),
        (
            "--encoding gbk",
            b"0 100000 \xc4\xe3\n100000 200000 l",
            "l\n你\n",
        ),
    ] {
        assert_eq!(folder.ok(&format!("states - {flags}"), text), list);
        folder.write("made.list", list);
        assert_eq!(
            folder.ok(&format!("frames - --states made.list {flags}"), text),
            "stdin\t2\t1:1 0:1\n"
        );
    }
}

#[test]
fn frames_prints_runs_from_text_or_binary() {
    let folder = Folder::new();
    let expected = "d/one\t6\t0:2 1:3 1:1\ntwo\t10\t0:10\n";
    assert_eq!(folder.ok("frames a.mlf --states states.list", ""), expected);
    folder.ok(
        "convert a.mlf --to cntk-binary --states states.list -o a.bin",
        "",
    );
    assert_eq!(folder.ok("frames a.bin", ""), expected);
    folder.ok("check a.bin", "");
    folder.run("frames a.mlf", "").expect(1, "--states");
}

#[test]
fn each_frame_option_is_a_flag() {
    let folder = Folder::new();
    folder.write("a.scp", "two.mfc=x[0,8]\nthree.mfc\n");
    for (flags, stdin, expected, message) in [
        (
            "a.mlf --scp a.scp",
            "",
            "two\t10\t0:10\n",
            "9 frames in the script file",
        ),
        (
            "a.mlf --level 1 --key base --skip-bad",
            "",
            "one\t6\t2:2 3:4\n",
            "skipped 1 faulty utterance",
        ),
        (
            "- --frame-ms 30 --drop-short",
            "0 100000 a\n100000 600000 sil",
            "stdin\t2\t0:2\n",
            "dropped 1 label",
        ),
        (
            "- --time-unit seconds --fill-gaps sil",
            "0.02 0.05 a",
            "stdin\t5\t0:2 1:3\n",
            "",
        ),
        (
            "- --time-unit frames --alternative 1 --key verbatim",
            "\"*/x.lab\"\n///\n0 4 a\n.",
            "*/x.lab\t4\t1:4\n",
            "",
        ),
    ] {
        assert_eq!(
            folder
                .run(&format!("frames --states states.list {flags}"), stdin)
                .expect(0, message),
            expected
        );
    }
    folder
        .run("frames - --states states.list", "0 4 a")
        .expect(1, "--frame-ms, --time-unit");
    folder
        .run("check a.mlf --states states.list --scp a.scp", "")
        .expect(1, "2 errors");
    assert_eq!(
        folder
            .run("states a.mlf --scp a.scp", "")
            .expect(0, "`three` has no labels"),
        "sil\n"
    );
}

#[test]
fn every_command_says_that_the_last_dot_is_missing() {
    let folder = Folder::new();
    let cut = "\"a.lab\"\n0 100000 a 0\n";
    for args in [
        "stats -",
        "states -",
        "convert - --to mlf",
        "convert - --to jsonl",
        "convert - --to ctm",
        "convert - --to textgrid",
    ] {
        assert_ne!(folder.run(args, cut).expect(0, "unterminated"), "");
    }
    for args in ["frames -", "convert - --to cntk-binary"] {
        assert_eq!(folder.run(args, cut).expect(1, "unterminated"), "");
    }
}

#[test]
fn convert_writes_mlf_jsonl_and_ctm() {
    let folder = Folder::new();
    assert_eq!(
        folder.ok("convert - --to mlf", ALIGNED.replace('\n', " \r\n")),
        ALIGNED
    );
    assert_eq!(
        parse(&folder.ok(
            "convert - --to jsonl --time-unit ticks",
            "\"a\\b\"\n0 2.5 '\"\\012' -1 W\n///\n7\n."
        )),
        json!({"pattern": "a\\b", "alternatives": [
            [{"name": "\"\n", "start": 0, "end": 2.5, "score": -1.0, "levels": [{"name": "W"}]}],
            [{"name": "7"}],
        ]})
    );
    assert_eq!(
        folder.ok("convert a.mlf --to ctm", ""),
        "d/one 1 0.0 0.02 sil\nd/one 1 0.02 0.03 a\nd/one 1 0.05 0.0 sp\nd/one 1 0.05 0.01 a\ntwo 1 0.0 0.1 sil\n"
    );
    let words = folder
        .run("convert a.mlf --to ctm --level 1 --skip-bad", "")
        .expect(0, "no label of level 1");
    assert_eq!(words, "d/one 1 0.0 0.02 SIL\nd/one 1 0.02 0.04 AB\n");
    assert_eq!(
        folder.ok("convert - --to ctm --time-unit ticks", "0 1 a"),
        "stdin 1 0.0 0.0000001 a\n"
    );
    folder
        .run("convert - --to jsonl", "\"*\" -> \"dir\"")
        .expect(0, "left out 1 directive");
}

#[test]
fn what_a_format_cannot_hold_is_an_error() {
    let folder = Folder::new();
    for (format, text, message) in [
        ("ctm", "0 1 'a b'", "holds blanks"),
        ("ctm", "0 1 a\\012b", "holds blanks"),
        ("ctm", "\"a b\"\n0 1 a\n.", "holds blanks"),
        ("ctm", "a", "no times"),
        ("ctm", "0 1 a\n///\n0 1 b", "--alternative"),
        ("textgrid", "0 9 a\n5 20 b", "overlap"),
        ("textgrid", "9 5 a", "ends before"),
        ("jsonl", "a 1e999", "infinite"),
        ("cntk-binary", "0 100000 a 65536", "65535"),
    ] {
        assert_eq!(
            folder
                .run(&format!("convert - --to {format} --time-unit ticks"), text)
                .expect(1, message),
            ""
        );
    }
}

#[test]
fn names_that_are_not_utf8_need_an_encoding() {
    let folder = Folder::new();
    for format in ["jsonl", "ctm", "textgrid"] {
        folder
            .run(&format!("convert - --to {format}"), "0 9e5 caf\\351")
            .expect(1, "--encoding");
        assert!(
            folder
                .ok(
                    &format!("convert - --to {format} --encoding latin1"),
                    "0 9e5 caf\\351"
                )
                .contains("café")
        );
    }
    assert!(
        folder
            .ok("convert - --to mlf --ascii", b"caf\xe9")
            .contains("caf\\351")
    );
    assert_eq!(
        folder.ok(
            "convert - --to mlf --encoding latin1",
            b"\"\xe9\" -> \"\xe0\""
        ),
        "#!MLF!#\n\"é\" -> \"à\"\n"
    );
    folder
        .run("convert - --to jsonl --encoding gbk", b"\xc4")
        .expect(1, "not in the encoding");
}

#[test]
fn textgrids_stay_inside_their_folder_and_never_overwrite_each_other() {
    let folder = Folder::new();
    folder
        .run("convert a.mlf --to textgrid -o out/grids", "")
        .expect(0, "left out 1 zero-length label");
    assert_eq!(folder.list("out/grids"), ["one.TextGrid", "two.TextGrid"]);

    let steering =
        "\"../../x.lab\"\n0 9e5 a\n.\n\"/tmp/x.lab\"\n0 9e5 a\n.\n\"..\\..\"\n0 9e5 a\n.\n";
    folder
        .run("convert - --to textgrid -o new", steering)
        .expect(1, "one file name");
    assert_eq!(folder.list("."), ["a.mlf", "out", "states.list"]);
    folder.ok("convert - --to textgrid -o new --key path", steering);
    assert_eq!(
        folder.list("new"),
        [".._..TextGrid", ".._.._x.TextGrid", "_tmp_x.TextGrid"]
    );
}

#[test]
fn an_output_file_appears_whole_or_not_at_all() {
    let folder = Folder::new();
    let broken = format!("{ALIGNED}\"c\"\n0 1\n.\n");
    folder.write("b.mlf", &broken);
    folder
        .run("convert b.mlf --to mlf -o b.mlf", "")
        .expect(1, "name is missing");
    folder
        .run("convert b.mlf --to jsonl -o b.jsonl", "")
        .expect(1, "name is missing");
    assert_eq!((folder.read("b.mlf"), folder.list(".").len()), (broken, 3));
    folder.ok("convert b.mlf --to mlf -o b.mlf --skip-bad", "");
    assert_eq!(folder.read("b.mlf"), ALIGNED);
    folder
        .run("convert a.mlf --to mlf -o no/such", "")
        .expect(1, "no/such");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    for args in [
        "stats - --json",
        "states -",
        "frames -",
        "convert - --to mlf",
        "convert - --to jsonl",
        "convert - --to ctm",
        "convert - --to textgrid",
        "convert - --to cntk-binary",
        "check -",
    ] {
        let mut child = folder.command(args).spawn().unwrap();
        drop(child.stdout.take());
        child
            .stdin
            .take()
            .unwrap()
            .write_all("0 100000 a 0 b\u{a0}c".as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && !stderr.contains("pipe") && !stderr.contains("panic"),
            "{args}: {stderr}"
        );
    }
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_an4_goes_through_each_command() {
    let folder = Folder::new();
    let an4 = std::path::Path::new(&std::env::var_os("LOGITKIT_DATA").expect("LOGITKIT_DATA"))
        .join("mlf/an4");
    for name in [
        "glob_0000.mlf",
        "glob_0000.scp",
        "state.list",
        "mlf2.bin",
        "expected-frames.tsv",
    ] {
        folder.write(name, fs::read(an4.join(name)).unwrap());
    }
    assert!(
        folder.ok("frames glob_0000.mlf --states state.list", "")
            == folder.read("expected-frames.tsv")
    );
    assert!(folder.ok("frames mlf2.bin", "") == folder.read("expected-frames.tsv"));
    assert!(folder.ok("convert glob_0000.mlf --to mlf", "") == folder.read("glob_0000.mlf"));
    assert_eq!(
        folder.ok(
            "check glob_0000.mlf --states state.list --scp glob_0000.scp --strict",
            ""
        ),
        ""
    );
    assert_eq!(folder.ok("states glob_0000.mlf", "").lines().count(), 102);
    // One utterance ends a tick past its last frame.
    let stats = parse(&folder.ok("stats glob_0000.mlf --json", ""));
    assert_eq!(
        [&stats["entries"], &stats["labels"], &stats["seconds"]],
        [&json!(948), &json!(53_233), &json!(2_527.340_000_1)]
    );
}

#[test]
fn class_ids_survive_a_conversion() {
    let folder = Folder::new();
    let text = "#!MLF!#\n\"a.lab\"\n0 550 dr1 0\n550 600 x 3\n.\n\"b.lab\"\n0 5 a 2.000000\n.\n";
    assert_eq!(folder.ok("convert - --to mlf", text), text);
}

#[test]
fn jsonl_has_ticks_for_a_file_of_frame_numbers() {
    let end =
        |args| parse(&Folder::new().ok(args, "0 550 dr1 0"))["alternatives"][0][0]["end"].clone();
    assert_eq!(end("convert - --to jsonl"), 55_000_000);
    assert_eq!(end("convert - --to jsonl --time-unit ticks"), 550);
}

#[test]
fn flags_that_leave_nothing_are_an_error_and_replace_no_file() {
    let folder = Folder::new();
    folder.write("other.scp", "/data/two.mfc");
    for flags in ["--scp other.scp", "--skip-bad --alternative 1"] {
        folder
            .run(&format!("convert a.mlf --to mlf -o a.mlf {flags}"), "")
            .expect(1, "nothing was loaded");
        assert_eq!(folder.read("a.mlf"), ALIGNED);
    }
    folder
        .run("frames a.mlf --states states.list --scp other.scp", "")
        .expect(1, "first key is `d/one`");
    folder
        .run("states a.mlf --level 2", "")
        .expect(1, "no label of level 2");
}

#[test]
fn each_tier_of_a_textgrid_lasts_until_its_next_label() {
    let folder = Folder::new();
    let text = "0 1e7 s\n1e7 2e7 s p W\n2e7 3e7 s\n3e7 4e7 s q\n4e7 5e7 s";
    let grid = folder.ok("convert - --to textgrid", text);
    let ends = grid
        .lines()
        .filter_map(|line| line.strip_prefix("            xmax = "));
    assert_eq!(
        ends.collect::<Vec<_>>().join(" "),
        "1.0 2.0 3.0 4.0 5.0 1.0 3.0 5.0 1.0 5.0"
    );
    folder
        .run("convert - --to textgrid -o a.mlf", text)
        .expect(2, "names a file");
}

/// A working directory with the library's small cases in it.
fn cases() -> Folder {
    let folder = Folder::new();
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/mlf/cases");
    for input in logitkit::mlf::Input::all([cases]) {
        let from = input.unwrap().path().to_owned();
        let to = folder.0.path().join(from.strip_prefix(cases).unwrap());
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap();
    }
    folder
}

#[test]
fn each_case_gives_its_right_answer() {
    let folder = cases();
    folder.write("dots.scp", "spk.1/utt.001\nutt.002\nutt.003\n");
    for (args, expected) in [
        ("convert seconds.lab --to ctm", "seconds 1 0.0 0.25 sil\n"),
        ("convert comma.lab --to ctm", "comma 1 0.0 0.25 sil\n"),
        (
            "convert samples.phn --to ctm --sample-rate 16000",
            "samples 1 0.0 0.1 h#\n",
        ),
        (
            "convert samples-44100.lab --to ctm --sample-rate 44100",
            " 0.0 3600.0 a\n",
        ),
        (
            "frames frames-then-ticks.mlf",
            "f\t9\t1:3 2:6\na\t3\t1:1 2:2\nb\t2\t2:2\n",
        ),
        (
            "convert input.TextGrid --to mlf",
            "\n0 2500000 sil\n2500000 4000000 a\n4000000 15000000 sil\n.\n",
        ),
        (
            "convert input.TextGrid --to lab --tier level0",
            "0 2500000 sil\n",
        ),
        (
            "convert input.ctm --to mlf",
            "\"*/u1.lab\"\n0 2500000 sil\n2500000 4000000 a\n.\n",
        ),
        ("convert xlabel.lab --to ctm", "xlabel 1 0.0 0.2 pau\n"),
        (
            "convert name-with-spaces.txt --to jsonl",
            "{\"name\":\"verse with solo\",\"start\":40000000,\"end\":90000000}",
        ),
        ("stats audacity-frequency.txt", "labels   2\n"),
        ("stats audacity-unnamed.txt --from audacity", "labels   2\n"),
        (
            "stats comment.lab",
            "labels   1\nseconds  1.50\nnames    1\ntimes    in seconds\n",
        ),
        (
            "stats samples.phn --json",
            "\"seconds\":null,\"units\":[\"an unknown unit\"]",
        ),
        (
            "convert many --to mlf",
            "\"*/s1/u.lab\"\n0 100000 a\n.\n\"*/s2/u.lab\"\n",
        ),
        (
            "frames dots.mlf --scp dots.scp",
            "spk.1/utt.001\t1\t1:1\nutt.002\t1\t1:1\nutt.003\t1\t1:1\n",
        ),
        ("convert unsorted.mlf --to ctm", "a 1 0.0 0.02 y\nb 1"),
        (
            "convert shift-jis.lab --to ctm --encoding shift_jis",
            " ソフト\n",
        ),
        ("convert one-tick.mlf --to ctm", "a 1 0.01 0.0 y\n"),
    ] {
        let found = folder.ok(args, "");
        assert!(found.contains(expected), "{args}: {found}");
    }
    for (args, status, message) in [
        (
            "convert samples.phn --to ctm",
            1,
            "--time-unit and --sample-rate",
        ),
        ("frames short-first-entry.mlf", 1, "--time-unit"),
        (
            "convert microsecond-overlap.lab --to textgrid",
            1,
            "--clip-overlaps",
        ),
        (
            "convert many/s1/u.lab many/s2/u.lab --to ctm",
            1,
            "repeated key `u`",
        ),
        ("convert shift-jis.lab --to mlf", 1, "--encoding"),
        (
            "check input.ctm one-tick.mlf --strict",
            0,
            "0 warnings; times in seconds and ticks",
        ),
        (
            "check nbest-check.mlf --alternative 0 --strict",
            0,
            "0 errors",
        ),
        ("check nbest-check.mlf --alternative 2", 1, "1 error"),
        ("stats samples.phn --time-unit samples", 2, "--sample-rate"),
        (
            "stats samples.phn --time-unit ticks --sample-rate 8000",
            2,
            "--sample-rate",
        ),
    ] {
        folder.run(args, "").expect(status, message);
    }
    let clipped = folder.run(
        "convert microsecond-overlap.lab --to textgrid --clip-overlaps",
        "",
    );
    assert!(
        clipped
            .expect(0, "clipped 1 overlap")
            .contains("intervals: size = 2\n")
    );
}

#[test]
fn a_script_file_is_checked_without_class_ids() {
    let folder = Folder::new();
    folder.write("a.scp", "d/one=x[0,5]\ntwo=x[0,8]\n");
    assert!(
        folder
            .run("check a.mlf --scp a.scp", "")
            .expect(1, "1 error")
            .contains("length of `two` differs")
    );
}

#[test]
fn the_binary_form_becomes_text_with_a_state_list() {
    let folder = Folder::new();
    folder.ok(
        "convert a.mlf --to cntk-binary --states states.list -o a.bin",
        "",
    );
    assert!(
        folder
            .ok("convert a.bin --to mlf --states states.list", "")
            .ends_with("\"*/two.lab\"\n0 1000000 sil\n.\n")
    );
}

#[test]
fn no_entries_replace_no_file() {
    let folder = Folder::new();
    folder
        .run("convert - --to mlf -o a.mlf", "")
        .expect(1, "no entries");
    assert_eq!(folder.read("a.mlf"), ALIGNED);
}

#[cfg(unix)]
#[test]
fn dev_stdout_is_appended_to_where_the_shell_asks_for_that() {
    let folder = Folder::new();
    for path in ["/dev/stdout", "/dev/fd/1"] {
        folder.write("all.ctm", "held\n");
        let all = fs::File::options()
            .append(true)
            .open(folder.0.path().join("all.ctm"));
        let mut command = folder.command(&format!("convert a.mlf --to ctm -o {path}"));
        assert!(command.stdout(all.unwrap()).status().unwrap().success());
        assert_eq!(
            folder.read("all.ctm"),
            format!("held\n{}", folder.ok("convert a.mlf --to ctm", ""))
        );
    }
}

#[test]
fn a_command_that_is_killed_leaves_no_draft() {
    let folder = Folder::new();
    let entry = |n| format!("\"u{n}\"\n0 100000 {}\n.\n", "x".repeat(500));
    let text: String = (0..8000).map(entry).collect();
    for output in ["mlf -o a.mlf", "ctm -o a.ctm", "textgrid -o grids"] {
        let mut child = folder
            .command(&format!("convert - --to {output}"))
            .spawn()
            .unwrap();
        // A pipe holds far less than this, so most of it has been converted once it is written.
        child
            .stdin
            .as_ref()
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(folder.list("."), ["a.mlf", "states.list"]);
        assert_eq!(folder.read("a.mlf"), ALIGNED);
    }
}

#[cfg(unix)]
#[test]
fn no_message_has_a_control_character() {
    let folder = Folder::new();
    folder.write(
        "\x1b[2J\u{9b}.lab",
        "\"\x1b]0;\u{9b}\"\n0 100000 \u{9b}\x07\n.\n",
    );
    for command in ["check", "frames"] {
        let Outcome { stdout, stderr, .. } =
            folder.run(&format!("{command} . --states states.list"), "");
        let shown = stdout + &stderr;
        assert!(
            shown.contains(r"\033[2J\302\233.lab:2") && !shown.contains(['\x1b', '\u{9b}', '\x07']),
            "{shown}"
        );
    }
}

#[test]
fn a_score_shows_alignments_totals_and_confusions() {
    let folder = Folder::new();
    folder.write(
        "ref.mlf",
        "\"*/u.lab\"\ngo\nto\n東京\nnow\n.\n\"*/v.lab\"\nno\n.\n",
    );
    let recognised = "\"out/u.rec\"\nto\nx\nnow\n\\033c\n.\n";
    let report = folder.run("score ref.mlf - --alignments", recognised);
    let expected = [
        "out/u",
        "  ref: go to 東京 now *",
        "  rec: *  to x    now \\033c",
        "       D     S        I",
        "",
        "error rate     75.00%",
        "correct        50.00%",
        "accuracy       25.00%",
        "labels         4",
        "hits           2",
        "substitutions  1",
        "deletions      1",
        "insertions     1",
        "sentences      0 of 1 right (0.00%)",
        "unrecognised   1 reference, not counted above",
        "",
        "reference → recognised",
        &format!("東京 → x  1  {}\n", "█".repeat(40)),
    ];
    assert_eq!(report.expect(0, "recognised for: v"), expected.join("\n"));

    let args = "score ref.mlf - --json --alignments --ignore go --same now=\x1bc";
    assert_eq!(
        parse(&folder.ok(args, recognised)),
        json!({
            "hits": 2, "deletions": 0, "substitutions": 1, "insertions": 1, "labels": 3,
            "sentences": 1, "sentences_right": 0, "unrecognised": 1,
            "correct": 2.0 / 3.0, "accuracy": 1.0 / 3.0, "error_rate": 2.0 / 3.0,
            "confusions": [{"reference": "東京", "recognised": "now", "count": 1}],
            "alignments": [{
                "key": "out/u",
                "reference": ["to", null, "東京", "now"],
                "recognised": ["to", "x", "now", "now"],
            }],
        })
    );
}

#[test]
fn a_long_alignment_wraps_and_a_bad_score_prints_nothing() {
    let folder = Folder::new();
    folder.write("u.lab", "word\n".repeat(50));
    folder.write("u.rec", "ward\n".repeat(50));
    let report = folder.ok("score u.lab u.rec --alignments --top 0", "");
    assert_eq!(report.matches(" ward").count(), 50);
    assert!(report.lines().all(|line| line.len() <= 100));
    for (args, status, message) in [
        ("score a.mlf u.rec", 1, "no reference for `u`"),
        ("score - -", 2, "standard input"),
        ("score u.lab u.rec --same word", 2, "two names"),
    ] {
        assert_eq!(folder.run(args, "").expect(status, message), "");
    }
}
