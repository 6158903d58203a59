//! The formulas, each written once for every layout.
//!
//! With `m` a row's maximum, a score's term is `e^((x - m) / t)`, or that times any number that the
//! whole row shares.
//!
//! - Softmax is a term over the sum of terms: [`Scale`].
//! - The rest is the sum of all terms but one greatest, over that one: [`Rest`].
//! - Logsumexp is `m / t + ln(1 + rest)`, and log-softmax `(x - m) / t - ln(1 + rest)`: [`Logs`].

use crate::math::{Exp, FURTHEST_SHIFT, RUN, Range, RunSum, Temperature, ln_1p};
use crate::simd::{
    Element, FloatVector, Lane, MAX_FLOAT_LANES, Real, fold, for_each_quad, pipeline_over, unroll,
};
use crate::view::{Draft, Stream};

/// A short row has at most a [`RUN`] of vectors, and so at most `2^SHORT` scores.
pub const SHORT: i16 = (RUN * MAX_FLOAT_LANES).ilog2() as i16;
/// A long row has up to `2^LONG`, which is the docs' limit of about 10^10.
pub const LONG: i16 = 33;

/// Turns terms into probabilities.
#[derive(Clone, Copy)]
pub struct Scale<V> {
    /// Terms below this get 0. Being a share of the sum, it drops the same ones at any shift.
    pub least: V,
    pub factor: V,
}

impl<V: FloatVector> Scale<V> {
    /// For the terms of a row of up to `2^bits` that add up to `sum`.
    #[inline(always)]
    pub fn over(sum: V, bits: i16) -> Self {
        if !V::FUSED {
            // With no shift, the greatest term is 1 and the negligible ones are 0.
            let (least, factor) = (V::zero(), V::one() / sum);
            return Self { least, factor };
        }
        let factor = V::one() / sum;
        let above_floor = V::splat(Range::least_sum(bits)).fast_max(sum);
        Self {
            least: above_floor * V::splat(Range::negligible(bits)),
            // A lone term times its inverse can fall just short of 1. This makes it reach or pass it.
            factor: factor.mul_add(V::one() - sum * factor, factor),
        }
    }

    #[inline(always)]
    pub fn apply(self, term: V) -> V {
        match V::FUSED {
            true => self.apply_to_all(term.zero_unless(term.not_below(self.least))),
            false => self.apply_to_all(term),
        }
    }

    /// [`Self::apply`] where no term needs dropping.
    #[inline(always)]
    pub fn apply_to_all(self, term: V) -> V {
        match V::FUSED {
            true => V::one().fast_min(term * self.factor),
            false => term * self.factor,
        }
    }
}

/// Drafts the terms of a row's next run and returns their sum. It shows `watch` their scores.
#[inline(always)]
pub fn draft_run<V: FloatVector, const ZEROS: bool>(
    draft: &mut Draft<V>,
    exp: &Exp<V, ZEROS>,
    mut watch: impl FnMut(V),
) -> V {
    let mut sum = RunSum::new();
    draft.next_run(
        #[inline(always)]
        |scores| {
            watch(scores);
            exp.round(scores)
        },
        #[inline(always)]
        |rounded| exp.split(rounded),
        #[inline(always)]
        |split| sum.pass(exp.finish(split)),
    );
    sum.value()
}

/// The terms of a row of `width` in lanes that add up to their sum, given the sums of its `body` and
/// its `last` vector.
#[inline(always)]
pub fn lane_sums<V: FloatVector>(body: V, last: V, width: usize) -> V {
    body + last.zero_unless(V::beyond_body(width))
}

/// [`lane_sums`] folded, in every lane.
#[inline(always)]
pub fn row_sum<V: FloatVector>(body: V, last: V, width: usize) -> V {
    fold(lane_sums(body, last, width), V::add)
}

/// Sums the terms of all scores but the greatest in each lane, beside which they could vanish.
///
/// Each lane holds its best score back, and whichever of that and a newcomer loses is added.
pub struct Rest<V> {
    pub best: V,
}

impl<V: FloatVector> Rest<V> {
    /// Starts a row that lies along the lanes, from the part of its last vector beyond its body.
    #[inline(always)]
    pub fn from_last(row: &[V::Element]) -> Self {
        let last = V::load_last(row, Element::LOWEST);
        let best = V::select(V::beyond_body(row.len()), last, V::splat(Element::LOWEST));
        Self { best }
    }

