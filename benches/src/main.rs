//! Prints each operation's ratio to its fastest peer, as a Markdown table.

use std::time::Duration;

use clap::Parser;
use logitkit_benches::interleave::{fastest, measure};
use logitkit_benches::{Case, Role, Runner, suites};
use regex_lite::Regex;

/// Times logitkit beside its peers. A ratio is the fastest peer's time over ours.
#[derive(Parser)]
struct Ratios {
    /// Run only the cases whose "OPERATION INPUT" matches this regular expression
    #[arg(default_value = "")]
    filter: Regex,
    /// Milliseconds to spend on a case, if five rounds take less
    #[arg(long, default_value_t = 100)]
    millis: u64,
}

impl Runner for Ratios {
    fn case<'a>(&mut self, operation: &str, input: &str, build: &mut dyn FnMut() -> Case<'a>) {
        if !self.filter.is_match(&format!("{operation} {input}")) {
            return;
        }
        let mut case = build();
        let timings = measure(&mut case, Duration::from_millis(self.millis));
        let ours = fastest(&timings, Role::Ours)
            .expect("a case has a logitkit contender")
            .nanos;
        let ratio = fastest(&timings, Role::Peer).map(|peer| peer.nanos / ours);
        let verdict = match ratio.zip(case.target) {
            Some((ratio, target)) if ratio < target => format!("{target} missed"),
            Some((_, target)) => target.to_string(),
            None => String::new(),
        };
        let ratio = ratio.map_or(String::new(), |ratio| format!("{ratio:.2}"));
        let others: Vec<_> = timings
            .iter()
            .filter(|timing| timing.role != Role::Ours)
            .map(|timing| format!("{} {:.3}", timing.name, timing.nanos))
            .collect();
        let others = others.join(", ");
        println!("| {operation} | {input} | {ratio} | {verdict} | {ours:.3} | {others} |");
    }
}

fn main() {
    let mut ratios = Ratios::parse();
    println!("| operation | input | ratio | target | logitkit, ns an item | others, ns an item |");
    println!("| --- | --- | --- | --- | --- | --- |");
    suites::all(&mut ratios);
}
