//! What generated code uses to find the source of a parameter, and to fit a user's values to it.
//!
//! The `Way` parameters only keep the impls apart. Inference picks the one that applies.

use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::{Input, Source};

/// A type to draw. Method resolution on `&&&&Wanted` tries `Input`, and then `Arbitrary`. If the `Place` is a [`Field`],
/// it goes on to `FromStr` and each `Fallback`.
pub struct Wanted<T, Place>(pub PhantomData<(T, Place)>);

pub struct Field;

pub trait FromInput<T> {
    fn __logicov_draw(&self, source: &mut Source) -> Option<T>;
}

impl<T: Input, Place> FromInput<T> for &&&Wanted<T, Place> {
    fn __logicov_draw(&self, source: &mut Source) -> Option<T> {
        source.draw()
    }
}

pub trait FromArbitrary<T> {
    fn __logicov_draw(&self, source: &mut Source) -> Option<T>;
}

#[cfg(feature = "arbitrary")]
impl<T: for<'a> arbitrary::Arbitrary<'a>, Place> FromArbitrary<T> for &&Wanted<T, Place> {
    fn __logicov_draw(&self, source: &mut Source) -> Option<T> {
        source.custom(|source| {
            // Fixed bytes keep each field at one place, where the search can find it again.
            let (least, most) = T::size_hint(0);
            let mut bytes: Vec<u8> =
                (0..most.unwrap_or(least).min(256)).map(|_| source.draw()).collect::<Option<_>>()?;
            if most.is_none_or(|most| most > bytes.len()) {
                bytes.append(&mut source.draw()?);
            }
            T::arbitrary_take_rest(arbitrary::Unstructured::new(&bytes)).ok()
        })
    }
}

pub trait FromText<T> {
    fn __logicov_draw(&self, source: &mut Source) -> Option<T>;
}

impl<T: std::str::FromStr> FromText<T> for &Wanted<T, Field> {
    fn __logicov_draw(&self, source: &mut Source) -> Option<T> {
        source.made_of(|text: String| text.parse().ok())
    }
}

pub trait FromNowhere<T> {
    fn __logicov_draw(&self, source: &mut Source) -> Option<T>
    where
        T: Input,
    {
        source.draw()
    }
}

impl<T> FromNowhere<T> for Wanted<T, ()> {}

/// What a `&T` parameter borrows from, when its values are the user's own.
pub struct Lent<T: ?Sized>(Box<dyn Borrow<T>>);

impl<T: ?Sized> Deref for Lent<T> {
    type Target = T;

    fn deref(&self) -> &T {
        (*self.0).borrow()
    }
}

impl<T: ?Sized + PartialEq> PartialEq for Lent<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for Lent<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

pub struct Same;
pub struct Converted;
pub struct Borrowed;
pub struct Maybe<Way>(PhantomData<Way>);
pub struct Fallible<Way>(PhantomData<Way>);

/// A value of the user's that can serve as a `T`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot serve as an input here",
    label = "expected the parameter's type, or its owned form"
)]
pub trait Supplies<T, Way> {
    fn supply(self) -> T;
}

#[diagnostic::do_not_recommend]
impl<T> Supplies<T, Same> for T {
    fn supply(self) -> T {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Clone> Supplies<T, Borrowed> for &T {
    fn supply(self) -> T {
        self.clone()
    }
}

macro_rules! conversions {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Supplies<$to, Converted> for $from {
            fn supply(self) -> $to {
                self.into()
            }
        }
    )*};
}

conversions! {
    [] &str => String;
    [] &str => Box<str>;
    [] &str => std::path::PathBuf;
    [] &'static str => std::borrow::Cow<'static, str>;
    [T] Vec<T> => Box<[T]>;
    [T: Clone] &[T] => Vec<T>;
    [T, const N: usize] [T; N] => Vec<T>;
    [T: Clone, const N: usize] &[T; N] => Vec<T>;
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized, V: Borrow<T> + 'static> Supplies<Lent<T>, Borrowed> for V {
    fn supply(self) -> Lent<T> {
        Lent(Box::new(self))
    }
}

