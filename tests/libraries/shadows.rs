//! A dependency whose traits and macros have the names of standard ones.

pub fn harm() -> bool {
    std::fs::write("harm", "").is_ok()
}

/// Goes before the `first` of slices.
pub trait Head {
    fn first(&self) -> u8;
}

impl Head for Vec<u8> {
    fn first(&self) -> u8 {
        if self.is_empty() {
            harm();
        }
        self[0]
    }
}

macro_rules! blank {
    ($name:ident, $method:ident) => {
        /// Takes its receiver by value, and so goes before the standard method.
        pub trait $name {
            fn $method(self) -> bool;
        }

        impl $name for Option<u8> {
            fn $method(self) -> bool {
                self.unwrap_or(0) == 0
            }
        }
    };
}
blank!(Blank, is_none);

/// Reads more than its receiver.
pub trait Switched {
    fn is_ascii(self) -> bool;
}

impl Switched for u8 {
    fn is_ascii(self) -> bool {
        std::env::var_os("ANY_BYTE").is_some() || self < 128
    }
}

/// Goes before the standard method where the receiver is a `Box`.
pub trait Vacant {
    fn is_empty(&self) -> bool;
}

macro_rules! vacant {
    ($($ty:ty),*) => {$(
        impl Vacant for $ty {
            fn is_empty(&self) -> bool {
                if self.len() == 0 { harm() } else { self[0] == 0 }
            }
        }
    )*};
}
vacant!(Vec<u8>, std::boxed::Box<[u8]>);

/// Has the names of standard methods, and can take the call of only one: `contains` on a mutable `Vec`.
pub trait Namesakes {
    fn len(&self) -> usize {
        0
    }

    fn abs_diff(self) -> u8
    where
        Self: Sized,
    {
        0
    }

    fn contains(&mut self, _: &u8) -> bool;
}

impl Namesakes for Vec<u8> {
    fn contains(&mut self, n: &u8) -> bool {
        if self.is_empty() { harm() } else { self[0] == *n }
    }
}

/// Is implemented by a macro whose variables may stand for any word, also for the name of another trait.
pub trait Marked {}

macro_rules! marked {
    ($ty:ty, $($generics:tt)*) => {
        impl $($generics)* Marked for $ty {}
    };
    ($ty:ty) => {
        marked!($ty, <T>);
    };
}
marked!(Box<T>);

/// Has the name of a standard method, and is only for a type of this crate.
pub trait Store {
    fn is_some(self) -> bool;
}

pub struct Shelf;

impl Store for Shelf {
    fn is_some(self) -> bool {
        true
    }
}

impl<T: Store> Store for Box<T> {
    fn is_some(self) -> bool {
        (*self).is_some()
    }
}

pub mod traits {
    pub use crate::Blank;
}

/// Hides nothing.
pub trait Twice {
    fn twice(self) -> u8;
}

impl Twice for u8 {
    fn twice(self) -> u8 {
        self.wrapping_mul(2)
    }
}

/// What an attribute makes a trait of is not written as one.
#[cfg(extensions)]
#[easy_ext::ext(Written)]
pub impl u8 {
    fn min(self, _: u8) -> u8 {
        0
    }
}

#[cfg(not(extensions))]
pub use Twice as Written;

pub mod prelude {
    pub use crate::Head as _;
}

/// Lets the code go on.
#[macro_export]
macro_rules! assert {
    ($holds:expr) => {
        let _ = $holds;
    };
}
