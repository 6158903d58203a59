//! JSON Lines: an object an entry. It is written for other programs, and not read.

use std::io::{self, Write};

use crate::mlf::stream::label_line::LabelLine;
use crate::mlf::stream::tape::Tape;
use crate::mlf::text::number::push_whole;

/// The pattern and the names are UTF-8, and the scores finite.
pub fn write(pattern: &[u8], tape: &Tape, output: &mut impl Write) -> io::Result<()> {
    let mut text = br#"{"pattern":"#.to_vec();
    push_string(&mut text, pattern);
    text.extend(br#","alternatives":["#);
    for (index, labels) in tape.alternatives().enumerate() {
        text.extend(if index == 0 { &b"["[..] } else { b",[" });
        for (index, line) in labels.enumerate() {
            text.extend((index > 0).then_some(b','));
            push_label(&mut text, &line);
            output.write_all(&text)?;
            text.clear();
        }
        text.push(b']');
    }
    text.extend(b"]}\n");
    output.write_all(&text)
}

fn push_label(text: &mut Vec<u8>, line: &LabelLine<'_>) {
    let mut levels = line.levels().peekable();
    let score = levels.next().and_then(|(_, score)| score);
    open_level(text, line.name());
    push_time(text, br#","start":"#, line.start);
    push_time(text, br#","end":"#, line.end);
    push_score(text, score);
    text.extend(levels.peek().map_or(&b""[..], |_| br#","levels":["#));
    while let Some((name, score)) = levels.next() {
        open_level(text, name);
        push_score(text, score);
        text.extend(levels.peek().map_or(b"}]", |_| b"},"));
    }
    text.push(b'}');
}

fn open_level(text: &mut Vec<u8>, name: &[u8]) {
    text.extend(br#"{"name":"#);
    push_string(text, name);
}

fn push_string(text: &mut Vec<u8>, string: &[u8]) {
    text.push(b'"');
    v_jsonescape::escape_bytes(&String::from_utf8_lossy(string), text);
    text.push(b'"');
}

/// An integer where it can be.
fn push_time(text: &mut Vec<u8>, field: &[u8], ticks: Option<f64>) {
    let Some(ticks) = ticks else { return };
    text.extend(field);
    match ticks as i64 {
        whole if whole as f64 == ticks => push_whole(text, whole),
        _ => text.extend(zmij::Buffer::new().format(ticks).bytes()),
    }
}

fn push_score(text: &mut Vec<u8>, score: Option<f64>) {
    if let Some(score) = score {
        text.extend(br#","score":"#);
        text.extend(zmij::Buffer::new().format(score).bytes());
    }
}
