//! Passes that find logits by their size. None of the logits is NaN.

use crate::invariant::Assured;
use crate::simd::{Backend, FloatVector, Isa, Kernel, Lanes, SPAN, Vector, last_marks};
use crate::view::Sink;

/// The scores above `above` and up to `up_to`.
#[derive(Clone, Copy)]
pub struct Band {
    pub above: f32,
    pub up_to: f32,
}

impl Band {
    /// Copies the scores in the band to the start of `out`, in order, and counts them.
    pub fn gather(self, backend: Backend, scores: &[f32], out: &mut [f32]) -> usize {
        backend.run(Gather(self, scores, out))
    }

    /// The index of the score in the band that has `n` such scores before it, or else their number.
    pub fn nth(self, backend: Backend, scores: &[f32], n: usize) -> Result<usize, usize> {
        backend.run(Nth(self, scores, n))
    }

    /// The indices of the scores in the band. It suits few, since each takes a call.
    pub fn indices(self, backend: Backend, scores: &[f32]) -> impl Iterator<Item = usize> {
        let mut start = 0;
        core::iter::from_fn(move || {
            start += self.nth(backend, scores.get(start..)?, 0).ok()? + 1;
            Some(start - 1)
        })
    }

    /// How many scores are in the band.
    pub fn count(self, backend: Backend, scores: &[f32]) -> usize {
        self.nth(backend, scores, usize::MAX).err().assured()
    }

    /// A bit for each of up to [`SPAN`] scores that is in the band.
    #[inline(always)]
    fn marks<V: FloatVector<Element = f32>>(self, span: &[f32]) -> u64 {
        let (low, high) = (V::splat(self.above), V::splat(self.up_to));
        let (_, marks) = last_marks(
            span,
            #[inline(always)]
            |scores: V| V::both(scores.not_at_most(low), high.not_below(scores)),
        );
        marks
    }
}

struct Gather<'a>(Band, &'a [f32], &'a mut [f32]);

impl Kernel for Gather<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(self) -> usize {
        let (Self(band, scores, out), mut count) = (self, 0);
        for span in scores.chunks(SPAN) {
            let marks = band.marks::<I::F32>(span);
            if marks != 0 {
                count += copy_marked::<I>(span, marks, out.get_mut(count..).assured());
            }
        }
        count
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

struct Nth<'a>(Band, &'a [f32], usize);

impl Kernel for Nth<'_> {
    type Output = Result<usize, usize>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let (Self(band, scores, n), mut before) = (self, 0);
        for (index, span) in scores.chunks(SPAN).enumerate() {
            let mut marks = band.marks::<I::F32>(span);
            if n - before < marks.count_ones() as usize {
                (before..n).for_each(|_| marks &= marks - 1);
                return Ok(index * SPAN + marks.trailing_zeros() as usize);
            }
            before += marks.count_ones() as usize;
        }
        Err(before)
    }
}
