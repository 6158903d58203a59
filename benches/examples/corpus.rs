//! Writes a generated label file and its state list, for timing the `mlf` command.

use std::path::PathBuf;

use clap::Parser;
use logitkit_benches::corpus::Shape;

#[derive(Parser)]
struct Args {
    shape: Shape,
    megabytes: usize,
    mlf: PathBuf,
    states: PathBuf,
}

fn main() -> std::io::Result<()> {
    let Args {
        shape,
        megabytes,
        mlf,
        states,
    } = Args::parse();
    shape.generate(megabytes * 1_000_000, &mlf, &states)
}
