//! Every form of a kernel gives the same bits: in place or not, alone or in a matrix, at any address.

use logitkit_core::{Backend, ScoreError, rows, softmax_into, softmax_with_temperature};

use crate::inputs::{bits, sprinkled, uniform};
use crate::oracle::Precision;

crate::for_both_floats!(any_alignment, rows_of_any_width);

type InPlace<T> = fn(Backend, &mut [T]);
type Into<T> = fn(Backend, &[T], &mut [T]) -> Result<(), ScoreError>;

fn any_alignment<T: Precision>() {
    let kernels: [(InPlace<T>, Into<T>); 2] = [
        (Backend::softmax, Backend::softmax_into),
        (Backend::log_softmax, Backend::log_softmax_into),
    ];
    let guard = T::of(7.0);
    for backend in Backend::available() {
        for len in (0..=300).chain([600, 1031, 17_001]) {
            let scores = uniform::<T>(len, 10.0);
            for (in_place, into) in kernels {
                let mut right = scores.clone();
                in_place(backend, &mut right);
                for start in 0..16 {
                    let mut buffer = vec![guard; len + 32];
                    let expected = [&buffer[..start], &right, &buffer[start + len..]].concat();
                    into(backend, &scores, &mut buffer[start..][..len]).unwrap();
                    assert_eq!(buffer, expected);

                    let row = &mut buffer[start..][..len];
                    row.copy_from_slice(&scores);
                    assert_eq!(backend.logsumexp(row), backend.logsumexp(&scores));
                    in_place(backend, row);
                    assert_eq!(buffer, expected);
                }
            }
        }
    }
}

fn rows_of_any_width<T: Precision>() {
    for backend in Backend::available() {
        for width in (1..=300).chain([1000, 17_000]) {
            // Enough rows for two groups and some left over.
            let scores = sprinkled::<T>(width * 37, 2 * width as u64 + 1);
            check_matrix(backend, &scores, width);
        }
        check_matrix::<T>(backend, &[], 3);
    }
}

fn check_matrix<T: Precision>(backend: Backend, scores: &[T], width: usize) {
    let t = T::of(0.6);
    let check = |matrix: &dyn Fn(&mut [T]) -> Result<(), ScoreError>, row: &dyn Fn(&mut [T])| {
        let (mut found, mut right) = (scores.to_vec(), scores.to_vec());
        matrix(&mut found).unwrap();
        right.chunks_mut(width).for_each(row);
        assert!(bits(&found) == bits(&right), "width {width} on {backend:?}");
    };
    let softmax = |row: &mut [T]| backend.softmax(row);
    let log_softmax = |row: &mut [T]| backend.log_softmax(row);
    let cool_softmax = |row: &mut [T]| backend.softmax_with_temperature(row, t).unwrap();
    let cool_log_softmax = |row: &mut [T]| backend.log_softmax_with_temperature(row, t).unwrap();
    check(&|matrix| backend.rows_softmax(matrix, width), &softmax);
    check(
        &|matrix| backend.rows_log_softmax(matrix, width),
        &log_softmax,
    );
    check(
        &|matrix| backend.rows_softmax_with_temperature(matrix, width, t),
        &cool_softmax,
    );
    check(
        &|matrix| backend.rows_log_softmax_with_temperature(matrix, width, t),
        &cool_log_softmax,
    );
    check(
        &|output| backend.rows_softmax_into(scores, width, spoil(output)),
        &softmax,
    );
    check(
        &|output| backend.rows_log_softmax_into(scores, width, spoil(output)),
        &log_softmax,
    );

    let right: Vec<T> = scores
        .chunks(width)
        .map(|row| backend.logsumexp(row))
        .collect();
    let mut found = vec![t; right.len()];
    backend.rows_logsumexp(scores, width, &mut found).unwrap();
    assert_eq!(bits(&found), bits(&right), "width {width} on {backend:?}");
}

/// So that a kernel which reads its output is found out.
fn spoil<T: Precision>(output: &mut [T]) -> &mut [T] {
    output.fill(T::of(3.0));
    output
}

#[test]
fn wrong_arguments_leave_the_buffers_alone() {
    use ScoreError::*;
    let (input, mut buffer, mut indices) = ([0.0_f32; 6], [9.0_f32; 4], [9; 4]);
    assert_eq!(rows::softmax(&mut buffer, 0), Err(ZeroWidth));
    assert_eq!(rows::softmax::<f32>(&mut [], 0), Err(ZeroWidth));
    assert_eq!(
        rows::log_softmax(&mut buffer, 3),
        Err(PartialRow { len: 4, width: 3 })
    );
    assert_eq!(
        rows::softmax_into(&input, 2, &mut buffer),
        Err(OutputLength {
            needed: 6,
            found: 4
        })
    );
    assert_eq!(
        rows::logsumexp(&input, 2, &mut buffer),
        Err(OutputLength {
            needed: 3,
            found: 4
        })
    );
    assert_eq!(
        rows::argmax(&input, 1, &mut indices),
        Err(OutputLength {
            needed: 6,
            found: 4
        })
    );
    assert_eq!(rows::argmax(&input, 0, &mut indices), Err(ZeroWidth));
    assert_eq!(
        softmax_into(&input, &mut buffer),
        Err(OutputLength {
            needed: 6,
            found: 4
        })
    );
    for t in [0.0, -1.0, 1e-31, 1e31, f32::INFINITY, f32::NAN] {
        assert_eq!(softmax_with_temperature(&mut buffer, t), Err(Temperature));
    }
    assert_eq!((buffer, indices), ([9.0; 4], [9; 4]));
}

#[test]
fn no_rows_of_any_width_are_fine() {
    assert_eq!(rows::softmax::<f32>(&mut [], usize::MAX), Ok(()));
    assert_eq!(rows::logsumexp::<f64>(&[], usize::MAX, &mut []), Ok(()));
    assert_eq!(rows::argmax::<f32>(&[], usize::MAX, &mut []), Ok(()));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_widest_back_end_is_chosen() {
    let avx512 = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl");
    let avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    let present = [
        avx512.then_some("avx512"),
        avx2.then_some("avx2"),
        Some("portable"),
    ];
    assert!(
        Backend::available()
            .map(Backend::name)
            .eq(present.into_iter().flatten())
    );
    assert_eq!(Backend::available().next(), Some(Backend::detect()));
}
