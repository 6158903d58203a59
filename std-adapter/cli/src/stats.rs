//! `mlf stats` and `mlf states`.

use std::io::{self, Write};
use std::path::PathBuf;

use logitkit::mlf::{Error, Output, Stats};
use serde::Serialize;

use crate::args::{Reading, StatesArgs, StatsArgs};
use crate::chart::{bars, shown};
use crate::diagnostics::{tell_report, units};
use crate::input::label_files;

#[derive(Serialize)]
struct Summary {
    entries: u64,
    labels: u64,
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "is_usual")]
    units: Vec<String>,
    names: usize,
    commonest: Vec<Count>,
}

fn is_usual(units: &[String]) -> bool {
    units.iter().all(|unit| unit == "ticks")
}

#[derive(Serialize)]
struct Count {
    name: String,
    count: u64,
}

fn count(files: &[PathBuf], reading: &Reading) -> Result<Stats, Error> {
    let options = reading.options()?;
    let stats = Stats::of(label_files(files, false), reading.selection(&options))?;
    tell_report(&stats.report, reading.encoding);
    Ok(stats)
}

pub fn run(args: &StatsArgs) -> Result<(), Error> {
    let stats = count(&args.files, &args.reading)?;
    let row = |(name, count): &(Vec<u8>, u64)| Count {
        name: shown(name, args.json),
        count: *count,
    };
    let summary = Summary {
        entries: stats.entries,
        labels: stats.labels,
        seconds: stats.seconds,
        units: units(&stats.report),
        names: stats.names.len(),
        commonest: stats.names.iter().take(args.top).map(row).collect(),
    };
    Output::Stdout.write(|output| {
        if args.json {
            serde_json::to_writer(&mut *output, &summary).map_err(io::Error::from)?;
            Ok(writeln!(output)?)
        } else {
            Ok(chart(output, &summary)?)
        }
    })
}

fn chart(output: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let Summary {
        entries,
        labels,
        names,
        commonest,
        ..
    } = summary;
    let seconds = (summary.seconds).map_or("unknown".into(), |seconds| format!("{seconds:.2}"));
    writeln!(
        output,
        "entries  {entries}\nlabels   {labels}\nseconds  {seconds}\nnames    {names}"
    )?;
    if !summary.units.is_empty() {
        writeln!(output, "times    in {}", summary.units.join(" and "))?;
    }
    if !commonest.is_empty() {
        writeln!(output)?;
    }
    let rows = commonest.iter().map(|row| (row.name.clone(), row.count));
    bars(output, &rows.collect::<Vec<_>>())
}

pub fn states(args: &StatesArgs) -> Result<(), Error> {
    let states = count(&args.files, &args.reading)?.state_list()?;
    Output::Stdout.write(|output| states.write(output, !args.reading.no_escapes))
}
