//! The scores that the kernels are timed on.

use std::fmt;
use std::ops::Range;

use logitkit::Xoshiro256PlusPlus;
use num_traits::AsPrimitive;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use crate::checks::Precision;
use crate::data;

/// A type that scores can be generated in.
pub trait Generated: Copy + Default + 'static {
    fn from_f64(score: f64) -> Self;
}

impl<T: Copy + Default + 'static> Generated for T
where
    f64: AsPrimitive<T>,
{
    fn from_f64(score: f64) -> Self {
        score.as_()
    }
}

/// A float that ours, the oracle and the plain loops all take.
pub trait Float: Generated + Precision + num_traits::Float {}
impl Float for f32 {}
impl Float for f64 {}

/// How the scores are spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    /// Normal, with a standard deviation of 3.
    Ordinary,
    /// Half of them -inf.
    Masked,
    /// A standard deviation of 25.
    Wide,
    Ascending,
    /// The first so many of every so many ascend, and the others are 0.
    Rising(usize, usize),
    /// A file of model outputs under `LOGITKIT_DATA`.
    Real(&'static str),
}

impl Spread {
    /// Those that slow a careless kernel.
    pub const HARD: [Self; 3] = [Self::Masked, Self::Wide, Self::Ascending];
}

/// So many scores of [`Spread::Ordinary`].
pub fn ordinary(len: usize) -> impl Iterator<Item = f32> {
    Input::row(len).scores().into_iter().take(len)
}

/// Rows of scores, and whether one call takes them all.
#[derive(Clone, Copy)]
pub struct Input {
    pub width: usize,
    pub matrix: bool,
    pub spread: Spread,
}

impl Input {
    pub fn row(width: usize) -> Self {
        Self {
            width,
            matrix: false,
            spread: Spread::Ordinary,
        }
    }

    pub fn matrix(width: usize) -> Self {
        Self {
            matrix: true,
            ..Self::row(width)
        }
    }

    /// Matrices of those widths, then single rows of those lengths.
    pub fn shapes(widths: &[usize], lengths: &[usize]) -> Vec<Self> {
        let matrices = widths.iter().copied().map(Self::matrix);
        matrices
            .chain(lengths.iter().copied().map(Self::row))
            .collect()
    }

    pub fn with(self, spread: Spread) -> Self {
        Self { spread, ..self }
    }

    /// The real inputs, if their folder is given.
    pub fn real() -> impl Iterator<Item = Self> {
        let inputs = [
            Self::matrix(10).with(Spread::Real(data::MARGINS)),
            Self::row(50_257).with(Spread::Real(data::LOGITS)),
        ];
        inputs
            .into_iter()
            .filter(|_| data::scores(data::MARGINS).is_some())
    }

    /// From one row's start to the next. Single rows lie apart, as separate buffers would.
    fn stride(self) -> usize {
        if self.matrix {
            self.width
        } else {
            self.width.next_multiple_of(4) + 20
        }
    }

    /// Enough rows for a run to outlast the clock's error.
    pub fn rows(self) -> usize {
        match self.spread {
            Spread::Real(_) if self.matrix => 1797,
            _ if self.matrix => (32_768 / self.width).max(4),
            _ => (6000 / self.stride()).max(1),
        }
    }

    pub fn items(self) -> usize {
        self.rows() * self.width
    }

    /// Where each run of `together` rows lies among the scores.
    pub fn spans(self, together: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        let (step, len) = (together * self.stride(), together * self.width);
        (0..self.rows() / together).map(move |run| run * step..run * step + len)
    }

    pub fn scores<T: Generated>(self) -> Vec<T> {
        let len = self.rows() * self.stride();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(len as u64);
        let normal = |rng: &mut Xoshiro256PlusPlus| rng.sample::<f64, _>(StandardNormal);
        let real = if let Spread::Real(name) = self.spread {
            data::scores(name).unwrap_or_default()
        } else {
            Vec::new()
        };
        let scores = (0..len).map(|index| match (self.spread, index % self.stride()) {
            (Spread::Masked, 1..) if rng.random() => f64::NEG_INFINITY,
            (Spread::Ordinary | Spread::Masked, _) => 3.0 * normal(&mut rng),
            (Spread::Wide, _) => 25.0 * normal(&mut rng),
            (Spread::Ascending, column) => 20.0 * column as f64 / self.width as f64,
            (Spread::Rising(some, of), column) if column % of < some => column as f64,
            (Spread::Rising(..), _) => 0.0,
            (Spread::Real(_), _) => real[index].into(),
        });
        scores.map(T::from_f64).collect()
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of {}",
            if self.matrix { "rows" } else { "one row" },
            self.width
        )?;
        f.write_str(match self.spread {
            Spread::Ordinary => "",
            Spread::Masked => ", masked",
            Spread::Wide => ", spread",
            Spread::Ascending => ", ascending",
            Spread::Rising(some, of) => return write!(f, ", {some} of each {of} rising"),
            Spread::Real(_) => ", real",
        })
    }
}
