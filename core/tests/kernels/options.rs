//! Every call, with each option of `Rows` and some together.

use logitkit_core::{Backend, Rows, ScoreError, logaddexp_into};

use crate::inputs::{SPECIALS, sprinkled, uniform, words};
use crate::layouts::{Layout, Storage};
use crate::oracle::{Oracle, Precision};

crate::for_both_floats!(
    plain_rows,
    any_axis,
    strides_and_biases,
    causal_masks,
    special_values_in_each_place,
    pairs
);

pub fn stored<T: Storage>(values: Vec<f64>) -> Vec<T> {
    values.into_iter().map(T::nearest).collect()
}

/// A few are ignored.
pub fn labels(layout: Layout) -> Vec<u32> {
    let label = |word: u64| {
        if word.is_multiple_of(41) {
            u32::MAX
        } else {
            (word >> 32) as u32 % layout.width() as u32
        }
    };
    words(layout.len()).take(layout.rows()).map(label).collect()
}

/// With ordinary scores, ties, confident rows and special values.
pub fn check<T: Storage>(layout: Layout) {
    let (len, bias_len) = (layout.len(), layout.bias_rows * layout.width());
    let mut bias: Vec<f64> = uniform(bias_len, 3.0);
    bias.iter_mut()
        .skip(1)
        .step_by(3)
        .for_each(|value| *value = f64::NEG_INFINITY);
    let ties = uniform::<f64>(len, 3.0)
        .into_iter()
        .map(f64::round)
        .collect();
    for scores in [
        uniform(len, 6.0),
        ties,
        uniform(len, 200.0),
        sprinkled(len, 2 * layout.width() as u64),
    ] {
        layout.check::<T>(&stored(scores), &stored(bias.clone()), &labels(layout));
    }
}

pub fn plain_rows<T: Storage>() {
    for width in (1..=20).chain([31, 64, 65, 130, 600]) {
        check::<T>(Layout::of([37, width, 1]));
    }
    for dims in [
        [0, 3, 1],
        [700, 5, 1],
        [300, 17, 1],
        [2, 4096, 1],
        [2, 9001, 1],
    ] {
        check::<T>(Layout {
            temperature: 0.7,
            ..Layout::of(dims)
        });
    }
}

pub fn any_axis<T: Storage>() {
    for width in [1, 2, 3, 4, 5, 21] {
        for inner in [0, 2, 3, 4, 5, 17, 49] {
            check::<T>(Layout::of([3, width, inner]));
        }
    }
    for dims in [
        [300, 10, 2],
        [90, 21, 3],
        [2, 3, 1500],
        [1, 40, 250],
        [1, 1500, 5],
        [1, 5000, 2],
    ] {
        check::<T>(Layout::of(dims));
        for bias_rows in [1, dims[2]] {
            check::<T>(Layout {
                bias_rows,
                temperature: 2.0,
                ..Layout::of(dims)
            });
        }
    }
}

#[test]
fn a_long_ignored_row_of_a_strided_axis() {
    for labels in [[u32::MAX, 3], [3, u32::MAX]] {
        Layout::of([1, 5533, 2]).check::<f64>(&uniform(2 * 5533, 6.0), &[], &labels);
    }
}

pub fn strides_and_biases<T: Storage>() {
    for [rows, width] in [[6, 1], [42, 3], [660, 10], [48, 100], [6, 1500], [3, 5000]] {
        for (gap, bias_rows) in [(3, 0), (0, 1), (0, 3), (5, 3), (0, rows)] {
            check::<T>(Layout {
                gap,
                bias_rows,
                temperature: 0.5,
                ..Layout::of([rows, width, 1])
            });
        }
    }
}

pub fn causal_masks<T: Storage>() {
    for [blocks, queries, width] in [
        [40, 2, 2],
        [3, 9, 9],
        [7, 5, 70],
        [1, 128, 128],
        [1, 130, 130],
        [1, 3, 4098],
    ] {
        for (gap, bias_rows) in [(0, 0), (2, queries)] {
            check::<T>(Layout {
                gap,
                bias_rows,
                queries,
                ..Layout::of([blocks * queries, width, 1])
            });
        }
    }
}

/// Row `r` has the value in column `r`, and each column is the label in turn.
pub fn special_values_in_each_place<T: Storage>() {
    for (width, special) in [3, 9, 33]
        .into_iter()
        .flat_map(|width| SPECIALS.map(|special| (width, special)))
    {
        let (mut scores, square) = (uniform(width * width, 4.0), Layout::of([width, width, 1]));
        scores
            .iter_mut()
            .step_by(width + 1)
            .for_each(|score| *score = special);
        let (scores, ordinary) = (
            stored::<T>(scores),
            stored::<T>(uniform(width * width, 2.0)),
        );
        for label in 0..width as u32 {
            let labels = vec![label; width];
            square.check(&scores, &[], &labels);
            Layout::of([1, width, width]).check(&scores, &[], &labels);
            Layout {
                queries: width,
                ..square
            }
            .check(&scores, &[], &labels);
            Layout {
                bias_rows: width,
                ..square
            }
            .check(&ordinary, &scores, &labels);
        }
    }
}

fn pairs<T: Precision>() {
    let values = [
        uniform(30, 1.0),
        uniform(31, 400.0),
        SPECIALS.map(T::of).into(),
    ]
    .concat();
    let a: Vec<T> = values.iter().flat_map(|&a| vec![a; values.len()]).collect();
    let b = values.repeat(values.len());
    for (backend, len) in Backend::available()
        .flat_map(|backend| (0..40).chain([a.len()]).map(move |len| (backend, len)))
    {
        let mut sums = vec![T::default(); len];
        backend
            .logaddexp_into(&a[..len], &b[..len], &mut sums)
            .unwrap();
        for (index, sum) in sums.into_iter().enumerate() {
            Oracle::new(&[a[index], b[index]], T::of(1.0)).check_logsumexp(sum, backend.name());
        }
    }
}

