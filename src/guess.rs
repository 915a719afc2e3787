//! Having the compiler confirm what the macro has only read in the crate's files.
//!
//! Generated code asks each question in a closure that is never called. An inherent method applies where the guess is
//! right, and gives [`Confirmed`]; a trait's method applies otherwise. So the answer is the closure's type, and a compile
//! error can depend on it.

use std::marker::PhantomData;

pub struct Confirmed;
pub struct Unconfirmed;

/// The answer to some guesses.
pub trait Answer: Sized {
    const HOLDS: bool;
    /// The answer to these guesses and others.
    type And<Other: Answer>: Answer;

    fn __logicov_and<Other: Answer>(self, _: Other) -> Self::And<Other> {
        any()
    }
}

impl Answer for Confirmed {
    const HOLDS: bool = true;
    type And<Other: Answer> = Other;
}

impl Answer for Unconfirmed {
    const HOLDS: bool = false;
    type And<Other: Answer> = Self;
}

/// Whether the guesses that `questions` asks about all hold.
pub fn holds<A: Answer>(_questions: impl FnOnce() -> A) -> bool {
    A::HOLDS
}

/// A value of any type, in code that never runs.
pub fn any<T>() -> T {
    unreachable!("only the types of this code are used")
}

/// A reference to a place, which may be a field of a packed struct.
pub fn at<'a, T: ?Sized>(_: *const T) -> &'a T {
    any()
}

/// The question whether a `T` is of the kind `K`.
pub struct Question<T: ?Sized, K>(PhantomData<K>, PhantomData<T>);

pub fn ask<K, T: ?Sized>(_: &T) -> Question<T, K> {
    any()
}

impl<K, T: Is<K> + ?Sized> Question<T, K> {
    pub fn __logicov_answer(self) -> Confirmed {
        Confirmed
    }
}

impl<T: Holds + ?Sized> Question<T, ()> {
    pub fn __logicov_content<'a>(self) -> &'a T::Content {
        any()
    }
}

/// The question whether a constant expression is true.
pub struct Truth<const HOLDS: bool>;

impl Truth<true> {
    pub fn __logicov_answer(self) -> Confirmed {
        Confirmed
    }
}

/// What a question comes to where no inherent method applies.
pub trait Otherwise: Sized {
    fn __logicov_answer(self) -> Unconfirmed {
        Unconfirmed
    }

    fn __logicov_content<'a>(self) -> &'a Unconfirmed {
        &Unconfirmed
    }
}

impl<T: ?Sized, K> Otherwise for Question<T, K> {}
impl Otherwise for Truth<false> {}

/// The kinds of type that the solver knows.
pub mod kinds {
    pub struct Scalar<const BITS: u32, const SIGNED: bool>;
    pub struct Float;
    pub struct Text;
    pub struct List;
    pub struct Array<const LENGTH: usize>;
    pub struct Tuple<const LENGTH: usize>;
    pub struct Optional;
    /// The derive of `Input` gives an enum this kind, with a mark of its text.
    pub struct Enum<const MARK: u64>;
}

/// A type of the kind `K`, or a reference to one.
pub trait Is<K> {}

impl<K, T: Is<K> + ?Sized> Is<K> for &T {}
impl<K, T: Is<K> + ?Sized> Is<K> for &mut T {}

/// A type that holds values of another.
pub trait Holds {
    type Content;
}

macro_rules! kinds {
    ($([$($generics:tt)*] $ty:ty = $kind:ty;)*) => {$(impl<$($generics)*> Is<$kind> for $ty {})*};
}

macro_rules! integers {
    ($($ty:ty),*) => {kinds! { $([] $ty = kinds::Scalar<{ <$ty>::BITS }, { <$ty>::MIN != 0 }>;)* }};
}

macro_rules! tuples {
    ($length:expr;) => {};
    ($length:expr; $first:ident $($rest:ident)*) => {
        kinds! { [$first, $($rest),*] ($first, $($rest,)*) = kinds::Tuple<{ $length }>; }
        tuples!($length - 1; $($rest)*);
    };
}

macro_rules! holders {
    ($([$($generics:tt)*] $ty:ty = $content:ty;)*) => {$(impl<$($generics)*> Holds for $ty { type Content = $content; })*};
}

integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
tuples!(12; A B C D E F G H I J K L);

kinds! {
    [] () = kinds::Tuple<0>;
    [] bool = kinds::Scalar<1, false>;
    [] char = kinds::Scalar<32, false>;
    [] f32 = kinds::Float;
    [] f64 = kinds::Float;
    [] str = kinds::Text;
    [] String = kinds::Text;
    [T] [T] = kinds::List;
    [T] Vec<T> = kinds::List;
    [T, const N: usize] [T; N] = kinds::Array<N>;
    [T] Option<T> = kinds::Optional;
}

holders! {
    [T] [T] = T;
    [T] Vec<T> = T;
    [T, const N: usize] [T; N] = T;
    [T] Option<T> = T;
    [T: Holds + ?Sized] &T = T::Content;
    [T: Holds + ?Sized] &mut T = T::Content;
}
