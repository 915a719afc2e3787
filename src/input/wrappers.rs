//! [`Input`] for the remaining standard types.

use std::borrow::Cow;
use std::cmp::{Ordering, Reverse};
use std::hash::{BuildHasherDefault, RandomState};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::pin::Pin;
use std::sync::LazyLock;
use std::time::Duration;

use super::collections::{constructed, converted};
use super::{Form, Input, Source};

/// Implements [`Input`] for an enum or a struct, given the names in each variant and how to build it from `$source`.
macro_rules! variants {
    ($source:ident; $([$($generics:tt)*] $target:ty: $form:ident = $($index:literal $name:literal $fields:tt $build:expr),*;)*) => {$(
        impl<$($generics)*> Input for $target {
            const COMPLETE: bool = true;

            #[inline]
            fn draw(source: &mut Source) -> Option<Self> {
                source.variant([$($index),*].len(), |$source, index| {
                    $source.label(Form::$form, &[$(($name, &$fields)),*]);
                    match index {
                        $($index => Some($build),)*
                        _ => None,
                    }
                })
            }
        }
    )*};
}

variants! {
    source;
    [] (): Tuple = 0 "" [] ();
    [T: ?Sized] PhantomData<T>: Parts = 0 "" [] Self;
    [] std::fmt::Error: Parts = 0 "" [] Self;
    [T: Input] Option<T>: StandardEnum = 0 "None" [] None, 1 "Some" [] Some(source.draw()?);
    [T: Input, E: Input] Result<T, E>: StandardEnum = 0 "Ok" [] Ok(source.draw()?), 1 "Err" [] Err(source.draw()?);
    [T: Input] Bound<T>: StandardEnum = 0 "Unbounded" [] Self::Unbounded,
        1 "Included" [] Self::Included(source.draw()?), 2 "Excluded" [] Self::Excluded(source.draw()?);
    [] Ordering: StandardEnum = 0 "Equal" [] Self::Equal, 1 "Less" [] Self::Less, 2 "Greater" [] Self::Greater;
    [] Duration: Parts = 0 "" ["secs", "nanos"] Self::new(source.draw()?, source.within(0..1_000_000_000)?);
    [] IpAddr: StandardEnum = 0 "V4" [] Self::V4(source.draw()?), 1 "V6" [] Self::V6(source.draw()?);
    [] SocketAddr: StandardEnum = 0 "V4" [] Self::V4(source.draw()?), 1 "V6" [] Self::V6(source.draw()?);
    [] SocketAddrV4: Parts = 0 "" ["ip", "port"] Self::new(source.draw()?, source.draw()?);
    [] SocketAddrV6: Parts = 0 "" ["ip", "port", "flowinfo", "scope_id"]
        Self::new(source.draw()?, source.draw()?, source.draw()?, source.draw()?);
}

impl<B: ToOwned<Owned: Input> + ?Sized> Input for Cow<'_, B> {
    const COMPLETE: bool = false;

    fn draw(source: &mut Source) -> Option<Self> {
        source.label(Form::Parts, &[("", &["value", "borrowed"])]);
        let (owned, borrowed): (B::Owned, bool) = (source.draw()?, source.draw()?);
        Some(if borrowed {
            Self::Borrowed(std::borrow::Borrow::borrow(Box::leak(Box::new(owned))))
        } else {
            Self::Owned(owned)
        })
    }
}

converted! {
    [T: Input] Wrapping<T> = T => Self;
    [T: Input] Saturating<T> = T => Self;
    [T: Input] Reverse<T> = T => Self;
    [T: Input] Pin<Box<T>> = T => Box::pin;
    ['a, T: Input + Unpin] Pin<&'a T> = &'a T => Self::new;
    ['a, T: Input + Unpin] Pin<&'a mut T> = &'a mut T => Self::new;
    [T: Input] Range<T> = (T, T) => |(start, end)| start..end;
    [T: Input] RangeInclusive<T> = (T, T) => |(start, end)| start..=end;
    [T: Input] RangeFrom<T> = T => |start| start..;
    [T: Input] RangeTo<T> = T => |end| ..end;
    [T: Input] RangeToInclusive<T> = T => |end| ..=end;
    [] Ipv4Addr = [u8; 4] => Self::from;
    [] Ipv6Addr = [u16; 8] => Self::from;
}

/// A `RandomState` cannot be seeded, and a function and its oracle have to be given equal ones.
static RANDOM_STATE: LazyLock<RandomState> = LazyLock::new(RandomState::new);

constructed! {
    [T: Input] MaybeUninit<T> = T => Self::new;
    [] RandomState = () => |()| RANDOM_STATE.clone();
    [H] BuildHasherDefault<H> = () => |()| Self::new();
}
