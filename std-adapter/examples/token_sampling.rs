//! Generates text from a toy language model, under several settings of the sampler.
//!
//! `cargo run --example token_sampling`

use logitkit::rand_core::SeedableRng;
use logitkit::{LogitSampler, SamplingError, SamplingOptions, Xoshiro256PlusPlus};

const TEXT: &str = "the cat sat on the mat and the dog sat on the cat until the cat left the room \
                    and the dog slept on the mat";

/// The model: a word's logit grows with how often it follows `previous` in the text.
fn next_word_logits(text: &[&str], vocabulary: &[&str], previous: &str) -> Vec<f32> {
    let count = |word| {
        text.windows(2)
            .filter(|pair| *pair == [previous, word])
            .count()
    };
    vocabulary
        .iter()
        .map(|word| (count(word) as f32 + 0.1).ln())
        .collect()
}

fn main() -> Result<(), SamplingError> {
    let text: Vec<&str> = TEXT.split(' ').collect();
    let mut vocabulary = text.clone();
    vocabulary.sort();
    vocabulary.dedup();

    let plain = SamplingOptions::default();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (name, options) in [
        (
            "greedy",
            SamplingOptions {
                temperature: 0.0,
                ..plain
            },
        ),
        (
            "top-k, top-p",
            SamplingOptions {
                top_k: 4,
                top_p: 0.8,
                ..plain
            },
        ),
        (
            "hot, min-p",
            SamplingOptions {
                temperature: 2.0,
                min_p: 0.4,
                ..plain
            },
        ),
        (
            "hot",
            SamplingOptions {
                temperature: 2.0,
                ..plain
            },
        ),
    ] {
        let mut sampler = LogitSampler::new(options)?;
        let mut words = vec!["the"];
        for step in 0..12 {
            let logits = next_word_logits(&text, &vocabulary, words[step]);
            words.push(vocabulary[sampler.sample(&logits, &mut rng)?]);
        }
        println!("{name:>12}: {}", words.join(" "));
    }
    Ok(())
}
