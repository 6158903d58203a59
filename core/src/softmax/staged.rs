//! The formulas, for rows that are not plain.
//!
//! A row too long for the stage goes in pieces, twice: first for its tally, then for its results.

use super::job::{Job, Matrix};
use super::tally::Tally;
use super::{logs, loss, plain, strided};
use crate::math::Temperature;
use crate::simd::{Backend, Real};
use crate::view::{
    IGNORED, ROOM, Room, Scratch, Sink, Source, SourceAndSink, Stage, Stream, Tile, View, span,
};

pub fn softmax<T: Real>(
    view: &View<T>,
    io: &mut dyn SourceAndSink<T>,
    temperature: Temperature<T>,
) {
    if let Some((strips, mut all)) = view.strips().zip(io.as_wide_stream()) {
        return strips
            .for_each(|strip| strided::softmax(view.backend, all.reborrow(), strip, temperature));
    }
    normalize(
        view,
        io,
        temperature,
        plain::softmax,
        plain::softmax_given,
        0.into(),
    );
}

pub fn log_softmax<T: Real>(
    view: &View<T>,
    io: &mut dyn SourceAndSink<T>,
    temperature: Temperature<T>,
) {
    if let Some((strips, mut all)) = view.strips().zip(io.as_wide_stream()) {
        return strips.for_each(|strip| {
            strided::log_softmax(view.backend, all.reborrow(), strip, temperature)
        });
    }
    normalize(
        view,
        io,
        temperature,
        logs::log_softmax,
        logs::log_softmax_given,
        T::LOWEST,
    );
}

/// `of_rows` does whole rows, and `of_piece` a piece of one with a known tally.
fn normalize<T: Real>(
    view: &View<T>,
    io: &mut dyn SourceAndSink<T>,
    temperature: Temperature<T>,
    of_rows: fn(Backend, &mut Job<T>),
    of_piece: fn(Backend, &mut Job<T>, &Tally<T>),
    of_unseen: T,
) {
    // A NaN must not spread to what its row does not see.
    let has_nan = |row: &[T]| row.last().is_some_and(|result| result.is_nan());
    let room = &mut Room::new();
    let mut stage = Stage::new(view, room);
    for tile in Tile::all(view.shape, ROOM, true) {
        if let Some(stream) = stage.in_sink(io, tile) {
            of_rows(
                view.backend,
                &mut Job {
                    stream,
                    width: tile.width,
                    temperature,
                },
            );
        } else if tile.len() <= ROOM {
            let stream = Stream::in_place(stage.load(io, tile, T::LOWEST));
            of_rows(
                view.backend,
                &mut Job {
                    stream,
                    width: tile.width,
                    temperature,
                },
            );
            stage.mask(tile, of_unseen, has_nan);
            stage.store(io, tile);
        } else {
            let tally = tally(view, &mut stage, io, tile, temperature);
            for piece in tile.pieces(ROOM) {
                let stream = Stream::in_place(stage.load(io, piece, T::LOWEST));
                of_piece(
                    view.backend,
                    &mut Job {
                        stream,
                        width: piece.width,
                        temperature,
                    },
                    &tally,
                );
                stage.mask(piece, of_unseen, has_nan);
                stage.store(io, piece);
            }
        }
        stage.store_after(io, tile, of_unseen);
    }
}

pub fn logsumexp<T: Real>(
    view: &View<T>,
    source: &dyn Source<T>,
    temperature: Temperature<T>,
    mut sums: Sink<T>,
) {
    if let Some((strips, scores)) = view.strips().zip(source.as_wide()) {
        return strips.for_each(|strip| {
            strided::for_each_row(view.backend, scores, strip, temperature, |_, logs| {
                sums.extend([logs.logsumexp(temperature).0])
            });
        });
    }
    let room = &mut Room::new();
    let mut stage = Stage::new(view, room);
    for tile in Tile::all(view.shape, ROOM, true) {
        if let Some(scores) = stage.whole(source, tile, T::LOWEST) {
            let rows = Matrix {
                scores,
                width: tile.width,
                temperature,
            };
            logs::logsumexp(view.backend, &rows, sums.take(tile.rows));
        } else {
            sums.extend(
                [tally(view, &mut stage, source, tile, temperature).logsumexp(temperature)],
            );
        }
    }
}

