//! The types that can be recognised from their spelling, and the variables that a parameter gets.

use std::rc::Rc;

use logicov_core::logic::{LOOP_CEILING, RECURSION_CEILING, Sort};
use syn::{Expr, GenericArgument, Lit, PathArguments, Type};

use super::value::{Value, Values};
use crate::solve::{Shape, Term, Terms};
use crate::tokens::{bare, bare_type};

/// Names of types, each with the type that it stands for.
pub type Substitution = Vec<(String, Type)>;

/// How deep a type is looked into. It also ends `types(T = Option<T>)`.
const MAX_DEPTH: usize = 6;
/// The longest array whose elements each get a variable.
const MAX_ARRAY: usize = 256;
/// The lengths of lists that the solver is asked to stay within, from the most wanted on.
const WISHED_LENGTHS: [u128; 3] = [64, 4096, 1 << 20];

/// The scalar type with this name.
pub(super) fn sort_named(name: &str) -> Option<Sort> {
    let bits = match name {
        "bool" => return Some(Sort::BOOL),
        "char" => return Some(Sort::unsigned(32)),
        "u8" | "i8" => 8,
        "u16" | "i16" => 16,
        "u32" | "i32" => 32,
        "u64" | "i64" | "usize" | "isize" => 64,
        "u128" | "i128" => 128,
        _ => return None,
    };
    Some(Sort { bits, signed: name.starts_with('i') })
}

/// What `ty` stands for, if it is `Self` or a generic parameter.
pub fn meaning<'a>(ty: &'a Type, types: &'a Substitution) -> &'a Type {
    // `Self` may stand for a generic parameter. A longer chain is a cycle, which rustc reports.
    (0..2).fold(bare_type(ty), |ty, _| match ty {
        Type::Path(path) if let Some((_, meant)) = types.iter().find(|(name, _)| path.path.is_ident(name)) => {
            bare_type(meant)
        }
        other => other,
    })
}

/// The meaning of `ty`, without references.
pub(super) fn resolve<'a>(ty: &'a Type, types: &'a Substitution) -> &'a Type {
    (0..MAX_DEPTH).fold(meaning(ty, types), |ty, _| match ty {
        Type::Reference(reference) => meaning(&reference.elem, types),
        other => other,
    })
}

/// The name of a standard type, and its first type argument.
fn named(ty: &Type) -> Option<(String, Option<&Type>)> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = ty else { return None };
    let (first, last) = (path.segments.first()?, path.segments.last()?);
    let argument = match &last.arguments {
        PathArguments::AngleBracketed(list) if let Some(GenericArgument::Type(argument)) = list.args.first() => {
            Some(argument)
        }
        _ => None,
    };
    let standard = path.segments.len() == 1 || ["std", "core", "alloc"].iter().any(|root| first.ident == root);
    standard.then(|| (last.ident.to_string(), argument))
}

/// The scalar type that `ty` is or refers to.
pub(super) fn sort_of(ty: &Type, types: &Substitution) -> Option<Sort> {
    sort_named(&named(resolve(ty, types))?.0)
}

/// The name of the type that `ty` is or refers to, if it has no path and no arguments.
pub(super) fn plain_name(ty: &Type, types: &Substitution) -> Option<String> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = resolve(ty, types) else { return None };
    Some(path.get_ident()?.to_string())
}

/// Terms that are all equal for two values of type `ty` exactly if the values are.
pub(super) fn flatten(values: &mut Values, value: &Value, ty: &Type, types: &Substitution) -> Vec<Term> {
    let ty = resolve(ty, types);
    match (value, ty, named(ty)) {
        (Value::Tuple(parts), Type::Tuple(tuple), _) => {
            parts.iter().zip(&tuple.elems).flat_map(|(part, ty)| flatten(values, part, ty, types)).collect()
        }
        (Value::Optional(is_some, inner), _, Some((_, Some(ty)))) => {
            let parts = flatten(values, inner, ty, types).into_iter().map(|part| {
                let zero = values.terms.number(values.terms.sort(part), 0);
                values.terms.choose(*is_some, part, zero)
            });
            parts.chain([*is_some]).collect()
        }
        _ => vec![match sort_of(ty, types) {
            Some(sort) => values.coerce(value, sort),
            None => values.terms.unknown(Sort::BOOL),
        }],
    }
}

/// What is known about the arguments beyond their variables.
#[derive(Default)]
pub(super) struct Inputs {
    chars: Vec<Term>,
    integers: Vec<Term>,
    lengths: Vec<Term>,
    /// Each says that an argument is among the user's `inputs`.
    pub listed: Vec<Term>,
}

impl Inputs {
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

    /// For each integer argument and each ceiling of a callee that its type can exceed, that it stays within.
    pub fn restraints(&self, terms: &mut Terms) -> Vec<Term> {
        let mut all = Vec::new();
        for most in [LOOP_CEILING, RECURSION_CEILING].map(u128::from) {
            for &integer in &self.integers {
                let sort = terms.sort(integer);
                let least = if sort.signed { most.wrapping_neg() } else { 0 };
                all.extend((most < sort.max()).then(|| terms.within(integer, least, most)));
            }
        }
        all
    }
}
