//! [`Input`] for pointers and cells: the types through which a call can change what its caller sees.
#![expect(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, OsStr, OsString};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{self, AtomicBool};
use std::sync::{Arc, Mutex, RwLock};

use super::collections::converted;
use super::{Input, Source};

/// Draws a `T`, and makes a shared pointer of it. If there is a cell behind that, the source keeps a share.
fn shared<T: Input, P: Clone>(source: &mut Source, point: impl FnOnce(T) -> P) -> Option<P> {
    let (position, cells) = (source.position(), source.aliases.cells);
    let pointer = point(source.draw()?);
    source.aliases.borrows += 1;
    if source.aliases.cells > cells {
        // What lies behind it is compared as a part of it.
        source.aliases.forget(position);
        // SAFETY: it is a `P`, and all that an input borrows is leaked.
        unsafe { source.aliases.keep::<P, P>(position, || pointer.clone()) };
    }
    Some(pointer)
}

/// Draws what a `&mut T` refers to, and has the source keep its address.
fn exclusive<'a, T: ?Sized>(source: &mut Source) -> Option<&'a mut T>
where
    Box<T>: Input,
{
    let position = source.position();
    let target: Box<T> = source.draw()?;
    source.aliases.targets.add(&*target);
    let address = Box::into_raw(target);
    source.aliases.borrows += 1;
    source.aliases.forget(position);
    // SAFETY: the box is leaked, and a `*mut T` has the layout of a `&mut T`.
    unsafe {
        source.aliases.keep::<&mut T, *mut T>(position, || address);
        Some(&mut *address)
    }
}

/// Implements [`Input`] for a type by an expression over `$source`.
macro_rules! drawn {
    ($source:ident; $([$($generics:tt)*] $target:ty = $draw:expr;)*) => {$(
        impl<$($generics)*> Input for $target {
            const COMPLETE: bool = true;

            #[inline]
            fn draw($source: &mut Source) -> Option<Self> {
                $draw
            }
        }
    )*};
}

/// A reference within an argument has nothing to borrow from, so its target is leaked.
macro_rules! pointers {
    ($([$($generics:tt)*] $target:ty = $owned:ty;)*) => {$(
        converted! { [$($generics)*] Box<$target> = $owned => Self::from; }
        drawn! {
            source;
            [$($generics)*] Rc<$target> = shared::<$owned, _>(source, Self::from);
            [$($generics)*] Arc<$target> = shared::<$owned, _>(source, Self::from);
            [$($generics)*] &$target = shared(source, |boxed: Box<$target>| &*Box::leak(boxed))
                .inspect(|target| source.aliases.targets.add(*target));
            [$($generics)*] &mut $target = exclusive(source);
        }
    )*};
}

pointers! {
    [T: Input] T = T;
    [T: Input] [T] = Vec<T>;
    [] str = String;
    [] Path = PathBuf;
    [] OsStr = OsString;
    [] CStr = CString;
}

macro_rules! cells {
    ($([$($generics:tt)*] $target:ty;)*) => {
        drawn! { source; $([$($generics)*] $target = {
            source.aliases.cells += 1;
            source.draw().map(Self::new)
        };)* }
    };
}

cells! {
    [T: Input] Cell<T>;
    [T: Input] RefCell<T>;
    [T: Input] Mutex<T>;
    [T: Input] RwLock<T>;
    [] AtomicBool;
    [] atomic::AtomicU8;
    [] atomic::AtomicU16;
    [] atomic::AtomicU32;
    [] atomic::AtomicUsize;
    [] atomic::AtomicI8;
    [] atomic::AtomicI16;
    [] atomic::AtomicI32;
    [] atomic::AtomicIsize;
}

#[cfg(target_has_atomic = "64")]
cells! {
    [] atomic::AtomicU64;
    [] atomic::AtomicI64;
}
