//! What is kept per decision and view.

use std::ops::Index;

use super::View;
use crate::lists::slot;

/// A map from a decision and a view of it.
#[derive(Debug)]
pub struct ByView<T>(Vec<Option<T>>);

impl<T> Default for ByView<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

fn position((decision, view): (usize, View)) -> usize {
    2 * decision + view as usize
}

impl<T> ByView<T> {
    /// The value for `key`, if there is one.
    pub fn get(&self, key: (usize, View)) -> Option<&T> {
        self.0.get(position(key))?.as_ref()
    }

    /// The place for the value of `key`.
    pub fn slot(&mut self, key: (usize, View)) -> &mut Option<T> {
        slot(&mut self.0, position(key))
    }

    /// The keys that have a value, in order.
    pub fn keys(&self) -> Vec<(usize, View)> {
        let mut keys = Vec::new();
        for position in 0..self.0.len() {
            if self.0[position].is_some() {
                keys.push((position / 2, [View::Clauses, View::Conditions][position % 2]));
            }
        }
        keys
    }
}

impl<T> Index<(usize, View)> for ByView<T> {
    type Output = T;

    fn index(&self, key: (usize, View)) -> &T {
        self.get(key).expect("a goal asks about this decision in this view")
    }
}

#[cfg(test)]
mod tests {
    use super::ByView;
    use super::View::{Clauses, Conditions};

    #[test]
    fn each_key_has_its_own_value_and_keys_come_in_order() {
        let keys = [(0, Conditions), (2, Clauses), (2, Conditions), (3, Clauses), (7, Conditions)];
        let mut map = ByView::default();
        for (value, key) in keys.into_iter().enumerate().rev() {
            *map.slot(key) = Some(value);
        }
        assert_eq!(map.keys(), keys);
        assert_eq!(keys.map(|key| map[key]), [0, 1, 2, 3, 4]);
        assert_eq!([(0, Clauses), (1, Conditions), (8, Clauses)].map(|key| map.get(key)), [None; 3]);
    }
}
