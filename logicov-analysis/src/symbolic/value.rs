//! Symbolic values. References are transparent, and whatever has no visible type stays *untyped*
//! until it meets something that has.

use std::collections::HashMap;
use std::rc::Rc;

use logicov_core::logic::{Op, Relation, Sort};

use super::arguments::Variables;
use super::guess::{Claim, Guesses, Subject};
use super::key::{Comparison, Key, Namespace};
use super::records::Known;
use crate::solve::{Term, Terms};

/// The identity of a value that is no term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ValueId(usize);

/// What an expression evaluates to, as far as lowering can tell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Value {
    /// The expression diverges.
    #[default]
    Never,
    /// An integer, `bool` or `char`.
    Scalar(Term),
    /// A value with no visible type. It has a [`Recipe`].
    Untyped(ValueId),
    /// A float, or a value of a type that is named but unknown. It is no `bool`.
    Foreign { id: ValueId, float: bool },
    /// A string, slice or `Vec`.
    List { id: ValueId, length: Term, element: Option<Sort> },
    /// An `Option`: whether it is `Some`, and of what.
    Optional(Term, Rc<Value>),
    /// A tuple or an array.
    Tuple(Rc<[Value]>),
    /// A range, and whether it includes its end.
    Range(Rc<[Option<Value>; 2]>, bool),
}

/// How to compute an untyped value once its type is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Recipe {
    Unknown,
    Literal(u128),
    Not(Value),
    Binary(Op, Value, Value),
    Choose(Term, Value, Value),
}

impl Value {
    pub fn none() -> Self {
        Self::Optional(Term::FALSE, Rc::new(Self::Never))
    }

    /// Whether its type is a standard one, whose methods are known.
    pub fn is_standard(&self) -> bool {
        !matches!(self, Self::Untyped(_) | Self::Foreign { float: false, .. })
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Foreign { float: true, .. })
    }
}

/// A stretch of the run in which no unknown code runs. A value of unknown type may hide a `&mut` or a `Cell`, so
/// nothing that was read from it in one epoch need hold in the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Epoch(usize);

/// The terms of one function, and its values that are no terms.
#[derive(Default)]
pub(crate) struct Values {
    pub(super) terms: Terms,
    /// Each recipe, and whether it is made of literals, which makes it an integer.
    recipes: Vec<(Recipe, bool)>,
    by_recipe: HashMap<Recipe, ValueId>,
    by_key: HashMap<(Key, Option<Epoch>), ValueId>,
    typed: HashMap<(ValueId, Sort), Term>,
    epoch: Epoch,
    pub(super) known: Known,
    /// Each named constant: its term, its name and its value.
    constants: Vec<(Term, String, String)>,
}

impl Values {
    /// The terms, the named constants among them, and the guesses that they rest on.
    pub fn into_parts(self) -> (Terms, Vec<(Term, String, String)>, Guesses) {
        (self.terms, self.constants, self.known.guesses)
    }

    /// The term of the constant that has this name and value.
    pub(super) fn named(&mut self, name: &str, sort: Sort, bits: u128) -> Term {
        let value = if sort.signed { sort.extend(bits).cast_signed().to_string() } else { bits.to_string() };
        let is_it = |(term, own, text): &&(Term, String, String)| {
            own == name && *text == value && self.terms.sort(*term) == sort
        };
        if let Some((term, ..)) = self.constants.iter().find(is_it) {
            return *term;
        }
        let term = self.terms.named(sort, bits);
        self.constants.push((term, name.to_owned(), value));
        term
    }

    /// The way to name `value` beside the function, if it has no visible type.
    pub(super) fn subject(&self, value: &Value) -> Option<Rc<Subject>> {
        let (Value::Untyped(id) | Value::Foreign { id, .. }) = value else { return None };
        self.known.subjects.get(id).cloned()
    }

    /// An identity that nothing else has.
    pub fn fresh_id(&mut self) -> ValueId {
        self.recipes.push((Recipe::Unknown, false));
        ValueId(self.recipes.len() - 1)
    }

    /// A namespace that differs from all others, and from the default.
    pub fn namespace(&mut self) -> Namespace {
        Namespace(self.fresh_id().0 + 1)
    }

    pub fn epoch(&self) -> Epoch {
        self.epoch
    }

