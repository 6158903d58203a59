//! Turns each item's units into slots, in place.
//!
//! An item is light if it cannot fill a slot, and heavy otherwise. Heavy items, in order, top up
//! the slots of light items, in order. A heavy item that has given away too much to fill its own
//! slot is topped up by the next heavy one.

use super::slot::{self, UNITS};
use crate::invariant::Assured;

/// Marks a slot that still holds its item's units.
pub(super) const PENDING: u64 = 1 << 63;

/// Finishes slots that are all [`PENDING`], with units that add up to [`UNITS`] a slot.
#[inline(always)]
pub(super) fn pair_up(slots: &mut [u64]) {
    let (mut lights, mut heavies) = (Cursor::<false>::default(), Cursor::<true>::default());
    let Some((mut donor, mut left)) = heavies.next(slots) else {
        return;
    };
    loop {
        while left >= UNITS {
            let Some((light, units)) = lights.next(slots) else {
                return finish_rest(slots, donor);
            };
            finish(slots, light, units, donor);
            left -= UNITS - units;
        }
        // The units add up, so a donor that has run short is never the last.
        let Some((heavy, units)) = heavies.next(slots) else {
            return;
        };
        finish(slots, donor, left, heavy);
        (donor, left) = (heavy, left + units - UNITS);
    }
}

/// With no light item left, each pending item from `start` on exactly fills its own slot.
#[inline(always)]
fn finish_rest(slots: &mut [u64], start: usize) {
    for (offset, slot) in slots.get_mut(start..).assured().iter_mut().enumerate() {
        *slot = if *slot >= PENDING {
            slot::new(0, start + offset)
        } else {
            *slot
        };
    }
}

fn finish(slots: &mut [u64], index: usize, own: u64, alias: usize) {
    if let Some(slot) = slots.get_mut(index) {
        *slot = slot::new(own, alias);
    }
}

/// Walks over the pending items of one kind. It marks those of a whole block in a bit mask, since
/// a branch on each item's kind would be mispredicted half of the time.
#[derive(Default)]
struct Cursor<const HEAVY: bool> {
    start: usize,
    end: usize,
    marks: u64,
}

impl<const HEAVY: bool> Cursor<HEAVY> {
    /// The next item and its units.
    #[inline(always)]
    fn next(&mut self, slots: &[u64]) -> Option<(usize, u64)> {
        while self.marks == 0 {
            let block = slots.get(self.end..)?.chunks(64).next()?;
            self.marks = Self::mark(block);
            (self.start, self.end) = (self.end, self.end + block.len());
        }
        let index = self.start + self.marks.trailing_zeros() as usize;
        self.marks &= self.marks - 1;
        Some((index, slots.get(index)? & !PENDING))
    }

    #[inline(always)]
    fn mark(block: &[u64]) -> u64 {
        let wanted = |slot: u64| {
            if HEAVY {
                slot >= PENDING + UNITS
            } else {
                slot ^ PENDING < UNITS
            }
        };
        let marks = block
            .iter()
            .enumerate()
            .map(|(bit, &slot)| u64::from(wanted(slot)) << bit);
        marks.fold(0, |marks, mark| marks | mark)
    }
}
