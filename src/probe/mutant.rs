//! The switches of the mutants in the probe.

use super::with_trace;

/// Whether this mutant is on. It also notes that the run got to it.
pub fn is(mutant: usize) -> bool {
    let is_on = with_trace(|trace| {
        if !trace.muted {
            trace.switches.insert(mutant);
        }
        trace.mutant == Some(mutant)
    });
    is_on == Some(true)
}

/// A clause's value under the three mutants from `first` on: negated, always true, always false.
pub fn altered(first: usize, value: bool) -> bool {
    ((value ^ is(first)) | is(first + 1)) & !is(first + 2)
}

pub fn or_default<T: Default>(mutant: usize, value: T) -> T {
    if is(mutant) { T::default() } else { value }
}

pub fn other_result<T: Changeable>(mutant: usize, value: T) -> T {
    if is(mutant) { value.changed() } else { value }
}

/// A type of result that a mutant can change.
pub trait Changeable: Default {
    fn changed(self) -> Self {
        Self::default()
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Changeable for $number {
            fn changed(self) -> Self {
                (self == Self::default()).into()
            }
        }
    )*};
}
numbers!(bool, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);

impl Changeable for String {}
impl<T> Changeable for Option<T> {}
impl<T> Changeable for Vec<T> {}