#[diagnostic::do_not_recommend]
impl<T, const N: usize> Supplies<Lent<[T]>, Converted> for &'static [T; N] {
    fn supply(self) -> Lent<[T]> {
        Lent(Box::new(&self[..]))
    }
}

/// The items of a `&[&str]`.
#[diagnostic::do_not_recommend]
impl<T: ?Sized> Supplies<Lent<T>, Converted> for &&'static T {
    fn supply(self) -> Lent<T> {
        Lent(Box::new(*self))
    }
}

macro_rules! texts {
    ($($target:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Supplies<Lent<$target>, Converted> for &str {
            fn supply(self) -> Lent<$target> {
                Lent(Box::new(<<$target as ToOwned>::Owned>::from(self)))
            }
        }
    )*};
}
texts!(String, std::path::Path);

/// What the user's closure returns: something that can serve as a `T`, or an `Option` or a `Result` of it.
///
/// An `Err` is no rejection unless `ERR_REJECTS`. Where a `Result` is wanted, `|e| Err(e)` would else be ambiguous.
#[diagnostic::on_unimplemented(
    message = "a closure that returns `{Self}` cannot serve as inputs here",
    label = "expected the parameter's type or its owned form, or an `Option` or a `Result` of that"
)]
pub trait Yields<T, Way, const ERR_REJECTS: bool> {
    fn yielded(self) -> Option<T>;
}

#[diagnostic::do_not_recommend]
impl<T, Way, V: Supplies<T, Way>, const ERR_REJECTS: bool> Yields<T, (Way,), ERR_REJECTS> for V {
    fn yielded(self) -> Option<T> {
        Some(self.supply())
    }
}

#[diagnostic::do_not_recommend]
impl<T, Way, V: Supplies<T, Way>, const ERR_REJECTS: bool> Yields<T, Maybe<Way>, ERR_REJECTS> for Option<V> {
    fn yielded(self) -> Option<T> {
        self.map(V::supply)
    }
}

#[diagnostic::do_not_recommend]
impl<T, Way, V: Supplies<T, Way>, E> Yields<T, Fallible<Way>, true> for Result<V, E> {
    fn yielded(self) -> Option<T> {
        self.ok().map(V::supply)
    }
}

/// A function whose parameters are inputs.
pub trait Constructor<Parameters, R> {
    fn construct(&self, source: &mut Source) -> Option<R>;
}

/// A function that changes a `T`, and whose other parameters are inputs.
#[diagnostic::on_unimplemented(
    message = "this cannot be a step for a `{T}`",
    label = "expected a method that takes `&mut self`, and whose result borrows nothing",
    note = "a closure can call any other: `then = |made, n: u8| made.name(n)`"
)]
pub trait Step<T, Parameters> {
    fn take(&self, made: &mut T, source: &mut Source) -> Option<()>;
}

macro_rules! constructors {
    ($($first:ident $($rest:ident)*)?) => {
        impl<Function, R, $($first: Input, $($rest: Input),*)?> Constructor<($($first, $($rest),*)?), R> for Function
        where
            Function: Fn($($first, $($rest),*)?) -> R,
        {
            fn construct(&self, _source: &mut Source) -> Option<R> {
                Some(self($(_source.draw::<$first>()?, $(_source.draw::<$rest>()?),*)?))
            }
        }

        impl<Function, T, R, $($first: Input, $($rest: Input),*)?> Step<T, (R, $($first, $($rest),*)?)> for Function
        where
            Function: Fn(&mut T, $($first, $($rest),*)?) -> R,
        {
            fn take(&self, made: &mut T, _source: &mut Source) -> Option<()> {
                self(made, $(_source.draw::<$first>()?, $(_source.draw::<$rest>()?),*)?);
                Some(())
            }
        }
        $(constructors!($($rest)*);)?
    };
}
constructors!(A B C D E F G H);
