//! All the way round: labels, scores, loss, decoded labels, error rate.
//!
//! `cargo run --release --example round_trip [-- MLF STATE_LIST]`

use std::error::Error;
use std::fs;
use std::process::ExitCode;

use logitkit::mlf::{
    Decoder, Entry, FrameLabels, FrameOptions, Input, Scoring, Selection, StateList, Writer,
};
use logitkit::rand_core::{Rng, SeedableRng};
use logitkit::{Rows, Xoshiro256PlusPlus};

/// How often the stand-in for a model gives a frame's own class the best score.
const FRAMES_RIGHT: f64 = 0.98;

fn main() -> ExitCode {
    let outcome = run().inspect_err(|error| eprintln!("error: {error}"));
    ExitCode::from(u8::from(outcome.is_err()))
}

fn run() -> Result<(), Box<dyn Error>> {
    let (name, text, states) = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [mlf, states] => (mlf.clone(), fs::read(mlf)?, StateList::open(states)?),
        [] => (
            "sample.mlf".into(),
            include_bytes!("frames/sample.mlf").to_vec(),
            StateList::from_names(include_str!("frames/sample.states").lines())?,
        ),
        _ => return Err("give a label file and a state list, or nothing for the sample".into()),
    };
    let options = FrameOptions::with_states(states.clone());
    let labels = FrameLabels::read(&text[..], &name, &options)?;
    let (width, frames) = (labels.dimension(), labels.total_frames());
    println!("labels: {frames} frames of {width} classes");

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut loss, mut decoded) = (0.0, Writer::new(Vec::new())?);
    for utterance in labels.iter() {
        let classes: Vec<_> = utterance.classes().collect();
        let scores = noisy_scores(&classes, width, &mut rng);
        let mut losses = vec![0.0; classes.len()];
        Rows::of(width).cross_entropy(&scores, &classes, &mut losses)?;
        loss += losses.into_iter().map(f64::from).sum::<f64>();

        let best = Decoder::new(&states).best_labels(&scores, width)?;
        decoded.write_entry(&Entry::new([utterance.key(), b".rec"].concat(), best))?;
    }
    println!("loss: {:.3} nats a frame", loss / frames as f64);

    let decoded = decoded.finish()?;
    let reference = [Ok(Input::new(&text[..], &name))];
    let recognised = [Ok(Input::new(&decoded[..], "decoded.mlf"))];
    let card = Scoring::default().run(reference, recognised, Selection::default())?;
    let (errors, total) = (card.counts.errors(), card.counts.labels());
    let percent = 100.0 * card.counts.error_rate().ok_or("no labels to score")?;
    println!("error rate: {errors} errors in {total} labels ({percent:.2}%)");
    Ok(())
}

/// Stands in for a model: Gumbel noise on every score, and a lead for the frame's own class.
fn noisy_scores(classes: &[u32], width: usize, rng: &mut impl Rng) -> Vec<f32> {
    let rivals = (width - 1).max(1) as f64;
    let lead = (rivals * FRAMES_RIGHT / (1.0 - FRAMES_RIGHT)).ln() as f32;
    let mut noise = || {
        let uniform = (f64::from(rng.next_u32()) + 0.5) / 2_f64.powi(32);
        -(-uniform.ln()).ln() as f32
    };
    let mut scores: Vec<_> = (0..classes.len() * width).map(|_| noise()).collect();
    for (row, &class) in scores.chunks_mut(width).zip(classes) {
        row[class as usize] += lead;
    }
    scores
}
