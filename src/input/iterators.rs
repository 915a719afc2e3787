//! [`Input`] for the standard iterators.

use std::collections::{BTreeMap, BTreeSet, VecDeque, btree_map, btree_set, vec_deque};
use std::iter::{Chain, Cloned, Copied, Empty, Enumerate, Fuse, Once, Peekable, Rev, Skip, Take, Zip};
use std::{array, iter, option, slice, str, vec};

use super::collections::{constructed, converted};
use super::{Input, Source};

converted! {
    [] str::Chars<'_> = &'static str => str::chars;
    [] str::Bytes<'_> = &'static str => str::bytes;
    [T: Input] vec::IntoIter<T> = Vec<T> => Vec::into_iter;
    [T: Input] vec_deque::IntoIter<T> = VecDeque<T> => VecDeque::into_iter;
    [T: Input] option::IntoIter<T> = Option<T> => Option::into_iter;
    [T: Input + Ord] btree_set::IntoIter<T> = BTreeSet<T> => BTreeSet::into_iter;
    [K: Input + Ord, V: Input] btree_map::IntoIter<K, V> = BTreeMap<K, V> => BTreeMap::into_iter;
    ['a, T: Input] slice::Iter<'a, T> = &'a [T] => <[T]>::iter;
    [T] Empty<T> = () => |()| iter::empty();
}

// None of these has begun, so they lack the values that an iterator has on its way.
constructed! {
    [] str::CharIndices<'_> = &'static str => str::char_indices;
    [] str::Lines<'_> = &'static str => str::lines;
    [] str::SplitWhitespace<'_> = &'static str => str::split_whitespace;
    [T: Input, const N: usize] array::IntoIter<T, N> = [T; N] => IntoIterator::into_iter;
    [T: Input] Once<T> = T => iter::once;
    ['a, T: Input + 'a] Box<dyn Iterator<Item = T> + 'a> = Vec<T> => |items: Vec<T>| Box::new(items.into_iter()) as Self;
    [I: Input + Iterator] Peekable<I> = I => I::peekable;
    [I: Input + Iterator] Enumerate<I> = I => I::enumerate;
    [I: Input + Iterator] Fuse<I> = I => I::fuse;
    [I: Input + DoubleEndedIterator] Rev<I> = I => I::rev;
    ['a, T: Copy + 'a, I: Input + Iterator<Item = &'a T>] Copied<I> = I => I::copied;
    ['a, T: Clone + 'a, I: Input + Iterator<Item = &'a T>] Cloned<I> = I => I::cloned;
    [I: Input + Iterator] Skip<I> = (I, usize) => |(items, count)| I::skip(items, count);
    [I: Input + Iterator] Take<I> = (I, usize) => |(items, count)| I::take(items, count);
    [A: Input + Iterator, B: Input + Iterator<Item = A::Item>] Chain<A, B> = (A, B) => |(a, b)| A::chain(a, b);
    [A: Input + Iterator, B: Input + Iterator] Zip<A, B> = (A, B) => |(a, b)| A::zip(a, b);
}
