//! The picks, for rows that are not plain. A row too long for the stage goes in pieces.

use super::heap::Best;
use super::key::Keyed;
use super::rank::{NO_RANK, count_before};
use super::strided::strip_extremes;
use super::top_k::find_top_k;
use crate::invariant::Assured;
use crate::simd::{Backend, Element, Real, SPAN};
use crate::view::{IGNORED, ROOM, Room, Sink, Source, Stage, Tile, View, span};

/// Takes plain rows of a width, and writes an index for each.
type FindExtremes<T> = fn(Backend, &[T], usize, Sink<usize>);
type FindRanks<T> = fn(Backend, &[T], usize, &[u32], Sink<usize>);

/// Argmax, or argmin unless `MAX`.
pub fn float_extremes<T: Real, const MAX: bool>(
    view: &View<T>,
    source: &dyn Source<T>,
    mut indices: Sink<usize>,
    find: FindExtremes<T>,
) {
    match view.strips().zip(source.as_wide()) {
        Some((strips, scores)) => strips.for_each(|strip| {
            strip_extremes::<T, MAX>(view.backend, scores, strip, indices.take(strip.rows))
        }),
        None => extremes::<T, MAX>(view, source, indices, find),
    }
}

/// Argmax or argmin, as `find` does.
pub fn extremes<T: Element, const MAX: bool>(
    view: &View<T>,
    source: &dyn Source<T>,
    mut indices: Sink<usize>,
    find: FindExtremes<T>,
) {
    let worst = if MAX { T::LOWEST } else { T::HIGHEST };
    let room = &mut Room::new();
    let mut stage = Stage::new(view, room);
    let extreme = |scores: &[T]| {
        let mut index = [0];
        find(view.backend, scores, scores.len(), Sink::new(&mut index));
        (index[0], scores.get(index[0]).copied().assured_or(worst))
    };
    for tile in Tile::all(view.shape, ROOM, true) {
        if let Some(scores) = stage.whole(source, tile, worst) {
            find(view.backend, scores, tile.width, indices.take(tile.rows));
            continue;
        }
        let mut best = (0, worst);
        for piece in tile.pieces(ROOM) {
            let (index, score) = extreme(stage.read(source, piece, worst));
            if extreme(&[best.1, score]).0 == 1 {
                best = (piece.column + index, score);
            }
        }
        indices.extend([best.0]);
    }
}

pub fn ranks<T: Element>(
    view: &View<T>,
    source: &dyn Source<T>,
    labels: &[u32],
    mut ranks: Sink<usize>,
    find: FindRanks<T>,
) {
    let room = &mut Room::new();
    let mut stage = Stage::new(view, room);
    for tile in Tile::all(view.shape, ROOM, false) {
        let labels = span(labels, tile.row, tile.rows);
        if let Some(scores) = stage.whole(source, tile, T::LOWEST) {
            find(
                view.backend,
                scores,
                tile.width,
                labels,
                ranks.take(tile.rows),
            );
            continue;
        }
        let mut rank = NO_RANK;
        if let &[label] = labels
            && label != IGNORED
        {
            let (score, label) = (view.score(source, tile.row, label as usize), label as usize);
            rank = 0;
            for piece in tile.pieces(ROOM) {
                let scores = stage.read(source, piece, T::LOWEST);
                rank += count_before(
                    view.backend,
                    scores,
                    score,
                    label.saturating_sub(piece.column),
                );
            }
        }
        ranks.extend([rank]);
    }
}

/// Writes the `k` best of each plain row.
pub fn top_k_of_rows<T: Keyed>(
    backend: Backend,
    scores: &[T],
    width: usize,
    k: usize,
    mut indices: Sink<usize>,
) {
    for row in scores.chunks(width.max(1)) {
        find_top_k(backend, row, indices.take(k).filled(0));
    }
}

pub fn top_k<T: Keyed>(view: &View<T>, source: &dyn Source<T>, k: usize, mut indices: Sink<usize>) {
    let room = &mut Room::new();
    let mut stage = Stage::new(view, room);
    for tile in Tile::all(view.shape, ROOM, false) {
        let indices = indices.take(tile.rows * k);
        match stage.whole(source, tile, T::LOWEST) {
            Some(scores) => top_k_of_rows(view.backend, scores, tile.width, k, indices),
            None => top_k_in_pieces(view, source, &mut stage, tile, indices.filled(0)),
        }
    }
}

/// Offers a heap each span that has a score above its worst.
fn top_k_in_pieces<T: Keyed>(
    view: &View<T>,
    source: &dyn Source<T>,
    stage: &mut Stage<T>,
    row: Tile,
    indices: &mut [usize],
) {
    let mut best = Best::new(
        row.width,
        |column| view.score(source, row.row, column),
        indices,
    );
    let mut worst = None;
    for piece in row.pieces(ROOM) {
        let scores = stage.read(source, piece, T::LOWEST);
        for (start, span) in (piece.column..).step_by(SPAN).zip(scores.chunks(SPAN)) {
            if worst
                .is_some_and(|worst| span.iter().fold(true, |all, &score| all & (score <= worst)))
            {
                continue;
            }
            for (index, &score) in (start..).zip(span) {
                if !worst.is_some_and(|worst| score <= worst) {
                    best.offer(index, score);
                }
            }
            worst = best.worst();
        }
    }
    best.sort();
}
