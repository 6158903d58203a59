//! The command line, and the library options that it stands for.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, ValueEnum};
use logitkit::mlf::{
    self, Encoding, Error, Format, FrameOptions, KeyRule, ReadOptions, Script, Selection,
    StateList, TICKS_PER_SECOND,
};

use crate::input::side_file;

/// Checks, summarises, converts and scores label files: HTK's, Praat TextGrids, CTM, Audacity's, xlabel
/// and CNTK's binary form.
///
/// A file may be gzipped, or a folder. A file of `-` is standard input. The exit status is 0 if all is well, 1 for bad input and 2 for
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
    /// Write files in another format, pack a folder or unpack into one
    Convert(ConvertArgs),
    /// Score recognised labels against their references, as HTK's HResults does
    Score(ScoreArgs),
}

impl Command {
    pub fn reading(&self) -> &Reading {
        match self {
            Self::Check(args) => &args.reading,
            Self::Stats(args) => &args.reading,
            Self::States(args) => &args.reading,
            Self::Frames(args) => &args.reading,
            Self::Convert(args) => &args.reading,
            Self::Score(args) => &args.reading,
        }
    }
}

#[derive(Args)]
pub struct CheckArgs {
    /// Label files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Check the frame labels too. Implied by the frame options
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
    /// Label files, or folders of them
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
    /// Label files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct FramesArgs {
    /// Label files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub framing: Framing,
}

#[derive(Args)]
pub struct ConvertArgs {
    /// Label files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    pub to: To,
    /// The file to write, or for lab and textgrid the folder [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// With --to mlf or lab, write non-ASCII bytes as octal escapes, as HTK does
    #[arg(long)]
    pub ascii: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub framing: Framing,
}

#[derive(Args)]
pub struct ScoreArgs {
    /// The right labels: a file, or a folder of them
    pub reference: PathBuf,
    /// The recogniser's labels: a file, or a folder of them
    pub recognised: PathBuf,
    /// Drop this name from both sides. May be repeated
    #[arg(long, value_name = "NAME")]
    pub ignore: Vec<String>,
    /// Read OTHER as NAME on both sides. May be repeated
    #[arg(long, value_name = "NAME=OTHER", value_parser = two_names)]
    pub same: Vec<(Vec<u8>, Vec<u8>)>,
    /// Show each utterance that has an error, aligned with its reference
    #[arg(long)]
    pub alignments: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// How many of the commonest confusions to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub top: usize,
    /// The state list that names the classes of CNTK's binary form
    #[arg(long, value_name = "FILE")]
    pub states: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum To {
    /// A clean master label file
    Mlf,
    /// A plain HTK label file an entry
    Lab,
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
    /// The format of the files [default: as their content shows]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    from: Option<Origin>,
    /// Take this tier of a TextGrid
    #[arg(long, value_name = "NAME")]
    tier: Option<String>,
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
    /// What the times count [default: as their size and form show]
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
    /// The times count samples, so many a second
    #[arg(long, value_name = "HZ", required_if_eq("time_unit", "samples"))]
    sample_rate: Option<NonZeroU32>,
    /// The length of a frame in milliseconds
    #[arg(long, value_name = "MS", default_value = "10", value_parser = frame_period)]
    frame_ms: NonZeroU32,
    /// Leave out faulty entries and list them, rather than stop
    #[arg(long)]
    pub skip_bad: bool,
    /// End a label where the next one starts, and count those cut
    #[arg(long)]
    clip_overlaps: bool,
    /// Take backslashes in names as they stand, as X-SAMPA needs
    #[arg(long)]
    pub no_escapes: bool,
    /// The encoding of the files' contents, such as gbk or latin1. Names are then written as UTF-8
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
    /// The longest line accepted
    #[arg(long, value_name = "N", default_value_t = ReadOptions::default().max_line_bytes)]
    max_line_bytes: usize,
    /// The longest entry accepted
    #[arg(long, value_name = "N", default_value_t = ReadOptions::default().max_entry_bytes)]
    max_entry_bytes: u64,
}

#[derive(Args)]
#[command(next_help_heading = "Frames")]
pub struct Framing {
    /// The state list, a name a line. Without it, column 4 is the class id, and the binary form has only ids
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
    Samples,
}

#[derive(Clone, Copy, ValueEnum)]
enum Origin {
    /// A master label file or a plain label file
    #[value(alias = "mlf", alias = "lab")]
    Htk,
    /// Praat's, long or short
    Textgrid,
    /// Key, channel, start, duration, name and perhaps a confidence
    Ctm,
    /// Start and end in seconds, then a name to the line's end
    #[value(alias = "audacity")]
    Tsv,
    /// ESPS and Festival: a header, then end, colour and name
    #[value(alias = "esps")]
    Xlabel,
    /// Frame labels in CNTK's binary form
    CntkBinary,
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

fn two_names(text: &str) -> Result<(Vec<u8>, Vec<u8>), &'static str> {
    text.split_once('=')
        .filter(|(name, other)| !name.is_empty() && !other.is_empty())
        .map(|(name, other)| (name.into(), other.into()))
        .ok_or("expected two names with = between them")
}

pub fn state_list(path: Option<&Path>, read: ReadOptions) -> Result<Option<StateList>, Error> {
    path.map(|path| side_file(path, |bytes, name| StateList::read(bytes, name, read)))
        .transpose()
}

impl Reading {
    fn time_unit(&self) -> Result<Option<mlf::TimeUnit>, Error> {
        Ok(match (self.time_unit, self.sample_rate) {
            (None | Some(TimeUnit::Samples), rate) => rate.map(mlf::TimeUnit::Samples),
            (_, Some(_)) => {
                return Err(
                    mlf::Cause::BadOption("--sample-rate is only for times in samples").into(),
                );
            }
            (Some(TimeUnit::Ticks), _) => Some(mlf::TimeUnit::Ticks),
            (Some(TimeUnit::Frames), _) => Some(mlf::TimeUnit::Frames),
            (Some(TimeUnit::Seconds), _) => Some(mlf::TimeUnit::Seconds),
        })
    }

