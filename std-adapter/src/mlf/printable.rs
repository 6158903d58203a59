//! Text from a file, made safe to show on a terminal.

use std::path::Path;

use bstr::ByteSlice;

/// A name as it can be shown on a terminal: cut to 200 characters, with control characters and
/// bytes that are not UTF-8 as octal escapes.
pub fn printable(name: &[u8]) -> String {
    match name.char_indices().nth(200) {
        Some((cut, ..)) => escape_controls(&name[..cut], &[]) + "…",
        None => escape_controls(name, &[]),
    }
}

/// A path as [`printable`] shows a name, but whole.
pub fn printable_path(path: &Path) -> String {
    escape_controls(path.as_os_str().as_encoded_bytes(), &[])
}

/// A line, or several, as [`printable`] shows a name, but whole and with tabs and line feeds kept.
pub fn printable_text(text: &[u8]) -> String {
    escape_controls(text, &['\t', '\n'])
}

/// `path:line`, or the path alone for line 0.
pub(super) fn printable_place(path: &Path, line: u64) -> String {
    match line {
        0 => printable_path(path),
        _ => format!("{}:{line}", printable_path(path)),
    }
}

fn escape_controls(text: &[u8], kept: &[char]) -> String {
    let mut shown = String::new();
    for (start, end, character) in text.char_indices() {
        let bytes = &text[start..end];
        if character.is_control() && !kept.contains(&character) || !bytes.is_utf8() {
            shown.extend(bytes.iter().map(|byte| format!("\\{byte:03o}")));
        } else {
            shown.push(character);
        }
    }
    shown
}
