//! Both ends of a classifier, on a small one: which class follows which from frame to frame.
//!
//! `cargo run --release --example frames [-- MLF STATE_LIST]`

use std::error::Error;
use std::process::ExitCode;

use logitkit::mlf::{FrameLabels, FrameOptions, StateList};
use logitkit::rand_core::SeedableRng;
use logitkit::{AliasSampler, Backend, Rows, Xoshiro256PlusPlus};

const NEGATIVES_A_FRAME: usize = 10;

fn main() -> ExitCode {
    match load().and_then(|labels| report(&labels)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn load() -> Result<FrameLabels, Box<dyn Error>> {
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [mlf, states] => Ok(FrameLabels::open(mlf, states)?),
        [] => {
            let states = StateList::from_names(include_str!("sample.states").lines())?;
            let mlf = include_str!("sample.mlf").as_bytes();
            Ok(FrameLabels::read(
                mlf,
                "sample.mlf",
                &FrameOptions::with_states(states),
            )?)
        }
        _ => Err("give a label file and a state list, or nothing for the sample".into()),
    }
}

fn report(labels: &FrameLabels) -> Result<(), Box<dyn Error>> {
    let (classes, frames) = (labels.dimension(), labels.total_frames());
    println!("back end: {}", Backend::detect().name());
    println!(
        "{} utterances, {frames} frames, {classes} classes",
        labels.len()
    );

    // A row for each class, a column for each class that can follow it.
    let mut counts = vec![0_u64; classes * classes];
    for utterance in labels.iter() {
        for (from, to) in utterance.classes().zip(utterance.classes().skip(1)) {
            counts[from as usize * classes + to as usize] += 1;
        }
    }
    let transitions: u64 = counts.iter().sum();
    let mut scores: Vec<f32> = counts
        .iter()
        .map(|&count| (count as f32 + 0.5).ln())
        .collect();

    let (rows, mut guesses) = (Rows::of(classes), vec![0; classes]);
    rows.argmax(&scores, &mut guesses)?;
    let right: u64 = counts
        .chunks(classes)
        .zip(guesses)
        .map(|(row, guess)| row[guess])
        .sum();
    let accuracy = 100.0 * right as f64 / transitions as f64;
    println!("next frame: {right} of {transitions} transitions right ({accuracy:.2}%)");

    rows.log_softmax(&mut scores)?;
    let surprise = counts
        .iter()
        .zip(scores)
        .map(|(&count, log)| count as f64 * f64::from(-log));
    println!(
        "cross-entropy: {:.5} nats",
        surprise.sum::<f64>() / transitions as f64
    );

    // The power 0.75 lets rare classes serve as negatives more often than they occur.
    let mut weights = vec![0.0; classes];
    for (class, count) in labels.class_counts() {
        weights[class as usize] = (count as f64).powf(0.75);
    }
    let sampler = AliasSampler::new(&weights)?;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut negatives, mut clashes) = ([0; NEGATIVES_A_FRAME], 0);
    for class in labels.iter().flat_map(|utterance| utterance.classes()) {
        sampler.fill(&mut rng, &mut negatives);
        clashes += negatives
            .iter()
            .filter(|&&negative| negative == class)
            .count();
    }
    let drawn = frames * NEGATIVES_A_FRAME as u64;
    println!("negatives: {drawn} drawn, {clashes} of them the frame's own class");
    Ok(())
}
