//! Collecting, growing and sorting lists with little code to compile.
//!
//! The standard library specialises these for each iterator and each key. Unoptimised, that gains
//! nothing, and it would be a tenth of the code that every user waits for at their first build.

use std::cmp::Ordering;

/// Adds [`collect_vec`](Self::collect_vec) to every iterator.
pub trait CollectVec: Iterator + Sized {
    /// As `collect::<Vec<_>>()`.
    #[expect(clippy::while_let_on_iterator, reason = "`for` would compile an `into_iter` for each iterator")]
    fn collect_vec(mut self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        while let Some(item) = self.next() {
            items.push(item);
        }
        items
    }
}

impl<I: Iterator> CollectVec for I {}

/// Adds [`push_all`](Self::push_all) to every `Vec`.
pub trait PushAll<T> {
    /// As `extend`.
    fn push_all(&mut self, items: impl IntoIterator<Item = T>);
}

impl<T> PushAll<T> for Vec<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }
}

/// The item at `index`, after filling `slots` up to it with defaults.
pub fn slot<T: Default>(slots: &mut Vec<T>, index: usize) -> &mut T {
    while slots.len() <= index {
        slots.push(T::default());
    }
    &mut slots[index]
}

/// As `slice::sort`.
pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, &T::cmp);
}

/// As `slice::sort_by_key`.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, &|a, b| key(a).cmp(&key(b)));
}

/// As `slice::sort_by`: equal items keep their order.
pub fn sort_by<T>(items: &mut [T], compare: &dyn Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|a, b| compare(&items[a], &items[b]));
    for (position, other) in swaps.into_iter().enumerate() {
        items.swap(position, other);
    }
}

/// For each position in turn, the one to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = (0..count).collect_vec();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for position in 0..count {
        // An item that stood earlier has been swapped away by now.
        while order[position] < position {
            order[position] = order[order[position]];
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use crate::logic::Random;

    #[test]
    fn a_slot_is_made_once_with_those_before_it() {
        let mut slots = vec![7];
        *super::slot(&mut slots, 2) += 5;
        *super::slot(&mut slots, 0) += 1;
        assert_eq!(slots, [8, 0, 5]);
    }

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut random = Random::new(1);
        for length in 0..200 {
            let mut ours: Vec<_> = (0..length).map(|_| (random.below(9), random.bits())).collect();
            let mut theirs = ours.clone();
            super::sort_by_key(&mut ours, |item| item.0);
            theirs.sort_by_key(|item| item.0);
            assert_eq!(ours, theirs);
            super::sort(&mut ours);
            theirs.sort_unstable();
            assert_eq!(ours, theirs);
        }
    }
}
