//! Every logitkit operation beside its peers.
//!
//! A [suite](suites) describes [cases](Case) and checks every contender's answer. Two runners time
//! them: this package's program, which interleaves the contenders and prints ratios, and Criterion.

mod case;
mod checks;
pub mod corpus;
mod data;
pub mod interleave;
mod peers;
mod setup;
pub mod suites;

pub use case::{Case, Contender, Role, Runner, Target, never_slower, timed};
pub use setup::Setup;
