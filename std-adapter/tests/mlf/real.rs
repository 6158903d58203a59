//! Real alignments, against what CNTK 2.7 returns for them.

use std::fs;
use std::path::PathBuf;

use logitkit::mlf::*;

use crate::support::row;

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("LOGITKIT_DATA").expect("LOGITKIT_DATA"))
        .join("mlf")
        .join(name)
}

fn an4_options() -> FrameOptions {
    FrameOptions::with_states(StateList::open(data("an4/state.list")).unwrap())
}

fn an4() -> FrameLabels {
    FrameLabels::open(data("an4/glob_0000.mlf"), data("an4/state.list")).unwrap()
}

fn expected_rows() -> Vec<String> {
    let table = fs::read_to_string(data("an4/expected-frames.tsv")).unwrap();
    table.lines().map(String::from).collect()
}

fn entries(name: &str) -> Vec<Entry> {
    let entry = |definition: Result<_, Error>| match definition.unwrap() {
        Definition::Entry(entry) => entry,
        Definition::Directive(directive) => panic!("{directive:?}"),
    };
    Reader::open(data(name), ReadOptions::default())
        .unwrap()
        .map(entry)
        .collect()
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_an4_frames_equal_cntks() {
    let labels = an4();
    assert_eq!(
        (labels.len(), labels.total_frames(), labels.dimension()),
        (948, 252_734, 132)
    );
    assert_eq!(labels.class_counts().len(), 102);
    assert_eq!(labels.iter().map(row).collect::<Vec<_>>(), expected_rows());
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_an4_binary_form_reads_and_is_written_byte_for_byte() {
    let labels = FrameLabels::open_all([data("an4/mlf2.bin")], &an4_options()).unwrap();
    assert_eq!(labels.iter().map(row).collect::<Vec<_>>(), expected_rows());
    let mut written = Vec::new();
    an4().write_binary(&mut written).unwrap();
    assert!(written == fs::read(data("an4/mlf2.bin")).unwrap());
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_an4_chunks_equal_cntks_frames() {
    for file in ["an4/glob_0000.mlf", "an4/mlf2.bin"] {
        for chunk_bytes in [1, 50_000, u64::MAX] {
            let index = ChunkIndex::build([data(file)], an4_options(), chunk_bytes).unwrap();
            let rows = |chunk: Chunk<'_>| chunk.load().unwrap().iter().map(row).collect::<Vec<_>>();
            assert_eq!(
                index.chunks().flat_map(rows).collect::<Vec<_>>(),
                expected_rows()
            );
        }
    }
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_an4_boundaries_equal_cntks_ctc_labels() {
    let expected = fs::read_to_string(data("an4/ctc_glob_0000.mlf")).unwrap();
    let script = Script::open(data("an4/glob_0000.scp")).unwrap();
    let states = StateList::open(data("an4/state_ctc.list")).unwrap();
    assert_eq!(states.len(), 133);
    let options = FrameOptions::with_states(states);
    let whole = FrameLabels::open_all([data("an4/glob_0000.mlf")], &options).unwrap();
    let index = ChunkIndex::build([data("an4/glob_0000.mlf")], options, 30_000).unwrap();

    let mut lines = Vec::new();
    for (number, line) in script.lines()[..70].iter().enumerate() {
        let utterance = whole.get(&line.key).unwrap();
        let chunk = index
            .chunk(index.get(&line.key).unwrap().chunk)
            .unwrap()
            .load()
            .unwrap();
        assert_eq!(chunk.get(&line.key), Some(utterance));
        let mut columns = SparseColumns::<f32>::with_boundaries();
        columns.extend(utterance.frames());
        let cells = columns.indices().iter().zip(columns.values());
        lines.extend(cells.map(|(class, value)| format!("{number} |l {class}:{value}")));
    }
    assert_eq!(lines, expected.lines().collect::<Vec<_>>());
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_an4_script_files_agree_with_the_labels() {
    let files = [data("an4/glob_0000.mlf"), data("an4/glob_00001.mlf")];
    assert_eq!(
        FrameLabels::open_all(&files, &an4_options()).unwrap().len(),
        949
    );
    for (script, utterances) in [("an4/glob_0000.scp", 948), ("an4/glob_0000.cv.scp", 300)] {
        let script = Some(Script::open(data(script)).unwrap());
        let labels = FrameLabels::open_all(
            &files,
            &FrameOptions {
                script,
                ..an4_options()
            },
        )
        .unwrap();
        assert_eq!(
            (labels.len(), labels.report().mismatches.len()),
            (utterances, 0)
        );
    }
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_files_of_other_tools_read_right() {
    for (file, entry_count, label_count) in [
        ("an4/glob_0000.mlf", 948, 53_233),
        ("other/prosodylab-aligned.mlf", 40, 777),
        ("other/hvite-words.mlf", 30, 63),
        ("other/reference-words.mlf", 30, 63),
        ("other/hts-full-context.lab", 1, 20),
    ] {
        let entries = entries(file);
        let labels: usize = entries.iter().map(|entry| entry.labels().len()).sum();
        assert_eq!(
            (entries.len(), labels),
            (entry_count, label_count),
            "{file}"
        );
        assert!(entries.iter().all(|entry| entry.terminated));
    }
    let aligned = entries("other/prosodylab-aligned.mlf");
    let mut words = aligned
        .iter()
        .flat_map(|entry| Label::at_level(entry.labels(), 1));
    assert!(words.any(|word| word.name == "JÔC".as_bytes()));
    let first = &entries("other/hvite-words.mlf")[0].alternatives[0][0];
    assert_eq!(
        (first.start, first.end, first.score),
        (Some(9e5), Some(78e5), Some(-5035.291504))
    );
}

#[test]
#[ignore = "needs LOGITKIT_DATA"]
fn real_an4_scores_without_error_against_its_binary_form() {
    let options = an4_options();
    let [text, binary] = ["an4/glob_0000.mlf", "an4/mlf2.bin"].map(|name| Input::all([data(name)]));
    let card = Scoring::default().run(text, binary, options.selection());
    let counts = card.unwrap().counts;
    let runs: usize = an4().iter().map(|utterance| utterance.runs().len()).sum();
    assert_eq!((counts.sentences_right, counts.hits), (948, runs as u64));
}
