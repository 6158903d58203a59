//! A label's place in top-k's order: how many scores come before its own.

use crate::invariant::Assured;
use crate::simd::{
    Backend, Element, FloatVector, HAS_VECTORS, Isa, Kernel, Lanes, Real, Vector, WIDEST_COLUMNS,
};
use crate::view::{IGNORED, Sink, for_each_group};

/// The rank of an ignored label, which is in no top k.
pub const NO_RANK: usize = usize::MAX;

/// Takes whole rows, with a label and a slot for each.
pub fn find_ranks<T: Element>(
    backend: Backend,
    scores: &[T],
    width: usize,
    labels: &[u32],
    mut ranks: Sink<usize>,
) {
    let mut rows = scores.chunks(width.max(1));
    ranks.extend(labels.iter().map(|&label| {
        let row = rows.next().assured();
        match row.get(label as usize) {
            Some(&score) if label != IGNORED => count_before(backend, row, score, label as usize),
            _ => NO_RANK,
        }
    }));
}

/// How many of `scores` come before `score`. Of those equal to it, only the first `early` can.
#[inline(always)]
pub fn count_before<T: Element>(backend: Backend, scores: &[T], score: T, early: usize) -> usize {
    if score.is_nan() {
        return scores
            .iter()
            .take(early)
            .filter(|other| other.is_nan())
            .count();
    }
    backend.run(CountBefore {
        scores,
        score,
        early,
    })
}

struct CountBefore<'a, T> {
    scores: &'a [T],
    score: T,
    early: usize,
}

impl<T: Element> Kernel for CountBefore<'_, T> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(self) -> usize {
        self.count::<T::Vector<I>>()
    }
}

impl<T: Element> CountBefore<'_, T> {
    /// Early scores come before unless they are below, and later ones unless they are at most it.
    #[inline(always)]
    fn count<V: Vector<Element = T>>(self) -> usize {
        let (early, late) = self.scores.split_at(self.early.min(self.scores.len()));
        let score = V::splat(self.score);
        let reaching = count_if(
            early,
            #[inline(always)]
            |other: V| V::either(score.fast_max(other).equal(other), other.unordered(other)),
        );
        let at_most = count_if(
            late,
            #[inline(always)]
            |other: V| score.fast_min(other).equal(other),
        );
        reaching + late.len() - at_most
    }
}

#[inline(always)]
fn count_if<V: Vector>(scores: &[V::Element], test: impl Fn(V) -> V::Mask) -> usize {
    let (body, len) = (V::body(scores), scores.len());
    // Of the last vector, only the lanes past the body count.
    let overlap = (body.len() * V::LANES).saturating_sub(len.saturating_sub(V::LANES));
    let last = V::bits(test(V::load_last(scores, Element::LOWEST)))
        & !u64::MAX.unbounded_shl(len.min(64) as u32);
    let mut count = (last >> overlap).count_ones() as usize;
    for lanes in body {
        count += V::bits(test(V::load(lanes))).count_ones() as usize;
    }
    count
}

/// As [`find_ranks`], but puts short rows side by side in the lanes.
pub fn find_float_ranks<T: Real>(
    backend: Backend,
    scores: &[T],
    width: usize,
    labels: &[u32],
    mut ranks: Sink<usize>,
) {
    let mut done = 0;
    if HAS_VECTORS && width <= WIDEST_COLUMNS && labels.len() > 1 {
        done = backend.run(InColumns {
            backend,
            scores,
            width,
            labels,
            ranks: ranks.reborrow(),
        });
        ranks.take(done);
    }
    let (scores, labels) = (scores.get(done * width..), labels.get(done..));
    find_ranks(backend, scores.assured(), width, labels.assured(), ranks);
}

/// Does groups of as many rows as there are lanes, and returns how many rows that was.
struct InColumns<'a, T> {
    backend: Backend,
    scores: &'a [T],
    width: usize,
    labels: &'a [u32],
    ranks: Sink<'a, usize>,
}

impl<T: Real> Kernel for InColumns<'_, T> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(self) -> usize {
        self.groups::<T::Floats<I>>()
    }
}

impl<T: Real> InColumns<'_, T> {
    #[inline(always)]
    fn groups<V: FloatVector<Element = T>>(self) -> usize {
        let Self {
            backend,
            scores,
            width,
            mut labels,
            mut ranks,
        } = self;
        let mut done = 0;
        for_each_group::<V>(
            backend,
            scores,
            width,
            #[inline(always)]
            |columns| {
                let (Some(labels), Some(mut ranks)) =
                    (labels.split_off(..V::LANES), ranks.next(V::LANES))
                else {
                    return;
                };
                // An ignored label becomes -1.
                let places = V::load(&Lanes::from_fn(
                    #[inline(always)]
                    |lane| (labels[lane].cast_signed() as f32).into(),
                ));
                match ranks_of_columns(columns, places) {
                    Some(counts) => ranks.extend(
                        counts
                            .to_array()
                            .as_ref()
                            .iter()
                            .map(|count| count.to_bits() as u8 as usize),
                    ),
                    None => find_ranks(
                        backend,
                        scores.get(done * width..).assured(),
                        width,
                        labels,
                        ranks,
                    ),
                }
                done += V::LANES;
            },
        )
    }
}

/// Each lane's rank, in the low bits of a float. `None` if a label is ignored or its score is NaN.
#[inline(always)]
fn ranks_of_columns<V: FloatVector>(columns: &[V::Array], labels: V) -> Option<V> {
    let (mut own, mut place) = (V::splat(f32::NAN.into()), V::zero());
    for column in columns {
        own = V::select(place.equal(labels), V::load(column), own);
        place = place + V::one();
    }
    if V::bits(own.unordered(own)) != 0 {
        return None;
    }
    let (mut count, mut place) = (V::splat(Real::ROUNDER), V::zero());
    for column in columns {
        let column = V::load(column);
        let ties_early = V::both(column.equal(own), labels.not_at_most(place));
        count = count + V::one().zero_unless(V::either(column.not_at_most(own), ties_early));
        place = place + V::one();
    }
    Some(count)
}
