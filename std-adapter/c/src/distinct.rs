//! Draws without replacement, in the caller's storage.

use core::mem::MaybeUninit;

use logitkit_core::rand_core::Rng as Generator;
use logitkit_core::{self as kit, SamplingError, Weight};

use crate::buffer::{input, output, output_beside, required};
use crate::rng::{Draws, Rng};
use crate::state::State;
use crate::status::Status;

/// Draws distinct indices in proportion to fixed weights: sampling without replacement.
///
/// It points at the caller's storage, which must outlive it, and needs no freeing. A draw writes
/// to that storage, so each thread needs its own.
#[repr(C)]
#[derive(Debug)]
pub struct DistinctTable {
    state: State,
}

type Table = kit::DistinctTable<&'static mut [f64]>;

/// How many `double` of storage a table of so many items needs: about 8 for every 7.
#[unsafe(no_mangle)]
pub extern "C" fn logitkit_distinct_storage_len(items: usize) -> usize {
    kit::distinct_storage_len(items)
}

/// Builds the table of `weights` in `storage`. Call it again to rebuild.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_distinct_build_f32(
    weights: *const f32,
    len: usize,
    storage: *mut f64,
    storage_len: usize,
    table: Option<&mut MaybeUninit<DistinctTable>>,
) -> Status {
    build(weights, len, storage, storage_len, table)
}

/// `logitkit_distinct_build_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_distinct_build_f64(
    weights: *const f64,
    len: usize,
    storage: *mut f64,
    storage_len: usize,
    table: Option<&mut MaybeUninit<DistinctTable>>,
) -> Status {
    build(weights, len, storage, storage_len, table)
}

/// `logitkit_distinct_build_f32` for `uint32_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_distinct_build_u32(
    weights: *const u32,
    len: usize,
    storage: *mut f64,
    storage_len: usize,
    table: Option<&mut MaybeUninit<DistinctTable>>,
) -> Status {
    build(weights, len, storage, storage_len, table)
}

/// `logitkit_distinct_build_f32` for `uint64_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_distinct_build_u64(
    weights: *const u64,
    len: usize,
    storage: *mut f64,
    storage_len: usize,
    table: Option<&mut MaybeUninit<DistinctTable>>,
) -> Status {
    build(weights, len, storage, storage_len, table)
}

/// Fills `draws` with distinct indices, in the order drawn. The next call starts afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_distinct_fill(
    table: *mut DistinctTable,
    rng: *mut Rng,
    draws: *mut u32,
    len: usize,
) -> Status {
    Status::of(|| {
        let table = State::get_mut::<Table>(table.cast())?;
        Rng::fill(rng, table, output(draws, len)?)
    })
}

unsafe fn build<W: Weight>(
    weights: *const W,
    len: usize,
    storage: *mut f64,
    storage_len: usize,
    table: Option<&mut MaybeUninit<DistinctTable>>,
) -> Status {
    Status::of(|| {
        let (table, weights) = (required(table)?, input(weights, len)?);
        let built = Table::new(weights, output_beside(weights, storage, storage_len)?)?;
        State::write(table, built);
        Ok(())
    })
}

impl Draws for &mut Table {
    fn fill(self, rng: &mut impl Generator, draws: &mut [u32]) -> Result<(), SamplingError> {
        Table::fill(self, rng, draws)
    }
}
