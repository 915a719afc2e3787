//! Drawing predicates and inputs from the core's generator.

use std::ops::RangeInclusive;

use logicov_core::logic::Random;

/// Random choices, each the remainder of 64 random bits. [`Random::below`] reduces them in another way, and would give
/// other predicates than those behind the published figures.
pub struct Dice(Random);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.0.bits() % count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn within(&mut self, range: RangeInclusive<i64>) -> i64 {
        range.start() + (self.0.bits() % (range.end() - range.start() + 1) as u64) as i64
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}
