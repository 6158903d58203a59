//! The filters on a sorted list, for when few logits can survive.

use super::draw::choose;
use super::options::SamplingOptions;
use crate::invariant::Assured;
use crate::sampling::error::SamplingError;
use crate::sampling::weigher::{Weigher, check_best, units};
use crate::select::{FEW, find_top_k};
use crate::simd::Backend;

/// How far past the k-th logit a list goes in the hope of holding all its ties.
const ROOM_FOR_TIES: usize = 8;

/// The best logits, best first: those that top-k keeps.
pub struct Ranking {
    indices: [usize; FEW],
    logits: [f32; FEW],
    len: usize,
    /// The best logit.
    pub top: f32,
    /// The k-th best, if ties with it must stay and may not all be here.
    pub overflowing_tie: Option<f32>,
}

impl Ranking {
    /// Whether a list is long enough for the options, and of use to them.
    pub fn suits(len: usize, options: &SamplingOptions) -> bool {
        let (k, keep_ties) = options.top_k_of(len);
        let listed = k.saturating_add(usize::from(keep_ties) * ROOM_FOR_TIES);
        listed.min(len) <= FEW && (k < len || options.top_p < 1.0)
    }

    pub const EMPTY: Self = Self {
        indices: [0; FEW],
        logits: [0.0; FEW],
        len: 0,
        top: 0.0,
        overflowing_tie: None,
    };

    /// Checks the logits, and applies top-k.
    pub fn fill(
        &mut self,
        backend: Backend,
        logits: &[f32],
        options: &SamplingOptions,
    ) -> Result<(), SamplingError> {
        let (k, keep_ties) = options.top_k_of(logits.len());
        let listed = k + usize::from(keep_ties) * ROOM_FOR_TIES;
        let indices = self.indices.get_mut(..listed.min(logits.len())).assured();
        let listed = find_top_k(backend, logits, indices);
        for (logit, &index) in self.logits.iter_mut().zip(&*indices) {
            *logit = logits.get(index).copied().assured();
        }
        self.top = check_best(logits, self.indices[0])?;

        let kth = self.logits.get(k - 1).copied().assured();
        let drawable = if self.top == f32::INFINITY {
            self.top
        } else {
            f32::MIN
        };
        self.len = if keep_ties { listed } else { k };
        self.len = self.count_from(kth.max(drawable));
        let overflows = keep_ties && self.len == listed && listed < logits.len();
        self.overflowing_tie = overflows.then_some(kth);
        Ok(())
    }

    /// Applies top-p and min-p.
    pub fn filter(&mut self, weigher: Weigher, options: &SamplingOptions) {
        let likely = self.count_from(weigher.least_logit(options.min_p));
        if options.min_p_first {
            self.len = likely;
        }
        if options.top_p < 1.0 {
            let weights = &mut [0.0; FEW];
            let weights = weights.get_mut(..self.len).assured();
            weigher.weigh(self.kept(), f32::NEG_INFINITY, weights);
            let goal = options.top_p_of(weights.iter().copied().map(units).sum());
            let (mut sum, mut short) = (0, 0);
            for &weight in &*weights {
                short += usize::from(sum < goal);
                sum += units(weight);
            }
            self.len = short;
        }
        self.len = self.len.min(likely);
    }

    /// Moves the survivors to `scratch`, which has room for two `f32` each.
    pub fn store<'a>(&self, weigher: Weigher, scratch: &'a mut [f32]) -> Shortlist<'a> {
        let (weights, rest) = scratch.split_at_mut_checked(self.len).assured();
        weigher.weigh(self.kept(), f32::NEG_INFINITY, weights);
        let indices = rest.get_mut(..self.len).assured();
        for (bits, &index) in indices.iter_mut().zip(&self.indices) {
            *bits = f32::from_bits(index as u32);
        }
        Shortlist { weights, indices }
    }

    fn kept(&self) -> &[f32] {
        self.logits.get(..self.len).assured()
    }

    fn count_from(&self, least: f32) -> usize {
        self.kept().iter().filter(|&&logit| logit >= least).count()
    }
}

/// The survivors, best first.
#[derive(Debug)]
pub struct Shortlist<'a> {
    pub weights: &'a [f32],
    /// The bits of each are an index.
    indices: &'a [f32],
}

impl Shortlist<'_> {
    /// The index that `word` draws.
    pub fn pick(&self, backend: Backend, word: u64) -> usize {
        let place = choose(backend, self.weights, 1.0, word);
        self.indices.get(place).assured_or(&0.0).to_bits() as usize
    }

    /// Each survivor's index and probability.
    pub fn entries(&self) -> impl Iterator<Item = (usize, f32)> {
        let total: f32 = self.weights.iter().rev().sum();
        let entry = move |(bits, weight): (&f32, &f32)| (bits.to_bits() as usize, weight / total);
        self.indices.iter().zip(self.weights).map(entry)
    }
}
