//! The same cases under Criterion, for confidence intervals, saved baselines and profiling.

use std::error::Error;

use criterion::{Criterion, Throughput};
use logitkit::Backend;
use logitkit_benches::{Case, Runner, Setup, suites};

struct OneByOne(Criterion);

impl Runner for OneByOne {
    fn case<'a>(&mut self, operation: &str, input: &str, build: &mut dyn FnMut() -> Case<'a>) {
        let case = build();
        let mut group = self.0.benchmark_group(format!("{operation} {input}"));
        group.throughput(Throughput::Elements(case.items as u64));
        for mut contender in case.contenders {
            group.bench_function(&contender.name, |bencher| {
                bencher.iter_custom(|runs| (0..runs).map(|_| (contender.run)()).sum());
            });
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let setup = Setup::new(Backend::detect())?;
    eprintln!("{setup}");
    let mut runner = OneByOne(Criterion::default().configure_from_args());
    suites::all(&mut runner, setup);
    runner.0.final_summary();
    Ok(())
}
