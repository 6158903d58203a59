//! The score that the best k reach.

use super::bisection::Bisection;
use super::blocks::{Blocks, MOST_BLOCKS};
use super::key::Keyed;
use crate::simd::{Backend, HAS_VECTORS};

/// The best score and the threshold of exactly `k`, fewer than all. `None` if there is a NaN.
pub fn find_threshold<T: Keyed>(
    backend: Backend,
    scores: &[T],
    k: usize,
) -> Option<(T, Threshold<T>)> {
    // A microcontroller has little stack to spare.
    let room = &mut [T::default(); if HAS_VECTORS { MOST_BLOCKS } else { 32 }];
    let (row, top) = Blocks::new(backend, scores, room)?;
    Some((top, Threshold::find(&row, top, k, k)))
}

/// Divides the best scores from the others.
#[derive(Clone, Copy)]
pub enum Threshold<T> {
    /// As many scores reach it as were asked for.
    Clean(T),
    /// Too many reach `score`, and too few are `above` it.
    Tied { score: T, above: usize },
}

impl<T: Keyed> Threshold<T> {
    /// Finds a value that from `k` to `most` scores reach, unless ties forbid it. `top` is the best.
    pub fn find(row: &Blocks<T>, top: T, k: usize, most: usize) -> Self {
        // Each peak is a score of its own, so a value that k peaks reach, k scores reach. As a rule
        // few more do, and the first try on the row is the last.
        let floor = if k <= row.peaks.len() {
            let peaks = row.of_peaks();
            Self::bisect(&peaks, T::LOWEST, top, k, k + (most - k) / 3).score()
        } else {
            T::LOWEST
        };
        if floor > T::LOWEST && row.count(floor, most + 1) <= most {
            return Self::Clean(floor);
        }
        Self::bisect(row, floor, top, k, most)
    }

    pub fn score(self) -> T {
        match self {
            Self::Clean(score) | Self::Tied { score, .. } => score,
        }
    }

    fn bisect(row: &Blocks<T>, floor: T, top: T, k: usize, most: usize) -> Self {
        let guess = if floor > T::LOWEST {
            // What lets too many through is most often a tie at the floor.
            floor.just_above()
        } else {
            Some(low_sample(row.scores))
        };
        let (mut search, mut above) = (Bisection::new(floor, top, guess), 0);
        while let Some(pivot) = search.pivot() {
            match row.count(pivot, most + 1) {
                count if count > most => search.look_higher(None),
                count if count >= k => return Self::Clean(pivot),
                count => {
                    above = count;
                    search.look_lower(None);
                }
            }
        }
        let score = search.low();
        Self::Tied { score, above }
    }
}

/// A score that is likely to be below the best few, in a sorted row too.
fn low_sample<T: Keyed>(scores: &[T]) -> T {
    let samples = [scores.first(), scores.get(scores.len() / 2), scores.last()];
    let lower = |low, &score| if score < low { score } else { low };
    samples.into_iter().flatten().fold(T::HIGHEST, lower)
}
