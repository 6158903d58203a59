//! Short rows side by side, one in each lane.

use core::mem::MaybeUninit;

use crate::simd::{
    Backend, FloatVector, Isa, Kernel, Lanes, Real, Vector, WIDEST_COLUMNS, load_columns, unroll,
    with_const_width,
};

/// Up to this width, the columns stay in registers.
const IN_REGISTERS: usize = 4;
/// How many scores of wider rows are transposed at a time.
const TILE: usize = 1024;

#[repr(align(64))]
struct Tile<T>([MaybeUninit<T>; TILE]);

/// Shows `visit` the columns of each whole group of `LANES` rows, if they are at most
/// [`WIDEST_COLUMNS`] wide. Returns how many rows that was. `backend` is the one that `V` is of.
#[inline(always)]
pub fn for_each_group<V: FloatVector>(
    backend: Backend,
    scores: &[V::Element],
    width: usize,
    mut visit: impl FnMut(&[V::Array]),
) -> usize {
    if !(1..=WIDEST_COLUMNS).contains(&width) {
        return 0;
    }
    let (groups, group_len) = (scores.len() / (width * V::LANES), width * V::LANES);
    with_const_width!(
        width, W <= IN_REGISTERS => for group in scores.chunks_exact(V::LANES * W) {
            visit(&arrays::<V, W>(load_columns(group)));
        },
        else {
            let mut tile = Tile([const { MaybeUninit::uninit() }; TILE]);
            for rows in scores.chunks((TILE / group_len).max(1) * group_len) {
                let mut columns = V::Array::split(backend.run(ToColumns(rows, width, &mut tile)));
                while let Some(group) = columns.split_off(..width) {
                    visit(group);
                }
            }
        }
    );
    groups * V::LANES
}

#[inline(always)]
fn arrays<V: FloatVector, const W: usize>(vectors: [V; W]) -> [V::Array; W] {
    let mut arrays = [V::zero().to_array(); W];
    unroll::<W>(
        #[inline(always)]
        |index| arrays[index] = vectors[index].to_array(),
    );
    arrays
}

/// A kernel of its own, so that the code for each width is compiled once for all who use it.
struct ToColumns<'a, T>(&'a [T], usize, &'a mut Tile<T>);

impl<'a, T: Real> Kernel for ToColumns<'a, T> {
    type Output = &'a [T];

    #[inline(always)]
    fn run<I: Isa>(self) -> &'a [T] {
        let (Self(rows, width, tile), lanes, mut len) = (self, T::Floats::<I>::LANES, 0);
        with_const_width!(
            width, W <= WIDEST_COLUMNS => if const { W > IN_REGISTERS } {
                while let Some(group) = rows.get(len..len + lanes * W) && len + lanes * W <= TILE {
                    let columns = load_columns::<T::Floats<I>, W>(group);
                    // SAFETY: the tile has room for them, and is aligned for vectors.
                    unsafe { tile.0.as_mut_ptr().add(len).cast::<[T::Floats<I>; W]>().write(columns) };
                    len += lanes * W;
                }
            },
            else ()
        );
        // SAFETY: so many slots have been written.
        unsafe { core::slice::from_raw_parts(tile.0.as_ptr().cast(), len) }
    }
}
