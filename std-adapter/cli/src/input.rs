//! Input files and standard input, with a progress bar when reading takes long.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use logitkit::mlf::{Contents, Error, Input, printable_path};

const PATIENCE: Duration = Duration::from_millis(500);

/// Hidden at first, and always when standard error is not a terminal.
static PROGRESS: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

type Bytes = Box<dyn Read>;

/// Runs `print` with the progress bar out of its way.
pub fn without_progress<T>(print: impl FnOnce() -> T) -> T {
    PROGRESS.suspend(print)
}

/// The label files that `paths` stand for. No bar is shown where the results themselves are
/// `scrolling` past on the terminal.
pub fn label_files(
    paths: &[PathBuf],
    scrolling: bool,
) -> impl Iterator<Item = Result<Input<Bytes>, Error>> {
    let bar = Bar((!scrolling).then(|| Instant::now() + PATIENCE));
    paths
        .iter()
        .flat_map(move |path| -> Box<dyn Iterator<Item = _>> {
            let due = bar.due();
            match stdin(path) {
                Some(input) => Box::new([Ok(watch(input, None, due))].into_iter()),
                None => Box::new(Input::all([path]).map(move |input| {
                    let input = input?;
                    let metadata = input.path().metadata().ok().filter(|it| it.is_file());
                    Ok(watch(input, metadata.map(|it| it.len()), due))
                })),
            }
        })
}

/// Hands `read` a state list or a script file, and its name.
pub fn side_file<T>(
    path: &Path,
    read: impl FnOnce(Contents<Bytes>, &Path) -> Result<T, Error>,
) -> Result<T, Error> {
    let input = match stdin(path) {
        Some(input) => input.map(|it| Box::new(it) as Bytes),
        None => Input::<File>::open(path)?.map(|it| Box::new(it) as Bytes),
    };
    let name = input.path().to_owned();
    read(input.contents(), &name)
}

fn stdin(path: &Path) -> Option<Input<io::Stdin>> {
    (path == Path::new("-")).then(|| Input::new(io::stdin(), "stdin"))
}

/// When the bar is to appear. It goes when this is dropped.
struct Bar(Option<Instant>);

impl Bar {
    fn due(&self) -> Option<Instant> {
        self.0
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        PROGRESS.finish_and_clear();
        PROGRESS.set_draw_target(ProgressDrawTarget::hidden());
    }
}

fn watch(
    input: Input<impl Read + 'static>,
    length: Option<u64>,
    due: Option<Instant>,
) -> Input<Bytes> {
    let name = printable_path(input.path());
    input.map(|bytes| {
        Box::new(Watched {
            bytes,
            name,
            length,
            position: 0,
            due,
        }) as Bytes
    })
}

struct Watched<R> {
    bytes: R,
    name: String,
    length: Option<u64>,
    position: u64,
    /// `None` once this input has the bar, or if it is never to have it.
    due: Option<Instant>,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.position += count as u64;
        if self.due.take_if(|due| Instant::now() > *due).is_some() {
            let template = match self.length {
                Some(_) => "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left",
                None => "{msg} {bytes}",
            };
            PROGRESS
                .set_style(ProgressStyle::with_template(template).expect("the template is valid"));
            PROGRESS.set_message(std::mem::take(&mut self.name));
            PROGRESS.set_length(self.length.unwrap_or(0));
            if PROGRESS.is_hidden() {
                PROGRESS.set_draw_target(ProgressDrawTarget::stderr());
            }
        }
        PROGRESS.set_position(self.position);
        Ok(count)
    }
}
