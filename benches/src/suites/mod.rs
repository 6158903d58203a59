//! The cases, a file an area.

mod alias;
mod distinct;
mod logits;
mod mlf;
mod scores;
mod through_c;

use crate::Runner;

/// Hands every case to `runner`.
pub fn all(runner: &mut dyn Runner) {
    scores::run(runner);
    alias::run(runner);
    distinct::run(runner);
    logits::run(runner);
    mlf::run(runner);
    through_c::run(runner);
}
