//! [`Input`] for the remaining standard types.

use std::borrow::Cow;
use std::cmp::{Ordering, Reverse};
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::pin::Pin;
use std::time::Duration;

use super::collections::converted;
use super::{Input, Source};

/// Implements [`Input`] for an enum or a struct, given how to build each variant from `$source`.
macro_rules! variants {
    ($source:ident; $([$($generics:tt)*] $target:ty = $($index:literal $build:expr),*;)*) => {$(
        impl<$($generics)*> Input for $target {
            const COMPLETE: bool = true;

            #[inline]
            fn draw(source: &mut Source) -> Option<Self> {
                source.variant([$($index),*].len(), |$source, index| {
                    let _ = &$source;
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
    [] () = 0 ();
    [T: ?Sized] PhantomData<T> = 0 Self;
    [T: Input] Option<T> = 0 None, 1 Some(source.draw()?);
    [T: Input, E: Input] Result<T, E> = 0 Ok(source.draw()?), 1 Err(source.draw()?);
    [T: Input] Bound<T> = 0 Self::Unbounded, 1 Self::Included(source.draw()?), 2 Self::Excluded(source.draw()?);
    [] Ordering = 0 Self::Equal, 1 Self::Less, 2 Self::Greater;
    [] Duration = 0 Self::new(source.draw()?, source.within(0..1_000_000_000)?);
    [] IpAddr = 0 Self::V4(source.draw()?), 1 Self::V6(source.draw()?);
    [] SocketAddr = 0 Self::V4(source.draw()?), 1 Self::V6(source.draw()?);
    [] SocketAddrV4 = 0 Self::new(source.draw()?, source.draw()?);
    [] SocketAddrV6 = 0 Self::new(source.draw()?, source.draw()?, source.draw()?, source.draw()?);
}

impl<B: ToOwned<Owned: Input> + ?Sized> Input for Cow<'_, B> {
    const COMPLETE: bool = false;

    fn draw(source: &mut Source) -> Option<Self> {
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
    [] std::str::Chars<'_> = &'static str => str::chars;
    [] std::str::Bytes<'_> = &'static str => str::bytes;
}