    /// Takes in the vectors that `load` makes of a run, and returns the sum of the losers' terms.
    #[inline(always)]
    pub fn add_run<C>(&mut self, run: &[C], load: impl Fn(&C) -> V, exp: &Exp<V, false>) -> V {
        let mut sum = RunSum::new();
        pipeline_over::<V, _, _, _>(
            run,
            #[inline(always)]
            |lanes| {
                let scores = load(lanes);
                let losers = self.best.fast_min(scores);
                self.best = scores.fast_max(self.best);
                exp.round(losers)
            },
            #[inline(always)]
            |rounded| exp.split(rounded),
            #[inline(always)]
            |split| sum.add_product(exp.factors(split)),
        );
        sum.value()
    }

    /// Where the lanes belong to one row: adds the terms of those that have not reached its `max` to
    /// the `losers`, and marks the others with a 1.
    #[inline(always)]
    pub fn release(self, losers: V, max: V, exp: &Exp<V, false>) -> [V; 2] {
        let below = max.not_at_most(self.best);
        [
            losers + exp.term(self.best).zero_unless(below),
            V::select(below, V::zero(), V::one()),
        ]
    }

    /// A sum of `count` terms, or 0 if masked scores and padding alone could have made it.
    #[inline(always)]
    pub fn unless_masked(sum: V, count: usize) -> V {
        let floors = V::Element::from_count(count + V::LANES) * Range::above_floor();
        sum.zero_unless(sum.not_below(V::splat(floors)))
    }

    /// The rest, given that of the scores `below` the maximum and how many are `at_max`.
    #[inline(always)]
    pub fn with_ties(below: V, at_max: V) -> V {
        below + (at_max - V::one()).fast_max(V::zero())
    }
}

/// A row's maximum and its rest.
#[derive(Clone, Copy)]
pub struct Sums<V> {
    pub max: V,
    pub rest: V,
}

impl<V: FloatVector> Sums<V> {
    #[inline(always)]
    pub fn logs(self) -> Logs<V> {
        let (max, log_sum) = (self.max, ln_1p(self.rest));
        Logs { max, log_sum }
    }
}

/// A row's maximum and `ln(1 + rest)`.
#[derive(Clone, Copy)]
pub struct Logs<V> {
    pub max: V,
    pub log_sum: V,
}

impl<V: FloatVector> Logs<V> {
    #[inline(always)]
    pub fn splat(logs: Logs<Lane<V::Element>>) -> Self {
        let (max, log_sum) = (V::splat(logs.max.0), V::splat(logs.log_sum.0));
        Self { max, log_sum }
    }

    #[inline(always)]
    pub fn first(self) -> Logs<Lane<V::Element>> {
        Logs {
            max: Lane(self.max.first()),
            log_sum: Lane(self.log_sum.first()),
        }
    }

    #[inline(always)]
    pub fn logsumexp(self, temperature: Temperature<V::Element>) -> V {
        self.max * V::splat(temperature.inverse) + self.log_sum
    }

    /// What [`Self::log_softmax`] needs of the row. Halving first keeps a gap finite that only the
    /// temperature brings back into range.
    #[inline(always)]
    pub fn offsets(self) -> [V; 2] {
        [finite(self.max) * V::splat(0.5.into()), self.log_sum]
    }

    #[inline(always)]
    pub fn log_softmax(
        score: V,
        [half_max, log_sum]: [V; 2],
        temperature: Temperature<V::Element>,
    ) -> V {
        let half_gap = score.mul_sub(V::splat(0.5.into()), half_max);
        half_gap.mul_sub(V::splat(temperature.inverse * 2.into()), log_sum)
    }
}

impl<T: Real> Logs<Lane<T>> {
    /// Cross-entropy: the log-softmax of the label's `score`, negated.
    #[inline(always)]
    pub fn loss(mut self, score: T, temperature: Temperature<T>) -> T {
        let mut score = Lane(score);
        if any_infinite(self.max) {
            (score, self.max) = (below_infinity(score), Lane::zero());
        }
        T::from(0) - Self::log_softmax(score, self.offsets(), temperature).0
    }
}

