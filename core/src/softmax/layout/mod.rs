//! Ways to spread a group of rows over a vector's lanes.
//!
//! All of them add a row's terms in the same order, so a row's result has the same bits whichever
//! layout takes it: the row's last vector, then its body, then neighbouring lanes.

mod batch;
mod columns;
mod row;

pub use batch::Batch;
pub use columns::Columns;
pub use row::Row;

use crate::simd::{FloatVector, InOut};

/// How many vectors are added plainly before their sum joins a compensated one.
pub const RUN: usize = 16;

/// A group of rows on its way through the passes of a formula.
///
/// A value that belongs to a row, such as its maximum, travels in that row's lane. Each method
/// takes the scores again, since a layout holds only some of them in registers.
pub trait Layout<V: FloatVector> {
    /// How many rows make a group.
    const ROWS: usize;

    fn load(scores: &[V::Element], width: usize) -> Self;

    /// Each row's maximum. That of a row with a NaN can be anything.
    fn max(&self, scores: &[V::Element]) -> V;

    /// Each row's `N` sums, to which `add(sums, score, max)` adds one score's terms.
    fn sums<const N: usize>(
        &self,
        scores: &[V::Element],
        max: V,
        add: impl FnMut([V; N], V, V) -> [V; N],
    ) -> [V; N];

    /// Each row's sum of `term(score, max)`. The terms take the scores' place for the next pass.
    fn replace_and_sum(
        &mut self,
        io: &mut InOut<V::Element>,
        max: V,
        term: impl Fn(V, V) -> V,
    ) -> V;

    /// Writes `result(score, of_its_row)` for each score.
    fn write<const N: usize>(
        &self,
        io: InOut<V::Element>,
        of_rows: [V; N],
        result: impl Fn(V, [V; N]) -> V,
    );
}

/// Clears the lanes of a row's last vector that its body covers too.
#[inline(always)]
fn without_overlap<V: FloatVector, const N: usize>(mut sums: [V; N], width: usize) -> [V; N] {
    for sum in &mut sums {
        *sum = sum.zero_unless(V::beyond_body(width));
    }
    sums
}
