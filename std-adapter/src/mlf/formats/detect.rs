//! Tells a file's format from its first lines. Nothing else looks at content to do that.

use bstr::ByteSlice;

use super::htk::syntax::{HEADER, Opening, is_meant_as_opening};
use super::{binary, ctm, tsv, xlabel};
use crate::mlf::cause::Cause;
use crate::mlf::key::has_extension;
use crate::mlf::options::{Format, TimeUnit};
use crate::mlf::stream::clock::Evidence;
use crate::mlf::text::number::real;
use crate::mlf::text::quoting::{Spelling, Unquoted};
use crate::mlf::text::scan::{skip_blanks, split_word, trim};

/// How much of a file is looked at.
pub const HEAD_BYTES: usize = 8192;
const HEAD_LINES: usize = 64;

const OTHER_TABLE: Cause = Cause::NotLabels("a table of other numbers than a start and an end");

/// What the first lines show.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Found {
    Sure(Format),
    /// A plain HTK file with no times, which any list of words could pass for.
    Words,
    /// Anything else that has a NUL among its first bytes.
    NotText,
}

/// `head` is the first [`HEAD_BYTES`] of a file of this `name`, or all of it.
pub fn detect(head: &[u8], name: &[u8], said: Option<TimeUnit>) -> Result<Found, Cause> {
    if binary::version(head).is_some() {
        return Ok(Found::Sure(Format::CntkBinary));
    }
    let whole_lines = match head.rfind_byteset(b"\r\n") {
        Some(end) if head.len() == HEAD_BYTES => &head[..end],
        _ => head,
    };
    let lines = whole_lines.split(|byte| matches!(byte, b'\r' | b'\n'));
    let lines = lines.map(|line| trim(&line[skip_blanks(line, 0)..]));
    let mut lines = lines.filter(|line| !line.is_empty()).peekable();
    match lines.peek() {
        Some(line) if line.starts_with(HEADER) => return Ok(Found::Sure(Format::Htk)),
        Some(line) if line.starts_with(b"File type") || line.starts_with(b"\"ooTextFile") => {
            return Ok(Found::Sure(Format::TextGrid));
        }
        _ => {}
    }
    let lines: Vec<_> = lines.take(HEAD_LINES).collect();
    let Some(&first) = lines.first() else {
        return Ok(Found::Words);
    };
    let is_master = Opening::parse(first).is_ok() || is_meant_as_opening(first);
    let unit = said.or_else(|| shown_unit(&lines, name));
    let format = if head.contains(&0) && !is_master {
        return Ok(Found::NotText);
    } else if is_xlabel(&lines) {
        Format::Xlabel
    } else if let Some(what) = foreign(&lines, is_master) {
        return Err(Cause::NotLabels(what));
    } else if is_master {
        Format::Htk
    } else if first.starts_with(ctm::COMMENT)
        || most(&lines, is_ctm)
        || has_extension(name, &["ctm"])
    {
        if has_ends_for_durations(&lines) && !has_extension(name, &["ctm"]) {
            return Err(OTHER_TABLE);
        }
        Format::Ctm
    } else if unit == Some(TimeUnit::Seconds) && is_tsv(&lines, said) {
        if is_other_table(&lines) {
            return Err(OTHER_TABLE);
        }
        Format::Tsv
    } else if unit != Some(TimeUnit::Ticks) && lines.iter().any(|line| has_cell_of_words(line)) {
        return Err(Cause::CellsOrWords);
    } else if most(&lines, is_prose) {
        return Err(Cause::NotLabels("running text or a table of another kind"));
    } else if most(&lines, |line| tsv::parse(line).is_some()) {
        Format::Htk
    } else {
        return Ok(Found::Words);
    };
    Ok(Found::Sure(format))
}

/// Half is enough, so that a title or a damaged line is an error of the right format. What may
/// be a comment has no say, unless there is nothing else.
fn most(lines: &[&[u8]], is_one: impl Fn(&[u8]) -> bool) -> bool {
    let has_only_remarks = lines.iter().all(|line| tsv::is_remark(line));
    let lines = lines
        .iter()
        .filter(|line| has_only_remarks || !tsv::is_remark(line));
    let count = lines.clone().filter(|line| is_one(line)).count();
    count > 0 && 2 * count >= lines.count()
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.fields_with(|it| it == ' ' || it == '\t')
}

fn is_number(word: &[u8]) -> bool {
    real(word).is_some()
}

