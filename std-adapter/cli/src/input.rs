//! Input files and standard input, with a progress bar when reading takes long.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use logitkit::mlf::Error;

const PATIENCE: Duration = Duration::from_millis(500);

/// Hidden at first, and always when standard error is not a terminal.
static PROGRESS: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

/// Runs `print` with the progress bar out of its way.
pub fn without_progress<T>(print: impl FnOnce() -> T) -> T {
    PROGRESS.suspend(print)
}

pub struct Input {
    source: Box<dyn Read>,
    may_show_progress: bool,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (source, length): (Box<dyn Read>, _) = if path == Path::new("-") {
            (Box::new(io::stdin()), None)
        } else {
            let file = File::open(path).map_err(|error| Error::from(error).in_file(path))?;
            let length = file.metadata().ok().filter(|metadata| metadata.is_file());
            (Box::new(file), length.map(|metadata| metadata.len()))
        };
        let template = match length {
            Some(_) => "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left",
            None => "{msg} {bytes}",
        };
        PROGRESS.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        PROGRESS.set_message(Self::name(path).display().to_string());
        PROGRESS.set_length(length.unwrap_or(0));
        PROGRESS.reset();
        Ok(Self {
            source,
            may_show_progress: true,
        })
    }

    /// What to call the input in messages.
    pub fn name(path: &Path) -> &Path {
        if path == Path::new("-") {
            Path::new("stdin")
        } else {
            path
        }
    }

    /// For when the results themselves are scrolling past on the terminal.
    pub fn hide_progress(&mut self) {
        self.may_show_progress = false;
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if self.may_show_progress && PROGRESS.elapsed() > PATIENCE {
            self.may_show_progress = false;
            PROGRESS.set_draw_target(ProgressDrawTarget::stderr());
        }
        PROGRESS.inc(count as u64);
        Ok(count)
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        PROGRESS.finish_and_clear();
        PROGRESS.set_draw_target(ProgressDrawTarget::hidden());
    }
}
