//! Every kind of fault, and its message.

use std::{fmt, io};

use logitkit_core::ScoreError;

/// What is wrong. Names are held as [`printable`](super::printable) shows them.
#[derive(Debug)]
#[non_exhaustive]
pub enum Cause {
    /// The input could not be read, or the output written.
    Io(io::Error),
    /// The input holds a NUL byte.
    NotText,
    /// A line is longer than this many bytes.
    LineTooLong(usize),
    /// An entry is longer than this many bytes.
    EntryTooLong(u64),
    /// An option has a value that cannot be used, for this reason.
    BadOption(&'static str),

    /// The input is this, which is no label file.
    NotLabels(&'static str),
    /// Tabs set off a name with spaces, which may be one name or HTK's scores and levels.
    CellsOrWords,
    /// A folder holds no label file.
    NoLabelFiles,
    /// A name is not in this encoding.
    NotInEncoding(&'static str),
    /// A backslash follows the first byte of a character, and no encoding was given.
    BackslashInCharacter,
    /// The times are not ticks, and nothing shows what they are.
    UnknownUnit,
    /// The file began in this unit, and this time cannot be in it.
    UnitChanged(&'static str),
    /// The format has this here, and the file does not.
    Expected(&'static str),
    /// A time is negative, in a format where that does not mean none.
    NegativeTime,
    /// A TextGrid has these tiers, which do not nest, and none was chosen.
    SeveralTiers(String),
    /// The tier of this name is another level than it was in an earlier TextGrid.
    TierChangesLevel(String),
    /// A TextGrid does not have just one tier of the name that was chosen.
    NoSuchTier {
        /// That name.
        name: String,
        /// The tiers that it has.
        tiers: String,
    },
    /// The lines of this key do not stand together in a CTM file.
    ScatteredKey(String),

    /// A line between entries is not a quoted pattern.
    ExpectedPattern,
    /// What follows a pattern is not an arrow and a quoted directory.
    BadDirective,
    /// A pattern, directive or header stands inside an entry.
    MissingDot,
    /// The file ends inside an entry.
    Unterminated,
    /// A label line has two times and no name.
    MissingName,
    /// A time is too large for an `f64`.
    InfiniteTime,
    /// A line ends in a backslash that escapes nothing.
    TrailingBackslash,

    /// A file that a directive leads to holds more than one utterance's labels.
    NotOneEntry,

    /// A file has no entry or directive.
    NoDefinitions,
    /// A name holds a no-break space.
    NoBreakSpace,
    /// The same pattern came earlier, at this `path:line`.
    RepeatedPattern(String),
    /// A label starts before the one before it ends.
    Overlap,
    /// A label ends before it starts.
    EndBeforeStart,

    /// This name is not in the state list.
    UnknownState(String),
    /// There is no state list, and no class id after the name.
    NoClassId,
    /// A class id is not below the dimension.
    ClassOutOfRange {
        /// The class id.
        class: u32,
        /// The number of classes.
        dimension: usize,
    },
    /// The first label starts at this frame rather than 0.
    LateStart(u32),
    /// These frames have no label.
    Gap(std::ops::Range<u32>),
    /// A label lacks a start or an end.
    NoTimes,
    /// A label lasts, but covers no frame.
    ShorterThanFrame,
    /// An utterance has no frames.
    NoFrames,
    /// An utterance has more than `u32::MAX` frames.
    TooManyFrames,
    /// No label of this level covers the line.
    NoSuchLevel(usize),
    /// An entry has several alternatives, and none was chosen.
    SeveralAlternatives,
    /// An entry lacks this alternative.
    NoSuchAlternative(usize),
    /// Frame labels or scoring met a `->` or `=>` directive.
    Directive,
    /// The same key came earlier.
    RepeatedKey {
        /// The key.
        key: String,
        /// Where it came first, as `path:line`.
        first: String,
    },
    /// No utterance, state or script line was loaded.
    NothingLoaded,
    /// The labels have none of the keys that were asked for. This is their first key.
    NoKeySelected(String),
    /// Every utterance was skipped as faulty, the first for this reason.
    AllSkipped(super::error::Error),

    /// A state list has this name twice.
    RepeatedState(String),
    /// A line of a state list holds only blanks, which CNTK counts as a state.
    BlankStateLine,
    /// A line of a state list has more than one name.
    SeveralStatesOnLine,
    /// A line of a script file is not `logical=physical[first,last]` or a path.
    BadScriptLine,
    /// A script file has this key, and the labels do not.
    KeyWithoutLabels(String),
    /// A script file and the labels disagree on an utterance's length.
    LengthMismatch {
        /// The utterance's key.
        key: String,
        /// Frames in the script file.
        script: u64,
        /// Frames in the labels.
        labels: u32,
    },

    /// The binary form has this version, which is neither 1 nor 2.
    UnknownVersion(i16),
    /// The binary form is damaged.
    BadBinary {
        /// The byte at which the damaged utterance starts.
        offset: u64,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The output format cannot hold this.
    Unwritable(&'static str),
    /// The output format needs UTF-8, and a name is in something else.
    NotUtf8,
    /// Two entries would be written to one file.
    SameFileName,
    /// The output would be empty, so no file was written or replaced.
    NothingToWrite,
    /// This kind of input cannot be indexed.
    NotIndexable(&'static str),
    /// The file has changed since it was indexed.
    Changed,

    /// The recognised entry with this key has no reference.
    NoReference(String),
    /// A recognised entry pairs by key, and several references have this one.
    SeveralReferences(String),
    /// An entry and its reference are too long to align.
    TooLongToAlign {
        /// The number of reference labels.
        reference: usize,
        /// The number of recognised labels.
        recognised: usize,
        /// The most that their product may be.
        limit: u64,
    },
    /// The rows to decode do not have a score for each class.
    WrongWidth {
        /// The scores in a row.
        width: usize,
        /// The number of classes, with the blank.
        classes: usize,
    },
    /// The scores to decode are no matrix.
    BadScores(ScoreError),
}

impl Cause {
    /// Whether the rest of the file is out of reach. After any other fault, reading can go on.
    pub fn is_fatal(&self) -> bool {
        matches!(
            self,
            Self::Io(_)
                | Self::NotText
                | Self::LineTooLong(_)
                | Self::EntryTooLong(_)
                | Self::BadOption(_)
                | Self::UnitChanged(_)
                | Self::ScatteredKey(_)
                | Self::UnknownVersion(_)
                | Self::BadBinary { .. }
        )
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Self::Io(error) => return error.fmt(f),
            Self::NotText => {
                "not text: it holds a NUL byte, as compressed and binary files do, \
                 and UTF-16 without a byte-order mark"
            }
            Self::LineTooLong(limit) => &format!("line longer than the limit of {limit} bytes"),
            Self::EntryTooLong(limit) => &format!("entry longer than the limit of {limit} bytes"),
            Self::BadOption(reason) => reason,

            Self::NotLabels(what) => &format!("not a label file: it looks like {what}"),
            Self::CellsOrWords => {
                "the words after the times may be one name or HTK's scores and levels: give the \
                 format, and the unit if the times are whole"
            }
            Self::NoLabelFiles => "the folder holds no label files",
            Self::NotInEncoding(name) => &format!("a name is not in the encoding given, {name}"),
            Self::BackslashInCharacter => {
                "this backslash may be half of a character: give the file's encoding"
            }
            Self::UnknownUnit => {
                "unknown time unit: these times look like samples, frames or milliseconds, not \
                 ticks of 100 ns, so give the time unit or the sample rate"
            }
            Self::UnitChanged(unit) => &format!(
                "the file began as if in {unit}, and this time does not fit that: give the time unit"
            ),
            Self::Expected(what) => &format!("expected {what}"),
            Self::NegativeTime => "negative time: labels start at 0 or later",
            Self::SeveralTiers(tiers) => {
                &format!("choose a tier, since they do not nest as levels do: {tiers}")
            }
            Self::TierChangesLevel(name) => &format!(
                "choose a tier, since `{name}` is another level here than in an earlier file"
            ),
            Self::NoSuchTier { name, tiers } => {
                &format!("not exactly one tier is named `{name}`: there are {tiers}")
            }
            Self::ScatteredKey(key) => &format!(
                "the lines of `{key}` do not stand together: a CTM file must be sorted by key"
            ),

            Self::ExpectedPattern => "expected a pattern in quotes, such as \"*/name.lab\"",
            Self::BadDirective => "only -> or => and a directory in quotes may follow a pattern",
            Self::MissingDot => {
                "missing dot: the entry before this line does not end with a `.` on a line of its own"
            }
            Self::Unterminated => {
                "unterminated entry: the last dot is missing, so the file may be cut short"
            }
            Self::MissingName => "a name is missing after the two times",
            Self::InfiniteTime => "time too large to be a number",
            Self::TrailingBackslash => {
                "the line ends in a backslash: double it, or turn escapes off if it is part of a name"
            }

            Self::NotOneEntry => "a file that a directive leads to must hold just one entry",

            Self::NoDefinitions => "the file has no entries",
            Self::NoBreakSpace => "no-break space: it is part of a name, and does not split fields",
            Self::RepeatedPattern(first) => {
                &format!("repeated pattern: a look-up finds only the one at {first}")
            }
            Self::Overlap => "overlap: this label starts before the previous one ends",
            Self::EndBeforeStart => "this label ends before its start",

            Self::UnknownState(name) if name.ends_with('.') => &format!(
                "unknown state `{name}`: not in the state list, and a dot that ends an entry needs a line of its own"
            ),
            Self::UnknownState(name) => &format!("unknown state `{name}`: not in the state list"),
            Self::NoClassId => {
                "no class id (0 to 4294967295) after the name, and no state list to look the name up in"
            }
            Self::ClassOutOfRange { class, dimension } => {
                &format!("class {class} is not below the dimension, {dimension}")
            }
            Self::LateStart(frame) => &format!("the first label starts at frame {frame}, not 0"),
            Self::Gap(frames) => &format!(
                "gap: this label starts at frame {}, but the previous one ends at frame {}",
                frames.end, frames.start
            ),
            Self::NoTimes => "no times: this label needs a start and an end",
            Self::ShorterThanFrame => {
                "this label lasts but gets no frame: set the frame period or the time unit, \
                 or drop short labels"
            }
            Self::NoFrames => "the utterance has no frames",
            Self::TooManyFrames => "time too large: an utterance has at most 4294967295 frames",
            Self::NoSuchLevel(level) => {
                &format!("no label of level {level} here (a line's first name is level 0)")
            }
            Self::SeveralAlternatives => "the entry has several alternatives, and none was chosen",
            Self::NoSuchAlternative(index) => {
                &format!("the entry has no alternative {index} (the first is 0)")
            }
            Self::Directive => "a directive (-> or =>) holds no labels, and is not followed here",
            Self::RepeatedKey { key, first } => &format!("repeated key `{key}`, first at {first}"),
            Self::NothingLoaded => {
                "nothing was loaded: the input is empty, or all of it was left out"
            }
            Self::NoKeySelected(first) => &format!(
                "nothing was loaded: none of the keys asked for is in the labels, whose first key is `{first}`"
            ),
            Self::AllSkipped(first) => {
                &format!("nothing was loaded: every utterance is faulty, the first at {first}")
            }

            Self::RepeatedState(name) => &format!("repeated state `{name}`"),
            Self::BlankStateLine => {
                "class ids differ from CNTK's from here on: it counts this line of blanks as a \
                 state. Empty the line, or put a name on it to get CNTK's ids"
            }
            Self::SeveralStatesOnLine => {
                "a state list has one name a line: quote a name that holds blanks"
            }
            Self::BadScriptLine => {
                "expected a path, or logical=physical[first,last] with last not below first"
            }
            Self::KeyWithoutLabels(key) => &format!("key `{key}` has no labels"),
            Self::LengthMismatch {
                key,
                script,
                labels,
            } => &format!(
                "length of `{key}` differs: {script} frames in the script file, {labels} in the labels"
            ),

            Self::UnknownVersion(version) => {
                &format!("version {version} of CNTK's binary form is unknown: only 1 and 2 exist")
            }
            Self::BadBinary { offset, reason } => {
                &format!("the utterance at byte {offset} {reason}")
            }
            Self::Unwritable(what) => &format!("cannot write {what}"),
            Self::NotUtf8 => "cannot write a name that is not UTF-8: give the file's encoding",
            Self::SameFileName => "cannot write two entries to one file name",
            Self::NothingToWrite => "no entries to write, so the output is left as it was",
            Self::NotIndexable(what) => &format!("cannot index {what}"),
            Self::Changed => "the file has changed since it was indexed",

            Self::NoReference(key) => &format!("no reference for `{key}`"),
            Self::SeveralReferences(key) => &format!("several references have the key `{key}`"),
            Self::TooLongToAlign {
                reference,
                recognised,
                limit,
            } => &format!(
                "too long to align: {reference} reference labels times {recognised} recognised is \
                 above the limit of {} times {0}, so split the utterance",
                limit.isqrt()
            ),
            Self::WrongWidth { width, classes } => {
                &format!("a row has {width} scores, but there are {classes} classes")
            }
            Self::BadScores(error) => return error.fmt(f),
        };
        f.write_str(message)
    }
}
