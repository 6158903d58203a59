//! The score kernels.

mod field;
mod inputs;
mod labelled;
mod options;
mod quantized;
mod rules;
mod select;
mod softmax;

use crate::{Runner, Setup};

pub fn run(runner: &mut dyn Runner, setup: Setup) {
    softmax::run(runner, setup);
    quantized::run(runner, setup.backend);
    select::run(runner, setup);
    rules::run(runner, setup.backend);
    options::run(runner, setup.backend);
    labelled::run(runner, setup.backend);
}
