//! `mlf stats` and `mlf states`.

use std::cmp::Reverse;
use std::io::{self, Write};

use logitkit::mlf::{Error, StateList, TICKS_PER_SECOND, printable};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::args::{StatesArgs, StatsArgs};
use crate::output::write_to;
use crate::tally::Tally;

#[derive(Serialize)]
struct Stats {
    entries: u64,
    labels: u64,
    seconds: f64,
    names: usize,
    commonest: Vec<Count>,
}

#[derive(Serialize)]
struct Count {
    name: String,
    count: u64,
}

pub fn run(args: &StatsArgs) -> Result<(), Error> {
    let tally = Tally::of(&args.files, &args.reading.options()?)?;
    let mut names: Vec<_> = tally.names().collect();
    names.sort_unstable_by_key(|&(name, count)| (Reverse(count), name));
    let show = |name| match args.reading.names().text(name) {
        Ok(text) if args.json => text.into_owned(),
        Ok(text) => printable(text.as_bytes()),
        Err(_) => printable(name),
    };
    let stats = Stats {
        entries: tally.totals.entries,
        labels: tally.totals.labels,
        seconds: tally.totals.ticks / TICKS_PER_SECOND,
        names: names.len(),
        commonest: names
            .iter()
            .take(args.top)
            .map(|&(name, count)| Count {
                name: show(name),
                count,
            })
            .collect(),
    };
    write_to(None, |output| {
        if args.json {
            serde_json::to_writer(&mut *output, &stats).map_err(io::Error::from)?;
            Ok(writeln!(output)?)
        } else {
            Ok(chart(output, &stats)?)
        }
    })
}

fn chart(
    output: &mut dyn Write,
    Stats {
        entries,
        labels,
        seconds,
        names,
        commonest,
    }: &Stats,
) -> io::Result<()> {
    const LONGEST_BAR: u64 = 40;
    writeln!(
        output,
        "entries  {entries}\nlabels   {labels}\nseconds  {seconds:.2}\nnames    {names}"
    )?;
    let Some(top) = commonest.first() else {
        return Ok(());
    };
    let name_width = commonest
        .iter()
        .map(|row| row.name.width())
        .max()
        .unwrap_or(0);
    let count_width = top.count.to_string().len();
    writeln!(output)?;
    for Count { name, count } in commonest {
        let padding = " ".repeat(name_width - name.width());
        let bar = "█".repeat((count * LONGEST_BAR).div_ceil(top.count) as usize);
        writeln!(output, "{name}{padding}  {count:count_width$}  {bar}")?;
    }
    Ok(())
}

pub fn states(args: &StatesArgs) -> Result<(), Error> {
    let options = args.reading.options()?;
    let tally = Tally::of(&args.files, &options)?;
    let names = tally
        .names()
        .map(|(name, _)| args.reading.names().bytes(name));
    let mut names: Vec<_> = names.collect::<Result<_, _>>()?;
    names.sort_unstable();
    let states = StateList::from_names(names)?;
    write_to(None, |output| states.write(output, options.read.escapes))
}
