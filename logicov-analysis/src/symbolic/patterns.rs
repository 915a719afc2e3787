//! When a pattern matches, and what it binds.

use logicov_core::logic::{Relation, Sort};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, Pat, PatIdent};

use super::arithmetic::{compare, in_range};
use super::standing::Found;
use super::{Evaluator, Key, Value, constants, records};
use crate::solve::Term;
use crate::source::{ItemKind, Named};
use crate::tokens::patterns::{is_binding, without_bindings};
use crate::tokens::types::sort_of;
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
    if let Pat::Ident(own) = pattern
        && is_binding(own, &eval.lone_names)
        && names_constant(eval, &own.ident)
    {
        eval.lone_names.insert(own.ident.to_string());
    }
    let parts: Vec<&Pat> = match (pattern, value) {
        (Pat::Wild(_) | Pat::Rest(_), _) => return Term::TRUE,
        (
            Pat::Paren(syn::PatParen { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. })
            | Pat::Type(syn::PatType { pat, .. }),
            _,
        ) => {
            // `&x` binds what `value` refers to, which for an unknown type is another value.
            let opaque = matches!(pattern, Pat::Reference(_))
                && matches!(value, Value::Foreign { .. })
                && eval.values.record(value).is_none();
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
        (Pat::Range(range), _) => match constants::evaluate(eval, &Expr::Range(range.clone())) {
            Value::Range(bounds, inclusive) => return in_range(eval, value, &bounds, inclusive),
            _ => Vec::new(),
        },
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
        (Pat::Struct(own), _) if records::is_struct(eval, value) => {
            return fields(eval, own.fields.iter().map(|field| (field.member.clone(), &*field.pat)), value, borrows);
        }
        (Pat::TupleStruct(own), _) if records::is_struct(eval, value) && !own.elems.iter().any(is_rest) => {
            let parts = own.elems.iter().enumerate().map(|(index, part)| (index.into(), part));
            return fields(eval, parts, value, borrows);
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
    // What the pattern asks of the value as a whole, if that can be seen.
    let whole = match (pattern, value) {
        (Pat::Slice(_), Value::List { length, .. }) => {
            let fixed = parts.iter().filter(|part| !is_rest(part)).count();
            let relation = if fixed < parts.len() { Relation::AtLeast } else { Relation::Equal };
            let fixed = eval.terms().number(Sort::USIZE, fixed as u128);
            Some(eval.terms().compare(relation, *length, fixed))
        }
        (Pat::TupleStruct(syn::PatTupleStruct { path, .. }) | Pat::Struct(syn::PatStruct { path, .. }), _) => {
            records::is_variant(eval, value, path).or(records::is_struct(eval, value).then_some(Term::TRUE))
        }
        (Pat::Tuple(_), _) => Some(Term::TRUE),
        _ => None,
    };
    if let Some(whole) = whole.filter(|_| inner == Term::TRUE) {
        return whole;
    }
    let text = render(without_bindings(pattern, &eval.lone_names).to_token_stream());
    let unknown = eval.values.keyed_test(eval.scope.qualified(Key::Matches(value.clone(), text)));
    eval.terms().and(whole.unwrap_or(Term::TRUE), unknown)
}

/// Binds the variables of the pattern for each field of the struct `value`, and returns the condition that all match.
fn fields<'a>(
    eval: &mut Evaluator,
    parts: impl Iterator<Item = (syn::Member, &'a Pat)>,
    value: &Value,
    borrows: bool,
) -> Term {
    parts.fold(Term::TRUE, |all, (member, part)| {
        let field = records::field(eval, value.clone(), &member);
        let matches = matches(eval, part, &field, borrows);
        eval.terms().and(all, matches)
    })
}

/// Whether `name`, which is written as a variable's is, is that of a constant or a variant.
fn names_constant(eval: &Evaluator, name: &syn::Ident) -> bool {
    match eval.find(&syn::parse_quote!(#name)) {
        Found::Local(_) | Found::Beside(Named::Item(ItemKind::Constant, _) | Named::Variant(..), _) => true,
        Found::Beside(Named::Several(all), _) => {
            all.iter().all(|own| matches!(own, Named::Item(ItemKind::Constant, _)))
        }
        _ => false,
    }
}

fn equals_constant(eval: &mut Evaluator, value: &Value, constant: &Expr) -> Term {
    if let Expr::Path(own) = constant
        && let Some(is_variant) = records::is_variant(eval, value, &own.path)
    {
        return is_variant;
    }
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
