//! Passes that find scores by their size.

use core::ops::RangeInclusive;

use crate::simd::{FloatVector, Isa, Kernel, Lanes, Vector};

/// The scores that one bit mask covers.
const SPAN: usize = 64;

/// Visits the vectors of `scores`, the last one padded with -inf.
#[inline(always)]
pub fn for_each<V: FloatVector<Element = f32>>(scores: &[f32], mut visit: impl FnMut(V)) {
    for_each_pair(
        scores,
        scores,
        #[inline(always)]
        |score, _| visit(score),
    );
}

/// Visits the vectors of `scores` and `weights` side by side, the last ones padded with -inf and 0.
#[inline(always)]
pub fn for_each_pair<V: FloatVector<Element = f32>>(
    scores: &[f32],
    weights: &[f32],
    mut visit: impl FnMut(V, V),
) {
    for (score, weight) in V::Array::split(scores).iter().zip(V::Array::split(weights)) {
        visit(V::load(score), V::load(weight));
    }
    let whole = scores.len() - scores.len() % V::LANES;
    if let (Some(scores @ [_, ..]), Some(weights)) = (scores.get(whole..), weights.get(whole..)) {
        visit(
            V::load_partial(scores, f32::NEG_INFINITY),
            V::load_partial(weights, 0.0),
        );
    }
}

/// A bit for each score of a span that passes `test`.
#[inline(always)]
fn marks<V: FloatVector<Element = f32>>(span: &[f32], test: impl Fn(V) -> V::Mask) -> u64 {
    match span.first_chunk::<SPAN>() {
        // With its length known, a whole span is unrolled.
        Some(whole) => padded_marks(whole, test),
        None => padded_marks(span, test) & !u64::MAX.wrapping_shl(span.len() as u32),
    }
}

#[inline(always)]
fn padded_marks<V: FloatVector<Element = f32>>(span: &[f32], test: impl Fn(V) -> V::Mask) -> u64 {
    let (mut marks, mut lane) = (0, 0);
    for_each(
        span,
        #[inline(always)]
        |scores| {
            marks |= V::bits(test(scores)).wrapping_shl(lane);
            lane += V::LANES as u32;
        },
    );
    marks
}

/// Copies the logits that are at least `floor` to the start of `out`, in order, and counts them.
pub struct Gather<'a> {
    pub logits: &'a [f32],
    pub floor: f32,
    pub out: &'a mut [f32],
}

impl Kernel for Gather<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(self) -> usize {
        let (floor, mut count) = (I::F32::splat(self.floor), 0);
        for span in self.logits.chunks(SPAN) {
            let mut marks = marks(
                span,
                #[inline(always)]
                |logits: I::F32| logits.not_below(floor),
            );
            let room = self
                .out
                .get_mut(count..)
                .and_then(|room| room.first_chunk_mut::<SPAN>());
            if let (u64::MAX, Some(room), Some(whole)) = (marks, room, span.first_chunk()) {
                *room = *whole;
                count += SPAN;
                continue;
            }
            while marks != 0 {
                if let (Some(place), Some(logit)) = (
                    self.out.get_mut(count),
                    span.get(marks.trailing_zeros() as usize),
                ) {
                    *place = *logit;
                }
                count += 1;
                marks &= marks - 1;
            }
        }
        count
    }
}

/// The index of the score `within` a range that has `n` such scores before it, or else the length.
pub struct Nth<'a> {
    pub scores: &'a [f32],
    pub within: RangeInclusive<f32>,
    pub n: usize,
}

impl Kernel for Nth<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(mut self) -> usize {
        let (low, high) = (
            I::F32::splat(*self.within.start()),
            I::F32::splat(*self.within.end()),
        );
        for (index, span) in self.scores.chunks(SPAN).enumerate() {
            let mut marks = marks(
                span,
                #[inline(always)]
                |scores: I::F32| I::F32::both(scores.not_below(low), high.not_below(scores)),
            );
            match self.n.checked_sub(marks.count_ones() as usize) {
                Some(n) => self.n = n,
                None => {
                    (0..self.n).for_each(|_| marks &= marks - 1);
                    return index * SPAN + marks.trailing_zeros() as usize;
                }
            }
        }
        self.scores.len()
    }
}

/// Lays the logits out in rows as long as `peaks`, and finds the greatest of each column.
pub struct Peaks<'a> {
    pub logits: &'a [f32],
    pub peaks: &'a mut [f32],
}

impl Kernel for Peaks<'_> {
    type Output = ();

    /// The compiler vectorises this by itself.
    #[inline(always)]
    fn run<I: Isa>(self) {
        self.peaks.fill(f32::NEG_INFINITY);
        for row in self.logits.chunks(self.peaks.len().max(1)) {
            for (peak, &logit) in self.peaks.iter_mut().zip(row) {
                *peak = if *peak > logit { *peak } else { logit };
            }
        }
    }
}
