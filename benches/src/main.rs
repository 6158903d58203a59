//! Prints each operation's ratio to its fastest peer, as a Markdown table.

mod chart;

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use logitkit::Backend;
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
    /// Also draw the headline cases among those that ran, as an SVG file
    #[arg(long, value_name = "PATH")]
    chart: Option<PathBuf>,
    #[arg(skip)]
    bars: Vec<(String, f64)>,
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
        if let Some(ratio) = ratio
            && chart::HEADLINES.contains(&(operation, input))
        {
            self.bars.push((format!("{operation}, {input}"), ratio));
        }
        let verdict = match ratio.zip(case.target) {
            Some((ratio, target)) if ratio < target => format!("{target:.2} missed"),
            Some((_, target)) => format!("{target:.2}"),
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

fn main() -> Result<(), Box<dyn Error>> {
    let mut ratios = Ratios::parse();
    let backend = Backend::detect().name();
    println!("Back end: {backend}\n");
    println!("| operation | input | ratio | target | logitkit, ns an item | others, ns an item |");
    println!("| --- | --- | --- | --- | --- | --- |");
    suites::all(&mut ratios);
    let title = format!("The fastest peer's time over logitkit's ({backend}, one thread)");
    ratios
        .chart
        .map_or(Ok(()), |path| chart::draw(&path, &title, &ratios.bars))
}
