//! Prints each operation's ratio to its fastest peer, as a Markdown table.

mod chart;
mod mean;
mod outcome;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use logitkit::Backend;
use logitkit_benches::interleave::{Timing, fastest, measure};
use logitkit_benches::{Case, Role, Runner, Setup, Target, suites};
use outcome::{Outcome, verdict};
use regex_lite::Regex;

/// Times logitkit beside its peers. A ratio is the fastest peer's time over ours.
///
/// XNNPACK is a peer if XNNPACK_LIB names a shared library that exports its softmax kernels.
/// llama.cpp is one if LLAMA_LIB names its libllama.
#[derive(Parser)]
struct Ratios {
    /// Run only the cases whose "OPERATION INPUT" matches this regular expression
    #[arg(default_value = "")]
    filter: Regex,
    /// Time this back end, and hold the peers to its instruction set
    #[arg(long, value_name = "NAME", default_value = Backend::detect().name(), value_parser = backend)]
    backend: Backend,
    /// Milliseconds to spend on a case, if five rounds take less
    #[arg(long, default_value_t = 100)]
    millis: u64,
    /// Also draw the headline cases and the worst losses, as an SVG file. Needs XNNPACK_LIB
    #[arg(long, value_name = "PATH")]
    chart: Option<PathBuf>,
    #[arg(skip)]
    outcomes: Vec<Outcome>,
}

fn backend(name: &str) -> Result<Backend, String> {
    Backend::available()
        .find(|backend| backend.name() == name)
        .ok_or_else(|| {
            let names: Vec<_> = Backend::available().map(Backend::name).collect();
            format!("this CPU has {}", names.join(", "))
        })
}

impl Runner for Ratios {
    fn case<'a>(&mut self, operation: &str, input: &str, build: &mut dyn FnMut() -> Case<'a>) {
        if !self.filter.is_match(&format!("{operation} {input}")) {
            return;
        }
        let mut case = build();
        let timings = measure(&mut case, Duration::from_millis(self.millis));
        let [ours, peer] = [Role::Ours, Role::Peer]
            .map(|role| fastest(&timings, role).expect("a case has logitkit and a peer"));
        let (ours, ratio) = (ours.nanos, peer.nanos / ours.nanos);

        let judge = |target: &Target| match target.peer {
            None => verdict(ratio, target.ratio),
            Some(name) => {
                let peer = timings.iter().find(|timing| timing.name == name);
                let ratio = peer.expect("a target's peer is in its case").nanos / ours;
                format!(
                    "{} ({ratio:.2} against {name})",
                    verdict(ratio, target.ratio)
                )
            }
        };
        let targets = Vec::from_iter(case.targets.iter().map(judge)).join(", ");
        let others = Vec::from_iter(timings.iter().filter_map(other)).join(", ");
        let peer = peer.name.clone();
        println!(
            "| {operation} | {input} | {ratio:.2} | {targets} | {peer} | {ours:.3} | {others} |"
        );
        self.outcomes.push(Outcome {
            operation: operation.to_owned(),
            input: input.to_owned(),
            peer,
            ratio,
        });
    }
}

/// The name and time of a peer, or in brackets of a reference.
fn other(Timing { name, role, nanos }: &Timing) -> Option<String> {
    match role {
        Role::Ours => None,
        Role::Peer => Some(format!("{name} {nanos:.3}")),
        Role::Reference => Some(format!("({name} {nanos:.3})")),
    }
}

fn run(mut ratios: Ratios) -> Result<(), Box<dyn Error>> {
    let setup = Setup::new(ratios.backend)?;
    if ratios.chart.is_some() && !setup.times_xnnpack() {
        return Err(
            "--chart needs XNNPACK_LIB: without its strongest peer, softmax is flattered".into(),
        );
    }
    println!("{setup}\n");
    println!(
        "| operation | input | ratio | target | fastest peer | logitkit, ns an item | others, ns an item |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    suites::all(&mut ratios, setup);
    mean::print(&ratios.outcomes);
    let Some(path) = ratios.chart else {
        return Ok(());
    };
    let backend = ratios.backend.name();
    let title = format!(
        "The fastest peer's time over logitkit's, XNNPACK included ({backend}, one thread)"
    );
    chart::draw(&path, &title, &chart::bars(&ratios.outcomes))
}

fn main() -> ExitCode {
    match run(Ratios::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
