//! What the calls that take labels may cost beside those that take none.

use logitkit::{Backend, Rows};

use super::field::{Field, OURS};
use super::inputs::Input;
use super::rules::{Build, duel};
use super::select::our_argmax;
use super::softmax::our_logsumexp;
use crate::checks::{self, Oracle};
use crate::{Case, Runner};

pub fn run(runner: &mut dyn Runner, backend: Backend) {
    let rules: [(&str, f64, Build, Build); 3] = [
        (
            "cross_entropy against logsumexp",
            1.15,
            cross_entropy,
            |backend, input| our_logsumexp::<f32>(backend, input).case,
        ),
        (
            "cross_entropy_with_gradient against softmax_into",
            1.3,
            with_gradient,
            softmax_into,
        ),
        ("rank_of against argmax", 1.5, rank_of, |backend, input| {
            our_argmax::<f32>(backend, input, None).case
        }),
    ];
    for (name, at_most, ours, yardstick) in rules {
        for input in [3, 10, 50, 128, 1001, 50_257].map(Input::matrix) {
            runner.case(&format!("rule: {name}"), &input.to_string(), &mut || {
                duel(at_most, ours(backend, input), yardstick(backend, input))
            });
        }
    }
}

/// As good as random, and a check can tell it from the row alone.
fn label(row: &[f32]) -> usize {
    row[0].to_bits() as usize % row.len()
}

fn labelled(backend: Backend, input: Input) -> (Rows<'static>, Vec<u32>) {
    let scores = input.scores();
    let labels = scores.chunks(input.width).map(|row| label(row) as u32);
    (Rows::of(input.width).backend(backend), labels.collect())
}

fn cross_entropy(backend: Backend, input: Input) -> Case<'static> {
    let (rows, labels) = labelled(backend, input);
    let mut field = Field::<f32>::new(input, None, |row| {
        let (oracle, label) = (Oracle::new(row, 1.0), label(row));
        Box::new(move |_, name, found| oracle.check_loss(label, found[0], false, name))
    });
    field.reading(OURS, 1, move |all, span, losses| {
        rows.cross_entropy(&all[span], &labels, losses).unwrap()
    });
    field.case
}

fn with_gradient(backend: Backend, input: Input) -> Case<'static> {
    let ((rows, labels), mut losses) = (labelled(backend, input), vec![0.0; input.rows()]);
    let mut field = Field::<f32>::new(input, None, |row| {
        let (oracle, label) = (Oracle::new(row, 1.0), label(row));
        Box::new(move |_, name, found| oracle.check_gradient(label, 1.0, found, name))
    });
    field.reading(OURS, input.width, move |all, span, gradient| {
        rows.cross_entropy_with_gradient(&all[span], &labels, &mut losses, gradient)
            .unwrap()
    });
    field.case
}

fn softmax_into(backend: Backend, input: Input) -> Case<'static> {
    let rows = Rows::of(input.width).backend(backend);
    let mut field = Field::<f32>::new(input, None, |row| checks::softmax(row, 1.0));
    field.reading(OURS, input.width, move |all, span, output| {
        rows.softmax_into(&all[span], output).unwrap()
    });
    field.case
}

fn rank_of(backend: Backend, input: Input) -> Case<'static> {
    let (rows, labels) = labelled(backend, input);
    let mut field = Field::new(input, None, |row: &[f32]| checks::rank(row, label(row)));
    field.reading(OURS, 1, move |all, span, ranks| {
        rows.rank_of(&all[span], &labels, ranks).unwrap()
    });
    field.case
}
