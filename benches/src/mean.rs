//! Softmax in one figure: the geometric mean of its ratios.

use crate::outcome::{Outcome, find, verdict};

const TARGET: f64 = 2.0;

/// Three shapes from each range that has a target of its own, so that the ranges weigh alike.
const SHAPES: [[&str; 3]; 5] = [
    ["rows of 3", "rows of 10", "rows of 16"],
    ["rows of 17", "rows of 32", "rows of 50"],
    ["rows of 128", "rows of 197", "rows of 1000"],
    ["one row of 100", "one row of 1000", "one row of 50257"],
    [
        "one row of 4194304",
        "one row of 10000001",
        "one row of 16777216",
    ],
];

/// Prints a row of the table for each form of softmax that ran on every one of the shapes.
pub fn print(outcomes: &[Outcome]) {
    let shapes = SHAPES.as_flattened();
    for operation in ["softmax f32", "softmax_into f32"] {
        let logarithms = shapes
            .iter()
            .map(|input| Some(find(outcomes, operation, input)?.ratio.ln()));
        if let Some(sum) = logarithms.sum::<Option<f64>>() {
            let (count, mean) = (shapes.len(), (sum / shapes.len() as f64).exp());
            let verdict = verdict(mean, TARGET);
            println!(
                "| {operation} | geometric mean of {count} shapes | {mean:.2} | {verdict} | | | |"
            );
        }
    }
}
