//! A value of the user's with its type erased, and the ways in which its type can be compared.
//!
//! Generic code cannot ask whether a type has `PartialEq` or `Debug`. Generated code can, by method resolution on a
//! [`Type`], and hands the answer on as [`Ways`].
#![expect(unsafe_code)]

use std::any::{TypeId, type_name};
use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;

use crate::debug::Targets;

/// A type. Method resolution on `&&&&Type` finds the most ways in which it can be compared.
pub struct Type<T>(pub PhantomData<T>);

impl<T> Type<T> {
    pub fn of(_: &T) -> Self {
        Self(PhantomData)
    }
}

/// The `PartialEq` and the `Debug` of some type, as far as it has them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Table {
    equals: Option<unsafe fn(*const (), *const ()) -> bool>,
    format: Option<unsafe fn(*const (), &mut Formatter) -> fmt::Result>,
}

impl Table {
    pub fn is_blind(self) -> bool {
        self.equals.is_none() && self.format.is_none()
    }
}

/// The ways in which a `T` can be compared. `Has` says which they are, for a compile error to rest on.
pub struct Ways<T, Has = ()>(pub(crate) Table, PhantomData<(T, Has)>);

pub struct WithDebug;
pub struct EqualityAlone;
pub struct Neither;

/// # Safety
///
/// Both pointers must be valid for a shared borrow of a `T`.
unsafe fn equals<T: PartialEq>(a: *const (), b: *const ()) -> bool {
    // SAFETY: the caller's promise.
    unsafe { *a.cast::<T>() == *b.cast::<T>() }
}

/// # Safety
///
/// `value` must be valid for a shared borrow of a `T`.
unsafe fn format<T: Debug>(value: *const (), formatter: &mut Formatter) -> fmt::Result {
    // SAFETY: the caller's promise.
    unsafe { (*value.cast::<T>()).fmt(formatter) }
}

macro_rules! ways {
    ($($name:ident for $receiver:ty where ($($bounds:tt)*) => $has:ty, $equals:expr, $format:expr;)*) => {$(
        pub trait $name<T> {
            fn __logicov_ways(&self) -> Ways<T, $has>;
        }

        impl<T: $($bounds)*> $name<T> for $receiver {
            fn __logicov_ways(&self) -> Ways<T, $has> {
                Ways(Table { equals: $equals, format: $format }, PhantomData)
            }
        }
    )*};
}

ways! {
    ByBoth for &&&Type<T> where (PartialEq + Debug) => WithDebug, Some(equals::<T>), Some(format::<T>);
    ByEquality for &&Type<T> where (PartialEq) => EqualityAlone, Some(equals::<T>), None;
    ByText for &Type<T> where (Debug) => WithDebug, None, Some(format::<T>);
    ByNothing for Type<T> where (Sized) => Neither, None, None;
}

/// The ways of a type that has both.
pub(crate) fn both<T: PartialEq + Debug>() -> Ways<T> {
    if_any((&&&&Type(PhantomData)).__logicov_ways())
}

/// Takes whichever ways there are.
pub fn if_any<T, Has>(ways: Ways<T, Has>) -> Ways<T> {
    Ways(ways.0, PhantomData)
}

