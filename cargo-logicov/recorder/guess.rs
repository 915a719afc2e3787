//! The types through which the compiler confirms what the command has only read in the user's files.

pub struct Truth<const HOLDS: bool>;

pub struct Scalar<const BITS: u32, const SIGNED: bool>;
pub struct Float;
pub struct Text;
pub struct List;
pub struct Array<const LENGTH: usize>;
pub struct Tuple<const LENGTH: usize>;
pub struct Optional;

/// A type of this `Kind`, or a reference to one.
pub trait Is<Kind> {}

/// What an `Option` or a list holds.
pub trait Holds {
    type Content;
}

pub const fn is<Kind, T: Is<Kind> + ?Sized>(_: &T) {}

pub const fn content<T: Holds + ?Sized>(_: &T) -> &T::Content {
    panic!("this only has to compile")
}

macro_rules! kinds {
    ($([$($generics:tt)*] $ty:ty: $kind:ty $(=> $content:ty)?;)*) => {$(
        impl<$($generics)*> Is<$kind> for $ty {}
        kinds!(@holds [$($generics)*] $ty $(=> $content)?);
    )*};
    (@holds [$($generics:tt)*] $ty:ty => $content:ty) => {
        impl<$($generics)*> Holds for $ty {
            type Content = $content;
        }
    };
    (@holds [$($generics:tt)*] $ty:ty) => {};
}

macro_rules! integers {
    ($($ty:ident)*) => { kinds! { $([] $ty: Scalar<{ $ty::BITS }, { $ty::MIN != 0 }>;)* } };
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

kinds! {
    [] bool: Scalar<1, false>;
    [] char: Scalar<32, false>;
    [] f32: Float;
    [] f64: Float;
    [] str: Text;
    [T] [T]: List => T;
    [T, const LENGTH: usize] [T; LENGTH]: Array<LENGTH> => T;
    [T] Option<T>: Optional => T;
    [] (): Tuple<0>;
    [A] (A,): Tuple<1>;
    [A, B] (A, B): Tuple<2>;
    [A, B, C] (A, B, C): Tuple<3>;
    [A, B, C, D] (A, B, C, D): Tuple<4>;
    [A, B, C, D, E] (A, B, C, D, E): Tuple<5>;
    [A, B, C, D, E, F] (A, B, C, D, E, F): Tuple<6>;
    [Kind, T: Is<Kind> + ?Sized] &T: Kind;
    [Kind, T: Is<Kind> + ?Sized] &mut T: Kind;
}

#[cfg(not(bare))]
kinds! {
    [] String: Text;
    [T] Vec<T>: List => T;
}

impl<T: Holds + ?Sized> Holds for &T {
    type Content = T::Content;
}

impl<T: Holds + ?Sized> Holds for &mut T {
    type Content = T::Content;
}