    /// What `options` select, with every level unless one was asked for.
    pub fn selection<'a>(&self, options: &'a FrameOptions) -> Selection<'a> {
        Selection {
            level: self.level,
            ..options.selection()
        }
    }

    /// The options that need no state list. The script file is read here.
    pub fn options(&self) -> Result<FrameOptions, Error> {
        let read = ReadOptions {
            escapes: !self.no_escapes,
            format: self.from.map(|format| match format {
                Origin::Htk => Format::Htk,
                Origin::Textgrid => Format::TextGrid,
                Origin::Ctm => Format::Ctm,
                Origin::Tsv => Format::Tsv,
                Origin::Xlabel => Format::Xlabel,
                Origin::CntkBinary => Format::CntkBinary,
            }),
            encoding: self.encoding,
            time_unit: self.time_unit()?,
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
            .map(|path| side_file(path, |bytes, name| Script::read(bytes, name, key, read)));
        Ok(FrameOptions {
            read,
            key,
            script: script.transpose()?,
            level: self.level.unwrap_or(0),
            alternative: self.alternative,
            skip_bad: self.skip_bad,
            tier: self.tier.clone(),
            clip_overlaps: self.clip_overlaps,
            ..FrameOptions::default()
        })
    }
}

impl Framing {
    pub fn is_given(&self) -> bool {
        self.states.is_some() || self.shapes_frames()
    }

    /// Whether any flag is given that means nothing without frames.
    pub fn shapes_frames(&self) -> bool {
        self.dimension.is_some() || self.fill_gaps.is_some() || self.drop_short
    }

    /// All the options. The script file and the state list are read here.
    pub fn options(&self, reading: &Reading) -> Result<FrameOptions, Error> {
        let options = reading.options()?;
        let states = state_list(self.states.as_deref(), options.read)?;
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
            states,
            dimension: self.dimension,
            drop_short: self.drop_short,
            ..options
        };
        options.validate().map(|()| options)
    }
}
