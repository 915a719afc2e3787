//! [`Input`] for strings, lists, maps, arrays and tuples.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::{CString, OsString};
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;

use super::{Form, Input, Kind, Source};

impl<T: Input> Input for Vec<T> {
    const COMPLETE: bool = true;

    fn draw(source: &mut Source) -> Option<Self> {
        source.elements(Kind::Length, Source::draw)
    }
}

impl Input for String {
    const COMPLETE: bool = true;

    fn draw(source: &mut Source) -> Option<Self> {
        Some(source.elements(Kind::Text, char::draw)?.into_iter().collect())
    }
}

/// Implements [`Input`] for a type by converting a value of another.
macro_rules! converted {
    ($([$($generics:tt)*] $target:ty = $from:ty => $convert:expr;)*) => {$(
        impl<$($generics)*> Input for $target {
            const COMPLETE: bool = true;

            #[inline]
            fn draw(source: &mut Source) -> Option<Self> {
                source.draw::<$from>().map($convert)
            }
        }
    )*};
}
pub(super) use converted;

/// As `converted`, for a conversion that does not give every value of its type.
macro_rules! constructed {
    ($([$($generics:tt)*] $target:ty = $from:ty => $convert:expr;)*) => {$(
        impl<$($generics)*> Input for $target {
            #[inline]
            fn draw(source: &mut Source) -> Option<Self> {
                source.label($crate::input::Form::Parts, &[]);
                source.draw::<$from>().map($convert)
            }
        }
    )*};
}
pub(super) use constructed;

converted! {
    [T: Input] VecDeque<T> = Vec<T> => Self::from;
    [T: Input] LinkedList<T> = Vec<T> => Self::from_iter;
    [T: Input + Ord] BinaryHeap<T> = Vec<T> => Self::from;
    [T: Input + Ord] BTreeSet<T> = Vec<T> => Self::from_iter;
    [K: Input + Ord, V: Input] BTreeMap<K, V> = Vec<(K, V)> => Self::from_iter;
    [T: Input + Eq + Hash, S: BuildHasher + Default] HashSet<T, S> = Vec<T> => Self::from_iter;
    [K: Input + Eq + Hash, V: Input, S: BuildHasher + Default] HashMap<K, V, S> = Vec<(K, V)> => Self::from_iter;
    [] PathBuf = String => Self::from;
    [] OsString = String => Self::from;
    [] CString = Vec<std::num::NonZero<u8>> => Self::from;
}

impl<T: Input, const N: usize> Input for [T; N] {
    const COMPLETE: bool = true;

    fn draw(source: &mut Source) -> Option<Self> {
        source.variant(1, |source, _| {
            source.label(Form::Tuple, &[]);
            source.array::<T>(N)?.try_into().ok()
        })
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Input, $($rest: Input),*> Input for ($first, $($rest,)*) {
            const COMPLETE: bool = true;

            fn draw(source: &mut Source) -> Option<Self> {
                source.variant(1, |source, _| {
                    source.label(Form::Tuple, &[]);
                    Some((source.draw::<$first>()?, $(source.draw::<$rest>()?,)*))
                })
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L);
