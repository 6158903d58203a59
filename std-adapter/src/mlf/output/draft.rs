//! Output that waits until it is complete.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use tempfile::SpooledTempFile;

/// Bytes in memory, or past a megabyte in a file that has no name. So however the process ends,
/// nothing of it stays behind.
#[derive(Debug)]
pub struct Draft {
    spool: BufWriter<SpooledTempFile>,
    length: u64,
}

impl Draft {
    pub fn new(folder: &Path) -> Self {
        Self {
            spool: BufWriter::with_capacity(
                128 << 10,
                tempfile::spooled_tempfile_in(1 << 20, folder),
            ),
            length: 0,
        }
    }

    pub fn len(&self) -> u64 {
        self.length
    }

    /// Copies a part. Nothing more may be written after that.
    pub fn copy(&mut self, part: Range<u64>, output: &mut impl Write) -> io::Result<()> {
        self.spool.seek(SeekFrom::Start(part.start))?;
        io::copy(
            &mut self.spool.get_mut().take(part.end - part.start),
            output,
        )
        .map(drop)
    }
}

impl Write for Draft {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.spool.write_all(bytes)?;
        self.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.spool.flush()
    }
}