/// Lifts the maximum of a fully masked row off -inf, so that its gaps are -inf and not NaN.
#[inline(always)]
pub fn finite<V: FloatVector>(max: V) -> V {
    V::splat(Real::MIN).fast_max(max)
}

/// Whether any lane is +inf.
#[inline(always)]
pub fn any_infinite<V: FloatVector>(max: V) -> bool {
    V::bits(max.equal(V::splat(Element::HIGHEST))) != 0
}

/// In a row that holds +inf, makes that 0 and other numbers -inf, which has the same softmax.
#[inline(always)]
pub fn below_infinity<V: FloatVector>(scores: V) -> V {
    let infinity = V::splat(Element::HIGHEST);
    V::select(scores.equal(infinity), V::zero(), scores - infinity)
}

/// [`below_infinity`] in the lanes whose `max` is +inf. Returns the scores and their new maxima.
#[inline(always)]
pub fn lanes_without_infinity<V: FloatVector>(scores: V, max: V) -> (V, V) {
    let infinite = max.equal(V::splat(Element::HIGHEST));
    (
        V::select(infinite, below_infinity(scores), scores),
        V::select(infinite, V::zero(), max),
    )
}

/// If its `max` is +inf, writes a row [`below_infinity`]. Returns the row to go on with, and its maximum.
#[inline(always)]
pub fn without_infinity<V: FloatVector>(
    row: Stream<V::Element>,
    max: V,
) -> (Stream<V::Element>, V) {
    match any_infinite(max) {
        true => (Stream::in_place(row.map(below_infinity::<V>)), V::zero()),
        false => (row, max),
    }
}

/// Lanes among which is the greatest score. A NaN is passed over, or leaves its lane NaN.
#[inline(always)]
pub fn lane_maxima<V: FloatVector>(scores: &[V::Element]) -> V {
    let lowest = V::splat(Element::LOWEST);
    if V::LANES == 1 || scores.len() <= 4 * V::LANES {
        let mut maxima = V::load_last(scores, Element::LOWEST).fast_max(lowest);
        for lanes in V::body(scores) {
            maxima = V::load(lanes).fast_max(maxima);
        }
        return maxima;
    }
    let mut maxima = [lowest; 4];
    for_each_quad(
        scores,
        #[inline(always)]
        |quad: [V; 4]| {
            unroll::<4>(
                #[inline(always)]
                |index| maxima[index] = quad[index].fast_max(maxima[index]),
            );
        },
    );
    let [a, b, c, d] = maxima;
    a.fast_max(b).fast_max(c.fast_max(d))
}

/// The lane maxima of a row's start and its last vector: a guess at its maximum. The longer the row,
/// the further that may lie above a few scores, and the less it costs to look at more.
#[inline(always)]
pub fn sample_maxima<V: FloatVector>(row: &[V::Element]) -> V {
    let start = row
        .get(..(row.len() / 32).clamp(V::LANES, 4096))
        .unwrap_or(row);
    V::load_last(row, Element::LOWEST).fast_max(lane_maxima(start))
}

/// A shift that suits a row of up to `2^bits` scores whose maximum is at least the greatest of a
/// `sample`, and the score that the row must not pass with it.
#[inline(always)]
pub fn shift_for<V: FloatVector>(
    sample: V,
    width: usize,
    bits: i16,
    temperature: Temperature<V::Element>,
) -> Option<(Exp<V, false>, V)> {
    /// As low as leaves a short row its least sum.
    const HEIGHT: i16 = -16;
    // Most rows lie near 0. One shift will do for all those, and exp need not wait for a fold.
    let usual = Exp::shifted(V::splat(12.into()), temperature);
    let is_usual = width < 8192
        && V::bits(sample.not_below(usual.score_at(HEIGHT))) != 0
        && V::bits(sample.not_at_most(usual.score_at(HEIGHT + 36))) == 0;
    let exp = match V::FUSED && is_usual {
        true => usual,
        false => Exp::placing(sample.spread_max(), HEIGHT, FURTHEST_SHIFT, temperature)?,
    };
    Some((exp, exp.score_at(Range::<V::Element>::highest(bits))))
}
