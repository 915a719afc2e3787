//! The map and the set of indexmap, in the order of their choices.

use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};

use crate::input::collections::converted;
use crate::input::{Input, Source};

converted! {
    [T: Input + Eq + Hash, S: BuildHasher + Default] IndexSet<T, S> = Vec<T> => Self::from_iter;
    [K: Input + Eq + Hash, V: Input, S: BuildHasher + Default] IndexMap<K, V, S> = Vec<(K, V)> => Self::from_iter;
}
