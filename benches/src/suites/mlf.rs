//! Label files beside plain readers on `BufRead`, `split_ascii_whitespace` and `HashMap`.
//! An item is a byte of the files, or a frame that is gathered.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use logitkit::Xoshiro256PlusPlus;
use logitkit::mlf::{
    Conversion, Event, FrameLabels, Input, Output, OutputFormat, ReadOptions, Reader, Selection,
};
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use crate::corpus::Shape;
use crate::{Case, Role, Runner, timed};

/// Hands the cases of label files to `runner`.
pub fn run(runner: &mut dyn Runner) {
    for (name, shape, megabytes) in [
        ("states", Shape::States, 200),
        ("states", Shape::States, 2),
        ("states, CRLF", Shape::Crlf, 50),
        ("10,000 states", Shape::ManyStates, 50),
        ("words", Shape::Words, 50),
    ] {
        let input = format!("{name}, {megabytes} MB");
        runner.case("mlf frame labels", &input, &mut || {
            frame_labels(Corpus::new(shape, megabytes, None), 4.0, plain_mlf)
        });
        runner.case("mlf every field", &input, &mut || {
            every_field(
                Corpus::new(shape, megabytes, None),
                (megabytes == 200).then_some(2.0),
            )
        });
    }
    for (input, shape, megabytes, format, plain) in [
        (
            "CTM, states",
            Shape::States,
            20,
            OutputFormat::Ctm,
            plain_ctm as Plain,
        ),
        ("CTM, words", Shape::Words, 20, OutputFormat::Ctm, plain_ctm),
        (
            "TextGrid, one file",
            Shape::Recording,
            5,
            OutputFormat::TextGrid,
            plain_grids,
        ),
        (
            "TextGrid, 2,500 files",
            Shape::Words,
            1,
            OutputFormat::TextGrid,
            plain_grids,
        ),
    ] {
        runner.case("mlf frame labels", input, &mut || {
            frame_labels(Corpus::new(shape, megabytes, Some(format)), 1.0, plain)
        });
    }
    for (input, shape, megabytes) in [
        ("states, 2 MB", Shape::States, 2),
        ("states, 200 MB", Shape::States, 200),
        ("words, 50 MB", Shape::Words, 50),
    ] {
        runner.case("mlf gather", input, &mut || {
            gather(&Corpus::new(shape, megabytes, None))
        });
    }
}

struct Corpus {
    /// A file, or a folder of TextGrids.
    labels: PathBuf,
    states: PathBuf,
    _folder: TempDir,
}

impl Corpus {
    /// So many megabytes as an MLF, which is perhaps converted.
    fn new(shape: Shape, megabytes: usize, to: Option<OutputFormat>) -> Rc<Self> {
        let folder = tempfile::tempdir().unwrap();
        let [mlf, other, states] =
            ["labels.mlf", "other", "states.list"].map(|name| folder.path().join(name));
        shape
            .generate(megabytes * 1_000_000, &mlf, &states)
            .unwrap();
        if let Some(to) = to {
            let output = Output::Path(&other);
            Conversion::new(to)
                .run(Input::all([&mlf]), Selection::default(), output)
                .unwrap();
        }
        let corpus = Self {
            labels: if to.is_some() { other } else { mlf },
            states,
            _folder: folder,
        };
        // Or the kernel would be writing it back during the timings.
        File::open(&corpus.labels).unwrap().sync_all().unwrap();
        Rc::new(corpus)
    }

    fn files(&self) -> Vec<PathBuf> {
        match fs::read_dir(&self.labels) {
            Ok(files) => files.map(|file| file.unwrap().path()).collect(),
            Err(_) => vec![self.labels.clone()],
        }
    }

    fn load(&self) -> FrameLabels {
        FrameLabels::open(&self.labels, &self.states).unwrap()
    }
}

