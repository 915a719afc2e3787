//! Keys, by which two unknowns are seen to be the same.

use logicov_core::logic::{Op, Relation};

use super::Value;
use crate::source::ItemId;

/// The items that are in scope. Each block that declares any has its own, since they may shadow constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Namespace(pub(super) usize);

/// How an unknown came about. A `String` is source text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    /// A literal that is no integer, or the path of an item.
    Written(String),
    Field(Value, String),
    Element(Value, Value),
    /// A cast to a type, or a `let` that names one.
    Typed(Value, String),
    Dereferenced(Value),
    Inverted(Value),
    Negated(Value),
    Arithmetic(Op, Value, Value),
    Comparison(Comparison<Value>),
    /// The test of a value against a pattern.
    Matches(Value, String),
    /// A call of a function or a method, with its generic arguments, on these values. A receiver comes first.
    Call(String, Vec<Value>),
    /// A call of a function that can be read.
    Function(ItemId, Vec<Value>),
    /// A key with names whose meaning depends on the items in scope.
    Within(Namespace, Box<Key>),
    /// Whether an operation panics.
    Fails(Box<Key>),
    /// Whether an operation overflows.
    Overflows(Box<Key>),
}

/// A comparison in a normal form, which it shares with its mirror image and its complement.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison<T> {
    Equal(T, T),
    Less(T, T),
    AtMost(T, T),
}

impl<T: Ord> Comparison<T> {
    /// The normal form of `a relation b`, and whether that is its complement. Unless the order is `total`,
    /// as that of floats is not, `a >= b` is not the complement of `a < b`.
    pub fn new(relation: Relation, a: T, b: T, total: bool) -> (Self, bool) {
        match relation {
            Relation::Equal | Relation::Unequal => {
                (if a <= b { Self::Equal(a, b) } else { Self::Equal(b, a) }, relation == Relation::Unequal)
            }
            Relation::Less => (Self::Less(a, b), false),
            Relation::Greater => (Self::Less(b, a), false),
            Relation::AtLeast if total => (Self::Less(a, b), true),
            Relation::AtMost if total => (Self::Less(b, a), true),
            Relation::AtLeast => (Self::AtMost(b, a), false),
            Relation::AtMost => (Self::AtMost(a, b), false),
        }
    }
}
