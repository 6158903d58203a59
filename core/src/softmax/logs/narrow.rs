//! The sums of rows so short that each takes a lane. None needs folding, and no lane idles.

use super::sheet::Sheet;
use crate::math::{Exp, Temperature};
use crate::simd::{
    Element, FloatVector, Isa, Kernel, Lane, Real, Vector, WIDEST_COLUMNS, load_columns,
    with_const_width,
};
use crate::softmax::formulas::{Logs, Rest, Sums, finite};
use crate::softmax::job::Matrix;
use crate::view::Scratch;

/// Up to this width, the columns stay in registers.
const IN_REGISTERS: usize = 4;
/// How many vectors of wider rows are transposed at a time.
const TILE: usize = 128;

/// Notes the sums of each whole group, and returns how many rows that was.
#[inline(always)]
pub fn groups<V: FloatVector>(block: &Matrix<V::Element>, sheet: &mut Sheet<V::Element>) -> usize {
    let (width, temperature, mut done) = (block.width.max(1), block.temperature, 0);
    let mut note = |sums: Sums<V>| {
        sheet.maxima.set(done, sums.max);
        sheet.log_sums.set(done, sums.rest);
        done += 1;
    };
    with_const_width!(
        width, W <= IN_REGISTERS => for group in block.scores.chunks_exact(V::LANES * W) {
            note(sums(&load_columns::<V, W>(group), V::clone, temperature));
        },
        else {
            let mut tile = Scratch::<V, TILE>::new();
            for rows in block.scores.chunks((TILE / width).max(1) * width * V::LANES) {
                let mut columns = with_const_width!(width, W <= WIDEST_COLUMNS => tile.columns_of::<W>(rows), else &[]);
                while let Some(group) = columns.split_off(..width) {
                    note(sums(group, V::clone, temperature));
                }
            }
        }
    );
    done * V::LANES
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
