//! The quantised softmax beside the usual way to do it, with a table of exponentials.

use std::time::Duration;

use logitkit::{Backend, quantized};

use super::inputs::{Input, Spread};
use crate::{Case, Role, Runner, timed};

const SCALE: f32 = 0.1;

pub fn run(runner: &mut dyn Runner) {
    for input in [10, 100, 1000, 50_000].map(Input::matrix) {
        runner.case("softmax i8", &input.to_string(), &mut || case(input));
    }
}

fn case(input: Input) -> Case<'static> {
    let (scores, width) = (input.with(Spread::Wide).scores::<i8>(), input.width);
    let table: [f32; 256] = std::array::from_fn(|gap| (gap as f32 * -SCALE).exp());
    let by_table = move |all: &mut [i8]| {
        all.chunks_mut(width)
            .for_each(|row| with_table(row, &table))
    };
    let mut right = scores.clone();
    by_table(&mut right);

    let mut case = Case::new(scores.len(), None);
    let ours = move |all: &mut [i8]| quantized::rows_softmax(all, width, SCALE).unwrap();
    case.add(Role::Ours, "logitkit", checked(&scores, &right, ours));
    case.add(Role::Peer, "f32 table", checked(&scores, &right, by_table));
    for backend in Backend::available().skip(1) {
        let kernel =
            move |all: &mut [i8]| backend.quantized_rows_softmax(all, width, SCALE).unwrap();
        case.add(
            Role::Reference,
            backend.name(),
            checked(&scores, &right, kernel),
        );
    }
    case
}

/// A timed run of `kernel`, once its answers have been found within a step of `right`.
fn checked<K: Fn(&mut [i8])>(
    scores: &[i8],
    right: &[i8],
    kernel: K,
) -> impl FnMut() -> Duration + use<K> {
    let (scores, mut buffer) = (scores.to_vec(), scores.to_vec());
    kernel(&mut buffer);
    assert!(
        buffer
            .iter()
            .zip(right)
            .all(|(found, &right)| found.abs_diff(right) <= 1)
    );
    move || {
        buffer.copy_from_slice(&scores);
        timed(|| kernel(std::hint::black_box(&mut buffer)))
    }
}

fn with_table(row: &mut [i8], table: &[f32; 256]) {
    let max = row.iter().copied().max().unwrap_or(0);
    let term = |score: i8| table[usize::from(max.abs_diff(score))];
    let factor = 256.0 / row.iter().map(|&score| term(score)).sum::<f32>();
    for score in row {
        *score = ((term(*score) * factor + 0.5) as i32 - 128).min(127) as i8;
    }
}
