//! What a training loop asks of frame labels.

use logitkit::mlf::*;

use crate::support::*;

/// Two utterances whose labels have these classes, and multiples of `frames` frames.
fn labels(classes: [u32; 3], frames: u64) -> FrameLabels {
    let ([a, b, c], ticks) = (classes, 100_000 * frames);
    let text = format!(
        "\"u\"\n0 {ticks} x {a}\n{ticks} {} x {b}\n.\n\"v\"\n0 {} x {c}\n.\n",
        3 * ticks,
        4 * ticks
    );
    load(text, &FrameOptions::default()).unwrap()
}

#[test]
fn gathered_classes_are_those_of_single_frames() {
    for classes in [
        [3, 0, 3],
        [1, 65_534, 2],
        [65_535, 1, 2],
        [7, 70_000, u32::MAX],
    ] {
        for length in [1, 5, 1_000_003, 500_000_001] {
            let labels = labels(classes, length);
            let near =
                |multiple: u64| (multiple * length).saturating_sub(300)..multiple * length + 300;
            let frames = [7, 3, 0, 1].into_iter().flat_map(near);
            let frames: Vec<_> = frames.filter(|&frame| frame < 7 * length).collect();
            let mut found = vec![9; frames.len()];
            let used = allocation_counter::measure(|| labels.gather(&frames, &mut found).unwrap());
            let expected = |frame: &u64| classes[[0, 1, 1, 2, 2, 2, 2][(frame / length) as usize]];
            assert!(
                frames.iter().map(expected).eq(found),
                "{classes:?} {length}"
            );
            assert!(used.bytes_max <= 16 << 20);
        }
    }
}

#[test]
fn a_bad_gather_leaves_its_output_alone() {
    let (labels, mut classes) = (labels([0, 1, 2], 1), [9; 2]);
    for frames in [&[0][..], &[0, 7], &[0, u64::MAX], &[0, 1 << 63]] {
        assert!(labels.gather(frames, &mut classes).is_err());
    }
    assert_eq!(classes, [9; 2]);
}

#[test]
fn counts_are_dense_and_keys_give_frames() {
    let small = labels([3, 0, 3], 2);
    assert_eq!(small.dense_class_counts().unwrap(), [4, 0, 0, 10]);
    assert_eq!(
        ["u", "v", "w"].map(|key| small.frames_of(key)),
        [Some(0..6), Some(6..14), None]
    );
    assert!(labels([0, 0, 1 << 28], 1).dense_class_counts().is_err());
}

#[test]
fn entries_in_memory_are_held_to_the_same_rules() {
    let from = |entries: &[Entry], options| {
        FrameLabels::from_entries(entries, &options).map(|it| rows(&it))
    };
    let counted = entry(wrap("0 3 x 1\n3 5 y 2"));
    assert_eq!(
        from(&[counted], FrameOptions::default()).unwrap(),
        ["a\t5\t1:3 2:2"]
    );
    let good = entry(wrap("0 100000 a"));
    let mut timeless = good.clone();
    timeless.alternatives[0][0].end = Some(f64::NAN);
    for (entries, expected) in [
        (
            vec![good.clone(), good.clone()],
            "0: RepeatedKey { key: \"a\", first: \"entries\" }",
        ),
        (
            vec![entry(wrap("0 100000 a\n200000 300000 b"))],
            "0: Gap(1..2)",
        ),
        (
            vec![Entry {
                terminated: false,
                ..good
            }],
            "0: Unterminated",
        ),
        (vec![timeless], "0: NoTimes"),
        (vec![], "0: NothingLoaded"),
    ] {
        assert_eq!(fault(&from(&entries, abc()).unwrap_err()), expected);
    }
}
