//! The variables that a parameter gets, and what is known or wished of them.

use std::rc::Rc;

use logicov_core::logic::{SMALL, Sort};
use syn::{Expr, Lit, Type};

use super::types::{MAX_DEPTH, Substitution, named, resolve, sort_named, sort_of};
use super::{Evaluator, Value, Values, arithmetic, constants};
use crate::solve::{Shape, Term, Terms};
use crate::tokens::bare;

/// The longest array whose elements each get a variable.
const MAX_ARRAY: usize = 256;

/// The lengths of lists that the solver is asked to stay within, from the most wanted on.
const WISHED_LENGTHS: [u128; 3] = [64, 4096, 1 << 20];

/// What is known about the arguments beyond their variables.
#[derive(Default)]
pub(crate) struct Arguments {
    chars: Vec<Term>,
    integers: Vec<Term>,
    lengths: Vec<Term>,
    /// Each says that an argument is among the user's `inputs`.
    listed: Vec<Term>,
}

impl Arguments {
    /// The value of a parameter of type `ty`. Its shape mirrors the choices of the type's `Input`.
    pub fn argument(&mut self, values: &mut Values, ty: &Type, types: &Substitution, depth: usize) -> (Value, Shape) {
        if depth > MAX_DEPTH {
            return (values.fresh(), Shape::Opaque);
        }
        let mut tuple = |parts: Vec<&Type>| {
            let (parts, shapes): (Vec<_>, _) =
                parts.into_iter().map(|ty| self.argument(values, ty, types, depth + 1)).unzip();
            (Value::Tuple(parts.into()), Shape::Node(Term::FALSE, shapes))
        };
        let ty = resolve(ty, types);
        let element = match (ty, named(ty).as_ref().map(|(name, argument)| (name.as_str(), *argument))) {
            (Type::Tuple(parts), _) => return tuple(parts.elems.iter().collect()),
            (Type::Array(array), _)
                if let Expr::Lit(syn::ExprLit { lit: Lit::Int(length), .. }) = bare(&array.len)
                    && let Ok(length @ ..=MAX_ARRAY) = length.base10_parse()
                    && sort_of(&array.elem, types).is_some() =>
            {
                return tuple(vec![&array.elem; length]);
            }
            (Type::Slice(slice), _) => Some(&*slice.elem),
            (_, Some(("Vec", element @ Some(_)) | ("str" | "String", element @ None))) => element,
            (_, Some(("Option", Some(inner)))) => {
                let is_some = values.terms.argument(Sort::BOOL);
                let (value, shape) = self.argument(values, inner, types, depth + 1);
                return (Value::Optional(is_some, Rc::new(value)), Shape::Node(is_some, vec![shape]));
            }
            (_, Some((name, None))) if let Some(sort) = sort_named(name) => {
                let term = values.terms.argument(sort);
                match name {
                    "char" => self.chars.push(term),
                    "bool" => {}
                    _ => self.integers.push(term),
                }
                return (Value::Scalar(term), Shape::Scalar(term));
            }
            (_, name) => {
                let float = matches!(name, Some(("f32" | "f64", _)));
                return (Value::Foreign { id: values.fresh_id(), float }, Shape::Opaque);
            }
        };
        let (length, element) = (values.terms.argument(Sort::USIZE), element.and_then(|ty| sort_of(ty, types)));
        self.lengths.push(length);
        (Value::List { id: values.fresh_id(), length, element }, Shape::Node(length, Vec::new()))
    }

    /// For each block that a parameter's `inputs` list, the condition that its `value` is in it.
    pub fn blocks(&mut self, eval: &mut Evaluator, value: &Value, source: Option<&Expr>) -> Vec<Term> {
        let blocks: Vec<Term> = match (value, source.map(bare)) {
            (&Value::Scalar(term), None) if eval.sort(value) == Some(Sort::BOOL) => vec![term, eval.terms().not(term)],
            (Value::Scalar(_), Some(Expr::Array(list))) => {
                list.elems.iter().map(|block| is_in(eval, value, block)).collect()
            }
            (Value::Scalar(_), Some(range @ Expr::Range(_))) => vec![is_in(eval, value, range)],
            _ => Vec::new(),
        };
        self.listed.extend(blocks.iter().copied().reduce(|any, block| eval.terms().or(any, block)));
        blocks
    }

    /// What holds for all arguments, and what is wished of a witness.
    pub fn constraints(&self, terms: &mut Terms) -> (Term, Vec<Term>) {
        let mut domain = Term::TRUE;
        for &code in &self.chars {
            let (in_range, surrogate) = (terms.within(code, 0, char::MAX.into()), terms.within(code, 0xD800, 0xDFFF));
            let valid = terms.and_not(in_range, surrogate);
            domain = terms.and(domain, valid);
        }
        let listed = self.listed.iter().fold(Term::TRUE, |all, &listed| terms.and(all, listed));
        let mut wishes = Vec::from(WISHED_LENGTHS.map(|most| {
            self.lengths.iter().fold(listed, |all, &length| {
                let short = terms.within(length, 0, most);
                terms.and(all, short)
            })
        }));
        wishes.dedup();
        wishes.retain(|&wish| wish != Term::TRUE);
        (domain, wishes)
    }

    /// For each integer argument that can be large, that it is small; and then that it is tiny.
    pub fn restraints(&self, terms: &mut Terms) -> Vec<Term> {
        let mut all = Vec::new();
        for most in [u128::from(SMALL) - 1, 20] {
            for &integer in &self.integers {
                let sort = terms.sort(integer);
                let least = if sort.signed { most.wrapping_neg() } else { 0 };
                all.extend((most < sort.max()).then(|| terms.within(integer, least, most)));
            }
        }
        all
    }
}

/// The condition that `value` is in `block`, which is a constant or a range.
fn is_in(eval: &mut Evaluator, value: &Value, block: &Expr) -> Term {
    match constants::evaluate(eval, block) {
        Value::Range(bounds, inclusive) => arithmetic::in_range(eval, value, &bounds, inclusive),
        single => eval.values.equal(value, &single),
    }
}
