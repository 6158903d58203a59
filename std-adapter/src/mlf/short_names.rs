//! A perfect hash in front of a state list's hash map, for names that pack into one integer.

use std::cmp::Reverse;

use super::text::fields::Field;

/// Stands for a name that is not cached, and fills an empty slot. It is a NUL and then a byte, so none packs to it.
const UNCACHED: u128 = 1 << 8;

/// 2^64 over the golden ratio and over the square root of 2, so that neither half of a name is 0.
const SEEDS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xb504_f333_f9de_6485];

/// A name's hash picks a bucket, and the bucket's displacement moves its names to slots that no
/// other has. So a look-up has no branch that depends on the name, and the tables stay small.
#[derive(Debug, Clone)]
pub struct ShortNames {
    /// Both lengths are powers of two. There is a bucket for every four slots.
    displacements: Vec<u8>,
    slots: Vec<Slot>,
    seed: u64,
}

/// A packed name, and its class id.
#[derive(Debug, Clone, Copy)]
#[repr(C, packed(4))]
struct Slot(u128, u32);

impl ShortNames {
    /// `names` are in order of class id.
    pub fn new<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let pack = |name| match (name, Field::pack(name)) {
            // Regular lines are looked up with their quotes still on.
            (&[b'"' | b'\'', ..], _) | (_, 0) => UNCACHED,
            (_, packed) => packed,
        };
        let packed: Vec<_> = names.map(pack).collect();
        // In a short list every name is common, and a few tries find a seed that leaves none out.
        let tries = if packed.len() <= 2000 { 16 } else { 1 };
        let is_whole = |cache: &Self| {
            packed
                .iter()
                .all(|&name| name == UNCACHED || cache.ids()(name).is_some())
        };
        let mut caches = (1..tries).map(|seed| Self::with_seed(&packed, seed));
        caches
            .find(is_whole)
            .unwrap_or_else(|| Self::with_seed(&packed, tries))
    }

    fn with_seed(packed: &[u128], seed: u64) -> Self {
        let seed = SEEDS[1].wrapping_mul(2 * seed - 1);
        let mask = (packed.len() * 3 / 2).next_power_of_two() - 1;
        let cached = packed
            .iter()
            .zip(0..)
            .filter(|(name, _)| **name != UNCACHED);
        let mut places: Vec<_> = cached
            .map(|(&name, id)| (place(name, seed, mask), id))
            .collect();
        radsort::sort_by_key(&mut places, |((bucket, _), _)| *bucket as u32);
        let mut buckets: Vec<_> = places.chunk_by(|a, b| a.0.0 == b.0.0).collect();
        buckets.sort_by_key(|names| Reverse(names.len()));

        let mut cache = Self {
            displacements: vec![0; mask / 4 + 1],
            slots: vec![Slot(UNCACHED, 0); mask + 1],
            seed,
        };
        for names in buckets {
            let is_free = |home, by| matches!(cache.slots[slot(home, by, mask)], Slot(UNCACHED, _));
            let fits = |&by: &u8| names.iter().all(|&((_, home), _)| is_free(home, by));
            // The rare name that finds no slot, or shares both bucket and home, is left to the map.
            if let Some(by) = (0..=u8::MAX).find(fits) {
                for &((bucket, home), id) in names {
                    cache.displacements[bucket] = by;
                    cache.slots[slot(home, by, mask)] = Slot(packed[id as usize], id);
                }
            }
        }
        cache
    }

    /// Gives the class id of a packed name, if it is cached.
    #[inline(always)]
    pub fn ids(&self) -> impl Fn(u128) -> Option<u32> {
        let (slots, displacements) = (&self.slots[..], &self.displacements[..]);
        let seed = self.seed;
        move |name| {
            let mask = slots.len().checked_sub(1)?;
            let (bucket, home) = place(name, seed, mask);
            let Slot(found, id) = slots[slot(home, displacements[bucket], mask)];
            (found == name).then_some(id)
        }
    }
}

#[inline(always)]
fn slot(home: usize, displacement: u8, mask: usize) -> usize {
    (home ^ usize::from(displacement)) & mask
}

/// A name's bucket, and its slot before displacement.
#[inline(always)]
fn place(packed: u128, seed: u64, mask: usize) -> (usize, usize) {
    let product = u128::from(packed as u64 ^ SEEDS[0]) * u128::from((packed >> 64) as u64 ^ seed);
    let hash = product as u64 ^ (product >> 64) as u64;
    ((hash >> 32) as usize & (mask / 4), hash as usize & mask)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearly_every_name_is_cached_and_none_under_another_id() {
        for count in (0..200).chain([5_000, 10_922]) {
            let names: Vec<_> = (0..count)
                .map(|id| format!("ah_s{}_{}", id % 3, id / 3))
                .collect();
            let cache = ShortNames::new(names.iter().map(String::as_bytes));
            let found = names
                .iter()
                .map(|name| cache.ids()(Field::pack(name.as_bytes())));
            let found: Vec<_> = found
                .zip(0..)
                .filter_map(|(found, id)| Some(found? == id))
                .collect();
            assert!(!found.contains(&false) && count - found.len() <= count / 500);
            assert_eq!(cache.ids()(0), None);
        }
    }
}
