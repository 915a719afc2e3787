//! Patterns: when they match, what they bind, and their alternatives.

use std::collections::HashSet;

use logicov_core::logic::{Relation, Sort};
use quote::ToTokens;
use syn::{Expr, Pat, PatIdent};

use super::types::sort_of;
use super::value::Value;
use super::{Lowerer, Node, render};
use crate::solve::Term;

/// Whether an identifier in a refutable pattern is a new variable. One with a capital is taken as a
/// constant, and so is one of the `lone` names that nothing reads.
fn is_binding(pattern: &PatIdent, lone: &HashSet<String>) -> bool {
    let plain = pattern.by_ref.is_none() && pattern.mutability.is_none() && pattern.subpat.is_none();
    let name = pattern.ident.to_string();
    !plain || name.starts_with('_') || !name.contains(char::is_uppercase) && !lone.contains(&name)
}

/// The alternatives of `pattern`: those of its outermost `|`, or of its only inner one. Several
/// inner ones would multiply into combinations that correct code need not reach.
pub(super) fn alternatives(pattern: &Pat) -> Vec<Pat> {
    /// Notes the size of each or-pattern, and replaces it by its case with the index in `choice`.
    fn choose(mut node: Node, choice: Option<usize>, sizes: &mut Vec<usize>) {
        if let Node::Pat(pattern) = &mut node
            && let Pat::Or(or) = pattern
        {
            sizes.push(or.cases.len());
            if let Some(choice) = choice {
                **pattern = or.cases[choice].clone();
            }
        } else {
            node.children(&mut |child| choose(child, choice, sizes));
        }
    }
    let with = |choice| {
        let (mut copy, mut sizes) = (pattern.clone(), Vec::new());
        choose(Node::Pat(&mut copy), choice, &mut sizes);
        (copy, sizes)
    };
    match pattern {
        Pat::Or(or) => or.cases.iter().flat_map(alternatives).collect(),
        Pat::Paren(inner) => alternatives(&inner.pat),
        _ => match with(None) {
            (_, sizes) if sizes.len() == 1 => {
                (0..sizes[0]).flat_map(|choice| alternatives(&with(Some(choice)).0)).collect()
            }
            (whole, _) => vec![whole],
        },
    }
}