#[test]
fn integers_are_picked_as_their_floats_are() {
    fn picks<T: logitkit_core::Score>(rows: Rows, scores: &[T], labels: &[u32]) -> Vec<usize> {
        let mut indices = vec![0; 5 * labels.len()];
        let (best, rest) = indices.split_at_mut(labels.len());
        let (worst, rest) = rest.split_at_mut(labels.len());
        let (ranks, top) = rest.split_at_mut(labels.len());
        rows.argmax(scores, best).unwrap();
        rows.argmin(scores, worst).unwrap();
        rows.rank_of(scores, labels, ranks).unwrap();
        rows.top_k(scores, 2, top).unwrap();
        indices
    }
    let causal = Layout {
        queries: 5,
        gap: 1,
        ..Layout::of([10, 7, 1])
    };
    let layouts = [
        [9, 10, 1],
        [3, 200, 1],
        [2, 21, 30],
        [1, 5000, 2],
        [2, 341, 3],
        [2, 33, 257],
    ]
    .map(Layout::of);
    for (layout, backend) in layouts
        .into_iter()
        .chain([causal])
        .flat_map(|layout| Backend::available().map(move |backend| (layout, backend)))
    {
        let (rows, labels) = (layout.describe::<f32>(&[], backend), labels(layout));
        let bytes: Vec<i8> = words(1).take(layout.len()).map(|word| word as i8).collect();
        let right = picks(
            rows,
            &bytes
                .iter()
                .map(|&byte| f32::from(byte))
                .collect::<Vec<_>>(),
            &labels,
        );
        assert_eq!(picks(rows, &bytes, &labels), right);
        assert_eq!(
            picks(
                rows,
                &bytes
                    .iter()
                    .map(|&byte| byte as u8 ^ 0x80)
                    .collect::<Vec<_>>(),
                &labels
            ),
            right
        );
        assert_eq!(
            picks(
                rows,
                &bytes
                    .iter()
                    .map(|&byte| i16::from(byte) << 8)
                    .collect::<Vec<_>>(),
                &labels
            ),
            right
        );
        assert_eq!(
            picks(
                rows,
                &bytes
                    .iter()
                    .map(|&byte| i32::from(byte) << 24)
                    .collect::<Vec<_>>(),
                &labels
            ),
            right
        );
    }
}

#[test]
fn a_bias_of_any_type_comes_after_the_temperature() {
    let rows = Rows::of(2).temperature(0.7);
    let (mut singles, mut doubles) = ([0.7_f32, 0.0], [0.7_f64, 0.0]);
    rows.bias(&[0.0_f64, 1.0]).softmax(&mut singles).unwrap();
    rows.bias(&[0.0_f32, 1.0]).softmax(&mut doubles).unwrap();
    assert_eq!((singles, doubles), ([0.5; 2], [0.5; 2]));
}

#[test]
fn wrong_options_leave_the_buffers_alone() {
    use ScoreError::*;
    let (mut scores, mut losses, mut indices) = ([9.0_f32; 12], [9.0_f32; 4], [9; 4]);
    let (matrix, image) = (Rows::of(3), Rows::along(&[2, 3, 2], 1));
    for (rows, error) in [
        (Rows::along(&[4, 3], 2), Axis),
        (Rows::along(&[], 0), Axis),
        (Rows::along(&[4, 0], 1), ZeroWidth),
        (
            Rows::along(&[5, 3], 1),
            InputLength {
                needed: 15,
                found: 12,
            },
        ),
        (
            Rows::along(&[usize::MAX, 3, 4], 1),
            InputLength {
                needed: usize::MAX,
                found: 12,
            },
        ),
        (matrix.stride(2), Stride),
        (matrix.stride(5), PartialRow { len: 12, width: 3 }),
        (image.stride(6), Stride),
        (matrix.bias::<f32>(&[]), Bias),
        (matrix.bias(&[0.0; 4]), Bias),
        (matrix.bias(&[0.0; 9]), Bias),
        (Rows::along(&[1, 3, 4], 1).bias(&[0.0; 6]), Bias),
        (matrix.causal(0), Causal),
        (matrix.causal(3), Causal),
        (matrix.causal(4), Causal),
        (image.causal(2), Causal),
    ] {
        assert_eq!(rows.softmax(&mut scores), Err(error));
        assert_eq!(
            rows.cross_entropy(&scores, &[0; 4], &mut losses),
            Err(error)
        );
        assert_eq!(rows.argmin(&scores, &mut indices), Err(error));
    }
    let labels = [0, u32::MAX, 3, 4];
    assert_eq!(
        matrix.cross_entropy_with_gradient(&[0.0; 12], &labels, &mut losses, &mut scores),
        Err(Label { row: 2 })
    );
    assert_eq!(
        matrix.rank_of(&scores, &labels, &mut indices),
        Err(Label { row: 2 })
    );
    assert_eq!(
        matrix.rank_of(&scores, &[0], &mut indices),
        Err(InputLength {
            needed: 4,
            found: 1
        })
    );
    assert_eq!(matrix.top_k(&scores[..3], 4, &mut indices), Err(TopK));
    assert_eq!(
        matrix.bias(&[0.0; 3]).argmax(&[0_i8; 12], &mut indices),
        Err(Bias)
    );
    assert_eq!(
        logaddexp_into(&[0.0; 4], &[0.0; 3], &mut losses),
        Err(InputLength {
            needed: 4,
            found: 3
        })
    );
    assert_eq!((scores, losses, indices), ([9.0; 12], [9.0; 4], [9; 4]));
}
