//! The chunk index.

use std::fs::{self, File};
use std::path::PathBuf;

use logitkit::mlf::*;
use tempfile::TempDir;

use crate::support::*;

fn files(contents: &[&[u8]]) -> (TempDir, Vec<PathBuf>) {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> = (0..contents.len())
        .map(|index| folder.path().join(format!("{index}.lab")))
        .collect();
    paths
        .iter()
        .zip(contents)
        .for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    (folder, paths)
}

/// Entries of 20 bytes and a newline, the nth with n frames.
fn corpus(numbers: std::ops::Range<u32>) -> Vec<u8> {
    numbers
        .flat_map(|n| format!("\"u{n}\"\n0 {n}00000 b  \n .\n").into_bytes())
        .collect()
}

#[test]
fn chunks_hold_whole_entries_up_to_a_size_from_one_file() {
    let (_folder, paths) = files(&[&corpus(1..6), &corpus(6..8)]);
    let sizes = |bytes| -> Vec<_> {
        ChunkIndex::build(&paths, abc(), bytes)
            .unwrap()
            .chunks()
            .map(|chunk| chunk.len())
            .collect()
    };
    assert_eq!(
        (sizes(40), sizes(41), sizes(999)),
        (vec![1; 7], vec![2, 2, 1, 2], vec![5, 2])
    );

    let index = ChunkIndex::build(&paths, abc(), 41).unwrap();
    paths.iter().for_each(|path| fs::remove_file(path).unwrap());
    assert_eq!(
        (index.len(), index.total_frames(), index.dimension()),
        (7, 28, 3)
    );
    let found = index.get("u4").unwrap();
    assert_eq!(
        (found.chunk, found.index_in_chunk, found.frame_count),
        (1, 1, 4)
    );
    let chunk = index.chunk(1).unwrap();
    assert_eq!(
        (chunk.id(), chunk.total_frames(), chunk.sequences().last()),
        (1, 7, Some(found))
    );
    assert!(index.get("u9").is_none() && index.chunk(4).is_none());
    assert!(matches!(chunk.load().unwrap_err().cause(), Cause::Io(_)));
}

#[test]
fn workers_share_the_chunks_out() {
    let (_folder, paths) = files(&[&corpus(1..8)]);
    let index = ChunkIndex::build(&paths, abc(), 1).unwrap();
    let ids = |rank, workers| -> Vec<_> {
        index
            .share(rank, workers)
            .unwrap()
            .map(|chunk| chunk.id())
            .collect()
    };
    assert_eq!(
        [ids(0, 3), ids(1, 3), ids(2, 3), ids(8, 9)],
        [vec![0, 3, 6], vec![1, 4], vec![2, 5], vec![]]
    );
    assert!(index.share(3, 3).is_err() && index.share(0, 0).is_err());
}

#[test]
fn chunks_equal_the_whole_load_on_untidy_files() {
    let (_folder, paths) = files(&[
        "\u{feff}#!MLF!#\r\n \"a\"\r\n0 5 x 1\r\n.\u{feff}#!MLF!#\r\"bad\"\rx\r.\"b\"\n0 100000 x 2\n.\n\"a\"\n0 1 x 0\n.\n\
         \"*\" -> \"d\"\nstray\n.\n\"open.lab\"\n0 1 x 0\n\"c.lab\"\n0 200000 x 0\n."
            .as_bytes(),
        b"\"d\"\n0 200000 x 0\n.\n\"e\"\n0 60000 x 9\n.\n",
        b"\n  0 100000 x 3\n100000 200000 x 4",
        b"MLF\x02\0\x01\0f\x01\0\0\0\x01\0\x01\0\x01\0\x01\0a\x01\0\0\0\x01\0\x01\0\x01\0\x01\0g\x02\0\0\0\x01\0\x05\0\x02\0",
    ]);
    let options = FrameOptions {
        skip_bad: true,
        ..FrameOptions::default()
    };
    let whole = FrameLabels::open_all(&paths, &options).unwrap();
    assert_eq!(whole.len(), 8);
    for bytes in 0..200 {
        let index = ChunkIndex::build(&paths, options.clone(), bytes).unwrap();
        let loaded: Vec<_> = index.chunks().map(|chunk| chunk.load().unwrap()).collect();
        assert_eq!(
            loaded.iter().flat_map(rows).collect::<Vec<_>>(),
            rows(&whole)
        );
        assert!(loaded.iter().all(|labels| labels.dimension() == 10));
        assert_eq!(index.report().skipped.len(), whole.report().skipped.len());
    }
}

#[test]
fn a_changed_file_is_an_error_even_with_its_old_size_and_date() {
    let original = String::from_utf8(corpus(1..3)).unwrap();
    for changed in [
        original.replace('b', "a"),
        original.replace('b', "x"),
        original.replace("u1", "v1"),
        original.clone() + "\n",
    ] {
        let (_folder, paths) = files(&[original.as_bytes()]);
        let index = ChunkIndex::build(&paths, abc(), 1).unwrap();
        let date = fs::metadata(&paths[0]).unwrap().modified().unwrap();
        fs::write(&paths[0], changed).unwrap();
        File::options()
            .write(true)
            .open(&paths[0])
            .unwrap()
            .set_modified(date)
            .unwrap();
        assert!(matches!(
            index.chunk(0).unwrap().load().unwrap_err().cause(),
            Cause::Changed
        ));
    }
}

#[test]
fn utf16_and_what_is_not_a_file_cannot_be_indexed() {
    let (folder, mut paths) = files(&[&utf16("0 100000 a", u16::to_le_bytes)]);
    paths.push(folder.path().into());
    if cfg!(unix) {
        paths.push(folder.path().join("pipe"));
        assert!(
            std::process::Command::new("mkfifo")
                .arg(&paths[2])
                .status()
                .unwrap()
                .success()
        );
    }
    for path in paths {
        assert!(matches!(
            ChunkIndex::build([path], abc(), 1).unwrap_err().cause(),
            Cause::NotIndexable(_)
        ));
    }
}
