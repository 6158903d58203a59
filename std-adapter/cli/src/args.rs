//! The command line, and the library options that it stands for.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use encoding_rs::Encoding;
use logitkit::mlf::{
    self, Error, FrameOptions, KeyRule, ReadOptions, Script, StateList, TICKS_PER_SECOND,
};

use crate::input::Input;
use crate::names::Names;

/// Checks, summarises and converts HTK label files.
///
/// A file of `-` is standard input. The exit status is 0 if all is well, 1 for bad input and 2 for
/// bad usage.
#[derive(Parser)]
#[command(name = "mlf", version)]
pub enum Command {
    /// List every fault, with its source line
    Check(CheckArgs),
    /// Count entries, labels and seconds, and chart the commonest names
    Stats(StatsArgs),
    /// Print the names that occur, sorted, as a state list
    States(StatesArgs),
    /// Print each utterance's key, number of frames and class:length runs
    Frames(FramesArgs),
    /// Write a file in another format
    Convert(ConvertArgs),
}

#[derive(Args)]
pub struct CheckArgs {
    /// Label files, or CNTK's binary form
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Check the frame labels too. Implied by --scp, --level, --alternative and the frame options
    #[arg(long)]
    pub frames: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub framing: Framing,
}

#[derive(Args)]
pub struct StatsArgs {
    /// Label files
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// How many of the commonest names to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub top: usize,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct StatesArgs {
    /// Label files
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct FramesArgs {
    /// Label files, or CNTK's binary form
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub framing: Framing,
}

#[derive(Args)]
pub struct ConvertArgs {
    /// A label file. For --to cntk-binary, also that form
    pub file: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    pub to: Format,
    /// The file to write, or for textgrid the folder [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// With --to mlf, write non-ASCII bytes as octal escapes, as HTK does
    #[arg(long)]
    pub ascii: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub framing: Framing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// A clean master label file
    Mlf,
    /// Frame labels in version 2 of CNTK's binary form
    CntkBinary,
    /// A JSON object an entry
    Jsonl,
    /// NIST's time-marked lines: key, channel, start, duration, name
    Ctm,
    /// A Praat TextGrid an entry
    Textgrid,
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Take only the keys of this script file
    #[arg(long, value_name = "FILE")]
    pub scp: Option<PathBuf>,
    /// How a pattern becomes a key [default: path]
    #[arg(long, value_name = "RULE")]
    pub key: Option<Key>,
    /// Take this level. A line's first name is level 0
    #[arg(long, value_name = "N")]
    pub level: Option<usize>,
    /// Take this alternative of N-best entries. The first is 0
    #[arg(long, value_name = "N")]
    pub alternative: Option<usize>,
    /// What the times count [default: ticks of 100 ns, unless the file holds frame numbers]
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
    /// The length of a frame in milliseconds
    #[arg(long, value_name = "MS", default_value = "10", value_parser = frame_period)]
    frame_ms: NonZeroU32,
    /// Leave out faulty entries and list them, rather than stop
    #[arg(long)]
    pub skip_bad: bool,
    /// Take backslashes in names as they stand, as X-SAMPA needs
    #[arg(long)]
    no_escapes: bool,
    /// The encoding of names, such as gbk or latin1. They are then written as UTF-8
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// The longest line accepted
    #[arg(long, value_name = "N", default_value_t = ReadOptions::default().max_line_bytes)]
    max_line_bytes: usize,
    /// The longest entry accepted
    #[arg(long, value_name = "N", default_value_t = ReadOptions::default().max_entry_bytes)]
    max_entry_bytes: u64,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Frames")]
pub struct Framing {
    /// The state list, a name a line. Without it, column 4 is the class id
    #[arg(long, value_name = "FILE")]
    states: Option<PathBuf>,
    /// The number of classes [default: the list's length, or the largest id plus one]
    #[arg(long, value_name = "N")]
    dimension: Option<usize>,
    /// Give unlabelled frames this class: an id, or a name from the state list
    #[arg(long, value_name = "CLASS")]
    fill_gaps: Option<String>,
    /// Leave out labels too short to get a frame, and count them
    #[arg(long)]
    drop_short: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Key {
    /// The pattern without a leading */ and the extension
    Path,
    /// Without any directory and the extension
    #[value(alias = "basename", alias = "base-name")]
    Base,
    /// The pattern as it stands
    Verbatim,
}

#[derive(Clone, Copy, ValueEnum)]
enum TimeUnit {
    Ticks,
    Frames,
    Seconds,
}

fn frame_period(milliseconds: &str) -> Result<NonZeroU32, &'static str> {
    let ticks = milliseconds
        .parse::<f64>()
        .map(|ms| (ms * TICKS_PER_SECOND / 1e3).round());
    let ticks = ticks
        .ok()
        .and_then(|ticks| u32::try_from(ticks as i64).ok());
    ticks
        .and_then(NonZeroU32::new)
        .ok_or("expected a number from 0.0001 to 429496")
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    let label = label.replace("latin-1", "latin1");
    Encoding::for_label(label.as_bytes())
        .filter(|encoding| encoding.is_ascii_compatible())
        .ok_or("expected an encoding that extends ASCII, such as gbk, latin1 or shift_jis")
}

impl Reading {
    pub fn names(&self) -> Names {
        Names(self.encoding)
    }

    /// The options that need no state list. The script file is read here.
    pub fn options(&self) -> Result<FrameOptions, Error> {
        let read = ReadOptions {
            escapes: !self.no_escapes,
            time_unit: self.time_unit.map(|unit| match unit {
                TimeUnit::Ticks => mlf::TimeUnit::Ticks,
                TimeUnit::Frames => mlf::TimeUnit::Frames,
                TimeUnit::Seconds => mlf::TimeUnit::Seconds,
            }),
            frame_period: self.frame_ms,
            max_line_bytes: self.max_line_bytes,
            max_entry_bytes: self.max_entry_bytes,
        };
        let key = match self.key {
            None | Some(Key::Path) => KeyRule::Path,
            Some(Key::Base) => KeyRule::BaseName,
            Some(Key::Verbatim) => KeyRule::Verbatim,
        };
        let script = self
            .scp
            .as_deref()
            .map(|path| Script::read(Input::open(path)?, Input::name(path), key, read));
        Ok(FrameOptions {
            read,
            key,
            script: script.transpose()?,
            level: self.level.unwrap_or(0),
            alternative: self.alternative,
            skip_bad: self.skip_bad,
            ..FrameOptions::default()
        })
    }
}

impl Framing {
    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }

    /// All the options. The script file and the state list are read here.
    pub fn options(&self, reading: &Reading) -> Result<FrameOptions, Error> {
        let options = reading.options()?;
        let states = self
            .states
            .as_deref()
            .map(|path| StateList::read(Input::open(path)?, Input::name(path), options.read));
        let states = states.transpose()?;
        let fill_gaps = self.fill_gaps.as_ref().map(|class| {
            let reason = "--fill-gaps takes a class id, or a name from the state list";
            let named = || states.as_ref()?.id(class);
            class
                .parse()
                .ok()
                .or_else(named)
                .ok_or(mlf::Cause::BadOption(reason))
        });
        let options = FrameOptions {
            fill_gaps: fill_gaps.transpose()?,
            states: states
                .map(|states| reading.names().encode_list(states))
                .transpose()?,
            dimension: self.dimension,
            drop_short: self.drop_short,
            ..options
        };
        options.validate().map(|()| options)
    }
}
