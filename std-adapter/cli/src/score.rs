//! `mlf score`.

use std::io::{self, Write};
use std::path::Path;
use std::slice;

use logitkit::mlf::{
    Alignment, Cause, Edit, Error, FrameOptions, Output, Scorecard, Scoring, printable,
};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::args::{ScoreArgs, state_list};
use crate::chart::{bars, padded, shown};
use crate::diagnostics::{count, note, tell_report};
use crate::input::label_files;

/// Where an alignment goes on to its next lines.
const LINE_WIDTH: usize = 100;
const KEYS_IN_A_NOTE: usize = 3;

pub fn run(args: &ScoreArgs) -> Result<(), Error> {
    if [&args.reference, &args.recognised] == [Path::new("-"); 2] {
        return Err(Cause::BadOption("only one side can be standard input").into());
    }
    let options = args.reading.options()?;
    let options = FrameOptions {
        states: state_list(args.states.as_deref(), options.read)?,
        ..options
    };
    let scoring = Scoring {
        ignore: args.ignore.iter().map(|name| name.clone().into()).collect(),
        same: args.same.clone(),
        keep_alignments: args.alignments,
    };
    let card = scoring.run(
        label_files(slice::from_ref(&args.reference), false),
        label_files(slice::from_ref(&args.recognised), false),
        args.reading.selection(&options),
    )?;
    tell_report(&card.reference_report, args.reading.encoding);
    tell_report(&card.recognised_report, args.reading.encoding);
    tell_pairing(&card);
    Output::Stdout.write(|output| {
        if args.json {
            return Ok(writeln!(output, "{}", as_json(&card, args))?);
        }
        for alignment in &card.alignments {
            write_alignment(output, alignment)?;
        }
        write_totals(output, &card)?;
        Ok(write_confusions(output, &card, args.top)?)
    })
}

fn tell_pairing(card: &Scorecard) {
    let missing = &card.unrecognised;
    if !missing.is_empty() {
        let first = missing.iter().take(KEYS_IN_A_NOTE);
        let mut keys: Vec<_> = first.map(|key| printable(key)).collect();
        keys.extend((missing.len() > KEYS_IN_A_NOTE).then(|| "…".into()));
        note(&format!(
            "left out {} that nothing was recognised for: {}",
            count(missing.len() as u64, "reference"),
            keys.join(", ")
        ));
    }
    if card.repeats > 0 {
        let repeats = count(card.repeats, "sentence");
        note(&format!(
            "counted {repeats} with an earlier one's reference"
        ));
    }
}

fn as_json(card: &Scorecard, args: &ScoreArgs) -> Value {
    let text = |name: &Vec<u8>| shown(name, true);
    let confusions = card.confusions.iter().take(args.top).map(|it| {
        json!({"reference": text(&it.reference), "recognised": text(&it.recognised), "count": it.count})
    });
    let counts = &card.counts;
    let mut object = json!({
        "hits": counts.hits,
        "deletions": counts.deletions,
        "substitutions": counts.substitutions,
        "insertions": counts.insertions,
        "labels": counts.labels(),
        "sentences": counts.sentences,
        "sentences_right": counts.sentences_right,
        "correct": counts.correct(),
        "accuracy": counts.accuracy(),
        "error_rate": counts.error_rate(),
        "unrecognised": card.unrecognised.len(),
        "confusions": Value::from_iter(confusions),
    });
    if args.alignments {
        let alignment = |Alignment { key, steps }: &Alignment| {
            let (reference, recognised): (Vec<_>, Vec<_>) = (steps.iter())
                .map(|step| (step.reference.as_ref(), step.recognised.as_ref()))
                .map(|(reference, recognised)| (reference.map(text), recognised.map(text)))
                .unzip();
            json!({"key": text(key), "reference": reference, "recognised": recognised})
        };
        object["alignments"] = card.alignments.iter().map(alignment).collect();
    }
    object
}

fn write_totals(output: &mut dyn Write, card: &Scorecard) -> io::Result<()> {
    let percent =
        |rate: Option<f64>| rate.map_or("none".into(), |it| format!("{:.2}%", 100.0 * it));
    let counts = &card.counts;
    let (right, share) = (counts.sentences_right, percent(counts.sentence_accuracy()));
    let mut lines = vec![
        ("error rate", percent(counts.error_rate())),
        ("correct", percent(counts.correct())),
        ("accuracy", percent(counts.accuracy())),
        ("labels", counts.labels().to_string()),
        ("hits", counts.hits.to_string()),
        ("substitutions", counts.substitutions.to_string()),
        ("deletions", counts.deletions.to_string()),
        ("insertions", counts.insertions.to_string()),
        (
            "sentences",
            format!("{right} of {} right ({share})", counts.sentences),
        ),
    ];
    if !card.unrecognised.is_empty() {
        let left_out = count(card.unrecognised.len() as u64, "reference");
        lines.push(("unrecognised", format!("{left_out}, not counted above")));
    }
    (lines.iter()).try_for_each(|(name, value)| writeln!(output, "{name:13}  {value}"))
}

fn write_confusions(output: &mut dyn Write, card: &Scorecard, top: usize) -> io::Result<()> {
    let commonest = card.confusions.iter().take(top);
    let widths = commonest.clone().map(|it| printable(&it.reference).width());
    let Some(width) = widths.max() else {
        return Ok(());
    };
    let rows = commonest.map(|it| {
        let reference = padded(&printable(&it.reference), width);
        let pair = format!("{reference} → {}", printable(&it.recognised));
        (pair, it.count)
    });
    writeln!(output, "\nreference → recognised")?;
    bars(output, &rows.collect::<Vec<_>>())
}

/// The two sides one above the other, with a letter under each error.
fn write_alignment(output: &mut dyn Write, alignment: &Alignment) -> io::Result<()> {
    const HEADS: [&str; 3] = ["  ref:", "  rec:", "      "];
    let mut blocks = vec![HEADS.map(String::from)];
    let mut used = HEADS[0].len();
    for step in &alignment.steps {
        let [reference, recognised] = [&step.reference, &step.recognised]
            .map(|name| name.as_deref().map_or("*".into(), printable));
        let mark = match step.edit {
            Edit::Hit => "",
            Edit::Substitution => "S",
            Edit::Deletion => "D",
            Edit::Insertion => "I",
        };
        let width = reference.width().max(recognised.width()).max(1);
        if used > HEADS[0].len() && used + 1 + width > LINE_WIDTH {
            blocks.push(HEADS.map(String::from));
            used = HEADS[0].len();
        }
        used += 1 + width;
        let lines = blocks.last_mut().into_iter().flatten();
        for (line, cell) in lines.zip([&reference, &recognised, mark]) {
            line.push(' ');
            line.push_str(&padded(cell, width));
        }
    }
    writeln!(output, "{}", printable(&alignment.key))?;
    for line in blocks.iter().flatten() {
        writeln!(output, "{}", line.trim_end_matches(' '))?;
    }
    writeln!(output)
}
