//! Generated label files, shaped like the forced alignments of the AN4 corpus.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use clap::ValueEnum;
use logitkit::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// What kind of file to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Shape {
    /// 132 states, three a phone. A phone's first line also names its model, and perhaps a word.
    States,
    /// The same with CRLF line endings.
    Crlf,
    /// The same with 10,000 states.
    ManyStates,
    /// A word and a score a line, a dozen lines an entry, from 5,000 words.
    Words,
    /// The same words, all in one entry.
    Recording,
}

const PHONES: [&str; 11] = ["ah", "b", "eh", "f", "iy", "n", "ow", "s", "t", "th", "uw"];

impl Shape {
    fn names(self) -> Vec<String> {
        let state = |id: usize| format!("{}_s{}_{}", PHONES[id / 3 % 11], 2 + id % 3, 1 + id / 33);
        let word = |id: usize| {
            let digits = id.to_string().into_bytes();
            let syllables = digits.iter().map(|digit| PHONES[usize::from(digit - b'0')]);
            syllables.collect::<String>().to_uppercase()
        };
        match self {
            Self::States | Self::Crlf => (0..132).map(state).collect(),
            Self::ManyStates => (0..10_000).map(state).collect(),
            Self::Words | Self::Recording => (0..5000).map(word).collect(),
        }
    }

    /// Writes at least `bytes` of labels to `mlf`, and their state list to `states`.
    pub fn generate(self, bytes: usize, mlf: &Path, states: &Path) -> io::Result<()> {
        let names = self.names();
        fs::write(states, names.join("\n"))?;
        // Large writes leave the file in the page cache as reading it from a disk would.
        let mut output = BufWriter::with_capacity(4 << 20, File::create(mlf)?);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut text, mut written) = (String::from("#!MLF!#\n"), 0);
        for number in 0.. {
            text += &format!("\"An4/{0}/{0}/cen{number}-mgah-b.lab\"\n", number % 997);
            self.push_labels(&mut text, bytes, &names, &mut rng);
            text += ".\n";
            if self == Self::Crlf {
                text = text.replace('\n', "\r\n");
            }
            output.write_all(text.as_bytes())?;
            written += text.len();
            text.clear();
            if written >= bytes {
                break;
            }
        }
        output.flush()
    }

    fn push_labels(
        self,
        text: &mut String,
        bytes: usize,
        names: &[String],
        rng: &mut Xoshiro256PlusPlus,
    ) {
        let (units, lines_each, longest) = match self {
            Self::Words => (rng.random_range(3..22), 1, 60_u32),
            Self::Recording => (bytes / 30, 1, 60),
            _ => (rng.random_range(4..34), 3, 9),
        };
        let mut start = 0_u64;
        for _ in 0..units {
            let first = rng.random_range(0..names.len() / lines_each) * lines_each;
            for (line, name) in names[first..first + lines_each].iter().enumerate() {
                let end = start + u64::from(rng.random_range(1..longest)) * 100_000;
                *text += &format!("{start} {end} {name} {:.6}", rng.random_range(-60.0..90.0));
                if line == 0 && lines_each > 1 {
                    let [left, phone, right] = [(); 3].map(|()| PHONES[rng.random_range(0..11)]);
                    *text += &format!(
                        " {left}-{phone}+{right} {:.6}",
                        rng.random_range(-90.0..300.0)
                    );
                    *text += ["", "", "", "", " M", " SEVENTY"][rng.random_range(0..6)];
                }
                text.push('\n');
                start = end;
            }
        }
    }
}
