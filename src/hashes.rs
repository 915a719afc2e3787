//! Remembering what has been seen by its hash alone.

use logicov_core::logic::Random;

/// The hash of what `hash` stands for, followed by `value`.
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    Random::new(hash.wrapping_mul(0x0000_0100_0000_01B3) ^ value).bits()
}

/// A set of hashes. Unoptimised, a set of the standard library would be a tenth of a search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hashes {
    /// Each is in the first free slot from the one that it names on. Half of the slots at least are free.
    slots: Vec<Option<u64>>,
    count: usize,
}

impl Hashes {
    /// Adds `hash`, and says whether it is new.
    pub fn insert(&mut self, hash: u64) -> bool {
        if 2 * self.count >= self.slots.len() {
            let grown = Self { slots: vec![None; 4 * self.count + 256], count: 0 };
            for known in std::mem::replace(self, grown).slots.into_iter().flatten() {
                self.insert(known);
            }
        }
        let slot = self.slot(hash);
        let is_new = self.slots[slot].replace(hash).is_none();
        self.count += usize::from(is_new);
        is_new
    }

    pub fn contains(&self, hash: u64) -> bool {
        self.count > 0 && self.slots[self.slot(hash)].is_some()
    }

    fn slot(&self, hash: u64) -> usize {
        let slots = self.slots.as_slice();
        let mut slot = hash as usize % slots.len();
        while matches!(slots[slot], Some(other) if other != hash) {
            slot = (slot + 1) % slots.len();
        }
        slot
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Hashes, Random, mix};

    #[test]
    fn it_holds_what_a_standard_set_holds() {
        let (mut ours, mut theirs, mut random) = (Hashes::default(), BTreeSet::new(), Random::new(1));
        for _ in 0..5000 {
            let number = random.below(1500) as u64;
            let hash = if random.one_in(2) { number } else { mix(0, number) };
            assert_eq!(ours.contains(hash), theirs.contains(&hash));
            assert_eq!(ours.insert(hash), theirs.insert(hash));
        }
    }
}
