//! Top-p's cut.
//!
//! The plain way sorts the logits and adds up their weights until the sum reaches a goal. The same
//! place is the highest score for which the logits from there up weigh enough, and a [`Bisection`]
//! finds that with one vector pass a try. The passes run over a copy of the logits that are still in
//! doubt, which is made anew whenever most of it has been settled.

use super::cut::Cut;
use super::scan::Band;
use crate::invariant::Assured;
use crate::sampling::weigher::{BLOCK, Weigher, units, weight_of};
use crate::select::Bisection;
use crate::simd::{FloatVector, Isa, Kernel, Lanes, fold};

/// A copy this short is not worth shortening.
const SHORT_COPY: usize = 128;

/// Keeps the fewest of the best logits that weigh `goal` units, and at most what `bound` keeps.
///
/// `spare` is twice as long as `logits`.
pub fn cut_at_weight<'a>(
    weigher: Weigher,
    mut logits: &'a [f32],
    mut spare: &'a mut [f32],
    bound: Cut,
    mut goal: u64,
) -> Cut {
    let backend = weigher.backend;
    let mut search = Bisection::new(bound.score, weigher.top, None);
    let mut in_doubt = bound.above();
    if bound.score == weigher.top {
        logits = &[];
    }
    loop {
        let count = in_doubt.gather(backend, logits, spare);
        let (copy, rest) = spare.split_at_mut_checked(count).assured();
        let weights = rest.get_mut(..count).assured();
        weigher.weigh(copy, f32::NEG_INFINITY, weights);

        // Of the copy, so many are not below the search's range, and these are above it.
        let (mut not_below, mut above) = (count, Upper::default());
        while count <= SHORT_COPY || not_below - above.count > count / 4 {
            let Some(pivot) = search.pivot() else {
                let score = search.low();
                let tied = match score > bound.score {
                    true => not_below - above.count,
                    false => bound.ties,
                };
                let wanted = libm::ceilf(weight_of(goal - above.weight) / weigher.weight(score));
                let ties = tied.min(wanted as usize);
                return Cut { score, ties };
            };
            let upper = backend.run(Split {
                logits: copy,
                weights,
                pivot,
            });
            if upper.weight >= goal {
                search.look_higher(Some(upper.least));
                not_below = upper.count;
            } else {
                search.look_lower(Some(upper.next_below));
                above = upper;
            }
        }
        in_doubt = Band {
            above: Cut::at_least(search.low()).score,
            up_to: search.high(),
        };
        (logits, spare, goal) = (copy, rest, goal - above.weight);
    }
}

/// The logits that reach a pivot.
#[derive(Default)]
struct Upper {
    count: usize,
    /// In units.
    weight: u64,
    least: f32,
    /// The best of the other logits.
    next_below: f32,
}

struct Split<'a> {
    logits: &'a [f32],
    weights: &'a [f32],
    pivot: f32,
}

impl Kernel for Split<'_> {
    type Output = Upper;

    #[inline(always)]
    fn run<I: Isa>(self) -> Upper {
        self.upper::<I::F32>()
    }
}

impl Split<'_> {
    #[inline(always)]
    fn upper<V: FloatVector<Element = f32>>(&self) -> Upper {
        let (lowest, highest) = (V::splat(f32::NEG_INFINITY), V::splat(f32::INFINITY));
        let (mut count, mut weight, mut least, mut next_below) = (0, 0, highest, lowest);
        let mut weights = self.weights.chunks(BLOCK);
        for logits in self.logits.chunks(BLOCK) {
            let mut sum = V::zero();
            for_each_pair(
                logits,
                weights.next().assured(),
                #[inline(always)]
                |logit: V, weight| {
                    let reaches = logit.not_below(V::splat(self.pivot));
                    count += V::bits(reaches).count_ones() as usize;
                    sum = sum + weight.zero_unless(reaches);
                    least = least.fast_min(V::select(reaches, logit, highest));
                    next_below = next_below.fast_max(V::select(reaches, lowest, logit));
                },
            );
            weight += units(fold(sum, V::add).first());
        }
        Upper {
            count,
            weight,
            least: least.spread_min().first(),
            next_below: next_below.spread_max().first(),
        }
    }
}

/// Visits the vectors of `logits` and `weights` side by side, the last ones padded with -inf and 0.
#[inline(always)]
fn for_each_pair<V: FloatVector<Element = f32>>(
    logits: &[f32],
    weights: &[f32],
    mut visit: impl FnMut(V, V),
) {
    for (logit, weight) in V::Array::split(logits).iter().zip(V::Array::split(weights)) {
        visit(V::load(logit), V::load(weight));
    }
    let whole = logits.len() - logits.len() % V::LANES;
    if let (Some(logits @ [_, ..]), Some(weights)) = (logits.get(whole..), weights.get(whole..)) {
        visit(
            V::load_partial(logits, f32::NEG_INFINITY),
            V::load_partial(weights, 0.0),
        );
    }
}
