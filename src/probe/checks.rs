//! The checks in the *checked copy* of a clause, which stands in for the clause where the function skips it.
//!
//! One comes before each operation, and says whether that would run code of the user's, or would panic.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::Hash;
use std::ops::{Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::time::Duration;

use logicov_core::logic::Op;
use logicov_core::standard::Receivers;

use super::types::{Of, Traits};
use super::{Operand, Pair};

/// What an operation would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Risk {
    None,
    Call,
    Panic,
}

impl Risk {
    pub fn call_unless(is_standard: bool) -> Self {
        if is_standard { Self::None } else { Self::Call }
    }

    fn panic_if(panics: bool) -> Self {
        if panics { Self::Panic } else { Self::None }
    }

    /// Of comparing a value, or of handing it to a standard method.
    pub fn using<T: ?Sized>(_: Of<T>) -> Self {
        Self::call_unless(Traits::of::<T>().is_standard)
    }

    /// Of moving a value, which is then dropped.
    pub fn moving<T: ?Sized>(of: Of<T>) -> Self {
        if std::mem::needs_drop::<T>() { Self::using(of) } else { Self::None }
    }

    pub fn dereferencing<T: ?Sized>(_: Of<T>) -> Self {
        Self::call_unless(Traits::of::<T>().has_standard_deref())
    }

    /// Of a method that is cheap on these `receivers`.
    pub fn method<T: ?Sized>(_: Of<T>, receivers: u64) -> Self {
        Self::call_unless(Traits::of::<T>().receivers.meets(Receivers(receivers)))
    }

    /// Of `==` with a variant without fields, where the source has shown that the enum with this `name` derives it.
    pub fn equating<T: ?Sized, V: ?Sized>(_: Of<T>, _: Of<V>, name: &str) -> Self {
        let (own, variant) = (Traits::of::<T>().target, Traits::of::<V>().target);
        Self::call_unless(own == variant && own.rsplit("::").next() == Some(name))
    }

    /// Of `-`, or of `abs`.
    pub fn negating<T: ?Sized>(value: &T) -> Self {
        match Operand::at(value) {
            Operand::Integer(sort, bits) => Self::panic_if(sort.signed && bits == sort.min()),
            other => Self::call_unless(matches!(other, Operand::Float(..))),
        }
    }

    /// Of `&`, `|` or `^`, which on a set would take as long as that is.
    pub fn combining<T>(left: &T) -> Self {
        Self::call_unless(Traits::of::<T>().target == "bool" || matches!(Operand::at(left), Operand::Integer(..)))
    }

    /// Of the arithmetic `op`.
    pub fn computing<A: ?Sized, B: ?Sized>(op: Op, left: &A, right: &B) -> Self {
        match (Operand::at(left), Operand::at(right)) {
            (Operand::Integer(sort, a), Operand::Integer(_, b)) => Self::panic_if(match op {
                Op::Add => Op::AddOverflows.apply(sort, a, b) == 1,
                Op::Sub => Op::SubOverflows.apply(sort, a, b) == 1,
                Op::Mul => Op::MulOverflows.apply(sort, a, b) == 1,
                Op::Shl | Op::Shr => b >= sort.bits.into(),
                _ => b == 0 || sort.signed && a == sort.min() && sort.extend(b) == u128::MAX,
            }),
            (Operand::Float(..), Operand::Float(..)) => Self::None,
            // Of the ordinal types, only `Duration` has arithmetic.
            (Operand::Ordinal(a), Operand::Ordinal(b)) if op == Op::Sub => Self::panic_if(a < b),
            (Operand::Ordinal(a), Operand::Ordinal(b)) => Self::panic_if(a + b > Duration::MAX.as_nanos()),
            _ => Self::Call,
        }
    }
}

/// Stands for `unwrap` and `expect`, which take the one part of an `Option` as an index takes one of a list.
pub struct Payload;

/// A standard type that may lack the part which a key asks for.
pub trait Parts<K> {
    fn risk(&self, key: &K) -> Risk;
}

/// `value`, if it is a `U`. That type must have no lifetimes.
pub(super) fn cast<T: ?Sized, U: 'static>(value: &T) -> Option<&U> {
    // SAFETY: the ids are equal, so the types differ at most in lifetimes, and `U` has none.
    #[expect(unsafe_code)]
    (typeid::of::<T>() == typeid::of::<U>()).then(|| unsafe { &*std::ptr::from_ref(value).cast::<U>() })
}