fn is_whole(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

fn is_xlabel(lines: &[&[u8]]) -> bool {
    let Some(mark) = lines.iter().position(|&line| line == b"#") else {
        return false;
    };
    let (header, labels) = (&lines[..mark], &lines[mark + 1..]);
    let is_setting = |line: &&[u8]| {
        matches!(
            split_word(line),
            (b"nfields" | b"separator" | b"signal", [_, ..])
        )
    };
    // A colour is a whole number, where the end of a label in seconds is written as its start is.
    let is_label = |line: &[u8]| xlabel::parse(line).is_some();
    let has_seconds = labels
        .iter()
        .any(|line| is_label(line) && !is_whole(split_word(line).0));
    let has_ends = labels
        .iter()
        .any(|line| tsv::parse(line).is_some() && !is_label(line));
    !header
        .iter()
        .any(|line| tsv::parse(line).is_some() || line.starts_with(b"\""))
        && (header.iter().any(is_setting) || has_seconds && !has_ends && most(labels, is_label))
}

fn is_ctm(line: &[u8]) -> bool {
    let [key, channel, start, duration, name] = words(line).take(5).collect::<Vec<_>>()[..] else {
        return false;
    };
    // HTK's line would have two times, a whole number for a name, a score and a higher level.
    let may_be_htk = is_number(key)
        && is_number(channel)
        && is_whole(start)
        && (channel.len() > 1 || is_whole(duration));
    // Kaldi's alignments are a key and then whole numbers.
    let is_all_whole = [start, duration, name].into_iter().all(is_whole);
    is_number(start) && is_number(duration) && !may_be_htk && !is_all_whole
}

/// Whether lines that would pass for CTM follow each other only if their durations are ends, as in
/// what ELAN exports.
fn has_ends_for_durations(lines: &[&[u8]]) -> bool {
    let times = |line: &&[u8]| {
        let mut times = words(line).skip(2).map(real);
        times.next()?.zip(times.next()?)
    };
    let times: Vec<_> = lines.iter().filter_map(times).collect();
    let overlaps = |pair: &[(f64, f64)]| (pair[0].1..pair[0].0 + pair[0].1).contains(&pair[1].0);
    times.iter().all(|(start, end)| start < end) && times.windows(2).any(overlaps)
}

/// Whether lines that would pass for a start, an end and a name hold other numbers.
fn is_other_table(lines: &[&[u8]]) -> bool {
    // Row numbers before the times, or a duration after them.
    let has_third_time = |line: &[u8]| {
        let rest = tsv::parse(line).and_then(|(.., name)| name.split_once_str("\t"));
        rest.is_some_and(|(third, _)| is_number(third))
    };
    // A time and then a beat's place in its bar, or a pitch. As ends, those would overlap.
    let rows = lines
        .iter()
        .filter_map(|line| Some((tsv::parse(line)?, split_word(split_word(line).1).0)));
    let rows: Vec<_> = rows.collect();
    let has_counts = (rows.iter()).all(|&((.., name), second)| is_whole(second) || name.is_empty())
        && rows
            .windows(2)
            .filter(|pair| pair[1].0.0 < pair[0].0.1)
            .count()
            * 3
            >= rows.len().max(1);
    most(lines, has_third_time) || has_counts
}

/// The unit that the times show, if they do.
fn shown_unit(lines: &[&[u8]], name: &[u8]) -> Option<TimeUnit> {
    let mut evidence = Evidence::for_file(name);
    for &line in lines {
        if let Some((start, end, _)) = tsv::parse(line) {
            evidence.add_label(Some(start), Some(end));
            (words(line).zip([start, end]))
                .for_each(|(text, time)| evidence.add_spelling(text, time));
        }
    }
    evidence.unit().known()
}

/// Whether what follows the times is just a name.
fn is_tsv(lines: &[&[u8]], said: Option<TimeUnit>) -> bool {
    // Whether any line goes on as only HTK's do, and whether any goes on as theirs do not.
    let (mut has_scores, mut has_words) = (false, false);
    // Beside a `chorus`, the 2 of `verse 2` is no score.
    let has_lone_names = lines.iter().any(|line| words(line).count() == 3);
    let is_score = |word| is_number(word) && !(has_lone_names && is_whole(word));
    for &line in lines {
        let Some((.., name)) = tsv::parse(line) else {
            if matches!(line, b"///" | b".") {
                return false;
            }
            continue;
        };
        let has_tabs = line.contains(&b'\t');
        let second = match has_tabs {
            true => name.split_str("\t").nth(1),
            false => words(name).nth(1),
        };
        // Whoever says the unit of a file with spaces has HTK's levels in mind.
        let is_htk = !has_tabs && is_spelt(name)
            || second.is_some_and(|it| is_score(it) || said.is_some() && !has_tabs);
        has_scores |= is_htk;
        has_words |= !is_htk && second.is_some();
    }
    most(lines, |line| tsv::parse(line).is_some()) && (has_words || !has_scores)
}

/// Whether a name has the quotes or escapes that HTK writes. X-SAMPA has other backslashes.
fn is_spelt(name: &[u8]) -> bool {
    let is_escape =
        |pair: &[u8]| matches!(pair, [b'\\', b'\\' | b'\'' | b'"' | b' ' | b'0'..=b'3']);
    name.windows(2).any(is_escape) || matches!(name, [b'\'', .., b'\''] | [b'"', .., b'"'])
}

/// Whether tabs set off a name that has spaces or is empty, which HTK's rules would misread.
fn has_cell_of_words(line: &[u8]) -> bool {
    let mut cells = line.split_str("\t");
    let is_timed = cells.by_ref().take(2).all(is_number);
    is_timed
        && cells.next().is_some_and(|name| match words(name).count() {
            0 => cells.next().is_some_and(is_number),
            count => count > 1 && !is_spelt(name),
        })
}

/// Whether a line has no times, and three fields or more that are not names with their scores.
fn is_prose(line: &[u8]) -> bool {
    let mut unquoted = Unquoted::default();
    let spelling = Spelling {
        escapes: true,
        ..Spelling::default()
    };
    if tsv::parse(line).is_some() || unquoted.read(line, 0, spelling).is_err() {
        return false;
    }
    let numbers: Vec<_> = unquoted
        .fields()
        .map(|field| field.number().is_some())
        .collect();
    let numbers = numbers.strip_prefix(&[true]).unwrap_or(&numbers);
    let alternate = numbers
        .iter()
        .zip([false, true].iter().cycle())
        .all(|(a, b)| a == b);
    numbers.len() >= 3 && !alternate
}

/// What the lines are, if that is something which holds no labels or holds them in another way.
fn foreign(lines: &[&[u8]], is_master: bool) -> Option<&'static str> {
    let first = lines[0].to_ascii_lowercase();
    let opens = |starts: &[&str]| starts.iter().any(|start| first.starts_with_str(start));
    // `{` is also a vowel in X-SAMPA, and `[noise]` a label.
    let start = lines.iter().flat_map(|line| words(line)).flatten();
    let start: Vec<_> = start.copied().take(2).collect();
    let is_json = matches!(
        start[..],
        [b'{', b'"' | b'}'] | [b'[', b'{' | b'[' | b']' | b'"' | b'0'..=b'9']
    );
    let has_comma = |line: &&[u8]| {
        let (first, _) = split_word(line);
        !is_master && !is_number(first) && !is_ctm(line) && first.contains(&b',')
    };
    Some(
        if opens(&["<!", "<?xml", "<html", "<head", "<body", "<div", "<table"]) {
            "HTML or XML"
        } else if is_json {
            "JSON"
        } else if opens(&["\"praat chronological"]) {
            "a chronological TextGrid, which Praat can save as a text file"
        } else if opens(&["version https://git-lfs"]) {
            "a Git LFS pointer"
        } else if most(lines, is_csv) || lines.len() > 1 && lines.iter().all(has_comma) {
            "CSV"
        } else if is_master {
            return None;
        } else if has_heading(lines) {
            "a table with a row of headings"
        } else if most(lines, |line| is_number(line) && line.contains(&b'.')) {
            "a list of times with no names"
        } else if most(lines, is_cntk_text) {
            "CNTK's text format"
        } else if most(lines, is_frame_table) {
            "the output of `mlf frames`"
        } else if most(lines, |line| {
            line.starts_with(b"SPEAKER ") && line.contains_str("<NA>")
        }) {
            "RTTM"
        } else if most(lines, |line| {
            words(line).count() == 1 && line.contains(&b'=') && line.ends_with(b"]")
        }) {
            "a script file"
        } else if lines.iter().take(4).any(|line| line.contains_str(" --> ")) {
            "subtitles"
        } else {
            return None;
        },
    )
}

