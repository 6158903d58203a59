//! The loops that anyone would write.

use num_traits::Float;

pub fn softmax<T: Float>(row: &mut [T]) {
    let sum = store_terms(maximum(row), row.iter_mut().map(|score| (*score, score)));
    divide(row, sum);
}

pub fn softmax_into<T: Float>(row: &[T], output: &mut [T]) {
    let sum = store_terms(maximum(row), row.iter().copied().zip(&mut *output));
    divide(output, sum);
}

/// Stores each score's term in the place beside it, and returns their sum.
fn store_terms<'a, T: Float + 'a>(max: T, places: impl Iterator<Item = (T, &'a mut T)>) -> T {
    places.fold(T::zero(), |sum, (score, term)| {
        *term = (score - max).exp();
        sum + *term
    })
}

fn divide<T: Float>(terms: &mut [T], sum: T) {
    let factor = sum.recip();
    terms.iter_mut().for_each(|term| *term = *term * factor);
}

pub fn log_softmax<T: Float>(row: &mut [T]) {
    subtract(logsumexp(row), row);
}

pub fn subtract<T: Float>(total: T, row: &mut [T]) {
    row.iter_mut().for_each(|score| *score = *score - total);
}

pub fn logsumexp<T: Float>(row: &[T]) -> T {
    let max = maximum(row);
    max + row
        .iter()
        .fold(T::zero(), |sum, &score| sum + (score - max).exp())
        .ln()
}

pub fn maximum<T: Float>(row: &[T]) -> T {
    row.iter().copied().fold(T::neg_infinity(), T::max)
}

/// The first score that none `beats`. It takes no care over NaN.
pub fn first_best<T: Copy>(row: &[T], beats: impl Fn(T, T) -> bool) -> usize {
    let (mut best, mut place) = (row[0], 0);
    for (index, &score) in row.iter().enumerate() {
        if beats(score, best) {
            (best, place) = (score, index);
        }
    }
    place
}

pub fn logaddexp<T: Float>(a: T, b: T) -> T {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

/// Inserts each score that beats the worst of the best so far. It takes no care over NaN.
pub fn top_k<T: Float>(row: &[T], best: &mut [usize]) {
    let last = best.len() - 1;
    for (index, &score) in row.iter().enumerate() {
        if index > last && score <= row[best[last]] {
            continue;
        }
        let mut place = index.min(last);
        while place > 0 && score > row[best[place - 1]] {
            best[place] = best[place - 1];
            place -= 1;
        }
        best[place] = index;
    }
}
