//! A row in blocks, with each block's greatest score: its peak.
//!
//! The peaks take one pass. From then on, a search for high scores reads only the few blocks whose
//! peaks are high enough.

use core::ops::ControlFlow;

use crate::invariant::Assured;
use crate::simd::{Backend, Element, Isa, Kernel, Lanes, SPAN, Vector, last_marks};

/// The most blocks that a row is cut into.
pub const MOST_BLOCKS: usize = 1024;

/// From this length, blocks are two spans or more, and start on a cache line.
const LONG_ROW: usize = 1 << 14;

/// Scores with no NaN among them.
#[derive(Clone, Copy)]
pub struct Blocks<'a, T> {
    pub backend: Backend,
    pub scores: &'a [T],
    /// One for each block. That of a lone block is never looked at.
    pub peaks: &'a [T],
    /// The length of a block.
    len: usize,
    /// How much shorter the first block is.
    skew: usize,
}

impl<'a, T: Element> Blocks<'a, T> {
    /// The blocks and the greatest score, or `None` if there is a NaN.
    #[inline]
    pub fn new(backend: Backend, scores: &'a [T], room: &'a mut [T]) -> Option<(Self, T)> {
        let (least_spans, skew) = match scores.len() {
            ..LONG_ROW => (1, 0),
            _ => (2, scores.as_ptr().addr() % 64 / size_of::<T>()),
        };
        let spans = (scores.len() + skew).div_ceil(SPAN);
        let spans_each = spans.div_ceil(room.len().max(1)).max(least_spans);
        let blocks = Self {
            backend,
            scores,
            peaks: &[],
            len: spans_each * SPAN,
            skew,
        };
        let peaks = room.get_mut(..spans.div_ceil(spans_each)).assured();
        let top = backend.run(FindPeaks(&blocks, peaks))?;
        Some((Self { peaks, ..blocks }, top))
    }

    /// The peaks, as a row of one block.
    #[inline]
    pub fn of_peaks(&self) -> Self {
        Self {
            scores: self.peaks,
            peaks: self.peaks.get(..1).assured(),
            len: self.peaks.len(),
            skew: 0,
            ..*self
        }
    }

    /// Counts the scores that reach `bar`, and stops soon after it has `enough`.
    #[inline]
    pub fn count(&self, bar: T, enough: usize) -> usize {
        self.backend.run(Sweep {
            blocks: self,
            bar,
            enough,
            visit: None,
        })
    }

    /// Shows `visit` the index of each score that reaches `bar`, in order, until it breaks.
    #[inline]
    pub fn visit(&self, bar: T, mut visit: impl FnMut(usize) -> ControlFlow<()>) {
        let mut visit = |start: usize, mut hits: u64| {
            while hits != 0 {
                visit(start + hits.trailing_zeros() as usize)?;
                hits &= hits - 1;
            }
            ControlFlow::Continue(())
        };
        self.backend.run(Sweep {
            blocks: self,
            bar,
            enough: usize::MAX,
            visit: Some(&mut visit),
        });
    }

    /// A block's first index and its scores.
    #[inline(always)]
    fn block(&self, number: usize) -> (usize, &'a [T]) {
        let start = (number * self.len).saturating_sub(self.skew);
        let end = ((number + 1) * self.len - self.skew).min(self.scores.len());
        (start, self.scores.get(start..end).assured())
    }
}

/// Writes each block's peak, and gives the greatest unless there is a NaN.
struct FindPeaks<'a, T>(&'a Blocks<'a, T>, &'a mut [T]);

impl<T: Element> Kernel for FindPeaks<'_, T> {
    type Output = Option<T>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Option<T> {
        self.find::<T::Vector<I>>()
    }
}

impl<T: Element> FindPeaks<'_, T> {
    #[inline(always)]
    fn find<V: Vector<Element = T>>(self) -> Option<T> {
        let (blocks, lowest) = (*self.0, V::splat(T::LOWEST));
        let (mut top, mut nans) = (lowest, lowest.unordered(lowest));
        for (number, peak) in self.1.iter_mut().enumerate() {
            let (vectors, mut best) = (blocks.block(number).1, lowest);
            let (quads, _) = V::Array::split(vectors).as_chunks();
            for [a, b, c, d] in quads {
                let (a, b, c, d) = (V::load(a), V::load(b), V::load(c), V::load(d));
                best = best.fast_max(a.fast_max(b).fast_max(c.fast_max(d)));
                nans = V::either(nans, V::either(a.unordered(b), c.unordered(d)));
            }
            for rest in (vectors.get(4 * V::LANES * quads.len()..).assured()).chunks(V::LANES) {
                let rest = V::load_last(rest, T::LOWEST);
                best = best.fast_max(rest);
                nans = V::either(nans, rest.unordered(rest));
            }
            top = top.fast_max(best);
            *peak = best.spread_max().first();
        }
        (V::bits(nans) == 0).then_some(top.spread_max().first())
    }
}

/// Takes a span's first index and a bit for each hit in it.
type Visit<'a> = &'a mut dyn FnMut(usize, u64) -> ControlFlow<()>;

/// Counts, and perhaps visits, the scores that reach a bar.
struct Sweep<'a, T> {
    blocks: &'a Blocks<'a, T>,
    bar: T,
    enough: usize,
    visit: Option<Visit<'a>>,
}

impl<T: Element> Kernel for Sweep<'_, T> {
    type Output = usize;

    #[inline(always)]
    fn run<I: Isa>(mut self) -> usize {
        let (blocks, mut count) = (*self.blocks, 0);
        for (group, peaks) in blocks.peaks.chunks(SPAN).enumerate() {
            let mut high_enough = match peaks {
                [_] => 1,
                _ => reaching::<T::Vector<I>>(peaks, self.bar),
            };
            while high_enough != 0 {
                let number = group * SPAN + high_enough.trailing_zeros() as usize;
                high_enough &= high_enough - 1;
                let (start, block) = blocks.block(number);
                for (index, span) in block.chunks(SPAN).enumerate() {
                    let hits = reaching::<T::Vector<I>>(span, self.bar);
                    count += hits.count_ones() as usize;
                    if let Some(visit) = &mut self.visit
                        && hits != 0
                        && visit(start + index * SPAN, hits).is_break()
                    {
                        return count;
                    }
                }
                if count >= self.enough {
                    return count;
                }
            }
        }
        count
    }
}

/// A bit for each of up to [`SPAN`] scores that reaches `bar`.
#[inline(always)]
fn reaching<V: Vector>(span: &[V::Element], bar: V::Element) -> u64 {
    let bar = V::splat(bar);
    last_marks(
        span,
        #[inline(always)]
        |scores: V| scores.fast_min(bar).equal(bar),
    )
    .1
}
