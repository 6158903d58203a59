//! The arguments of the kernels.
//!
//! They are passed by reference: a copy would read fresh narrow stores with wide loads, and stall.

use crate::math::Temperature;
use crate::view::Stream;

/// Whole rows that get a result for each score.
pub struct Job<'a, T> {
    pub stream: Stream<'a, T>,
    pub width: usize,
    pub temperature: Temperature<T>,
}

impl<'a, T: Copy> Job<'a, T> {
    /// Splits off the next `rows` rows, or all that are left.
    #[inline(always)]
    pub fn take(&mut self, rows: usize) -> Self {
        Self {
            stream: self.stream.take(rows.saturating_mul(self.width)),
            ..*self
        }
    }

    #[inline(always)]
    pub fn matrix(&self) -> Matrix<'_, T> {
        Matrix {
            scores: self.stream.source(),
            width: self.width,
            temperature: self.temperature,
        }
    }
}

/// Whole rows that are only read.
#[derive(Clone, Copy)]
pub struct Matrix<'a, T> {
    pub scores: &'a [T],
    pub width: usize,
    pub temperature: Temperature<T>,
}

impl<T: Copy> Matrix<'_, T> {
    /// Cuts it into matrices of `rows` rows. The last may have fewer.
    #[inline(always)]
    pub fn blocks(self, rows: usize) -> impl Iterator<Item = Self> {
        let blocks = self.scores.chunks(rows.saturating_mul(self.width).max(1));
        blocks.map(move |scores| Self { scores, ..self })
    }
}
