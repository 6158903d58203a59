//! Seeded properties over awkward names and damaged files.

use std::io::Read;

use logitkit::Xoshiro256PlusPlus;
use logitkit::mlf::*;
use logitkit::rand_core::{Rng, SeedableRng};

use crate::support::*;

const PIECES: &[&[u8]] = &[
    b"a",
    b"b",
    b"0",
    b"17",
    b"-",
    b"e5",
    b".",
    b"///",
    b" ",
    b"\t",
    b"'",
    b"\"",
    b"\\",
    b"\\101",
    b"*/",
    b".lab",
    b"->",
    b" => ",
    b"#!MLF!#",
    b"\xef\xbb\xbf",
    b"\xff",
    b"\n",
    b"\r",
    b"\r\n",
    b"a_name_that_is_longer_than_two_vectors_are_wide",
];

struct Random(Xoshiro256PlusPlus);

impl Random {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn several<T>(&mut self, most: usize, make: fn(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    fn name(&mut self) -> Vec<u8> {
        self.several(3, |random| PIECES[random.below(PIECES.len())])
            .concat()
    }

    fn score(&mut self) -> Option<f64> {
        match self.below(5) {
            0 => None,
            1 => Some(self.below(1 << 30) as f64),
            2 => Some(self.below(1 << 30) as f64 / -1e6),
            3 => Some([f64::NEG_INFINITY, f64::MAX, 5e-324, -0.0, 1e16, 9.3e18][self.below(6)]),
            _ => Some(f64::from_bits(self.0.next_u64())).filter(|score| !score.is_nan()),
        }
    }

    fn time(&mut self) -> Option<f64> {
        self.score().map(f64::abs).filter(|time| time.is_finite())
    }

    fn label(&mut self) -> Label {
        let levels = self.several(2, |random| Level {
            name: random.name(),
            score: random.score(),
        });
        Label {
            start: self.time(),
            end: self.time(),
            name: self.name(),
            score: self.score(),
            levels,
        }
    }

    fn definition(&mut self) -> Definition {
        if self.below(5) == 0 {
            let search = [Search::BaseName, Search::Subdirectories][self.below(2)];
            return Definition::Directive(Directive {
                pattern: self.name(),
                search,
                directory: self.name(),
            });
        }
        let mut entry = Entry::new(self.name(), self.several(4, Self::label));
        entry
            .alternatives
            .extend(self.several(2, |random| random.several(2, Self::label)));
        Definition::Entry(entry)
    }

    /// A file, and the definitions that could be written to it.
    fn file(&mut self) -> (Vec<u8>, Vec<Definition>) {
        let writer = Writer::new(Vec::new()).unwrap();
        let mut writer = if self.below(2) == 0 {
            writer
        } else {
            writer.ascii_only()
        };
        let mut definitions = self.several(5, Self::definition);
        definitions.retain(|definition| writer.write(definition).is_ok());
        (writer.finish().unwrap(), definitions)
    }

    fn damage(&mut self, text: &mut Vec<u8>) {
        for _ in 0..self.below(4) {
            let at = self.below(text.len() + 1);
            let end = text.len().min(at + self.below(4));
            text.splice(
                at..end,
                if self.below(20) == 0 {
                    vec![0]
                } else {
                    self.name()
                },
            );
        }
    }
}

#[test]
fn what_is_written_reads_back_equal() {
    let mut written = 0;
    for seed in 0..3000 {
        let (text, definitions) = Random::new(seed).file();
        let options = ReadOptions {
            time_unit: Some(TimeUnit::Ticks),
            ..ReadOptions::default()
        };
        let read: Result<Vec<_>, _> = Reader::new(&text[..], "", options).collect();
        assert_eq!(read.unwrap(), definitions, "seed {seed}");
        written += definitions.len();
    }
    assert!(
        written > 5000,
        "only {written} definitions could be written"
    );
}

#[test]
fn results_do_not_depend_on_where_the_buffer_ends() {
    fn everything(input: impl Read) -> Vec<String> {
        let options = ReadOptions {
            max_line_bytes: 700,
            ..ReadOptions::default()
        };
        Reader::new(input, "", options)
            .detect_time_unit()
            .map(|item| format!("{item:?}"))
            .collect()
    }
    for seed in 0..1500 {
        let mut random = Random::new(seed);
        let mut text = if seed % 3 == 0 {
            wrap("0 5 a 0\r\n5 9 'b' 1")
        } else {
            Vec::new()
        };
        text.extend(random.file().0);
        random.damage(&mut text);
        if seed % 7 == 0 {
            text = utf16(&String::from_utf8_lossy(&text), u16::to_be_bytes);
        }
        let expected = everything(&text[..]);
        assert_eq!(everything(Trickle(&text, || 1)), expected, "seed {seed}");
        assert_eq!(
            everything(Trickle(&text, || random.below(90))),
            expected,
            "seed {seed}"
        );
    }
}

#[test]
fn frames_equal_a_frame_by_frame_search_of_the_labels() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let (mut labels, mut text, mut time) = (Vec::new(), String::new(), 0);
        for _ in 0..=random.below(30) {
            let start = time + random.below(2) * random.below(9) * 25_000;
            time = start + random.below(20) * 25_000;
            let class = random.below(2);
            labels.push((
                (start + 50_000) / 100_000..(time + 50_000) / 100_000,
                class as u32,
            ));
            text += &format!("{start} {time} {} -1.5\r\n", ["a", "b"][class]);
        }
        let class_at = |frame| {
            labels
                .iter()
                .find(|(frames, _)| frames.contains(&frame))
                .map_or(2, |label| label.1)
        };
        let expected: Vec<_> = (0..(time + 50_000) / 100_000).map(class_at).collect();

        let options = FrameOptions {
            fill_gaps: Some(2),
            drop_short: true,
            ..abc()
        };
        let loaded = FrameLabels::read(
            Trickle(text.as_bytes(), || random.below(50)),
            "a.lab",
            &options,
        );
        let classes = loaded.map_or(Vec::new(), |labels| {
            labels.get("a").unwrap().classes().collect()
        });
        assert_eq!(classes, expected, "seed {seed}");
    }
}