/// Calls `visit` on each line, with one buffer for all of them.
fn for_each_line(path: &Path, mut visit: impl FnMut(&str)) {
    let mut input = BufReader::with_capacity(128 << 10, File::open(path).unwrap());
    let mut line = String::new();
    while input.read_line(&mut line).unwrap() > 0 {
        visit(&line);
        line.clear();
    }
}

fn case<A: 'static, B: 'static>(
    corpus: Rc<Corpus>,
    target: Option<f64>,
    ours: fn(&Corpus) -> A,
    plain: impl Fn(&Corpus) -> B + 'static,
) -> Case<'static> {
    let files = corpus.files();
    let bytes: u64 = files
        .iter()
        .map(|file| file.metadata().unwrap().len())
        .sum();
    let mut case = Case::new(bytes as usize, target);
    let (first, second) = (corpus.clone(), corpus.clone());
    case.add(Role::Ours, "logitkit", move || timed(|| ours(&first)));
    case.add(Role::Peer, "plain reader", move || {
        let time = timed(|| plain(&second));
        // glibc tidies freed memory at the next large allocation, which would be in our turn.
        black_box(Vec::<u8>::with_capacity(1 << 16));
        time
    });
    let mut buffer = vec![0; 128 << 10];
    case.add(Role::Reference, "read() alone", move || {
        timed(|| {
            for path in &files {
                let mut file = File::open(path).unwrap();
                while file.read(&mut buffer).unwrap() > 0 {}
            }
        })
    });
    case
}

/// The class and length of each run, by key.
type Utterances = HashMap<String, Vec<(u32, u32)>>;

/// A reader that checks nothing, given the class of each name.
type Plain = fn(&Corpus, &HashMap<&str, u32>) -> Utterances;

fn frame_labels(corpus: Rc<Corpus>, target: f64, plain: Plain) -> Case<'static> {
    let plain = move |corpus: &Corpus| {
        let states = fs::read_to_string(&corpus.states).unwrap();
        plain(corpus, &states.lines().zip(0..).collect())
    };
    let (labels, expected) = (corpus.load(), plain(&corpus));
    assert_eq!(labels.len(), expected.len());
    for (key, runs) in expected {
        assert!(
            labels
                .get(key)
                .unwrap()
                .runs()
                .map(|run| (run.class, run.frames))
                .eq(runs)
        );
    }
    case(corpus, Some(target), Corpus::load, plain)
}

fn plain_mlf(corpus: &Corpus, ids: &HashMap<&str, u32>) -> Utterances {
    let mut utterances = HashMap::new();
    let (mut key, mut runs) = (String::new(), Vec::new());
    for_each_line(&corpus.labels, |line| {
        let mut fields = line.split_ascii_whitespace();
        let frame = |time: &str| ((time.parse::<u64>().unwrap() + 50_000) / 100_000) as u32;
        match fields.next().unwrap() {
            "#!MLF!#" => {}
            "." => {
                utterances.insert(std::mem::take(&mut key), runs.clone());
                runs.clear();
            }
            pattern if pattern.starts_with('"') => key = pattern[1..pattern.len() - 5].to_owned(),
            start => {
                let frames = frame(fields.next().unwrap()) - frame(start);
                runs.push((ids[fields.next().unwrap()], frames));
            }
        }
    });
    utterances
}

fn frame_at(seconds: f64) -> u32 {
    (seconds * 100.0 + 0.5) as u32
}

fn plain_ctm(corpus: &Corpus, ids: &HashMap<&str, u32>) -> Utterances {
    let mut utterances = HashMap::new();
    let (mut key, mut runs) = (String::new(), Vec::new());
    for_each_line(&corpus.labels, |line| {
        let mut fields = line.split_ascii_whitespace();
        let [this, _channel, start, duration, name] = [(); 5].map(|()| fields.next().unwrap());
        if this != key {
            utterances.extend((!runs.is_empty()).then(|| (std::mem::take(&mut key), runs.clone())));
            this.clone_into(&mut key);
            runs.clear();
        }
        let [start, duration] = [start, duration].map(|time| time.parse::<f64>().unwrap());
        runs.push((ids[name], frame_at(start + duration) - frame_at(start)));
    });
    utterances.insert(key, runs);
    utterances
}

