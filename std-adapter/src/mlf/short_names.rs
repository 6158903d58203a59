//! A cache in front of a state list's hash map, for names that pack into one integer.

use super::text::Field;

/// Stands for a name that is not cached. It is a NUL and then a byte, so none packs to it.
const UNCACHED: u128 = 1 << 8;

/// One slot a hash, and no probing: a look-up has no branch that depends on the name. There are at
/// least 16 slots a name, so about 3 names in 100 at most lose their slot to another.
#[derive(Debug, Clone, Default)]
pub struct ShortNames {
    /// By class id.
    packed: Vec<u128>,
    /// Class ids. The length is a power of two.
    slots: Vec<u32>,
}

impl ShortNames {
    /// Adds the name of the next class.
    pub fn push(&mut self, name: &[u8]) {
        let mut first_unplaced = self.packed.len();
        self.packed.push(match (name, Field::pack(name)) {
            // Regular lines are looked up with their quotes still on.
            ([b'"' | b'\'', ..], _) | (_, 0) => UNCACHED,
            (_, packed) => packed,
        });
        if self.slots.len() < 16 * self.packed.len() {
            self.slots = vec![0; (16 * self.packed.len()).next_power_of_two().max(1 << 14)];
            first_unplaced = 0;
        }
        for id in first_unplaced..self.packed.len() {
            let slot = slot(self.packed[id], self.slots.len());
            self.slots[slot] = id as u32;
        }
    }

    /// Gives the class id of a packed name, if it is cached.
    #[inline(always)]
    pub fn ids(&self) -> impl Fn(u128) -> Option<u32> {
        let (packed, slots) = (&self.packed[..], &self.slots[..]);
        move |name| {
            let id = *slots.get(slot(name, slots.len()))?;
            (*packed.get(id as usize)? == name).then_some(id)
        }
    }
}

#[inline(always)]
fn slot(packed: u128, slots: usize) -> usize {
    // The multiplier is 2^64 over the golden ratio.
    let folded = packed as u64 ^ ((packed >> 64) as u64).rotate_left(29);
    let product = u128::from(folded) * 0x9e37_79b9_7f4a_7c15;
    (product as usize ^ (product >> 64) as usize) & slots.wrapping_sub(1)
}
