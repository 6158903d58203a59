//! Lets a fuzzer's bytes steer a sampler. Call `fuzz` from your fuzz target.
//!
//! `cargo run --features arbitrary --example fuzzer_bytes < FILE`
//!
//! A draw takes one word and never asks for another, so any bytes end, even the endless zeros that
//! `Unstructured` gives once it has run out.

use std::error::Error;
use std::io::Read;

use arbitrary::Unstructured;
use logitkit::{AliasSampler, LogitSampler};

fn fuzz(bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    let mut bytes = Unstructured::new(bytes);
    // Arbitrary options are always valid.
    let mut tokens = LogitSampler::new(bytes.arbitrary()?)?;
    let actions = AliasSampler::new(&[0u32, 8, 1, 1])?;
    for _ in 0..8 {
        let action = actions.pick(bytes.arbitrary()?);
        let token = tokens.pick(&[f32::NEG_INFINITY, 0.5, 2.0, 1.0], bytes.arbitrary()?)?;
        assert!(
            action != 0 && token != 0,
            "no bytes can draw the impossible"
        );
        println!("action {action}, token {token}");
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut bytes = Vec::new();
    std::io::stdin().take(4096).read_to_end(&mut bytes)?;
    fuzz(&bytes)
}
