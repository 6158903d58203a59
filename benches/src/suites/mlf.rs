//! Label files beside plain readers on `BufRead`, `split_ascii_whitespace` and `HashMap`.
//! An item is a byte of the file.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::rc::Rc;

use logitkit::mlf::{Event, FrameLabels, ReadOptions, Reader};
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
        let target = |ratio| (megabytes == 200).then_some(ratio);
        runner.case("mlf frame labels", &input, &mut || {
            frame_labels(Corpus::new(shape, megabytes), target(4.0))
        });
        runner.case("mlf every field", &input, &mut || {
            every_field(Corpus::new(shape, megabytes), target(2.0))
        });
    }
}

struct Corpus {
    mlf: PathBuf,
    states: PathBuf,
    _folder: TempDir,
}

impl Corpus {
    fn new(shape: Shape, megabytes: usize) -> Rc<Self> {
        let folder = tempfile::tempdir().unwrap();
        let [mlf, states] = ["labels.mlf", "states.list"].map(|name| folder.path().join(name));
        shape
            .generate(megabytes * 1_000_000, &mlf, &states)
            .unwrap();
        // Or the kernel would be writing it back during the timings.
        File::open(&mlf).unwrap().sync_all().unwrap();
        Rc::new(Self {
            mlf,
            states,
            _folder: folder,
        })
    }

    /// Calls `visit` on each line after the header, with one buffer for all of them.
    fn for_each_line(&self, mut visit: impl FnMut(&str)) {
        let mut input = BufReader::with_capacity(128 << 10, File::open(&self.mlf).unwrap());
        let mut line = String::new();
        input.read_line(&mut line).unwrap();
        line.clear();
        while input.read_line(&mut line).unwrap() > 0 {
            visit(&line);
            line.clear();
        }
    }
}

fn case<A: 'static, B: 'static>(
    corpus: Rc<Corpus>,
    target: Option<f64>,
    ours: fn(&Corpus) -> A,
    plain: fn(&Corpus) -> B,
) -> Case<'static> {
    let mut case = Case::new(fs::metadata(&corpus.mlf).unwrap().len() as usize, target);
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
        let mut file = File::open(&corpus.mlf).unwrap();
        timed(|| while file.read(&mut buffer).unwrap() > 0 {})
    });
    case
}

fn frame_labels(corpus: Rc<Corpus>, target: Option<f64>) -> Case<'static> {
    let ours = |corpus: &Corpus| FrameLabels::open(&corpus.mlf, &corpus.states).unwrap();
    let (labels, expected) = (ours(&corpus), plain_frame_labels(&corpus));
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
    case(corpus, target, ours, plain_frame_labels)
}

/// The class and length of each run, by key. It checks nothing.
fn plain_frame_labels(corpus: &Corpus) -> HashMap<String, Vec<(u32, u32)>> {
    let states = fs::read_to_string(&corpus.states).unwrap();
    let ids: HashMap<&str, u32> = states.lines().zip(0..).collect();
    let mut utterances = HashMap::new();
    let (mut key, mut runs) = (String::new(), Vec::new());
    corpus.for_each_line(|line| {
        let mut fields = line.split_ascii_whitespace();
        let frame = |time: &str| ((time.parse::<u64>().unwrap() + 50_000) / 100_000) as u32;
        match fields.next().unwrap() {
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
    let mut reader = Reader::open(&corpus.mlf, ReadOptions::default()).unwrap();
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
    corpus.for_each_line(|line| {
        let mut fields = line.split_ascii_whitespace();
        match fields.next().unwrap() {
            "." => {}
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