pub fn cross_entropy<T: Real>(
    view: &View<T>,
    source: &dyn Source<T>,
    temperature: Temperature<T>,
    labels: &[u32],
    mut losses: Sink<T>,
) {
    if let Some((strips, scores)) = view.strips().zip(source.as_wide()) {
        return strips.for_each(|strip| {
            let first = view.shape.offset(strip.row, 0) - strip.row;
            strided::for_each_row(view.backend, scores, strip, temperature, |row, logs| {
                let label = labels.get(row).filter(|&&label| label != IGNORED);
                let score = label
                    .and_then(|&label| scores.get(first + row + label as usize * view.shape.inner));
                losses.extend([score.map_or(0.into(), |&score| logs.loss(score, temperature))]);
            });
        });
    }
    let room = &mut Room::new();
    let mut stage = Stage::new(view, room);
    for tile in Tile::all(view.shape, ROOM, false) {
        let labels = span(labels, tile.row, tile.rows);
        if let Some(scores) = stage.whole(source, tile, T::LOWEST) {
            let rows = Matrix {
                scores,
                width: tile.width,
                temperature,
            };
            logs::cross_entropy(view.backend, &rows, labels, losses.take(tile.rows));
        } else if let &[label] = labels
            && label != IGNORED
        {
            let logs = tally(view, &mut stage, source, tile, temperature).logs(temperature);
            losses.extend([logs.loss(view.score(source, tile.row, label as usize), temperature)]);
        } else {
            losses.extend([0.into()]);
        }
    }
}

pub fn with_gradient<T: Real>(
    view: &View<T>,
    io: &mut dyn SourceAndSink<T>,
    temperature: Temperature<T>,
    labels: &[u32],
    mut losses: Sink<T>,
) {
    let (room, mut copy) = (&mut Room::new(), Scratch::<T, ROOM>::new());
    let mut stage = Stage::new(view, room);
    for tile in Tile::all(view.shape, ROOM, false) {
        let labels = span(labels, tile.row, tile.rows);
        if tile.len() <= ROOM {
            let results = stage.load(io, tile, T::LOWEST);
            let rows = Matrix {
                scores: copy.fill(results, |scores| scores.copy()),
                width: tile.width,
                temperature,
            };
            loss::with_gradient(
                view.backend,
                &rows,
                labels,
                losses.take(tile.rows),
                Sink::new(results),
            );
            stage.store(io, tile);
        } else if let &[label] = labels
            && label != IGNORED
        {
            losses.extend([gradient_in_pieces(
                view,
                &mut stage,
                io,
                tile,
                temperature,
                label as usize,
            )]);
        } else {
            losses.extend([0.into()]);
            stage.store_after(io, Tile { width: 0, ..tile }, 0.into());
        }
    }
}

/// Returns the loss.
fn gradient_in_pieces<T: Real>(
    view: &View<T>,
    stage: &mut Stage<T>,
    io: &mut dyn SourceAndSink<T>,
    row: Tile,
    temperature: Temperature<T>,
    label: usize,
) -> T {
    let tally = tally(view, stage, io, row, temperature);
    let loss = tally
        .logs(temperature)
        .loss(view.score(io, row.row, label), temperature);
    for piece in row.pieces(ROOM) {
        let slopes = stage.load(io, piece, T::LOWEST);
        let stream = Stream::in_place(slopes);
        plain::softmax_given(
            view.backend,
            &mut Job {
                stream,
                width: piece.width,
                temperature,
            },
            &tally,
        );
        if let Some(slope) = label
            .checked_sub(piece.column)
            .and_then(|place| slopes.get_mut(place))
        {
            *slope = (-loss).exp_m1();
        }
        loss::divide(slopes, temperature);
        stage.store(io, piece);
    }
    loss
}

fn tally<T: Real>(
    view: &View<T>,
    stage: &mut Stage<T>,
    source: &dyn Source<T>,
    row: Tile,
    temperature: Temperature<T>,
) -> Tally<T> {
    let mut tally = Tally::empty();
    for piece in row.pieces(ROOM) {
        let scores = stage.read(source, piece, T::LOWEST);
        tally.merge(
            &logs::tally(
                view.backend,
                &Matrix {
                    scores,
                    width: piece.width,
                    temperature,
                },
            ),
            temperature,
        );
    }
    tally
}
