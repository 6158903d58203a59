//! One draw from logits: edits, then temperature, top-k, top-p and min-p.
//!
//! The plain way is to sort the logits, cut the list short for each filter, and draw from what is
//! left. `shortlist` does just that when top-k leaves few. When many may survive, nothing is sorted:
//! each filter keeps the best so many logits, so `filters` needs only the score to `cut` at, and
//! `draw` takes the logits where they lie. `survivors` puts one face on both.

mod calls;
mod cut;
mod draw;
mod edits;
mod filters;
mod list;
mod logit;
mod options;
mod scan;
mod shortlist;
mod survivors;
mod top_p;

pub use calls::{pick_logits, sample_logits, surviving_probabilities};
pub use edits::{Bias, Edits, Penalties};
pub use logit::TokenLogit;
pub use options::SamplingOptions;
pub use survivors::{Draw, Survivors, logit_scratch_len, step_scratch_len};