#[cfg(feature = "arbitrary")]
#[test]
fn arbitrary_options_never_panic_a_load() {
    let mut loaded = 0;
    for seed in 0..2000 {
        let mut random = Random::new(seed);
        let bytes: Vec<u8> = (0..80)
            .map(|_| [0, 0, 0, 1, random.below(256) as u8][random.below(5)])
            .collect();
        let Ok(mut options) = arbitrary::Unstructured::new(&bytes).arbitrary::<FrameOptions>()
        else {
            continue;
        };
        options.level %= 2;
        loaded += usize::from(load(wrap("0 5 a 0 b 1\n5 9 b 1"), &options).is_ok());
    }
    assert!(loaded > 0);
}

/// Runs of tidy lines take a short cut, which a leading blank rules out.
#[test]
fn tidy_lines_give_what_indented_lines_give() {
    let names = [
        "a",
        "b",
        "c",
        "é",
        "exactly_16_bytes",
        "exactly_16_bytes_",
        "a\x0e",
        "a\x0cb",
        "'a'",
        "\\141",
        "unknown",
        "",
    ];
    let states = StateList::from_names(&names[..10]).unwrap();
    let mut loaded = 0;
    for seed in 0..3000 {
        let mut random = Random::new(seed);
        let (blank, ending) = (
            [" ", "\t"][random.below(9) / 8],
            ["\n", "\r\n", "\r"][random.below(3)],
        );
        let (scale, time_unit) = [
            (50_000, None),
            (50_000_000_000, None),
            (1, Some(TimeUnit::Frames)),
            (1, Some(TimeUnit::Seconds)),
        ][random.below(4)];
        let (mut lines, mut time) = (Vec::new(), 0);
        for _ in 0..random.below(300) {
            let odd = random.below(1500);
            let start = time + u64::from(odd == 0) + 3 * scale * u64::from(odd == 1);
            time = if odd == 2 {
                start.saturating_sub(scale)
            } else {
                start + scale * random.below(9) as u64
            };
            let name = names[random.below(if odd < 9 {
                names.len()
            } else {
                8 + seed as usize % 3
            })];
            let tail = if odd < 20 {
                String::new()
            } else {
                format!(
                    "{blank}{}{blank}{}",
                    random.below(9),
                    "x".repeat(random.below(12).pow(2))
                )
            };
            lines.push(format!(
                "{start}{blank}{time}{blank}{name}{tail}{}",
                if odd % 200 == 3 { "\r\n" } else { ending }
            ));
        }
        let options = FrameOptions {
            states: (random.below(4) > 0).then(|| states.clone()),
            dimension: (random.below(20) == 0).then_some(9),
            drop_short: random.below(4) > 0,
            fill_gaps: (random.below(2) > 0).then_some(1),
            read: ReadOptions {
                time_unit,
                max_entry_bytes: 1 << 40,
                ..ReadOptions::default()
            },
            ..FrameOptions::default()
        };
        let mut outcome = |indent: &str| {
            let text = wrap(
                lines
                    .iter()
                    .map(|line| format!("{indent}{line}"))
                    .collect::<String>(),
            );
            let labels = FrameLabels::read(Trickle(&text, || random.below(9000)), "", &options);
            labels
                .map(|labels| (rows(&labels), labels.report().dropped))
                .map_err(|error| fault(&error))
        };
        let tidy = outcome("");
        assert_eq!(tidy, outcome(" "), "seed {seed}");
        loaded += usize::from(tidy.is_ok());
    }
    assert!((500..2500).contains(&loaded), "{loaded} of 3000 loaded");
}

#[test]
fn scores_equal_what_the_standard_library_parses() {
    let mut random = Random::new(1);
    for _ in 0..3000 {
        let mut digits = |count: usize| -> String {
            (0..count)
                .map(|_| char::from(b'0' + random.below(10) as u8))
                .collect()
        };
        let (whole, fraction) = (digits(11), digits(7));
        let sign = ["", "-", "+"][random.below(3)];
        let point = [".", ".", ".", "e", "-", ".."][random.below(6)];
        let score = format!(
            "{sign}{}{point}{}",
            &whole[random.below(11)..],
            &fraction[random.below(3)..]
        );
        let expected = score.parse::<f64>().ok();
        assert_eq!(
            label(format!("a {score}")).score.map(f64::to_bits),
            expected.map(f64::to_bits),
            "{score}"
        );
    }
}
