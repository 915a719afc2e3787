//! Logic-coverage tests, MC/DC among them, generated from one attribute.
//!
//! ```
//! #[cfg_attr(test, logicov::logic_cover(mcdc, oracle = |y| y % 16 == 0 || y % 4 == 0 && y % 25 != 0))]
//! pub fn is_leap(year: i32) -> bool {
//!     year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
//! }
//! ```
//!
//! `cargo test` then runs one test for each clause being true, and one for it being false, while it
//! decides the result. Each calls the real function, and compares its result with the oracle's. One
//! more test looks for any input on which the two differ.
//!
//! [`logic_cover`] lists the options. [`Input`](trait@Input) says how arguments of your own types
//! are made. An annotated function is called many times, so it must be safe to call so.

// Imports run one way: `subject` → `check` → `search` → `exec` → `input` and `probe` → `debug` and `value`.
mod check;
mod debug;
mod exec;
#[cfg(test)]
mod fixtures;
#[expect(missing_docs, reason = "public only for generated code")]
mod guess;
mod input;
#[expect(missing_docs, reason = "public only for generated code")]
mod probe;
mod search;
#[expect(missing_docs, reason = "public only for generated code")]
mod subject;
#[expect(missing_docs, reason = "public only for generated code")]
mod value;

pub use input::{Input, Scalar, Source};
/// The options are `#[input(from = ..)]`, on the type or on a field, which takes what
/// [`inputs`](macro@logic_cover#inputs) takes, and may repeat; `#[input(then = Self::push)]`, a method
/// that may be called on the new value; `#[input(like = "impl<T: Ord> Heap<T>")]`, the instances of a generic type
/// that those are for; `#[input(skip)]`, which leaves out a variant; and `#[input(crate = path)]` for a renamed dependency.
///
/// A field's values come from its type's `Input`, else its `Arbitrary`, else its `FromStr`, its
/// `FromIterator`, its `From` of a standard type or, last, its `Default`.
///
/// **A derive fills private fields blindly.** If the type has an invariant, build it through its
/// constructor. That is a must where `unsafe` code relies on the invariant.
///
/// ```
/// #[derive(logicov::Input)]
/// #[input(from = |low: u16, high: u16| Self::new(low, high))]
/// struct Span { low: u16, high: u16 }
///
/// impl Span {
///     fn new(low: u16, high: u16) -> Option<Self> {
///         (low <= high).then_some(Self { low, high })
///     }
/// }
/// ```
pub use logicov_macros::Input;
/// An approved table holds what a call changes as `Debug` text, and a struct with a callback cannot derive `Debug`.
/// No test notices a change in a field that is skipped.
///
/// ```
/// #[derive(logicov::PartialDebug)]
/// struct Counter {
///     count: u8,
///     #[partial_debug(skip)]
///     on_full: Box<dyn Fn()>,
/// }
///
/// assert_eq!(format!("{:?}", Counter { count: 1, on_full: Box::new(|| ()) }), "Counter { count: 1, .. }");
/// ```
pub use logicov_macros::PartialDebug;
#[doc = include_str!("../docs/attribute.md")]
pub use logicov_macros::logic_cover;

/// What generated code calls. It is not part of the interface, and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use std::boxed::Box;
    pub use std::marker::{PhantomData, Sized};
    pub use std::option::Option::{self, None, Some};
    pub use std::primitive::bool;
    pub use std::string::{String, ToString};
    pub use std::vec::Vec;
    pub use std::{cfg, module_path, option_env};

    pub use logicov_core::logic::Op;

    pub use crate::check::Site;
    pub use crate::exec::{Call, Items, Lease, Task, block_on, once};
    pub use crate::input::stand_in::{Answers, Callback, Current, Formatting, OfBytes, OfText, Rule, Writer};
    pub use crate::input::{Constructor, Field, Form, Input, Lent, Source, Step, Supplies, Wanted, Yields};
    pub use crate::probe::{
        Check, Shown, abandon, altered, amounts_to, constant, debugged, exit, is, may_exit, may_pass, negatable, never,
        no, offer, or_default, other_result, pass, pass_instead, pick, reach, stay, take, tick, until, violated,
        wants_constants,
    };
    pub use crate::probe::{Pair, Reading, arm_end, view};
    pub use crate::probe::{
        Payload, Risk, after, again, argument, call, conjure, items, operand, receiver, type_at, type_named,
    };
    pub use crate::subject::{Slot, Subject};
    pub use crate::value::{Type, by_fields, for_result, for_state, for_table, if_any};

    /// The questions by which the compiler confirms a guess.
    pub mod guess {
        pub use crate::guess::{Confirmed, Is, Truth, Unconfirmed, any, ask, at, holds, kinds};
    }

    /// The traits whose methods generated code calls. None has a name that could meet a user's.
    pub mod methods {
        pub use crate::exec::{IsFuture as _, IsNoFuture as _, TakenAsItIs as _, TakenByItems as _, TakenByText as _};
        pub use crate::guess::{Answer as _, Otherwise as _};
        pub use crate::input::{FromArbitrary as _, FromInput as _, FromNowhere as _, FromText as _};
        pub use crate::probe::{DebugFallback as _, Derefs as _, HasDebug as _, Peek as _, TakingPart as _};
        pub use crate::probe::{HasEnds as _, HasOrder as _, PairFallback as _, PointsToEnds as _};
        pub use crate::value::{ByBoth as _, ByEquality as _, ByNothing as _, ByText as _};
    }
}
