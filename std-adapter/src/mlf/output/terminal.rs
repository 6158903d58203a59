//! Keeps a file's control characters from steering a terminal.

use std::io::{self, IsTerminal, Write};

use crate::mlf::printable::printable_text;

/// `output`, which if it is a terminal is shown control characters as octal escapes.
pub fn guarded(output: impl Write + IsTerminal + 'static) -> Box<dyn Write> {
    match output.is_terminal() {
        true => Box::new(Guarded(output, Vec::new())),
        false => Box::new(output),
    }
}

/// Holds back the unfinished line, which may end within a character.
struct Guarded<W>(W, Vec<u8>);

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (lines, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1));
        if !lines.is_empty() {
            self.1.extend(lines);
            self.flush()?;
        }
        self.1.extend(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.write_all(printable_text(&self.1).as_bytes())?;
        self.1.clear();
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_escaped_however_the_bytes_arrive() {
        let mut terminal = Guarded(Vec::new(), Vec::new());
        for byte in "é\t\x1b[2J\u{9b}\r\nz".bytes() {
            terminal.write_all(&[byte]).unwrap();
        }
        terminal.flush().unwrap();
        assert_eq!(terminal.0, "é\t\\033[2J\\302\\233\\015\nz".as_bytes());
    }
}
