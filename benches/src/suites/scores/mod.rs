//! The score kernels.

mod field;
mod inputs;
mod peers;
mod quantized;
mod select;
mod softmax;

use crate::Runner;

pub fn run(runner: &mut dyn Runner) {
    softmax::run(runner);
    quantized::run(runner);
    select::run(runner);
}