/// The risk of indexing with `key`. `has` says whether there is such a range of positions.
fn positions<K>(key: &K, has: impl FnOnce((Bound<usize>, Bound<usize>)) -> bool) -> Risk {
    fn bounds<K, R: RangeBounds<usize> + 'static>(key: &K) -> Option<(Bound<usize>, Bound<usize>)> {
        cast::<K, R>(key).map(|range| (range.start_bound().cloned(), range.end_bound().cloned()))
    }
    let range = (cast::<K, usize>(key).map(|&index| (Bound::Included(index), Bound::Included(index))))
        .or_else(|| bounds::<K, Range<usize>>(key))
        .or_else(|| bounds::<K, RangeFrom<usize>>(key))
        .or_else(|| bounds::<K, RangeTo<usize>>(key))
        .or_else(|| bounds::<K, RangeInclusive<usize>>(key))
        .or_else(|| bounds::<K, RangeToInclusive<usize>>(key))
        .or_else(|| bounds::<K, RangeFull>(key));
    range.map_or(Risk::Call, |range| Risk::panic_if(!has(range)))
}

/// A copy of a `key` that `Parts` has accepted. A check may index with it, and a range is not `Copy`.
pub fn again<K>(key: &K) -> K {
    let name = std::any::type_name::<K>();
    let is_shared = name.starts_with('&') && !name.starts_with("&mut ");
    assert!(is_shared || positions(key, |_| true) == Risk::None, "a key is checked before it is used");
    // SAFETY: it is a shared reference, a `usize` or a range of those, so it owns nothing and may be copied.
    #[expect(unsafe_code)]
    unsafe {
        std::ptr::read(key)
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty),*) => {$(
        impl<K, $($generics)*> Parts<K> for $list {
            fn risk(&self, key: &K) -> Risk {
                positions(key, |range| self.get(range).is_some())
            }
        }
    )*};
}
lists!([T] [T], [T, const N: usize] [T; N], [T] Vec<T>, [] str, [] String);

impl<K, T> Parts<K> for VecDeque<T> {
    fn risk(&self, key: &K) -> Risk {
        cast::<K, usize>(key).map_or(Risk::Call, |&index| Risk::panic_if(index >= self.len()))
    }
}

fn keyed<K, Q: ?Sized>(has: impl FnOnce() -> bool) -> Risk {
    if Traits::of::<(K, &Q)>().is_standard { Risk::panic_if(!has()) } else { Risk::Call }
}

impl<K: Borrow<Q> + Hash + Eq, Q: Hash + Eq + ?Sized, V> Parts<&Q> for HashMap<K, V> {
    fn risk(&self, key: &&Q) -> Risk {
        keyed::<K, Q>(|| self.contains_key(*key))
    }
}

impl<K: Borrow<Q> + Ord, Q: Ord + ?Sized, V> Parts<&Q> for BTreeMap<K, V> {
    fn risk(&self, key: &&Q) -> Risk {
        keyed::<K, Q>(|| self.contains_key(*key))
    }
}

impl<T> Parts<Payload> for Option<T> {
    fn risk(&self, _: &Payload) -> Risk {
        Risk::panic_if(self.is_none())
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<K, T: Parts<K> + ?Sized> Parts<K> for $pointer {
            fn risk(&self, key: &K) -> Risk {
                T::risk(self, key)
            }
        }
    )*};
}
pointers!(&T, &mut T, Box<T>, std::rc::Rc<T>, std::sync::Arc<T>, std::cell::Ref<'_, T>, std::cell::RefMut<'_, T>);
pointers!(std::sync::MutexGuard<'_, T>, std::sync::RwLockReadGuard<'_, T>, std::sync::RwLockWriteGuard<'_, T>);

/// Method resolution on a `&Pair` of a value and a key finds whether that is a standard type with `Parts`.
pub trait TakingPart {
    fn __logicov_risk(self) -> Risk;
}

impl<T: Parts<K> + ?Sized, K> TakingPart for &Pair<'_, T, K> {
    fn __logicov_risk(self) -> Risk {
        self.0.risk(self.1)
    }
}

impl<T: ?Sized, K> TakingPart for &&Pair<'_, T, K> {
    fn __logicov_risk(self) -> Risk {
        Risk::Call
    }
}