/// It knows only the long form, with one tier.
fn plain_grids(corpus: &Corpus, ids: &HashMap<&str, u32>) -> Utterances {
    let read = |path: PathBuf| {
        let (mut start, mut end, mut runs) = (0, 0, Vec::new());
        for_each_line(&path, |line| {
            let line = line.trim_ascii();
            if let Some(time) = line.strip_prefix("xmin = ") {
                start = frame_at(time.parse().unwrap());
            } else if let Some(time) = line.strip_prefix("xmax = ") {
                end = frame_at(time.parse().unwrap());
            } else if let Some(text) = line.strip_prefix("text = ") {
                runs.push((ids[text.trim_matches('"')], end - start));
            }
        });
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), runs)
    };
    corpus.files().into_iter().map(read).collect()
}

/// The classes of frames drawn at random, beside a vector that has one for every frame.
fn gather(corpus: &Corpus) -> Case<'static> {
    const DRAWS: usize = 1 << 20;
    let labels = corpus.load();
    let flat: Vec<u32> = labels.iter().flat_map(|it| it.classes()).collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let frames: Rc<[u64]> = (0..DRAWS)
        .map(|_| rng.random_range(0..labels.total_frames()))
        .collect();
    let look_up = move |frames: &[u64], classes: &mut [u32]| {
        for (class, &frame) in classes.iter_mut().zip(frames) {
            *class = flat[frame as usize];
        }
    };
    let (mut found, mut expected) = (vec![0; DRAWS], vec![0; DRAWS]);
    labels.gather(&frames, &mut found).unwrap();
    look_up(&frames, &mut expected);
    assert!(found == expected);

    let (mut case, same) = (Case::new(DRAWS, Some(1.0 / 3.0)), frames.clone());
    case.add(Role::Ours, "logitkit", move || {
        timed(|| labels.gather(&frames, black_box(&mut found)))
    });
    case.add(Role::Peer, "flat vector", move || {
        timed(|| look_up(&same, black_box(&mut expected)))
    });
    case
}

/// A sum over each kind of field, so that none can go unread.
#[derive(Debug, Default, PartialEq)]
struct Sums {
    name_bytes: usize,
    ticks: f64,
    scores: f64,
}

fn every_field(corpus: Rc<Corpus>, target: Option<f64>) -> Case<'static> {
    assert_eq!(our_sums(&corpus), plain_sums(&corpus));
    case(corpus, target, our_sums, plain_sums)
}

fn our_sums(corpus: &Corpus) -> Sums {
    let mut sums = Sums::default();
    let mut reader = Reader::open(&corpus.labels, ReadOptions::default()).unwrap();
    while let Some(event) = reader.next_event().unwrap() {
        match event {
            Event::Entry { pattern } => sums.name_bytes += pattern.len(),
            Event::Label(label) => {
                sums.ticks += label.end.unwrap() - label.start.unwrap();
                for (name, score) in label.levels() {
                    sums.name_bytes += name.len();
                    sums.scores += score.unwrap_or(0.0);
                }
            }
            _ => {}
        }
    }
    sums
}

fn plain_sums(corpus: &Corpus) -> Sums {
    let mut sums = Sums::default();
    for_each_line(&corpus.labels, |line| {
        let mut fields = line.split_ascii_whitespace();
        match fields.next().unwrap() {
            "." | "#!MLF!#" => {}
            pattern if pattern.starts_with('"') => sums.name_bytes += pattern.len() - 2,
            start => {
                let end: u64 = fields.next().unwrap().parse().unwrap();
                sums.ticks += (end - start.parse::<u64>().unwrap()) as f64;
                while let Some(name) = fields.next() {
                    sums.name_bytes += name.len();
                    sums.scores += fields.next().map_or(0.0, |score| score.parse().unwrap());
                }
            }
        }
    });
    sums
}
