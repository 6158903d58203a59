//! A cache in front of a state list's hash map, for names that pack into one integer.

use super::text::fields::Field;

/// Stands for a name that is not cached. It is a NUL and then a byte, so none packs to it.
const UNCACHED: u128 = 1 << 8;

/// One slot a hash, and no probing: a look-up has no branch that depends on the name. There are at
/// least 16 slots a name, so in a long list about 3 names in 100 lose their slot to another.
#[derive(Debug, Clone, Default)]
pub struct ShortNames {
    /// By class id.
    packed: Vec<u128>,
    /// Class ids. The length is a power of two.
    slots: Vec<u32>,
    multiplier: u64,
}

impl ShortNames {
    /// `names` are in order of class id.
    pub fn new<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let pack = |name| match (name, Field::pack(name)) {
            // Regular lines are looked up with their quotes still on.
            (&[b'"' | b'\'', ..], _) | (_, 0) => UNCACHED,
            (_, packed) => packed,
        };
        let packed: Vec<_> = names.map(pack).collect();
        let length = (16 * packed.len()).next_power_of_two();
        // A short list can usually do with no collision at all, given a few tries.
        let (length, tries) = if packed.len() <= 300 {
            (1 << 14, 16)
        } else {
            (length, 1)
        };
        let mut cache = Self {
            packed,
            slots: vec![0; length],
            multiplier: 0,
        };
        for odd in (1..2 * tries).step_by(2) {
            // 2^64 over the golden ratio.
            cache.multiplier = 0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(odd);
            if cache.place_all() {
                break;
            }
        }
        cache
    }

    /// True if every name that packs got a slot. What an earlier try left behind does no harm.
    fn place_all(&mut self) -> bool {
        for (id, &name) in (0..).zip(&self.packed) {
            let slot = slot(name, self.multiplier, self.slots.len());
            self.slots[slot] = id;
        }
        self.packed.iter().all(|&name| self.ids()(name).is_some())
    }

    /// Gives the class id of a packed name, if it is cached.
    #[inline(always)]
    pub fn ids(&self) -> impl Fn(u128) -> Option<u32> {
        let (packed, slots, multiplier) = (&self.packed[..], &self.slots[..], self.multiplier);
        move |name| {
            let id = *slots.get(slot(name, multiplier, slots.len()))?;
            (*packed.get(id as usize)? == name).then_some(id)
        }
    }
}

#[inline(always)]
fn slot(packed: u128, multiplier: u64, slots: usize) -> usize {
    let folded = packed as u64 ^ ((packed >> 64) as u64).rotate_left(29);
    let product = u128::from(folded) * u128::from(multiplier);
    (product as usize ^ (product >> 64) as usize) & slots.wrapping_sub(1)
}