/// `pattern` without its variables, so that matching it moves nothing and leaves nothing unused.
pub(super) fn without_bindings(pattern: &Pat, lone: &HashSet<String>) -> Pat {
    fn strip(mut node: Node, lone: &HashSet<String>) {
        node.children(&mut |child| strip(child, lone));
        let Node::Pat(pattern) = node else { return };
        match pattern {
            Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) => *pattern = (**inner).clone(),
            Pat::Ident(ident) if is_binding(ident, lone) => *pattern = syn::parse_quote!(_),
            Pat::Paren(inner) => inner.paren_token = Default::default(),
            Pat::Struct(inner) => {
                for field in &mut inner.fields {
                    field.colon_token.get_or_insert_default();
                }
            }
            // `[0 | 9..]` is a pattern, but `[9..]` is not.
            Pat::Slice(slice) => {
                let ranges = slice.elems.iter_mut().filter(|element| matches!(element, Pat::Range(_)));
                for range in ranges {
                    *range = syn::parse_quote!((#range));
                }
            }
            _ => {}
        }
    }
    let mut copy = pattern.clone();
    strip(Node::Pat(&mut copy), lone);
    copy
}

impl Lowerer<'_> {
    /// Binds the variables of an irrefutable pattern. With `borrows`, they may hold a `&mut`.
    pub(super) fn declare(&mut self, pattern: &Pat, value: &Value, borrows: bool) {
        match pattern {
            Pat::Ident(ident) if ident.subpat.is_none() => self.bind(ident, value, borrows),
            Pat::Type(typed) => {
                let sort = sort_of(&typed.ty, self.function.types).filter(|_| matches!(value, Value::Untyped(_)));
                let value = sort.map_or(value.clone(), |sort| Value::Scalar(self.values.coerce(value, sort)));
                self.declare(
                    &typed.pat,
                    &value,
                    borrows || super::mentions(typed.ty.to_token_stream(), &["mut"]).is_some(),
                );
            }
            _ => drop(self.matches(pattern, value, borrows)),
        }
    }

    fn bind(&mut self, pattern: &PatIdent, value: &Value, borrows: bool) {
        let (by_ref, is_mut) = (pattern.by_ref.is_some(), pattern.mutability.is_some());
        if by_ref && is_mut {
            self.forget_all_mutable();
        }
        self.scope.bind(&pattern.ident, value.clone(), is_mut && !by_ref, borrows || is_mut && by_ref);
    }

    /// Binds the variables of `pattern`, and returns the condition that `value` matches it.
    pub(super) fn matches(&mut self, pattern: &Pat, value: &Value, borrows: bool) -> Term {
        let is_rest = |part: &Pat| match part {
            Pat::Ident(PatIdent { subpat: Some((_, inner)), .. }) => matches!(**inner, Pat::Rest(_)),
            _ => matches!(part, Pat::Rest(_)),
        };
        let parts: Vec<&Pat> = match (pattern, value) {
            (Pat::Wild(_) | Pat::Rest(_), _) => return Term::TRUE,
            (
                Pat::Paren(syn::PatParen { pat, .. })
                | Pat::Reference(syn::PatReference { pat, .. })
                | Pat::Type(syn::PatType { pat, .. }),
                _,
            ) => {
                // `&x` binds what `value` refers to, which for an unknown type is another value.
                let opaque = matches!(pattern, Pat::Reference(_)) && matches!(value, Value::Foreign { .. });
                let value = if opaque { self.values.fresh() } else { value.clone() };
                return self.matches(pat, &value, borrows);
            }
            (Pat::Ident(ident), _) if is_binding(ident, &self.lone_names) => {
                self.bind(ident, value, borrows);
                return ident.subpat.as_ref().map_or(Term::TRUE, |(_, inner)| self.matches(inner, value, borrows));
            }
            (Pat::Or(or), _) => {
                let first = self.scope.bindings.len();
                let any = or.cases.iter().fold(Term::FALSE, |any, case| {
                    self.scope.bindings.truncate(first);
                    let matches = self.matches(case, value, borrows);
                    self.values.terms.or(any, matches)
                });
                for binding in first..self.scope.bindings.len() {
                    self.forget(binding);
                }
                return any;
            }
            (Pat::Ident(PatIdent { ident, .. }), _) => return self.equals_constant(value, &syn::parse_quote!(#ident)),
            (Pat::Path(path), _) => return self.equals_constant(value, &Expr::Path(path.clone())),
            (Pat::Lit(literal), _) => return self.equals_constant(value, &Expr::Lit(literal.clone())),
            (Pat::Range(range), _)
                if let Value::Range(bounds, inclusive) = self.constant(&Expr::Range(range.clone())) =>
            {
                return self.in_range(value, &bounds, inclusive);
            }
            (Pat::TupleStruct(some), Value::Optional(is_some, inner))
                if some.path.is_ident("Some") && some.elems.len() == 1 =>
            {
                let content = self.matches(&some.elems[0], inner, borrows);
                return self.values.terms.and(*is_some, content);
            }
            (
                Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }),
                Value::Tuple(values),
            ) if elems.len() == values.len() && !elems.iter().any(is_rest) => {
                return elems.iter().zip(values.iter()).fold(Term::TRUE, |all, (part, value)| {
                    let matches = self.matches(part, value, borrows);
                    self.values.terms.and(all, matches)
                });
            }
            (
                Pat::Tuple(syn::PatTuple { elems, .. })
                | Pat::Slice(syn::PatSlice { elems, .. })
                | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }),
                _,
            ) => elems.iter().collect(),
            (Pat::Struct(fields), _) => fields.fields.iter().map(|field| &*field.pat).collect(),
            (other, _) => {
                self.shadow_mentioned(other.to_token_stream());
                Vec::new()
            }
        };
        let mut inner = Term::TRUE;
        for part in &parts {
            let unknown = self.values.fresh();
            let matches = self.matches(part, &unknown, borrows);
            inner = self.values.terms.and(inner, matches);
        }
        let mut whole = Term::TRUE;
        if let (Pat::Slice(_), Value::List { length, .. }) = (pattern, value) {
            let fixed = parts.iter().filter(|part| !is_rest(part)).count();
            let relation = if fixed < parts.len() { Relation::AtLeast } else { Relation::Equal };
            let fixed = self.values.terms.number(Sort::USIZE, fixed as u128);
            whole = self.values.terms.compare(relation, *length, fixed);
            if inner == Term::TRUE {
                return whole;
            }
        }
        let text = render(without_bindings(pattern, &self.lone_names).to_token_stream());
        let unknown = self.values.keyed_test(self.scope.qualified(format!("{value:?} is {text}")));
        self.values.terms.and(whole, unknown)
    }

    fn equals_constant(&mut self, value: &Value, constant: &Expr) -> Term {
        let constant = self.constant(constant);
        self.compare(Relation::Equal, value, &constant)
    }
}