/// Whether three cells of text or more stand over rows that open with a number.
fn has_heading(lines: &[&[u8]]) -> bool {
    let cells = lines[0].split_str("\t");
    !tsv::is_remark(lines[0])
        && cells.clone().count() > 2
        && !cells.clone().any(is_number)
        && most(&lines[1..], |line| is_number(split_word(line).0))
}

fn is_csv(line: &[u8]) -> bool {
    let has_columns = |separator| {
        let cells = line.split(|&byte| byte == separator);
        let cells = cells.map(|cell| cell.trim_with(|it| it == '"' || it == ' '));
        let count = cells.clone().count();
        count > 2 && separator == b',' || count > 1 && cells.clone().any(is_number)
    };
    // A time may have a decimal comma, and a name anything.
    !is_number(split_word(line).0) && !is_ctm(line) && b",;".iter().any(|&it| has_columns(it))
}

/// A sequence's number perhaps, then `|name values`.
fn is_cntk_text(line: &[u8]) -> bool {
    let (first, rest) = split_word(line);
    let stream = if is_whole(first) { rest } else { line };
    matches!(split_word(stream), ([b'|', _, ..], [_, ..]))
}

/// A key, a number of frames, then `class:length` runs.
fn is_frame_table(line: &[u8]) -> bool {
    let is_run = |word: &[u8]| {
        let parts = word.split_once_str(":");
        parts.is_some_and(|(class, length)| is_whole(class) && is_whole(length))
    };
    let mut runs = words(line).skip_while(|word| !is_run(word));
    let before: Vec<_> = words(line).take_while(|word| !is_run(word)).collect();
    let length = |run: &[u8]| real(run.split_once_str(":")?.1).filter(|_| is_run(run));
    // A line may have been cut where the head ends.
    matches!(before[..], [_, .., frames] if is_whole(frames)
        && (line.len() == HEAD_BYTES && runs.next().is_some()
            || runs.map(length).sum::<Option<f64>>().filter(|&sum| sum > 0.0) == real(frames)))
}
