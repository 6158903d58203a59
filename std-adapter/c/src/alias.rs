//! Alias tables in the caller's slots.

use core::mem::MaybeUninit;

use logitkit_core::rand_core::Rng as Generator;
use logitkit_core::{self as kit, SamplingError};

use crate::buffer::{input, output, output_beside, put, required};
use crate::rng::{Draws, Rng};
use crate::state::State;
use crate::status::{Failure, Status};

/// Draws indices in proportion to fixed weights, in constant time.
///
/// It points at the caller's slots, which must outlive it, and needs no freeing. Threads can share
/// one. A weight of 0 is never drawn, and a seed gives the same draws on every target.
#[repr(C)]
#[derive(Debug)]
pub struct AliasTable {
    state: State,
}

type Built = kit::AliasTable<&'static mut [u64]>;

enum Table {
    Built(Built),
    Stored(kit::AliasTable<&'static [u64]>),
}

/// Builds the table of `weights` in `slots`, of which it needs `len`. Call it again to rebuild.
///
/// Weights are finite and not negative, and one at least is above 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_build_f32(
    weights: *const f32,
    len: usize,
    slots: *mut u64,
    slots_len: usize,
    table: Option<&mut MaybeUninit<AliasTable>>,
) -> Status {
    build(Built::new, weights, len, slots, slots_len, table)
}

/// `logitkit_alias_build_f32` for `double`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_build_f64(
    weights: *const f64,
    len: usize,
    slots: *mut u64,
    slots_len: usize,
    table: Option<&mut MaybeUninit<AliasTable>>,
) -> Status {
    build(Built::new, weights, len, slots, slots_len, table)
}

/// `logitkit_alias_build_f32` for `uint32_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_build_u32(
    weights: *const u32,
    len: usize,
    slots: *mut u64,
    slots_len: usize,
    table: Option<&mut MaybeUninit<AliasTable>>,
) -> Status {
    build(Built::new, weights, len, slots, slots_len, table)
}

/// `logitkit_alias_build_f32` for `uint64_t`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_build_u64(
    weights: *const u64,
    len: usize,
    slots: *mut u64,
    slots_len: usize,
    table: Option<&mut MaybeUninit<AliasTable>>,
) -> Status {
    build(Built::new, weights, len, slots, slots_len, table)
}

/// Builds the table of the softmax of `logits`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_build_from_logits(
    logits: *const f32,
    len: usize,
    slots: *mut u64,
    slots_len: usize,
    table: Option<&mut MaybeUninit<AliasTable>>,
) -> Status {
    build(Built::from_logits, logits, len, slots, slots_len, table)
}

/// Checks and borrows the `len` slots of a table that was built earlier. They may be in flash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_from_slots(
    slots: *const u64,
    len: usize,
    table: Option<&mut MaybeUninit<AliasTable>>,
) -> Status {
    Status::of(|| {
        let stored = kit::AliasTable::from_slots(input(slots, len)?)?;
        State::write(required(table)?, Table::Stored(stored));
        Ok(())
    })
}

/// The index that `word` draws. The high bits matter most, so shift a 32-bit number up by 32.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_pick(
    table: *const AliasTable,
    word: u64,
    index: *mut usize,
) -> Status {
    Status::of(|| put(index, Table::at(table)?.pick(word)))
}

/// Draws an index, with one word from `rng`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_sample(
    table: *const AliasTable,
    rng: *mut Rng,
    index: *mut usize,
) -> Status {
    Status::of(|| {
        let table = Table::at(table)?;
        put(index, table.pick(Rng::next_word(rng)?))
    })
}

/// Fills `draws` with what repeated calls of `logitkit_alias_sample` would give, but faster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_fill(
    table: *const AliasTable,
    rng: *mut Rng,
    draws: *mut u32,
    len: usize,
) -> Status {
    Status::of(|| Rng::fill(rng, Table::at(table)?, output(draws, len)?))
}

/// Writes the probability of each item. `out` is as long as the weights were, or longer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn logitkit_alias_probabilities(
    table: *const AliasTable,
    out: *mut f64,
    out_len: usize,
) -> Status {
    Status::of(|| {
        let out = output(out, out_len)?;
        Ok(match Table::at(table)? {
            Table::Built(table) => table.probabilities_into(out),
            Table::Stored(table) => table.probabilities_into(out),
        }?)
    })
}

unsafe fn build<W>(
    new: impl FnOnce(&[W], &'static mut [u64]) -> Result<Built, SamplingError>,
    weights: *const W,
    len: usize,
    slots: *mut u64,
    slots_len: usize,
    table: Option<&mut MaybeUninit<AliasTable>>,
) -> Status {
    Status::of(|| {
        let (table, weights) = (required(table)?, input(weights, len)?);
        let built = new(weights, output_beside(weights, slots, slots_len)?)?;
        State::write(table, Table::Built(built));
        Ok(())
    })
}

impl Table {
    unsafe fn at<'a>(table: *const AliasTable) -> Result<&'a Self, Failure> {
        State::get(table.cast())
    }

    fn pick(&self, word: u64) -> usize {
        match self {
            Self::Built(table) => table.pick(word),
            Self::Stored(table) => table.pick(word),
        }
    }
}

impl Draws for &Table {
    fn fill(self, rng: &mut impl Generator, draws: &mut [u32]) -> Result<(), SamplingError> {
        match self {
            Table::Built(table) => table.fill(rng, draws),
            Table::Stored(table) => table.fill(rng, draws),
        }
        Ok(())
    }
}
