//! The calls of [`Rows`] that give probabilities, their sums and losses.

use super::call::Rows;
use super::kernels::{FloatKernels, Formulas};
use super::outputs::Outputs;
use super::score::{Logit, ResultOf};
use crate::error::ScoreError;
use crate::math::Temperature;
use crate::simd::Backend;
use crate::softmax::{Job, Matrix};
use crate::view::{Source, SourceAndSink, Stream, View, check_labels, check_output};

type Plain<T> = fn(Backend, &mut Job<T>);
type Staged<T> = fn(&View<T>, &mut dyn SourceAndSink<T>, Temperature<T>);

impl<O: Outputs> Rows<'_, O> {
    /// The [`softmax`](crate::softmax) of each row, in place.
    #[inline]
    pub fn softmax<T: Logit>(self, scores: &mut [T]) -> Result<(), ScoreError> {
        self.normalize(
            Stream::in_place(scores),
            T::Sum::softmax,
            T::Sum::staged_softmax,
        )
    }

    /// [`softmax`](Self::softmax) into another buffer.
    #[inline]
    pub fn softmax_into<T: Logit, R: ResultOf<T>>(
        self,
        scores: &[T],
        output: &mut [O::Slot<R>],
    ) -> Result<(), ScoreError> {
        self.normalize(
            self.apart::<T, R>(scores, output)?,
            T::Sum::softmax,
            T::Sum::staged_softmax,
        )
    }

    /// The [`log_softmax`](crate::log_softmax) of each row, in place.
    #[inline]
    pub fn log_softmax<T: Logit>(self, scores: &mut [T]) -> Result<(), ScoreError> {
        self.normalize(
            Stream::in_place(scores),
            T::Sum::log_softmax,
            T::Sum::staged_log_softmax,
        )
    }

    /// [`log_softmax`](Self::log_softmax) into another buffer.
    #[inline]
    pub fn log_softmax_into<T: Logit, R: ResultOf<T>>(
        self,
        scores: &[T],
        output: &mut [O::Slot<R>],
    ) -> Result<(), ScoreError> {
        self.normalize(
            self.apart::<T, R>(scores, output)?,
            T::Sum::log_softmax,
            T::Sum::staged_log_softmax,
        )
    }

    /// The [`logsumexp`](crate::logsumexp) of each row. `sums` has one element a row.
    #[inline]
    pub fn logsumexp<T: Logit>(
        self,
        scores: &[T],
        sums: &mut [O::Slot<T::Sum>],
    ) -> Result<(), ScoreError> {
        let view = self.view(scores.len())?;
        check_output(view.shape.rows, sums.len())?;
        let (temperature, mut sums) = (T::Sum::temperature(self.temperature)?, O::sink(sums));
        match plain_rows(&view, &scores, temperature) {
            Some(row) if view.shape.rows == 1 => {
                sums.extend([T::Sum::logsumexp_of_row(view.backend, &row)])
            }
            Some(rows) => T::Sum::logsumexp(view.backend, &rows, sums),
            None => T::Sum::staged_logsumexp(&view, &scores, temperature, sums),
        }
        Ok(())
    }

    /// Each row's loss: the log-softmax at its label, negated. A label of `u32::MAX` is ignored, with
    /// a loss of 0. Any other that is not below the width is an error.
    ///
    /// ```
    /// # use logitkit_core as logitkit;
    /// let mut losses = [0.0_f32; 2];
    /// logitkit::Rows::of(2).cross_entropy(&[0.0_f32, -40.0, 1.0, 2.0], &[0, u32::MAX], &mut losses)?;
    /// assert!((losses[0] / 4.248354e-18 - 1.0).abs() < 1e-5 && losses[1] == 0.0);
    /// # Ok::<(), logitkit::ScoreError>(())
    /// ```
    #[inline]
    pub fn cross_entropy<T: Logit>(
        self,
        scores: &[T],
        labels: &[u32],
        losses: &mut [O::Slot<T::Sum>],
    ) -> Result<(), ScoreError> {
        let view = self.view(scores.len())?;
        check_output(view.shape.rows, losses.len())?;
        check_labels(&view.shape, labels)?;
        let (temperature, losses) = (T::Sum::temperature(self.temperature)?, O::sink(losses));
        match plain_rows(&view, &scores, temperature) {
            Some(rows) => T::Sum::cross_entropy(view.backend, &rows, labels, losses),
            None => T::Sum::staged_cross_entropy(&view, &scores, temperature, labels, losses),
        }
        Ok(())
    }

    /// [`cross_entropy`](Self::cross_entropy), and the gradient of each loss in its row's scores:
    /// softmax less 1 at the label, over the temperature. That of an ignored row is 0.
    #[inline]
    pub fn cross_entropy_with_gradient<T: Logit, R: ResultOf<T>>(
        self,
        scores: &[T],
        labels: &[u32],
        losses: &mut [O::Slot<T::Sum>],
        gradient: &mut [O::Slot<R>],
    ) -> Result<(), ScoreError> {
        let (view, mut io) = (
            self.view(scores.len())?,
            self.apart::<T, R>(scores, gradient)?,
        );
        check_output(view.shape.rows, losses.len())?;
        check_labels(&view.shape, labels)?;
        let (temperature, losses) = (T::Sum::temperature(self.temperature)?, O::sink(losses));
        match plain_rows(&view, &scores, temperature).zip(io.as_wide_stream()) {
            Some((rows, mut io)) => {
                T::Sum::with_gradient(view.backend, &rows, labels, losses, io.sink())
            }
            None => T::Sum::staged_with_gradient(&view, &mut io, temperature, labels, losses),
        }
        Ok(())
    }

    #[inline(always)]
    fn apart<'s, T: Copy, R: Copy>(
        &self,
        scores: &'s [T],
        output: &'s mut [O::Slot<R>],
    ) -> Result<Stream<'s, T, R>, ScoreError> {
        // A fault in the scores is named first.
        check_output(scores.len(), output.len())
            .or_else(|error| self.count(scores.len()).and(Err(error)))?;
        Ok(Stream::apart(scores, O::sink(output)))
    }

    #[inline(always)]
    fn normalize<T: Logit, R: ResultOf<T>>(
        &self,
        mut io: Stream<T, R>,
        plain: Plain<T::Sum>,
        staged: Staged<T::Sum>,
    ) -> Result<(), ScoreError> {
        let view = self.view(io.len())?;
        let (width, temperature) = (view.shape.width, T::Sum::temperature(self.temperature)?);
        match io.as_wide_stream() {
            Some(stream) if view.is_plain() => plain(
                view.backend,
                &mut Job {
                    stream,
                    width,
                    temperature,
                },
            ),
            _ => staged(&view, &mut io, temperature),
        }
        Ok(())
    }
}

#[inline(always)]
fn plain_rows<'a, T>(
    view: &View<T>,
    source: &'a impl Source<T>,
    temperature: Temperature<T>,
) -> Option<Matrix<'a, T>> {
    let scores = source.as_wide().filter(|_| view.is_plain())?;
    Some(Matrix {
        scores,
        width: view.shape.width,
        temperature,
    })
}
