//! The quantised softmax beside the usual way to do it, with a table of exponentials.

use logitkit::Backend;

use super::field::{Field, OURS};
use super::inputs::{Input, Spread};
use crate::{Case, Role, Runner, checks, never_slower};

const SCALE: f32 = 0.1;

pub fn run(runner: &mut dyn Runner, backend: Backend) {
    for input in [10, 100, 1000, 50_000].map(Input::matrix) {
        runner.case("softmax i8", &input.to_string(), &mut || {
            case(backend, input.with(Spread::Wide))
        });
    }
}

fn case(backend: Backend, input: Input) -> Case<'static> {
    let mut field = Field::new(input, never_slower(input.width), |row| {
        checks::quantized_softmax(row, SCALE)
    });
    field.in_place(OURS, move |all, rows| {
        backend
            .quantized_rows_softmax(&mut all[rows], input.width, SCALE)
            .unwrap()
    });
    let table: [f32; 256] = std::array::from_fn(|gap| (gap as f32 * -SCALE).exp());
    field.in_place((Role::Peer, "f32 table"), move |all, row| {
        with_table(&mut all[row], &table)
    });
    field.finish()
}

fn with_table(row: &mut [i8], table: &[f32; 256]) {
    let max = row.iter().copied().max().unwrap_or(0);
    let term = |score: i8| table[usize::from(max.abs_diff(score))];
    let factor = 256.0 / row.iter().map(|&score| term(score)).sum::<f32>();
    for score in row {
        *score = ((term(*score) * factor + 0.5) as i32 - 128).min(127) as i8;
    }
}
