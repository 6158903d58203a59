//! One value that describes a call.

use super::outputs::{Init, Outputs, Uninit};
use super::score::{AnyFloat, Float, Score};
use crate::error::ScoreError;
use crate::simd::Backend;
use crate::softmax::{Job, Matrix};
use crate::view::{Shape, Stream};

/// How scores lie in rows, and what to apply to them. A row is the scores of one decision.
///
/// ```
/// # use logitkit_core as logitkit;
/// use logitkit::Rows;
///
/// let mut scores = [0.0_f32, 0.0, f32::NEG_INFINITY, 3.0];
/// let (rows, mut best) = (Rows::of(2).temperature(0.7), [0; 2]);
/// rows.argmax(&scores, &mut best)?;
/// rows.softmax(&mut scores)?;
/// assert_eq!((best, scores), ([0, 1], [0.5, 0.5, 0.0, 1.0]));
/// # Ok::<(), logitkit::ScoreError>(())
/// ```
///
/// Give a whole matrix to one call: short rows then share the vectors, which is several times
/// faster than a call a row. A row gets the same bits either way, whatever the other rows hold.
///
/// # Errors
///
/// Each call fails, and leaves the buffers as they were, if the width is 0, the last row is partial,
/// the output is not as long as the result, or it uses a temperature that is out of range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Rows<O = Init> {
    /// `None` takes all the scores as one row.
    width: Option<usize>,
    temperature: AnyFloat,
    backend: Option<Backend>,
    outputs: O,
}

impl Rows {
    /// One row of any length, even 0.
    pub(super) const ONE: Self = Self {
        width: None,
        temperature: AnyFloat::ONE,
        backend: None,
        outputs: Init,
    };

    /// A row-major matrix, `width` scores a row.
    #[inline]
    pub const fn of(width: usize) -> Self {
        Self {
            width: Some(width),
            ..Self::ONE
        }
    }

    /// Takes outputs of [`MaybeUninit`](core::mem::MaybeUninit), as memory fresh from an allocator or
    /// from C is. A call that succeeds writes every element, and reads none before it has.
    #[inline]
    pub const fn uninit(self) -> Rows<Uninit> {
        let Self {
            width,
            temperature,
            backend,
            ..
        } = self;
        Rows {
            width,
            temperature,
            backend,
            outputs: Uninit,
        }
    }
}

impl<O: Outputs> Rows<O> {
    /// Divides the scores by `t`, from 1e-30 to 1e30, at no extra cost. It is rounded to the scores'
    /// type. It cannot change their order, so [`argmax`](Self::argmax) ignores it.
    #[inline]
    pub fn temperature<T: Float>(self, t: T) -> Self {
        let temperature = t.to_any();
        Self {
            temperature,
            ..self
        }
    }

    /// Runs on `backend`, and not on [`Backend::detect`].
    #[inline]
    pub const fn backend(self, backend: Backend) -> Self {
        let backend = Some(backend);
        Self { backend, ..self }
    }

    /// The [`softmax`](crate::softmax) of each row, in place.
    #[inline]
    pub fn softmax<T: Float>(self, scores: &mut [T]) -> Result<(), ScoreError> {
        T::softmax(self.chosen_backend(), &mut self.in_place(scores)?);
        Ok(())
    }

    /// [`softmax`](Self::softmax) into another buffer.
    #[inline]
    pub fn softmax_into<T: Float>(
        self,
        scores: &[T],
        output: &mut [O::Slot<T>],
    ) -> Result<(), ScoreError> {
        T::softmax(self.chosen_backend(), &mut self.apart(scores, output)?);
        Ok(())
    }

    /// The [`log_softmax`](crate::log_softmax) of each row, in place.
    #[inline]
    pub fn log_softmax<T: Float>(self, scores: &mut [T]) -> Result<(), ScoreError> {
        T::log_softmax(self.chosen_backend(), &mut self.in_place(scores)?);
        Ok(())
    }

    /// [`log_softmax`](Self::log_softmax) into another buffer.
    #[inline]
    pub fn log_softmax_into<T: Float>(
        self,
        scores: &[T],
        output: &mut [O::Slot<T>],
    ) -> Result<(), ScoreError> {
        T::log_softmax(self.chosen_backend(), &mut self.apart(scores, output)?);
        Ok(())
    }

    /// The [`logsumexp`](crate::logsumexp) of each row. `output` has one element a row.
    #[inline]
    pub fn logsumexp<T: Float>(
        self,
        scores: &[T],
        output: &mut [O::Slot<T>],
    ) -> Result<(), ScoreError> {
        let shape = Shape::new(scores.len(), self.width)?;
        shape.check_output(1, output.len())?;
        let matrix = Matrix {
            scores,
            width: shape.width,
            temperature: T::temperature(self.temperature)?,
        };
        let (backend, mut output) = (self.chosen_backend(), O::sink(output));
        match shape.rows {
            1 => output.extend([T::logsumexp_of_row(backend, &matrix)]),
            _ => T::logsumexp(backend, &matrix, output),
        }
        Ok(())
    }

    /// The [`argmax`](crate::argmax) of each row. `indices` has one element a row.
    #[inline]
    pub fn argmax<T: Score>(
        self,
        scores: &[T],
        indices: &mut [O::Slot<usize>],
    ) -> Result<(), ScoreError> {
        let shape = Shape::new(scores.len(), self.width)?;
        shape.check_output(1, indices.len())?;
        let (backend, mut indices) = (self.chosen_backend(), O::sink(indices));
        match shape.rows {
            1 => indices.extend([T::argmax(backend, scores).ok_or(ScoreError::ZeroWidth)?]),
            _ => T::argmax_rows(backend, scores, shape.width, indices),
        }
        Ok(())
    }

    #[inline(always)]
    fn chosen_backend(self) -> Backend {
        self.backend.unwrap_or_else(Backend::detect)
    }

    #[inline(always)]
    fn in_place<T: Float>(self, scores: &mut [T]) -> Result<Job<'_, T>, ScoreError> {
        let shape = Shape::new(scores.len(), self.width)?;
        self.job(shape, Stream::in_place(scores))
    }

    #[inline(always)]
    fn apart<'a, T: Float>(
        self,
        scores: &'a [T],
        output: &'a mut [O::Slot<T>],
    ) -> Result<Job<'a, T>, ScoreError> {
        let shape = Shape::new(scores.len(), self.width)?;
        shape.check_output(shape.width, output.len())?;
        self.job(shape, Stream::apart(scores, O::sink(output)))
    }

    #[inline(always)]
    fn job<T: Float>(self, shape: Shape, stream: Stream<'_, T>) -> Result<Job<'_, T>, ScoreError> {
        Ok(Job {
            stream,
            width: shape.width,
            temperature: T::temperature(self.temperature)?,
        })
    }
}