    /// Unknown code has run.
    pub fn next_epoch(&mut self) {
        self.epoch.0 += 1;
    }

    /// Goes back to `epoch`, to walk a function that was called then.
    pub fn revisit(&mut self, epoch: Epoch) {
        self.epoch = epoch;
    }

    /// An unknown that equals no other.
    pub fn fresh(&mut self) -> Value {
        Value::Untyped(self.fresh_id())
    }

    fn identify(&mut self, key: Key, epoch: Option<Epoch>) -> ValueId {
        let next = ValueId(self.recipes.len());
        let id = *self.by_key.entry((key, epoch)).or_insert(next);
        if id == next { self.fresh_id() } else { id }
    }

    /// The identity of all that has this key.
    pub fn lasting(&mut self, key: Key) -> ValueId {
        self.identify(key, None)
    }

    /// An unknown that equals every other with this key, until unknown code runs. It has type `sort`, if that is known.
    pub fn keyed(&mut self, key: Key, sort: Option<Sort>) -> Value {
        let value = Value::Untyped(self.identify(key, Some(self.epoch)));
        sort.map_or(value.clone(), |sort| Value::Scalar(self.coerce(&value, sort)))
    }

    /// An unknown test that equals every other with this key, until unknown code runs.
    pub fn keyed_test(&mut self, key: Key) -> Term {
        let value = self.keyed(key, None);
        self.coerce(&value, Sort::BOOL)
    }

    /// An untyped value.
    pub fn recipe(&mut self, recipe: Recipe) -> Value {
        let integer = match &recipe {
            Recipe::Unknown => false,
            Recipe::Literal(_) | Recipe::Not(_) | Recipe::Binary(..) => true,
            Recipe::Choose(_, a, b) => self.is_integer(a) && self.is_integer(b),
        };
        Value::Untyped(*self.by_recipe.entry(recipe).or_insert_with_key(|recipe| {
            self.recipes.push((recipe.clone(), integer));
            ValueId(self.recipes.len() - 1)
        }))
    }

    /// How `value` is computed, if it is untyped.
    pub fn recipe_of(&self, value: &Value) -> Option<&Recipe> {
        if let Value::Untyped(id) = value { Some(&self.recipes[id.0].0) } else { None }
    }

    /// Whether `value` is certainly an integer, `bool` or `char`.
    pub fn is_integer(&self, value: &Value) -> bool {
        match value {
            Value::Scalar(_) => true,
            Value::Untyped(id) => self.recipes[id.0].1,
            _ => false,
        }
    }

    pub fn sort(&self, value: &Value) -> Option<Sort> {
        if let Value::Scalar(term) = value { Some(self.terms.sort(*term)) } else { None }
    }

    /// The two operands of an operator as terms, if they are integers of one type. An operator may take two types, so
    /// beside a known type an unknown one is a guess; unless it `presumes`, that needs a subject to confirm it by.
    pub fn operands(&mut self, a: &Value, b: &Value, presumes: bool) -> Option<(Term, Term)> {
        let sort = self.sort(a).or(self.sort(b))?;
        let other = if self.sort(a).is_some() { b } else { a };
        if matches!(other, Value::Untyped(_)) && !self.is_integer(other) && !presumes {
            let subject = self.subject(other)?;
            self.known.guesses.add(&subject, Claim::Scalar(sort));
        }
        self.pair(a, b)
    }

    /// Two values that have one type as terms, if that type is visible in either.
    pub fn pair(&mut self, a: &Value, b: &Value) -> Option<(Term, Term)> {
        let sort = self.sort(a).or(self.sort(b))?;
        let fits = |value: &Value| matches!(value, Value::Untyped(_)) || self.sort(value) == Some(sort);
        (fits(a) && fits(b)).then(|| (self.coerce(a, sort), self.coerce(b, sort)))
    }

