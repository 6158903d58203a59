//! The cases, a file an area.

use crate::Runner;

/// Hands every case to `runner`.
pub fn all(runner: &mut dyn Runner) {
    let _ = runner;
}
