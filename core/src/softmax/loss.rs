//! Cross-entropy with its gradient.
//!
//! The gradient is softmax, less 1 at the label. Near 1 that difference would lose its digits, so it
//! is taken from the sum of the other probabilities, and so is the loss: `ln(1 + others / own)`.

use super::column::Column;
use super::job::{Job, Matrix};
use super::logs::{cross_entropy, rows_a_block};
use super::plain::softmax;
use crate::invariant::Assured;
use crate::math::{Temperature, ln_1p};
use crate::simd::{Backend, Isa, Kernel, Real, Vector};
use crate::view::{IGNORED, Sink, Stream, span, span_mut};

/// Takes plain rows, with a label and a slot for each, and as many slots as scores.
pub fn with_gradient<T: Real>(
    backend: Backend,
    matrix: &Matrix<T>,
    mut labels: &[u32],
    mut losses: Sink<T>,
    mut gradient: Sink<T>,
) {
    for block in matrix.blocks(rows_a_block::<T>(matrix.width)) {
        let labels = labels
            .split_off(..block.scores.len() / block.width.max(1))
            .assured();
        let gradient = gradient.take(block.scores.len()).filled(0.into());
        of_block(
            backend,
            &block,
            labels,
            losses.take(labels.len()).filled(0.into()),
            gradient,
        );
    }
}

fn of_block<T: Real>(
    backend: Backend,
    block: &Matrix<T>,
    labels: &[u32],
    losses: &mut [T],
    gradient: &mut [T],
) {
    let Matrix {
        scores,
        width,
        temperature,
    } = *block;
    let stream = Stream::apart(scores, Sink::new(gradient));
    softmax(
        backend,
        &mut Job {
            stream,
            width,
            temperature,
        },
    );

    let (mut own, mut others) = (Column::new(), Column::new());
    let places =
        |index: usize, label: u32| (label != IGNORED).then(|| index * width + label as usize);
    for (index, (&label, own)) in labels.iter().zip(&mut own.0).enumerate() {
        if let Some(share) = places(index, label).and_then(|place| gradient.get_mut(place)) {
            *own = core::mem::take(share);
        }
    }
    others.set_to_sums(backend, gradient, width);
    backend.run(Losses(&own, &others, Sink::new(losses)));

    let sums = own.0.iter().zip(&others.0);
    for (index, ((&label, loss), (&own, &others))) in
        labels.iter().zip(losses).zip(sums).enumerate()
    {
        match places(index, label).and_then(|place| gradient.get_mut(place)) {
            Some(slope) if own > 0.into() => *slope = T::from(0) - others,
            // Too unlikely to have a probability, masked, or in a row with NaN.
            Some(slope) => {
                *slope = own - 1.into();
                let row = Matrix {
                    scores: span(scores, index * width, width),
                    ..*block
                };
                cross_entropy(
                    backend,
                    &row,
                    &[label],
                    Sink::new(core::slice::from_mut(loss)),
                );
            }
            None => {
                *loss = 0.into();
                span_mut(gradient, index * width, width).fill(0.into());
            }
        }
    }
    divide(gradient, temperature);
}

pub fn divide<T: Real>(gradient: &mut [T], temperature: Temperature<T>) {
    if temperature.inverse != 1.into() {
        gradient
            .iter_mut()
            .for_each(|slope| *slope = *slope * temperature.inverse);
    }
}

struct Losses<'a, T>(&'a Column<T>, &'a Column<T>, Sink<'a, T>);

impl<T: Real> Kernel for Losses<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let (Self(own, others, mut losses), lanes) = (self, T::Floats::<I>::LANES);
        for group in 0..losses.len().div_ceil(lanes) {
            let odds = others.get::<T::Floats<I>>(group) / own.get(group);
            losses.take(lanes).store_last(ln_1p(odds));
        }
    }
}