    /// `value`, which the surrounding code shows to have type `sort`.
    pub fn coerce(&mut self, value: &Value, sort: Sort) -> Term {
        let id = match value {
            // That is a type error, which is for rustc to report.
            Value::Scalar(term) if sort == Sort::BOOL && self.terms.sort(*term) != sort => {
                return self.terms.unknown(sort);
            }
            Value::Scalar(term) => return self.terms.cast(*term, sort),
            Value::Untyped(id) | Value::Foreign { id, .. } => *id,
            Value::Never => return self.terms.number(sort, 0),
            _ => return self.terms.unknown(sort),
        };
        if let Some(&term) = self.typed.get(&(id, sort)) {
            return term;
        }
        let term = match self.recipes[id.0].0.clone() {
            Recipe::Unknown => self.terms.unknown(sort),
            Recipe::Literal(value) => self.terms.number(sort, value),
            Recipe::Not(a) => {
                let a = self.coerce(&a, sort);
                self.terms.not(a)
            }
            Recipe::Binary(op, a, b) => {
                let (a, b) = (self.coerce(&a, sort), self.coerce(&b, sort));
                self.terms.binary(op, a, b)
            }
            Recipe::Choose(condition, a, b) => {
                let (a, b) = (self.coerce(&a, sort), self.coerce(&b, sort));
                self.terms.choose(condition, a, b)
            }
        };
        self.typed.insert((id, sort), term);
        term
    }

    /// `if condition { a } else { b }`.
    pub fn choose(&mut self, condition: Term, a: &Value, b: &Value) -> Value {
        if let Some((a, b)) = self.pair(a, b) {
            return Value::Scalar(self.terms.choose(condition, a, b));
        }
        match (a, b) {
            (value, Value::Never) | (Value::Never, value) => value.clone(),
            _ if condition == Term::TRUE => a.clone(),
            (Value::Untyped(_), Value::Untyped(_)) => self.recipe(Recipe::Choose(condition, a.clone(), b.clone())),
            (Value::Optional(a_is_some, a), Value::Optional(b_is_some, b)) => Value::Optional(
                self.terms.choose(condition, *a_is_some, *b_is_some),
                Rc::new(self.choose(condition, a, b)),
            ),
            (Value::Tuple(a), Value::Tuple(b)) if a.len() == b.len() => {
                Value::Tuple(a.iter().zip(b.iter()).map(|(a, b)| self.choose(condition, a, b)).collect())
            }
            _ => self.unknown_like(a),
        }
    }

    /// An unknown of the same type as `value`.
    pub fn unknown_like(&mut self, value: &Value) -> Value {
        match *value {
            Value::Scalar(term) => Value::Scalar(self.terms.unknown(self.terms.sort(term))),
            Value::Foreign { float, .. } => {
                let (subject, record) =
                    (self.subject(value), self.record(value).map(|own| (own.item, Rc::clone(&own.declared))));
                let id = match record.filter(|_| subject.is_some()) {
                    Some((item, declared)) => self.new_record(item, declared, Variables::Unknown, None),
                    None => self.fresh_id(),
                };
                self.known.subjects.extend(subject.map(|subject| (id, subject)));
                Value::Foreign { id, float }
            }
            Value::List { element, .. } => {
                Value::List { id: self.fresh_id(), length: self.terms.unknown(Sort::USIZE), element }
            }
            _ => {
                let (integer, id) = (self.is_integer(value), self.fresh_id());
                self.recipes[id.0].1 = integer;
                Value::Untyped(id)
            }
        }
    }

    /// `a == b`, for any two values.
    pub fn equal(&mut self, a: &Value, b: &Value) -> Term {
        if let Some((a, b)) = self.pair(a, b) {
            return self.terms.binary(Op::Equal, a, b);
        } else if let Some(same) = self.compare_variants(Relation::Equal, a, b) {
            return same;
        }
        match (a, b) {
            (Value::Optional(a_is_some, a), Value::Optional(b_is_some, b)) => {
                let same_variant = self.terms.binary(Op::Equal, *a_is_some, *b_is_some);
                let (both, same_content) = (self.terms.and(*a_is_some, *b_is_some), self.equal(a, b));
                let differ = self.terms.and_not(both, same_content);
                self.terms.and_not(same_variant, differ)
            }
            (Value::Tuple(a), Value::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b.iter()).fold(Term::TRUE, |all, (a, b)| {
                    let same = self.equal(a, b);
                    self.terms.and(all, same)
                })
            }
            _ => self.keyed_test(Key::Comparison(Comparison::new(Relation::Equal, a.clone(), b.clone(), false).0)),
        }
    }
}
