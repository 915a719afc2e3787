//! When a pattern matches, and what it binds.

use logicov_core::logic::{Relation, Sort};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, Pat, PatIdent};

use super::arithmetic::{compare, in_range};
use super::types::sort_of;
use super::{Evaluator, Key, Value, constants};
use crate::solve::Term;
use crate::tokens::patterns::{is_binding, without_bindings};
use crate::tokens::{leaves, mentions, render};

/// Binds the variables of an irrefutable pattern. With `borrows`, they may hold a `&mut`.
pub(crate) fn declare(eval: &mut Evaluator, pattern: &Pat, value: &Value, borrows: bool) {
    match pattern {
        Pat::Ident(ident) if ident.subpat.is_none() => bind(eval, ident, value, borrows),
        Pat::Type(typed) => {
            let sort = sort_of(&typed.ty, eval.premises.types).filter(|_| matches!(value, Value::Untyped(_)));
            let value = sort.map_or(value.clone(), |sort| Value::Scalar(eval.values.coerce(value, sort)));
            declare(eval, &typed.pat, &value, borrows || mentions(typed.ty.to_token_stream(), &["mut"]).is_some());
        }
        _ => drop(matches(eval, pattern, value, borrows)),
    }
}

fn bind(eval: &mut Evaluator, pattern: &PatIdent, value: &Value, borrows: bool) {
    let (by_ref, is_mut) = (pattern.by_ref.is_some(), pattern.mutability.is_some());
    if by_ref && is_mut {
        eval.forget_mutable();
    }
    eval.scope.bind(&pattern.ident, value.clone(), is_mut && !by_ref, borrows || is_mut && by_ref);
}

/// Binds the variables of `pattern`, and returns the condition that `value` matches it.
pub(crate) fn matches(eval: &mut Evaluator, pattern: &Pat, value: &Value, borrows: bool) -> Term {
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
            let value = if opaque { eval.values.fresh() } else { value.clone() };
            return matches(eval, pat, &value, borrows);
        }
        (Pat::Ident(ident), _) if is_binding(ident, &eval.lone_names) => {
            bind(eval, ident, value, borrows);
            return ident.subpat.as_ref().map_or(Term::TRUE, |(_, inner)| matches(eval, inner, value, borrows));
        }
        (Pat::Or(or), _) => {
            let mark = eval.scope.mark();
            let any = or.cases.iter().fold(Term::FALSE, |any, case| {
                eval.scope.close(mark);
                let matches = matches(eval, case, value, borrows);
                eval.terms().or(any, matches)
            });
            eval.scope.forget_declared(&mut eval.values, mark, true);
            return any;
        }
        (Pat::Ident(PatIdent { ident, .. }), _) => return equals_constant(eval, value, &syn::parse_quote!(#ident)),
        (Pat::Path(path), _) => return equals_constant(eval, value, &Expr::Path(path.clone())),
        (Pat::Lit(literal), _) => return equals_constant(eval, value, &Expr::Lit(literal.clone())),
        (Pat::Range(range), _)
            if let Value::Range(bounds, inclusive) = constants::evaluate(eval, &Expr::Range(range.clone())) =>
        {
            return in_range(eval, value, &bounds, inclusive);
        }
        (Pat::TupleStruct(some), Value::Optional(is_some, inner))
            if some.path.is_ident("Some") && some.elems.len() == 1 =>
        {
            let content = matches(eval, &some.elems[0], inner, borrows);
            return eval.terms().and(*is_some, content);
        }
        (Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::Slice(syn::PatSlice { elems, .. }), Value::Tuple(values))
            if elems.len() == values.len() && !elems.iter().any(is_rest) =>
        {
            return elems.iter().zip(values.iter()).fold(Term::TRUE, |all, (part, value)| {
                let matches = matches(eval, part, value, borrows);
                eval.terms().and(all, matches)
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
            shadow_mentioned(eval, other.to_token_stream());
            Vec::new()
        }
    };
    let mut inner = Term::TRUE;
    for part in &parts {
        let unknown = eval.values.fresh();
        let matches = matches(eval, part, &unknown, borrows);
        inner = eval.terms().and(inner, matches);
    }
    let mut whole = Term::TRUE;
    if let (Pat::Slice(_), Value::List { length, .. }) = (pattern, value) {
        let fixed = parts.iter().filter(|part| !is_rest(part)).count();
        let relation = if fixed < parts.len() { Relation::AtLeast } else { Relation::Equal };
        let fixed = eval.terms().number(Sort::USIZE, fixed as u128);
        whole = eval.terms().compare(relation, *length, fixed);
        if inner == Term::TRUE {
            return whole;
        }
    }
    let text = render(without_bindings(pattern, &eval.lone_names).to_token_stream());
    let unknown = eval.values.keyed_test(eval.scope.qualified(Key::Matches(value.clone(), text)));
    eval.terms().and(whole, unknown)
}

fn equals_constant(eval: &mut Evaluator, value: &Value, constant: &Expr) -> Term {
    let constant = constants::evaluate(eval, constant);
    compare(eval, Relation::Equal, value, &constant)
}

/// Makes unknown each variable that `tokens` name. A macro in place of a statement or a pattern may declare them anew.
pub(crate) fn shadow_mentioned(eval: &mut Evaluator, tokens: TokenStream) {
    for token in leaves(tokens) {
        if let TokenTree::Ident(ident) = token
            && eval.scope.has(&ident)
        {
            let unknown = eval.values.fresh();
            eval.scope.bind(&ident, unknown, false, false);
        }
    }
}

/// The condition that `value` matches `pattern`, whose variables are not kept.
pub(crate) fn test(eval: &mut Evaluator, pattern: &Pat, value: &Value) -> Term {
    let mark = eval.scope.mark();
    let matches = matches(eval, pattern, value, false);
    eval.scope.close(mark);
    matches
}
