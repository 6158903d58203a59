//! The format of a slot, which stored tables depend on.
//!
//! A slot holds [`UNITS`] units of probability. Bits 32 to 62 count those that belong to the slot's
//! own item. The rest belong to its alias, the item that bits 0 to 31 name. Bit 63 is clear.

/// The units of probability in one slot.
pub(super) const UNITS: u64 = 1 << 31;

/// A slot whose own item has `own` units, fewer than [`UNITS`], and whose `alias` has the rest.
#[inline]
pub(super) const fn new(own: u64, alias: usize) -> u64 {
    own << 32 | alias as u64
}

/// The units that belong to the slot's own item.
#[inline]
pub(super) const fn own(slot: u64) -> u32 {
    (slot >> 32) as u32
}

/// The item that has the other units.
#[inline]
pub(super) const fn alias(slot: u64) -> u32 {
    slot as u32
}

/// The two items that share the slot at `index`, each with its units.
#[inline]
pub(super) fn shares(index: usize, slot: u64) -> [(usize, u64); 2] {
    let own = u64::from(own(slot));
    [
        (index, own),
        (alias(slot) as usize, UNITS.wrapping_sub(own)),
    ]
}

/// The slot, of `len`, and the unit within it that `word / 2^64` points at.
#[inline]
pub(super) fn locate(word: u64, len: u32) -> (u32, u32) {
    let len = u64::from(len);
    // Both arms give the top 64 bits of the 96-bit product.
    let position = if cfg!(target_pointer_width = "64") {
        ((u128::from(word) * u128::from(len)) >> 32) as u64
    } else {
        (word >> 32) * len + (((word & 0xFFFF_FFFF) * len) >> 32)
    };
    ((position >> 32) as u32, position as u32 >> 1)
}
