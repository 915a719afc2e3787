//! The collections of heapless.

use std::hash::{BuildHasher, Hash};

use heapless::{Deque, IndexMap, IndexSet, LenType, LinearMap};

use super::bounded::{Items, Text};
use crate::input::collections::converted;
use crate::input::{Input, Source};

converted! {
    [T: Input, const N: usize, L: LenType] heapless::Vec<T, N, L> = Items<T, N> => |items| Self::from_iter(items.0);
    [const N: usize, L: LenType] heapless::String<N, L> = Text<N> => |text| text.0.chars().collect();
    [K: Input + Eq, V: Input, const N: usize] LinearMap<K, V, N> = Items<(K, V), N> => |items| Self::from_iter(items.0);
    [K: Input + Eq + Hash, V: Input, S: BuildHasher + Default, const N: usize] IndexMap<K, V, S, N>
        = Items<(K, V), N> => |items| Self::from_iter(items.0);
    [T: Input + Eq + Hash, S: BuildHasher + Default, const N: usize] IndexSet<T, S, N>
        = Items<T, N> => |items| Self::from_iter(items.0);
}

impl<T: Input, const N: usize> Input for Deque<T, N> {
    const COMPLETE: bool = true;

    fn draw(source: &mut Source) -> Option<Self> {
        let mut queue = Self::new();
        source.draw::<Items<T, N>>()?.0.into_iter().try_for_each(|item| queue.push_back(item)).ok()?;
        Some(queue)
    }
}
