//! The sums of rows of up to a run of vectors.
//!
//! A short row alone spends much of its time folding its lanes, and waiting for that. Here each pass
//! leaves the lanes of many rows, which are then folded together.

use super::sheet::Sheet;
use crate::math::Exp;
use crate::simd::{FloatVector, Lane, fold_each};
use crate::softmax::formulas::{Rest, finite, lane_maxima};
use crate::softmax::job::Matrix;
use crate::view::Scratch;

/// The most rows in a block.
pub const ROWS: usize = 64;

/// Notes the sums of each row, and returns how many there are.
#[inline(always)]
pub fn rows<V: FloatVector>(block: &Matrix<V::Element>, sheet: &mut Sheet<V::Element>) -> usize {
    let Matrix {
        scores,
        width,
        temperature,
    } = *block;
    let (mut maxima, mut sums) = (Scratch::<V, ROWS>::new(), Scratch::<[V; 2], ROWS>::new());

    let maxima = maxima.of_each_row::<V, 4>(
        scores,
        width,
        #[inline(always)]
        |_, row| lane_maxima(row),
    );
    for (index, group) in maxima.chunks(V::LANES).enumerate() {
        sheet
            .maxima
            .set(index, fold_each(group, V::clone, V::fast_max));
    }

    let sums = sums.of_each_row::<V, 4>(
        scores,
        width,
        #[inline(always)]
        |index, row| {
            let top = finite(V::splat(sheet.maxima.get::<Lane<_>>(index).0));
            let (mut rest, exp) = (Rest::from_last(row), Exp::below(top, temperature));
            let losers = rest.add_run(V::body(row), V::load, &exp);
            rest.release(losers, top, &exp)
        },
    );
    for (index, group) in sums.chunks(V::LANES).enumerate() {
        let below = fold_each(
            group,
            #[inline(always)]
            |&[below, _]| below,
            V::add,
        );
        let at_max = fold_each(
            group,
            #[inline(always)]
            |&[_, at_max]| at_max,
            V::add,
        );
        sheet.log_sums.set(
            index,
            Rest::with_ties(Rest::unless_masked(below, width), at_max),
        );
    }
    sums.len()
}
