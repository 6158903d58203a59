//! Names and their counts as a bar chart.

use std::io::{self, Write};

use logitkit::mlf::printable;
use unicode_width::UnicodeWidthStr;

const LONGEST_BAR: u64 = 40;

/// A name for a terminal, or for JSON, which has escapes of its own.
pub fn shown(name: &[u8], is_json: bool) -> String {
    match str::from_utf8(name) {
        Ok(text) if is_json => text.to_owned(),
        _ => printable(name),
    }
}

/// `text`, and spaces up to `width` columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// Writes a line for each row. The largest count comes first.
pub fn bars(output: &mut dyn Write, rows: &[(String, u64)]) -> io::Result<()> {
    let Some(&(_, largest)) = rows.first() else {
        return Ok(());
    };
    let name_width = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    let count_width = largest.to_string().len();
    for (name, count) in rows {
        let name = padded(name, name_width);
        let bar = "█".repeat((count * LONGEST_BAR).div_ceil(largest) as usize);
        writeln!(output, "{name}  {count:count_width$}  {bar}")?;
    }
    Ok(())
}
