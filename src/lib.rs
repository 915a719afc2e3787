//! Logic-coverage tests, MC/DC among them, generated from one attribute.

#[expect(missing_docs, reason = "public only for generated code")]
mod call;
mod check;
mod input;
mod message;
#[expect(missing_docs, reason = "public only for generated code")]
mod probe;
mod search;
#[expect(missing_docs, reason = "public only for generated code")]
mod subject;
mod verdict;

pub use input::{Input, Scalar, Source};
pub use logicov_macros::{Input, logic_cover};

/// What generated code calls. It is not part of the interface, and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use std::boxed::Box;
    pub use std::include_str;
    pub use std::marker::{PhantomData, Sized};
    pub use std::option::Option::{self, None, Some};
    pub use std::primitive::bool;
    pub use std::string::String;
    pub use std::vec::Vec;

    pub use crate::call::{Call, Task, once};
    pub use crate::input::{Constructor, Input, Lent, Source, Supplies, Wanted, Yields};
    pub use crate::probe::{
        Check, Shown, abandon, constant, duplicate, exit, may_exit, negatable, never, no, offer, reach, stay, take,
        tick, violated, wants_constants,
    };
    pub use crate::subject::{Cache, Subject};

    /// The traits whose methods generated code calls. None has a name that could meet a user's.
    pub mod methods {
        pub use crate::input::{FromArbitrary as _, FromInput as _, FromNowhere as _};
        pub use crate::probe::{DebugFallback as _, HasDebug as _, Peek as _};
    }
}
