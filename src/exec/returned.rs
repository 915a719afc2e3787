//! What a call gives back, with its type erased, and when two of those are equal.

use std::any::Any;
use std::fmt::Debug;
use std::rc::Rc;

use crate::debug::{canonical, debug_text};

/// A type of result that can be held against an oracle's.
#[diagnostic::on_unimplemented(
    message = "logicov cannot compare results of type `{Self}`",
    label = "the function's result is compared with the oracle's",
    note = "implement `PartialEq` for it; `#[cfg_attr(test, derive(PartialEq))]` is enough"
)]
pub trait Comparable: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

#[diagnostic::do_not_recommend]
impl<T: PartialEq + 'static> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A type of result that an approved table can hold.
#[diagnostic::on_unimplemented(
    message = "results of type `{Self}` cannot be stored in an approved table",
    label = "without an `oracle`, the `Debug` text of each result is stored",
    note = "add `#[cfg_attr(test, derive(Debug))]` to the type, or `oracle = ..` to the attribute"
)]
pub trait Storable {
    fn text(&self) -> String;
}

#[diagnostic::do_not_recommend]
impl<T: Debug> Storable for T {
    fn text(&self) -> String {
        canonical(&debug_text(self))
    }
}

/// A result of the function, its probe or its oracle.
#[derive(Clone)]
pub(crate) struct Returned {
    value: Rc<dyn Comparable>,
    /// Whether it is, or holds, something that is not equal to itself.
    is_nan: bool,
    pub text: Option<String>,
}

impl Returned {
    pub(super) fn new(value: impl Comparable, text: Option<String>) -> Self {
        Self { is_nan: !value.equals(&value), value: Rc::new(value), text }
    }
}

/// Two results that hold a NaN are equal if they print alike.
impl PartialEq for Returned {
    fn eq(&self, other: &Self) -> bool {
        self.value.equals(&*other.value) || self.is_nan && other.is_nan && self.text == other.text
    }
}
