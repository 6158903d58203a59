//! The maximum and the rest of one row, along the lanes.
//!
//! The plain way has two passes: one for the maximum, and one to sum. A long row guesses a shift and
//! needs only the second, unless a score is too high for it. From there on it goes the plain way.

use crate::invariant::Assured;
use crate::math::{CompensatedSum, Exp, RUN, ln_1p};
use crate::simd::{Backend, FloatVector, Isa, Kernel, Lane, Real, fold, prefetch_ahead};
use crate::softmax::formulas::{LONG, Logs, Rest, finite, lane_maxima, sample_maxima, shift_for};
use crate::softmax::job::Matrix;
use crate::softmax::tally::Tally;

/// The logs of a matrix of one row. Its log-sum is of no use if it holds +inf.
#[inline(always)]
pub fn logs<T: Real>(backend: Backend, row: &Matrix<T>) -> Logs<Lane<T>> {
    let piece = backend.run(FirstPiece { row, guess: true });
    if piece.len == row.scores.len() {
        return piece.logs;
    }
    whole(backend, row, piece).logs(row.temperature)
}

/// The tally of a matrix of one row.
pub fn tally<T: Real>(backend: Backend, row: &Matrix<T>) -> Tally<T> {
    whole(backend, row, backend.run(FirstPiece { row, guess: true }))
}

/// The logs of a row that holds +inf.
#[cold]
pub fn logs_of_infinities<T: Real>(scores: &[T]) -> Logs<Lane<T>> {
    let (max, log_sum) = (Lane(T::HIGHEST), ln_1p(Lane(rest_of_infinities(scores))));
    Logs { max, log_sum }
}

/// Only scores of +inf count, and NaN.
#[cold]
fn rest_of_infinities<T: Real>(scores: &[T]) -> T {
    let count = scores.iter().filter(|&&score| score == T::HIGHEST).count();
    let nan = scores.iter().copied().find(|score| score.is_nan());
    nan.unwrap_or(T::from_count(count.saturating_sub(1)))
}

/// Merges the `first` piece with what it left.
#[inline(never)]
fn whole<T: Real>(backend: Backend, row: &Matrix<T>, first: Piece<T>) -> Tally<T> {
    let mut tally = first.tally(row.scores);
    let scores = row.scores.get(first.start..).assured();
    let scores = scores.get(..row.scores.len() - first.len).assured();
    if !scores.is_empty() {
        let row = &Matrix { scores, ..*row };
        let second = backend.run(FirstPiece { row, guess: false });
        tally.merge(&second.tally(scores), row.temperature);
    }
    tally
}

/// The sums of `len` scores of a row. The others lie together, from `start` on.
struct Piece<T> {
    logs: Logs<Lane<T>>,
    rest: T,
    len: usize,
    start: usize,
}

impl<T: Real> Piece<T> {
    fn tally(&self, row: &[T]) -> Tally<T> {
        match self.logs.max.0 {
            max if max == T::HIGHEST && self.len == row.len() => {
                Tally::new(max, rest_of_infinities(row))
            }
            max => Tally::new(max, self.rest),
        }
    }
}

/// Sums the whole row, unless it may `guess` and is wrong.
struct FirstPiece<'a, 'b, T> {
    row: &'a Matrix<'b, T>,
    guess: bool,
}

impl<T: Real> Kernel for FirstPiece<'_, '_, T> {
    type Output = Piece<T>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Piece<T> {
        first_piece::<T::Floats<I>>(self.row, self.guess)
    }
}

#[inline(always)]
fn first_piece<V: FloatVector>(row: &Matrix<V::Element>, may_guess: bool) -> Piece<V::Element> {
    let (scores, temperature) = (row.scores, row.temperature);
    // A shorter row must get the bits that it has in a batch.
    if V::FUSED
        && may_guess
        && scores.len() > RUN * V::LANES
        && let Some((exp, limit)) =
            shift_for(sample_maxima::<V>(scores), scores.len(), LONG, temperature)
    {
        let (rest, losers, left) = sum_losers(scores, &exp, Some(limit));
        let max = rest.best.spread_max();
        let [below, at_max] = folded(rest.release(losers, max, &exp), scores.len());
        return piece(
            scores,
            left,
            max,
            Rest::with_ties(below / exp.term(max), at_max),
        );
    }
    let max = lane_maxima::<V>(scores).spread_max();
    let exp = Exp::below(finite(max), temperature);
    let (rest, losers, _) = sum_losers(scores, &exp, None);
    let [below, at_max] = folded(rest.release(losers, finite(max), &exp), scores.len());
    piece(scores, 0, max, Rest::with_ties(below, at_max))
}

/// Sums run after run, up to one in which a score passes `limit`. Also counts the vectors left.
#[inline(always)]
fn sum_losers<V: FloatVector>(
    scores: &[V::Element],
    exp: &Exp<V, false>,
    limit: Option<V>,
) -> (Rest<V>, V, usize) {
    let (mut rest, mut total) = (Rest::from_last(scores), CompensatedSum::new(V::zero()));
    let mut body = V::body(scores);
    while let Some(run @ [_, ..]) = body.get(..RUN.min(body.len())) {
        let before = rest.best;
        let losers = rest.add_run(
            run,
            #[inline(always)]
            |lanes| {
                if limit.is_some() {
                    prefetch_ahead(lanes);
                }
                V::load(lanes)
            },
            exp,
        );
        if let Some(limit) = limit
            && V::bits(rest.best.not_at_most(limit)) != 0
        {
            rest.best = before;
            break;
        }
        total.add(losers);
        body = body.get(run.len()..).assured();
    }
    (rest, total.value(), body.len())
}

#[inline(always)]
fn folded<V: FloatVector>([below, at_max]: [V; 2], count: usize) -> [V; 2] {
    [
        Rest::unless_masked(fold(below, V::add), count),
        fold(at_max, V::add),
    ]
}

#[inline(always)]
fn piece<V: FloatVector>(scores: &[V::Element], left: usize, max: V, rest: V) -> Piece<V::Element> {
    let log_sum = ln_1p(rest);
    Piece {
        logs: Logs { max, log_sum }.first(),
        rest: rest.first(),
        len: scores.len() - left * V::LANES,
        start: (V::body(scores).len() - left) * V::LANES,
    }
}
