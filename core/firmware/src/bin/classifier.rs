//! What follows the last layer of a keyword spotter, with each answer checked.

#![no_std]
#![no_main]

use core::hint::black_box;

#[cfg(target_arch = "arm")]
use cortex_m_rt::entry;
use logitkit_core::{
    AliasTable, SamplingOptions, argmax, logit_scratch_len, logsumexp, quantized, sample_logits,
    softmax, top_k,
};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
#[cfg(target_arch = "riscv32")]
use riscv_rt::entry;
use semihosting::{println, process};

const WORDS: [&str; 6] = ["yes", "no", "up", "down", "stop", "go"];
const LOGITS: [f32; 6] = [1.5, -2.0, 0.25, f32::NEG_INFINITY, 3.0, 2.5];

#[entry]
fn main() -> ! {
    // `black_box` stands for the model: without it, the compiler would work the answers out.
    classify(black_box(LOGITS));
    classify_quantized(black_box([12, -16, 2, -128, 24, 20]));
    draw_from_weights(black_box([0.1, 0.0, 2.5, 0.7, 1.0, 0.3]));
    draw_from_logits(black_box(LOGITS));
    println!("all answers are right");
    process::exit(0)
}

fn classify(mut scores: [f32; 6]) {
    assert!((logsumexp(&scores) - 3.642026).abs() < 1e-6);
    assert_eq!(argmax(&scores), Some(4));

    softmax(&mut scores);
    let expected = [
        0.1174167,
        0.003545678,
        0.03364046,
        0.0,
        0.5262253,
        0.3191718,
    ];
    for (found, expected) in scores.into_iter().zip(expected) {
        assert!((found - expected).abs() <= 2e-6 * expected);
    }

    let mut best = [0; 3];
    top_k(&scores, &mut best);
    assert_eq!(best, [4, 5, 0]);
    for word in best {
        println!("{:4} {:.3}", WORDS[word], scores[word]);
    }
}

fn classify_quantized(mut scores: [i8; 6]) {
    quantized::softmax(&mut scores, black_box(0.125)).unwrap();
    assert_eq!(scores, [-98, -127, -119, -128, 7, -46]);
    assert_eq!(argmax(&scores), Some(4));
}

/// The core's tests pin the same draws on every other target.
fn draw_from_weights(weights: [f32; 6]) {
    let table = AliasTable::new(&weights, [0; 6]).unwrap();
    let mut draws = [0; 12];
    table.fill(&mut Xoshiro256PlusPlus::seed_from_u64(42), &mut draws);
    assert_eq!(draws, [4, 2, 2, 4, 4, 3, 2, 3, 2, 2, 3, 5]);
}

fn draw_from_logits(logits: [f32; 6]) {
    let options = SamplingOptions {
        top_p: 0.8,
        ..SamplingOptions::default()
    };
    let mut scratch = [0.0; logit_scratch_len(6)];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut counts = [0; 6];
    for _ in 0..1000 {
        counts[sample_logits(&logits, options, &mut scratch, &mut rng).unwrap()] += 1;
    }
    // The best two survive. The first has 62.2% of them, give or take four deviations.
    assert_eq!(counts[4] + counts[5], 1000);
    assert!((561..=684).contains(&counts[4]));
}
