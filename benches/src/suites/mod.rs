//! The cases, a file an area.

mod alias;
mod distinct;
mod logits;
mod mlf;
mod scores;
mod serving;
mod through_c;

use crate::{Runner, Setup};

/// Hands every case to `runner`.
pub fn all(runner: &mut dyn Runner, setup: Setup) {
    scores::run(runner, setup);
    alias::run(runner, setup);
    distinct::run(runner);
    logits::run(runner, setup);
    serving::run(runner, setup);
    mlf::run(runner);
    through_c::run(runner);
}
