//! Draws the negatives of noise-contrastive training from word counts to the power 0.75.
//!
//! `cargo run --example negative_sampling`

use std::collections::BTreeMap;

use logitkit::rand_core::SeedableRng;
use logitkit::{AliasSampler, DistinctSampler, SamplingError, Xoshiro256PlusPlus};

const TEXT: &str = "the cat sat on the mat and the dog sat on the cat until the cat left the room";

fn main() -> Result<(), SamplingError> {
    let mut counts = BTreeMap::<&str, f64>::new();
    for word in TEXT.split(' ') {
        *counts.entry(word).or_default() += 1.0;
    }
    let words: Vec<&str> = counts.keys().copied().collect();
    let weights: Vec<f64> = counts.values().map(|count| count.powf(0.75)).collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut negatives = [0; 5];

    // The loss subtracts the log of how often each negative is expected among the draws.
    let noise = AliasSampler::new(&weights)?;
    noise.fill(&mut rng, &mut negatives);
    for negative in negatives.map(|negative| negative as usize) {
        let expected = negatives.len() as f64 * noise.probability(negative);
        println!("{:6} correction {:+.3}", words[negative], -expected.ln());
    }

    DistinctSampler::new(&weights)?.fill(&mut rng, &mut negatives)?;
    println!(
        "with no repeats: {:?}",
        negatives.map(|negative| words[negative as usize])
    );
    Ok(())
}
