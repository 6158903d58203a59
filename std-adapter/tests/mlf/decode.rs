//! From classes and scores back to labels.

use std::num::NonZeroU32;

use logitkit::Xoshiro256PlusPlus;
use logitkit::mlf::*;
use logitkit::rand_core::{Rng, SeedableRng};

use crate::support::*;

#[test]
fn decoding_is_ctcs_and_loading_undoes_it() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    let states = abc().states.unwrap();
    for case in 0..400 {
        let blank = case % 4;
        let width = (blank as usize + 1).max(3);
        let classes: Vec<_> = (0..case % 23)
            .map(|_| rng.next_u32() % width as u32)
            .collect();
        let mut options = abc();
        (options.fill_gaps, options.dimension) = (Some(blank), Some(width));
        options.read.frame_period = NonZeroU32::new(100_000 + case).unwrap();
        let decoder = Decoder::new(&states)
            .blank(blank)
            .frame_period(options.read.frame_period);

        let mut collapsed = classes.clone();
        collapsed.dedup();
        collapsed.retain(|&class| class != blank);
        let labels = decoder.labels(classes.clone()).unwrap();
        let found = labels.iter().map(|label| states.id(&label.name).unwrap());
        assert!(found.eq(collapsed), "{classes:?}");

        let one_hot = |&class| (0..width as u32).map(move |it| f32::from(it == class));
        let scores: Vec<_> = classes.iter().flat_map(one_hot).collect();
        assert_eq!(decoder.best_labels(&scores, width).unwrap(), labels);

        if let Some(last) = classes.iter().rposition(|&class| class != blank) {
            let loaded = FrameLabels::from_entries([Entry::new("u", labels)], &options).unwrap();
            let loaded: Vec<_> = loaded.get("u").unwrap().classes().collect();
            assert_eq!(loaded, classes[..=last]);
        }
    }
}

#[test]
fn what_does_not_fit_the_classes_is_refused() {
    let states = abc().states.unwrap();
    let decoder = Decoder::new(&states);
    for (outcome, expected) in [
        (decoder.labels([0, 3]), "ClassOutOfRange"),
        (decoder.blank(4).labels([0]), "BadOption"),
        (decoder.best_labels(&[0.0_f32; 6], 2), "WrongWidth"),
        (decoder.best_labels(&[0.0_f32; 7], 3), "BadScores"),
    ] {
        let found = fault(&outcome.unwrap_err());
        assert!(found.contains(expected), "{found}");
    }
}
