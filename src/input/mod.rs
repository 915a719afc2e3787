//! Where arguments come from.
//!
//! A value is built from a [`Source`] of typed choices, and the [`Tape`] of those choices is all
//! that the search ever sees. So one mutator and one shrinker serve every type, and no argument
//! needs `Clone`: replaying its tape builds it again.
//!
//! The `draw` of a rare type is `#[inline]`, so that only a crate that uses the type has to compile it.

mod aliases;
pub(crate) mod bounds;
#[allow(dead_code, reason = "Rust 1.89 misses that a type is used if only its own impls construct it")]
mod calendar;
mod collections;
mod constants;
mod crates;
mod dictionary;
mod fallback;
mod iterators;
mod label;
mod notation;
mod pointers;
mod scalars;
mod source;
pub(crate) mod spelling;
#[expect(missing_docs, reason = "public only for generated code")]
pub(crate) mod stand_in;
#[expect(missing_docs, reason = "public only for generated code")]
mod supply;
mod tape;
mod text;
mod wire;
mod wrappers;

pub(crate) use bounds::{Bounds, TINY};
pub(crate) use crates::missing_feature;
pub(crate) use dictionary::Dictionary;
pub use label::Form;
pub(crate) use label::{Built, Labels, Place};
pub use scalars::Scalar;
pub(crate) use source::Chance;
pub use source::Source;
pub use supply::{
    Constructor, Field, FromArbitrary, FromInput, FromNowhere, FromText, Lent, Step, Supplies, Wanted, Yields,
};
pub(crate) use tape::{Choice, Kind, Tape};
pub(crate) use text::{from_replay_text, replay_text};

/// A type whose values logicov can make up.
///
/// It is implemented for the standard types, and [`#[derive(Input)]`](macro@crate::Input) covers
/// structs and enums. To implement it by hand, build the value from what the [`Source`] gives:
///
/// ```
/// use logicov::{Input, Source};
///
/// /// Never empty.
/// struct Window { start: u16, end: u16 }
///
/// impl Input for Window {
///     fn draw(source: &mut Source) -> Option<Self> {
///         let start: u16 = source.draw()?;
///         let length = source.within(1..=1000)?;
///         Some(Self { start, end: start.checked_add(length)? })
///     }
/// }
/// ```
///
/// The same choices must give the same value, so use no other source of randomness. Simple choices
/// (zero, the first variant, an empty list) should give simple values: they are tried first, and
/// they are what a failure is shrunk towards.
#[diagnostic::on_unimplemented(
    message = "logicov has no values for `{Self}`",
    label = "no values of this type",
    note = "add `#[cfg_attr(test, derive(logicov::Input))]` to the type, or implement `logicov::Input` for it",
    note = "or say where the values come from: `inputs(parameter = [..])` or `inputs(parameter = |n: u8| ..)` in the attribute, `#[cfg_attr(test, input(from = ..))]` on a field",
    note = "or, for a type of chrono, time, uuid, rust_decimal, url, bytes, smallvec, arrayvec, heapless, indexmap or serde_json, turn on logicov's feature of that name",
    note = "or implement `arbitrary::Arbitrary` for it, and turn on logicov's `arbitrary` feature"
)]
pub trait Input: Sized {
    /// Builds a value, or returns `None` if these choices make none.
    fn draw(source: &mut Source) -> Option<Self>;

    /// Whether `draw` makes one choice, with any others below it, and can give every value of the
    /// type. Only then is trying all choices a proof.
    #[doc(hidden)]
    const COMPLETE: bool = false;
}
