//! What half floats, a bias, a strided axis and a causal mask may cost beside plain `f32` rows.

use std::hint::black_box;

use logitkit::half::{bf16, f16};
use logitkit::{Backend, Logit, ResultOf, Rows};

use super::inputs::ordinary;
use super::rules::duel;
use crate::checks::Oracle;
use crate::{Case, Role, Runner, timed};

/// A softmax along the middle axis of an array.
#[derive(Clone, Copy)]
struct Array {
    dims: [usize; 3],
    bias_rows: usize,
    queries: usize,
}

pub fn run(runner: &mut dyn Runner, backend: Backend) {
    type Build = fn(Backend, Array) -> Case<'static>;
    let singles: Build = |backend, array| array.softmax::<f32>(backend, |score| score);
    let halves: Build = |backend, array| array.softmax(backend, f16::from_f32);
    let brains: Build = |backend, array| array.softmax(backend, bf16::from_f32);
    let mut rule = |name: &str, at_most: f64, build: Build, array: Array| {
        let [outer, width, inner] = array.dims;
        let (name, shape) = (
            format!("rule: {name} against plain f32 rows"),
            format!("{outer} x {width} x {inner}"),
        );
        runner.case(&name, &shape, &mut || {
            let plain = Array::of([outer * inner, width, 1]);
            duel(at_most, build(backend, array), singles(backend, plain))
        });
    };

    for [rows, width] in [[3000, 10], [600, 50], [256, 128], [32, 1001], [4, 50_257]] {
        let array = Array::of([rows, width, 1]);
        rule("f16", 1.3, halves, array);
        rule("bf16", 1.3, brains, array);
        for (name, bias_rows) in [
            ("a bias of one row", 1),
            ("a bias for four heads", rows / 4),
        ] {
            rule(name, 1.25, singles, Array { bias_rows, ..array });
        }
    }
    for dims in [
        [1500, 21, 1],
        [750, 21, 2],
        [500, 21, 3],
        [10, 1000, 3],
        [32, 21, 49],
        [1, 1000, 49],
        [1, 4, 1_000_000],
        [1, 21, 512 * 512],
    ] {
        rule("a strided axis", 1.5, singles, Array::of(dims));
    }
    for [heads, queries] in [[12, 64], [4, 200], [1, 512], [1, 2048]] {
        let square = Array::of([heads * queries, queries, 1]);
        rule("a causal square", 0.7, singles, Array { queries, ..square });
    }
}

impl Array {
    fn of(dims: [usize; 3]) -> Self {
        Self {
            dims,
            bias_rows: 0,
            queries: 1,
        }
    }

    fn describe(self, backend: Backend, bias: &[f32]) -> Rows<'_> {
        let rows = Rows::along(&self.dims, 1)
            .causal(self.queries)
            .backend(backend);
        if bias.is_empty() {
            rows
        } else {
            rows.bias(bias)
        }
    }

    /// In place. The results must be those in `f32`, rounded once.
    fn softmax<T: Logit<Sum = f32>>(self, backend: Backend, round: fn(f32) -> T) -> Case<'static>
    where
        f32: ResultOf<T>,
    {
        let scores: Vec<T> = ordinary(self.dims.iter().product()).map(round).collect();
        let bias: Vec<f32> = ordinary(self.bias_rows * self.dims[1]).collect();
        let (mut wide, mut buffer) = (vec![0.0; scores.len()], scores.clone());
        let rows = self.describe(backend, &bias);
        rows.softmax_into::<T, f32>(&scores, &mut wide).unwrap();
        self.check(&scores, &bias, &wide);
        rows.softmax(&mut buffer).unwrap();
        assert!(buffer.iter().copied().eq(wide.into_iter().map(round)));

        let mut case = Case::new(scores.len(), None);
        case.add(Role::Ours, "logitkit", move || {
            buffer.copy_from_slice(&scores);
            timed(|| {
                self.describe(backend, &bias)
                    .softmax(black_box(&mut buffer))
                    .unwrap()
            })
        });
        case
    }

    fn check<T: Logit>(self, scores: &[T], bias: &[f32], found: &[f32]) {
        let [outer, width, inner] = self.dims;
        for row in 0..outer * inner {
            let places =
                (0..width).map(|column| (row / inner * width + column) * inner + row % inner);
            let logit = |place: usize| {
                scores[place].into() as f32
                    + place.checked_rem(bias.len()).map_or(0.0, |at| bias[at])
            };
            let mut logits: Vec<f32> = places.clone().map(logit).collect();
            logits[width - self.queries + row % self.queries + 1..].fill(f32::NEG_INFINITY);
            let found: Vec<f32> = places.map(|place| found[place]).collect();
            Oracle::new(&logits, 1.0).check_softmax(&found, "logitkit");
        }
    }
}
