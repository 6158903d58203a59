//! How a call sees its scores.

use super::bias::Bias;
use super::shape::Shape;
use super::source::Source;
use super::strip::Strip;
use crate::simd::{Backend, Element};

pub struct View<'a, T> {
    pub backend: Backend,
    pub shape: Shape,
    pub bias: Option<Bias<'a, T>>,
}

impl<T> View<'_, T> {
    /// The rows as strips, if they lie along a strided axis that is better taken as it is.
    #[inline(always)]
    pub fn strips(&self) -> Option<impl Iterator<Item = Strip> + use<T>> {
        Strip::all(self.shape).filter(|_| self.bias.is_none())
    }

    /// Whether a kernel can take the rows as they are, if they are of its type.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.bias.is_none() && self.shape.is_dense()
    }

    #[inline(always)]
    pub fn dense(backend: Backend, rows: usize, width: usize) -> Self {
        Self {
            backend,
            shape: Shape::dense(rows, width),
            bias: None,
        }
    }
}

impl<T: Element> View<'_, T> {
    /// One score, with its bias. One that its row does not see is the lowest.
    pub fn score(&self, source: &dyn Source<T>, row: usize, column: usize) -> T {
        let mut score = [T::LOWEST];
        if column < self.shape.seen(row) {
            source.read(self.backend, self.shape.offset(row, column), &mut score);
            if let Some(bias) = &self.bias {
                bias.add_to_one(self.backend, row, column, &mut score);
            }
        }
        score[0]
    }
}
