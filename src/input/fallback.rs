//! The last ways to build a field, so that one awkward field does not cost its whole type.
//!
//! Each rank dereferences to the next, so method resolution stops at the first whose bound the type meets. Stored rows
//! hold what that rank is given, so a new one can only go last.

use std::any::type_name;
use std::marker::PhantomData;
use std::net::IpAddr;
use std::ops::Deref;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::{Field, Form, FromNowhere, Input, Source, Wanted};

const COLLECTED: usize = 0;
const DEFAULT: usize = 28;
const NOWHERE: usize = DEFAULT + 1;

pub struct Fallback<T, const RANK: usize>(PhantomData<T>);

macro_rules! leads_to {
    ($from:ty => $rank:expr) => {
        impl<T> Deref for $from {
            type Target = Fallback<T, { $rank }>;

            fn deref(&self) -> &Self::Target {
                &Fallback(PhantomData)
            }
        }
    };
}

leads_to!(Wanted<T, Field> => COLLECTED);

impl<T: IntoIterator<Item: Input> + FromIterator<T::Item>> Fallback<T, COLLECTED> {
    pub fn __logicov_draw(&self, source: &mut Source) -> Option<T> {
        source.made_of(|items: Vec<T::Item>| Some(T::from_iter(items)))
    }
}

leads_to!(Fallback<T, COLLECTED> => COLLECTED + 1);

macro_rules! conversions {
    ($lifetime:lifetime; $($rank:literal $from:ty),*) => {$(
        impl<$lifetime, T: From<$from>> Fallback<T, $rank> {
            pub fn __logicov_draw(&self, source: &mut Source) -> Option<T> {
                source.made_of(|value: $from| Some(T::from(value)))
            }
        }

        leads_to!(Fallback<T, $rank> => $rank + 1);
    )*};
}

// Of two that a type converts from, the one that is likely to give more of its values comes first.
conversions! {
    'a;
    1 String, 2 &'a str, 3 Vec<u8>, 4 &'a [u8], 5 f64, 6 f32,
    7 i64, 8 u64, 9 i128, 10 u128, 11 isize, 12 usize, 13 i32, 14 u32, 15 i16, 16 u16, 17 i8, 18 u8,
    19 char, 20 bool, 21 Duration, 22 SystemTime, 23 IpAddr, 24 PathBuf, 25 [u8; 32], 26 [u8; 16], 27 [u8; 4]
}

impl<T: Default> Fallback<T, DEFAULT> {
    pub fn __logicov_draw(&self, source: &mut Source) -> Option<T> {
        source.custom(|source| {
            source.label(Form::Default, &[]);
            // The derive refuses a raw pointer that it can see. An alias may hide one, and null is no safe guess.
            let is_raw =
                ["*const ", "*mut ", "::NonNull<", "::AtomicPtr<"].iter().any(|own| type_name::<T>().contains(own));
            (!is_raw).then(T::default)
        })
    }
}

leads_to!(Fallback<T, DEFAULT> => NOWHERE);

impl<T> FromNowhere<T> for Fallback<T, NOWHERE> {}
