//! The calls of [`Rows`] on C's buffers, for each type of score.
//!
//! All are inlined, so that a function with no options links none of their code.

use core::mem::MaybeUninit;

use logitkit_core::{Logit, ResultOf, Rows, Score, ScoreError, Uninit};

use crate::buffer::{apart, input, slots_beside, transform};
use crate::status::{Failure, Status};

/// A pointer, and how many elements it has.
pub type Input<T> = (*const T, usize);
pub type Output<T> = (*mut T, usize);

pub struct Call<'a> {
    pub rows: Rows<'a>,
    /// The memory that `rows` borrows, which no output may share.
    pub bias: &'a [u8],
}

impl<'a> From<Rows<'a>> for Call<'a> {
    #[inline(always)]
    fn from(rows: Rows<'a>) -> Self {
        Self { rows, bias: &[] }
    }
}

impl Call<'_> {
    #[inline(always)]
    unsafe fn slots<'s, T, R>(
        &self,
        scores: &[T],
        (start, len): Output<R>,
    ) -> Result<&'s mut [MaybeUninit<R>], Failure> {
        apart(self.bias, start, len)?;
        slots_beside(scores, start, len)
    }

    /// Runs a kernel that reads the scores and any labels, and fills one output.
    #[inline(always)]
    unsafe fn reduce<T, R>(
        &self,
        scores: Input<T>,
        labels: Input<u32>,
        out: Output<R>,
        kernel: impl FnOnce(Rows<Uninit>, &[T], &[u32], &mut [MaybeUninit<R>]) -> Result<(), ScoreError>,
    ) -> Status {
        Status::of(|| {
            let (scores, labels) = (input(scores.0, scores.1)?, input(labels.0, labels.1)?);
            apart(labels, out.0, out.1)?;
            Ok(kernel(
                self.rows.uninit(),
                scores,
                labels,
                self.slots(scores, out)?,
            )?)
        })
    }
}

const NO_LABELS: Input<u32> = (core::ptr::dangling(), 0);

#[inline(always)]
pub unsafe fn softmax<T: Logit, R: ResultOf<T>>(
    call: &Call,
    scores: Input<T>,
    out: *mut R,
) -> Status {
    transform(
        (scores.0, scores.1, out),
        call.bias,
        |scores| call.rows.softmax(scores),
        |scores, out| call.rows.uninit().softmax_into::<T, R>(scores, out),
    )
}

#[inline(always)]
pub unsafe fn log_softmax<T: Logit, R: ResultOf<T>>(
    call: &Call,
    scores: Input<T>,
    out: *mut R,
) -> Status {
    transform(
        (scores.0, scores.1, out),
        call.bias,
        |scores| call.rows.log_softmax(scores),
        |scores, out| call.rows.uninit().log_softmax_into::<T, R>(scores, out),
    )
}

#[inline(always)]
pub unsafe fn logsumexp<T: Logit>(call: &Call, scores: Input<T>, sums: Output<T::Sum>) -> Status {
    call.reduce(scores, NO_LABELS, sums, |rows, scores, _, sums| {
        rows.logsumexp(scores, sums)
    })
}

#[inline(always)]
pub unsafe fn cross_entropy<T: Logit>(
    call: &Call,
    scores: Input<T>,
    labels: Input<u32>,
    losses: Output<T::Sum>,
) -> Status {
    call.reduce(scores, labels, losses, |rows, scores, labels, losses| {
        rows.cross_entropy(scores, labels, losses)
    })
}

#[inline(always)]
pub unsafe fn cross_entropy_with_gradient<T: Logit, R: ResultOf<T>>(
    call: &Call,
    (scores, len): Input<T>,
    labels: Input<u32>,
    losses: Output<T::Sum>,
    gradient: *mut R,
) -> Status {
    Status::of(|| {
        let (scores, labels) = (input(scores, len)?, input(labels.0, labels.1)?);
        apart(labels, losses.0, losses.1)?;
        apart(labels, gradient, len)?;
        let losses = call.slots(scores, losses)?;
        apart(losses, gradient, len)?;
        let (rows, gradient) = (call.rows.uninit(), call.slots(scores, (gradient, len))?);
        Ok(rows.cross_entropy_with_gradient::<T, R>(scores, labels, losses, gradient)?)
    })
}

#[inline(always)]
pub unsafe fn argmax<T: Score>(call: &Call, scores: Input<T>, indices: Output<usize>) -> Status {
    call.reduce(scores, NO_LABELS, indices, |rows, scores, _, indices| {
        rows.argmax(scores, indices)
    })
}

#[inline(always)]
pub unsafe fn argmin<T: Score>(call: &Call, scores: Input<T>, indices: Output<usize>) -> Status {
    call.reduce(scores, NO_LABELS, indices, |rows, scores, _, indices| {
        rows.argmin(scores, indices)
    })
}

#[inline(always)]
pub unsafe fn top_k<T: Score>(
    call: &Call,
    scores: Input<T>,
    k: usize,
    indices: Output<usize>,
) -> Status {
    call.reduce(scores, NO_LABELS, indices, |rows, scores, _, indices| {
        rows.top_k(scores, k, indices)
    })
}

#[inline(always)]
pub unsafe fn rank_of<T: Score>(
    call: &Call,
    scores: Input<T>,
    labels: Input<u32>,
    ranks: Output<usize>,
) -> Status {
    call.reduce(scores, labels, ranks, |rows, scores, labels, ranks| {
        rows.rank_of(scores, labels, ranks)
    })
}
