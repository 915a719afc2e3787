//! Symbolic values. References are transparent, and whatever has no visible type stays *untyped*
//! until it meets something that has.

use std::collections::HashMap;
use std::rc::Rc;

use logicov_core::logic::{Op, Sort};

use crate::solve::{Term, Terms};

/// What an expression evaluates to, as far as lowering can tell. Equal values print alike.
#[derive(Clone, Debug, Default)]
pub(super) enum Value {
    /// The expression diverges.
    #[default]
    Never,
    /// An integer, `bool` or `char`.
    Scalar(Term),
    /// A value with no visible type: an index into [`Values::recipes`].
    Untyped(usize),
    /// A float, or a value of a type that is named but unknown. It is no `bool`.
    Foreign { id: usize, float: bool },
    /// A string, slice or `Vec`.
    List { id: usize, length: Term, element: Option<Sort> },
    /// An `Option`: whether it is `Some`, and of what.
    Optional(Term, Rc<Value>),
    /// A tuple or an array.
    Tuple(Rc<[Value]>),
    /// A range, and whether it includes its end.
    Range(Rc<[Option<Value>; 2]>, bool),
}

/// How to compute an untyped value once its type is known.
#[derive(Clone, Debug)]
pub(super) enum Recipe {
    Unknown,
    Literal(u128),
    Not(Value),
    Binary(Op, Value, Value),
    Choose(Term, Value, Value),
}

#[derive(Default)]
pub(super) struct Values {
    pub terms: Terms,
    /// Each recipe, and whether it is made of literals, which makes it an integer.
    recipes: Vec<(Recipe, bool)>,
    keyed: HashMap<String, usize>,
    typed: HashMap<(usize, Sort), Term>,
    /// Changes whenever unknown code runs. A value of unknown type may hide a `&mut` or a `Cell`, so
    /// nothing that was read from it before need hold after.
    pub epoch: usize,
}

impl Values {
    /// The id of the recipe, which is that of any earlier one with the same `key`.
    fn add(&mut self, key: Option<String>, recipe: Recipe) -> usize {
        let integer = match &recipe {
            Recipe::Unknown => false,
            Recipe::Literal(_) | Recipe::Not(_) | Recipe::Binary(..) => true,
            Recipe::Choose(_, a, b) => self.is_integer(a) && self.is_integer(b),
        };
        let next = self.recipes.len();
        let id = key.map_or(next, |key| *self.keyed.entry(key).or_insert(next));
        if id == next {
            self.recipes.push((recipe, integer));
        }
        id
    }

    /// An identity that nothing else has.
    pub fn fresh_id(&mut self) -> usize {
        self.add(None, Recipe::Unknown)
    }

    /// A new value for [`Scope::items`](super::scope::Scope::items), which starts at zero.
    pub fn namespace(&mut self) -> usize {
        self.fresh_id() + 1
    }

    /// An unknown that equals no other.
    pub fn fresh(&mut self) -> Value {
        Value::Untyped(self.fresh_id())
    }

    /// An unknown that equals every other with this key, until unknown code runs.
    pub fn keyed(&mut self, key: String) -> Value {
        self.lasting(format!("{key} @{}", self.epoch))
    }

    /// An unknown that equals every other with this key.
    pub fn lasting(&mut self, key: String) -> Value {
        Value::Untyped(self.add(Some(key), Recipe::Unknown))
    }

    /// An unknown test that equals every other with this key.
    pub fn keyed_test(&mut self, key: String) -> Term {
        let value = self.keyed(key);
        self.coerce(&value, Sort::BOOL)
    }

    /// An untyped value.
    pub fn recipe(&mut self, recipe: Recipe) -> Value {
        Value::Untyped(self.add(Some(format!("{recipe:?}")), recipe))
    }

    /// How `value` is computed, if it is untyped.
    pub fn recipe_of(&self, value: &Value) -> Option<&Recipe> {
        if let Value::Untyped(id) = value { Some(&self.recipes[*id].0) } else { None }
    }

    /// Whether `value` is certainly an integer, `bool` or `char`.
    pub fn is_integer(&self, value: &Value) -> bool {
        match value {
            Value::Scalar(_) => true,
            Value::Untyped(id) => self.recipes[*id].1,
            _ => false,
        }
    }

    pub fn sort(&self, value: &Value) -> Option<Sort> {
        if let Value::Scalar(term) = value { Some(self.terms.sort(*term)) } else { None }
    }

    /// Two operands of one type as terms, if that type is visible in either.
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
        let term = match self.recipes[id].0.clone() {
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
            Value::Foreign { float, .. } => Value::Foreign { id: self.fresh_id(), float },
            Value::List { element, .. } => {
                Value::List { id: self.fresh_id(), length: self.terms.unknown(Sort::USIZE), element }
            }
            _ => {
                let (integer, id) = (self.is_integer(value), self.fresh_id());
                self.recipes[id].1 = integer;
                Value::Untyped(id)
            }
        }
    }

    /// `a == b`, for any two values.
    pub fn equal(&mut self, a: &Value, b: &Value) -> Term {
        if let Some((a, b)) = self.pair(a, b) {
            return self.terms.binary(Op::Equal, a, b);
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
            _ => {
                let (a, b) = (format!("{a:?}"), format!("{b:?}"));
                self.keyed_test(format!("{} == {}", (&a).min(&b), (&a).max(&b)))
            }
        }
    }
}
