//! The cases, a file an area.

mod alias;
mod distinct;
mod logits;
mod mlf;
mod scores;

use crate::Runner;

/// Hands every case to `runner`.
pub fn all(runner: &mut dyn Runner) {
    scores::run(runner);
    alias::run(runner);
    distinct::run(runner);
    logits::run(runner);
    mlf::run(runner);
}
