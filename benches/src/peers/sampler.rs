//! The usual ways to draw from logits, at temperature 1, on any rival's softmax.

use std::ops::Range;

use logitkit::{SamplingOptions, Xoshiro256PlusPlus};
use logitkit_rten_softmax::InstructionSet;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;

use super::{Ranked, Softmax, heap_top_k, plain};

/// How a sampler finds the logits that survive, and draws among them.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// No filter: walks the probabilities as far as the drawn one.
    RunningSum,
    /// No filter: rand's table of cumulative weights.
    WeightedIndex,
    /// Top-k or top-p: sorts every logit.
    Sort,
    /// Top-k by `select_nth_unstable`.
    Select,
    /// Top-k by a threshold and a heap.
    Heap,
    /// Top-p alone: sorts only the probabilities that are large enough to survive.
    Cutoff,
    /// Min-p alone: keeps the logits that are near enough to the best, and sorts nothing.
    Floor,
}

impl Method {
    /// Those that can apply `options` to `width` logits.
    pub fn all(options: SamplingOptions, width: usize) -> Vec<Self> {
        let top_k = (1..width).contains(&options.top_k);
        match (top_k, options.top_p < 1.0, options.min_p > 0.0) {
            (false, false, false) => vec![Self::RunningSum, Self::WeightedIndex],
            (true, _, false) => vec![Self::Sort, Self::Select, Self::Heap],
            (false, true, false) => vec![Self::Sort, Self::Cutoff],
            (false, false, true) => vec![Self::Floor],
            _ => panic!("no peer combines min-p with another filter"),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::RunningSum => "running sum",
            Self::WeightedIndex => "WeightedIndex",
            Self::Sort => "sort",
            Self::Select => "select",
            Self::Heap => "heap",
            Self::Cutoff => "cutoff",
            Self::Floor => "floor",
        }
    }
}

/// A rival sampler. It reuses its memory from draw to draw.
pub struct Sampler {
    instructions: InstructionSet,
    softmax: Softmax,
    method: Method,
    options: SamplingOptions,
    /// The candidates.
    keys: Vec<u64>,
}

impl Sampler {
    pub fn new(
        instructions: InstructionSet,
        softmax: Softmax,
        method: Method,
        options: SamplingOptions,
    ) -> Self {
        Self {
            instructions,
            softmax,
            method,
            options,
            keys: Vec::new(),
        }
    }

    /// Draws an index of the row, which it overwrites.
    pub fn draw(
        &mut self,
        all: &mut [f32],
        row: Range<usize>,
        rng: &mut Xoshiro256PlusPlus,
    ) -> usize {
        let softmax_first = matches!(
            self.method,
            Method::RunningSum | Method::WeightedIndex | Method::Cutoff
        );
        if softmax_first {
            self.softmax.in_place(all, row.clone());
        }
        match self.method {
            Method::RunningSum => return walk(&all[row], rng.random()),
            Method::WeightedIndex => return rng.sample(WeightedIndex::new(&all[row]).unwrap()),
            _ => self.find_candidates(&all[row.clone()]),
        }
        let candidates = row.start..row.start + self.keys.len();
        for (score, &key) in all[candidates.clone()].iter_mut().zip(&self.keys) {
            *score = f32::score(key);
        }
        if !softmax_first {
            self.softmax.in_place(all, candidates.clone());
        }
        let drawn = match self.options.top_p {
            1.0 => walk(&all[candidates], rng.random()),
            top_p => draw_from_nucleus(&mut all[candidates], top_p, rng.random()),
        };
        f32::index(self.keys[drawn])
    }

    /// Leaves them best first, if top-p is to follow.
    fn find_candidates(&mut self, row: &[f32]) {
        let SamplingOptions {
            top_k,
            top_p,
            min_p,
            ..
        } = self.options;
        let keys = &mut self.keys;
        let pairs = row.iter().zip(0..row.len() as u32);
        let key = |(score, index): (&f32, u32)| score.key(index);
        let at_least = |least: f32| pairs.clone().filter(move |pair| *pair.0 >= least).map(key);
        keys.clear();
        match self.method {
            Method::Heap => return heap_top_k(self.instructions, row, top_k, keys),
            Method::Floor => keys.extend(at_least(plain::maximum(row) + min_p.ln())),
            // Those below this add up to less than 1 - p.
            Method::Cutoff => keys.extend(at_least((1.0 - top_p) / row.len() as f32)),
            _ => keys.extend(pairs.clone().map(key)),
        }
        if self.method == Method::Select {
            keys.select_nth_unstable(top_k);
            keys.truncate(top_k);
        }
        if self.method == Method::Sort || top_p < 1.0 {
            keys.sort_unstable();
        }
        if top_k > 0 {
            keys.truncate(top_k);
        }
    }
}

/// Where the running sum passes `point`. If rounding leaves it short, the last that can be drawn.
fn walk(probabilities: &[f32], mut point: f32) -> usize {
    let passed = probabilities.iter().position(|probability| {
        point -= probability;
        point < 0.0
    });
    passed
        .or_else(|| {
            probabilities
                .iter()
                .rposition(|&probability| probability > 0.0)
        })
        .unwrap()
}

/// Draws among the first of `ranked` that reach `top_p`, and leaves their running sums there.
fn draw_from_nucleus(ranked: &mut [f32], top_p: f32, point: f32) -> usize {
    let (mut sum, mut kept) = (0.0, 0);
    while kept < ranked.len() && sum < top_p {
        sum += ranked[kept];
        ranked[kept] = sum;
        kept += 1;
    }
    ranked[..kept].partition_point(|&below| below < point * sum)
}
