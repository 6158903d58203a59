//! The rivals, each called as its authors call it.

pub use logitkit_rten_softmax::rten_softmax;
use num_traits::Float;
use rten_simd::SimdOp;
use tract_linalg::routines::{Func, softmax_rows_f32};

/// A default build leaves one of its loops out of line, even in a crate of its own.
pub fn rten_log_softmax(row: &mut [f32]) {
    rten_vecmath::LogSoftmax::new_mut(row).dispatch();
}

/// The three kernels of tract's softmax operator, looked up once, or its one where it has that.
pub fn tract_softmax() -> impl Fn(&mut [f32]) {
    let whole = softmax_rows_f32();
    let max = Func::ReduceMax.reduce_f32().unwrap();
    let exp_and_sum = Func::Softmax2.map_reduce_f32().unwrap();
    let scale = Func::MulByScalar.ew_f32_param().unwrap();
    move |row| {
        if let Some(whole) = whole {
            return whole(row, row.len());
        }
        let max = max.run(row).unwrap();
        let sum = exp_and_sum.run_with_params(row, max).unwrap();
        scale.run_with_params(row, sum.recip()).unwrap();
    }
}

pub fn plain_softmax<T: Float>(row: &mut [T]) {
    let (max, mut sum) = (plain_max(row), T::zero());
    for score in row.iter_mut() {
        *score = (*score - max).exp();
        sum = sum + *score;
    }
    let factor = sum.recip();
    row.iter_mut().for_each(|term| *term = *term * factor);
}

pub fn plain_log_softmax<T: Float>(row: &mut [T]) {
    let total = plain_logsumexp(row);
    row.iter_mut().for_each(|score| *score = *score - total);
}

pub fn plain_logsumexp<T: Float>(row: &[T]) -> T {
    let max = plain_max(row);
    max + row
        .iter()
        .fold(T::zero(), |sum, &score| sum + (score - max).exp())
        .ln()
}

fn plain_max<T: Float>(row: &[T]) -> T {
    row.iter().copied().fold(T::neg_infinity(), T::max)
}

/// The first score that none `beats`. It takes no care over NaN.
pub fn plain_best<T: Copy>(row: &[T], beats: impl Fn(T, T) -> bool) -> usize {
    let (mut best, mut place) = (row[0], 0);
    for (index, &score) in row.iter().enumerate() {
        if beats(score, best) {
            (best, place) = (score, index);
        }
    }
    place
}

/// Selects among (score, index) pairs in `pairs`, which is reused, and sorts the winners.
pub fn select_top_k<T: Float>(row: &[T], pairs: &mut Vec<(T, u32)>, indices: &mut [usize]) {
    let descending = |a: &(T, u32), b: &(T, u32)| b.0.partial_cmp(&a.0).unwrap();
    pairs.clear();
    pairs.extend(row.iter().copied().zip(0..row.len() as u32));
    pairs.select_nth_unstable_by(indices.len() - 1, descending);
    pairs[..indices.len()].sort_unstable_by(descending);
    indices
        .iter_mut()
        .zip(pairs)
        .for_each(|(index, pair)| *index = pair.1 as usize);
}
