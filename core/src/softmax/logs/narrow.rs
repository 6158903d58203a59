//! The sums of rows so short that each takes a lane. None needs folding, and no lane idles.

use super::sheet::Sheet;
use crate::math::{Exp, Temperature};
use crate::simd::{Backend, Element, FloatVector, Isa, Kernel, Lane, Real, Vector};
use crate::softmax::formulas::{Logs, Rest, Sums, finite};
use crate::softmax::job::Matrix;
use crate::view::for_each_group;

/// Notes the sums of each whole group, and returns how many rows that was.
#[inline(always)]
pub fn groups<V: FloatVector>(
    backend: Backend,
    block: &Matrix<V::Element>,
    sheet: &mut Sheet<V::Element>,
) -> usize {
    let (temperature, mut group) = (block.temperature, 0);
    for_each_group::<V>(
        backend,
        block.scores,
        block.width,
        #[inline(always)]
        |columns| {
            let sums = sums(columns, V::load, temperature);
            sheet.maxima.set(group, sums.max);
            sheet.log_sums.set(group, sums.rest);
            group += 1;
        },
    )
}

/// Does one row in every lane, for the same bits as in a group.
pub struct Alone<'a, 'b, T>(pub &'a Matrix<'b, T>);

impl<T: Real> Kernel for Alone<'_, '_, T> {
    type Output = Logs<Lane<T>>;

    #[inline(always)]
    fn run<I: Isa>(self) -> Self::Output {
        let sums = sums(
            self.0.scores,
            #[inline(always)]
            |&score| T::Floats::<I>::splat(score),
            self.0.temperature,
        );
        sums.logs().first()
    }
}

/// `load` makes a vector of each column.
#[inline(always)]
fn sums<V: FloatVector, C>(
    columns: &[C],
    load: impl Fn(&C) -> V,
    temperature: Temperature<V::Element>,
) -> Sums<V> {
    let (best, others) = match columns {
        [first, others @ ..] => (load(first), others),
        [] => (V::splat(Element::LOWEST), columns),
    };
    let (pairs, odd) = others.as_chunks();
    let mut max = best;
    for [a, b] in pairs {
        max = load(a).fast_max(load(b)).fast_max(max);
    }
    if let [column] = odd {
        max = load(column).fast_max(max);
    }
    let rest = Rest { best }.add_run(others, load, &Exp::below(finite(max), temperature));
    Sums {
        max,
        rest: Rest::unless_masked(rest, columns.len()),
    }
}
