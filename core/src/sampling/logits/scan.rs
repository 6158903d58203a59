//! Passes that find scores by their size.

use core::ops::RangeInclusive;

use crate::invariant::Assured;
use crate::simd::{FloatVector, Isa, Kernel, Lanes, SPAN, Vector, fold, last_marks};
use crate::view::{Sink, Stream};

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

/// The sum of the lanes.
#[inline(always)]
pub fn total<V: FloatVector>(lanes: V) -> V::Element {
    fold(lanes, V::add).first()
}

/// A bit for each of up to [`SPAN`] scores that is `within` a range.
#[inline(always)]
fn marks_within<V: FloatVector<Element = f32>>(span: &[f32], within: &RangeInclusive<f32>) -> u64 {
    let (low, high) = (V::splat(*within.start()), V::splat(*within.end()));
    let (_, marks) = last_marks(
        span,
        #[inline(always)]
        |scores: V| V::both(scores.not_below(low), high.not_below(scores)),
    );
    marks
}

/// Copies the scores `within` a range to the start of `out`, in order, and stops soon after it has
/// `enough`. Gives how many it read and how many it wrote.
pub struct Gather<'a> {
    pub scores: &'a [f32],
    pub within: RangeInclusive<f32>,
    pub out: &'a mut [f32],
    pub enough: usize,
}

impl Kernel for Gather<'_> {
    type Output = (usize, usize);

    #[inline(always)]
    fn run<I: Isa>(self) -> (usize, usize) {
        let Self {
            scores,
            within,
            out,
            enough,
        } = self;
        let mut count = 0;
        for (index, span) in scores.chunks(SPAN).enumerate() {
            let marks = marks_within::<I::F32>(span, &within);
            if marks != 0 {
                count += copy_marked::<I>(span, marks, out.get_mut(count..).assured());
            }
            if count >= enough {
                return (index * SPAN + span.len(), count);
            }
        }
        (scores.len(), count)
    }
}

/// Copies the marked scores to the start of `out`, and counts them. It may spoil the rest of `out`.
#[inline(always)]
fn copy_marked<I: Isa>(span: &[f32], mut marks: u64, out: &mut [f32]) -> usize {
    let mut count = 0;
    if let (Some(span), Some(out)) = (span.first_chunk::<SPAN>(), out.first_chunk_mut::<SPAN>()) {
        if marks == u64::MAX {
            *out = *span;
            return SPAN;
        }
        if I::compress(I::F32::zero(), 0).is_some() {
            for lanes in Lanes::split(span) {
                let keep = marks & !(u64::MAX << I::F32::LANES);
                if let (Some(kept), Some(out)) = (
                    I::compress(I::F32::load(lanes), keep),
                    out.get_mut(count..count + I::F32::LANES),
                ) {
                    Sink::new(out).store_last(kept);
                }
                count += keep.count_ones() as usize;
                marks >>= I::F32::LANES;
            }
        }
    }
    while marks != 0 {
        if let (Some(place), Some(score)) = (
            out.get_mut(count),
            span.get(marks.trailing_zeros() as usize),
        ) {
            *place = *score;
        }
        count += 1;
        marks &= marks - 1;
    }
    count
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
    fn run<I: Isa>(self) -> usize {
        let Self {
            scores,
            within,
            mut n,
        } = self;
        for (index, span) in scores.chunks(SPAN).enumerate() {
            let mut marks = marks_within::<I::F32>(span, &within);
            let Some(left) = n.checked_sub(marks.count_ones() as usize) else {
                (0..n).for_each(|_| marks &= marks - 1);
                return index * SPAN + marks.trailing_zeros() as usize;
            };
            n = left;
        }
        scores.len()
    }
}

/// Makes -inf of the scores below `least`.
pub struct DropBelow<'a> {
    pub scores: &'a mut [f32],
    pub least: f32,
}

impl Kernel for DropBelow<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let (least, nothing) = (I::F32::splat(self.least), I::F32::splat(f32::NEG_INFINITY));
        Stream::in_place(self.scores).map(
            #[inline(always)]
            |scores: I::F32| I::F32::select(scores.not_below(least), scores, nothing),
        );
    }
}

/// Lays the logits out in rows as long as `peaks`, a whole number of vectors, and finds the greatest
/// of each column, or its NaN.
pub struct Peaks<'a> {
    pub logits: &'a [f32],
    pub peaks: &'a mut [f32],
}

impl Kernel for Peaks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { logits, peaks } = self;
        peaks.fill(f32::NEG_INFINITY);
        for row in logits.chunks(peaks.len().max(1)) {
            let mut columns = Lanes::split_mut(peaks).iter_mut();
            for_each(
                row,
                #[inline(always)]
                |logits: I::F32| {
                    if let Some(peaks) = columns.next() {
                        // The other way round, this compiles to a masked store, which is slow.
                        *peaks = logits.max(I::F32::load(peaks)).to_array();
                    }
                },
            );
        }
    }
}
