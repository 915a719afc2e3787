//! The items of an iterator that a call has returned, which are compared in its place.

use std::fmt::{self, Debug};

use logicov_core::text::lasting_hash;

use crate::debug::{debug_text, lasting};
use crate::value::Type;

/// The most items that are taken, since an iterator may have no end.
const MAX_ITEMS: usize = 1024;
/// The most that a table spells out. It has a hash of the others.
const MAX_STORED: usize = 32;

/// The first items of an iterator.
#[derive(PartialEq)]
pub struct Items<T> {
    first: Vec<T>,
    has_more: bool,
    is_stored: bool,
}

impl<T> Items<T> {
    /// What `take` makes of each item of `all`. A table is to hold them if they are `is_stored`.
    pub fn of<I: IntoIterator>(all: I, is_stored: bool, take: impl FnMut(I::Item) -> T) -> Self {
        // `collect` would trust a hint of the size.
        let mut first = Vec::new();
        all.into_iter().take(MAX_ITEMS + 1).map(take).for_each(|item| first.push(item));
        let has_more = first.len() > MAX_ITEMS;
        first.truncate(MAX_ITEMS);
        Self { first, has_more, is_stored }
    }
}

/// A user's `compare` sees a slice.
impl<T> std::ops::Deref for Items<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.first
    }
}

impl<T: Debug> Debug for Items<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (shown, others) = self.split_at(if self.is_stored { self.len().min(MAX_STORED) } else { self.len() });
        let mut list = formatter.debug_list();
        list.entries(shown);
        if !others.is_empty() {
            let text: String = others.iter().map(|item| lasting(&debug_text(item)) + ", ").collect();
            list.entry(&format_args!("{} more with hash {:08x}", others.len(), lasting_hash(&text)));
        }
        if self.has_more { list.finish_non_exhaustive() } else { list.finish() }
    }
}

/// What takes a result as it is.
pub struct Itself;
/// What takes the items of a result.
pub struct ItsItems;

impl Itself {
    pub fn take<T>(self, value: T, _is_stored: bool) -> T {
        value
    }
}

impl ItsItems {
    pub fn take<I: Iterator>(self, all: I, is_stored: bool) -> Items<I::Item> {
        Items::of(all, is_stored, |item| item)
    }
}

macro_rules! takers {
    ($($name:ident for $receiver:ty where ($bound:path) => $taker:ident;)*) => {$(
        pub trait $name {
            fn __logicov_taker(&self) -> $taker {
                $taker
            }
        }

        impl<T: $bound> $name for $receiver {}
    )*};
}

// Method resolution on `&&&Type` takes the items only of an iterator that has no text of its own.
takers! {
    TakenByText for &&Type<T> where (Debug) => Itself;
    TakenByItems for &Type<T> where (Iterator) => ItsItems;
    TakenAsItIs for Type<T> where (Sized) => Itself;
}