macro_rules! demands {
    ($($(#[$attribute:meta])* $function:ident: $name:ident for $($has:ty),*;)*) => {$(
        $(#[$attribute])*
        pub trait $name<T> {}

        $(#[diagnostic::do_not_recommend] impl<T> $name<T> for $has {})*

        /// Takes the ways that there are, if they suffice.
        pub fn $function<T, Has: $name<T>>(ways: Ways<T, Has>) -> Ways<T> {
            if_any(ways)
        }
    )*};
}

demands! {
    #[diagnostic::on_unimplemented(
        message = "logicov cannot compare results of type `{T}`",
        label = "the function's result is compared with the oracle's",
        note = "give the type `PartialEq` or `Debug`; `#[cfg_attr(test, derive(PartialEq, Debug))]` is enough",
        note = "or add `compare = |got, want| ..` to the attribute"
    )]
    for_result: ComparableResult for WithDebug, EqualityAlone;
    #[diagnostic::on_unimplemented(
        message = "logicov cannot compare what the function leaves in a `{T}`",
        label = "after the call, this is compared with the oracle's own copy",
        note = "give the type `PartialEq` or `Debug`; `#[cfg_attr(test, derive(Debug))]` is enough",
        note = "or, if there is a result or other state to compare, add `ignore(..)` with this parameter's name to the attribute"
    )]
    for_state: ComparableState for WithDebug, EqualityAlone;
    #[diagnostic::on_unimplemented(
        message = "logicov cannot leave out a field of `{T}`, which has no `Debug`",
        label = "the other fields are compared by their `Debug` texts",
        note = "add `#[cfg_attr(test, derive(Debug))]` to the type"
    )]
    by_fields: ComparableFields for WithDebug;
    #[diagnostic::on_unimplemented(
        message = "an approved table cannot store what the function leaves in a `{T}`",
        label = "without an `oracle`, the `Debug` text of what a call changes is stored",
        note = "add `#[cfg_attr(test, derive(Debug))]` to the type",
        note = "or, if there is a result or other state to compare, add `ignore(..)` with this parameter's name to the attribute"
    )]
    for_table: StorableState for WithDebug;
}

/// A value on the heap, which stays where it is until this is dropped.
pub(crate) struct Value {
    pointer: *mut (),
    /// What drops it, unless it is to live for ever.
    free: Option<unsafe fn(*mut ())>,
    /// Its type, lifetimes aside.
    id: TypeId,
    pub type_name: &'static str,
    table: Table,
    /// What the arguments of its call point to.
    pub targets: Targets,
}

impl Value {
    /// # Safety
    ///
    /// `table` must be that of `T`, or of a type that a `T` can be read as. What `value` borrows must outlive the result.
    pub unsafe fn new<T>(value: T, table: Table) -> Self {
        unsafe fn free<T>(pointer: *mut ()) {
            // SAFETY: it comes from `Box::into_raw` below, and is freed once.
            drop(unsafe { Box::from_raw(pointer.cast::<T>()) });
        }
        let pointer = Box::into_raw(Box::new(value)).cast();
        Self {
            pointer,
            free: Some(free::<T>),
            id: typeid::of::<T>(),
            type_name: type_name::<T>(),
            table,
            targets: Targets::default(),
        }
    }

    /// A value that borrows nothing.
    pub fn owned<T: 'static>(value: T, ways: Ways<T>) -> Self {
        // SAFETY: the table is that of `T`, which outlives everything.
        unsafe { Self::new(value, ways.0) }
    }

    /// The value is never to be dropped.
    pub fn leak(&mut self) {
        self.free = None;
    }

    /// Where the value is, if it is a `T` but for lifetimes.
    pub fn address<T>(&self) -> Option<*mut T> {
        (self.id == typeid::of::<T>()).then_some(self.pointer.cast())
    }

    /// Whether it can be compared in no way.
    pub fn is_blind(&self) -> bool {
        self.table.is_blind()
    }

    /// Whether its `PartialEq` holds it equal to `other`, if it has one.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        // SAFETY: both have the type of the table. Its owner reads a value only while no `&mut` to it is in use.
        self.table.equals.map(|equals| self.id == other.id && unsafe { equals(self.pointer, other.pointer) })
    }

    /// Its `Debug`, if it has one.
    pub fn debug(&self) -> Option<&dyn Debug> {
        self.table.format.map(|_| self as &dyn Debug)
    }
}

impl Debug for Value {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        // SAFETY: it has the type of the table. Its owner reads a value only while no `&mut` to it is in use.
        self.table.format.map_or(Ok(()), |format| unsafe { format(self.pointer, formatter) })
    }
}

impl Drop for Value {
    fn drop(&mut self) {
        if let Some(free) = self.free {
            // SAFETY: it is the function for this pointer's type.
            unsafe { free(self.pointer) }
        }
    }
}
