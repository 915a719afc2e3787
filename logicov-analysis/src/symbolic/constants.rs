//! Literals, paths, and the other expressions that can be evaluated without walking any code.

use std::rc::Rc;

use logicov_core::logic::{Op, Sort};
use quote::ToTokens;
use syn::{Expr, ExprPath, Lit, RangeLimits, UnOp};

use super::{Evaluator, Key, Recipe, Value, named};
use crate::tokens::forms::is_constant_name;
use crate::tokens::types::sort_named;
use crate::tokens::{bare, names, render};

/// The value of a literal, a negated literal, a path, or a range of these.
pub(crate) fn evaluate(eval: &mut Evaluator, expr: &Expr) -> Value {
    match bare(expr) {
        Expr::Lit(own) => literal(eval, &own.lit),
        Expr::Path(own) => path(eval, own),
        Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) if matches!(bare(expr), Expr::Lit(_)) => {
            let size = evaluate(eval, expr);
            negated(eval, size)
        }
        Expr::Range(range) => {
            let bounds = [&range.start, &range.end].map(|bound| bound.as_ref().map(|bound| evaluate(eval, bound)));
            Value::Range(Rc::new(bounds), matches!(range.limits, RangeLimits::Closed(_)))
        }
        _ => eval.fresh(),
    }
}

/// `-size`, for the value of a literal. That cannot overflow.
pub(crate) fn negated(eval: &mut Evaluator, size: Value) -> Value {
    match size {
        Value::Scalar(size) => {
            let terms = eval.terms();
            let zero = terms.number(terms.sort(size), 0);
            Value::Scalar(terms.binary(Op::Sub, zero, size))
        }
        Value::Untyped(_) => {
            let zero = eval.values.recipe(Recipe::Literal(0));
            eval.values.recipe(Recipe::Binary(Op::Sub, zero, size))
        }
        _ => eval.values.keyed(Key::Negated(size), None),
    }
}

fn literal(eval: &mut Evaluator, literal: &Lit) -> Value {
    let known = match literal {
        Lit::Bool(value) => Some((value.value.into(), Some(Sort::BOOL))),
        Lit::Byte(byte) => Some((byte.value().into(), sort_named("u8"))),
        Lit::Char(char) => Some((char.value().into(), sort_named("char"))),
        Lit::Int(int) if !int.suffix().starts_with('f') => {
            let value = int.base10_parse().or_else(|_| int.base10_parse().map(i128::cast_unsigned));
            value.ok().map(|value| (value, sort_named(int.suffix())))
        }
        _ => None,
    };
    let Some((value, sort)) = known else {
        let id = eval.values.lasting(Key::Written(literal.to_token_stream().to_string()));
        return Value::Foreign { id, float: matches!(literal, Lit::Float(_) | Lit::Int(_)) };
    };
    match sort {
        Some(sort) => Value::Scalar(eval.terms().number(sort, value)),
        // In a pattern, the sign is part of the literal.
        None if matches!(literal, Lit::Int(int) if int.base10_digits().starts_with('-')) => {
            let size = eval.values.recipe(Recipe::Literal(value.wrapping_neg()));
            negated(eval, size)
        }
        None => eval.values.recipe(Recipe::Literal(value)),
    }
}

/// The value of a constant of an integer type, such as `u8::MAX`.
pub(super) fn of_primitive(path: &syn::Path) -> Option<(Sort, u128)> {
    let [.., ty, name] = &names(path)[..] else { return None };
    let sort = sort_named(ty).filter(|sort| ty != "char" && *sort != Sort::BOOL)?;
    match name.as_str() {
        "MIN" => Some((sort, sort.min())),
        "MAX" => Some((sort, sort.max())),
        "BITS" if !ty.ends_with("size") => Some((Sort::unsigned(32), sort.bits.into())),
        _ => None,
    }
}

fn path(eval: &mut Evaluator, path: &ExprPath) -> Value {
    let is_unsafe = eval.premises.is_unsafe;
    let is_contested = path.path.get_ident().is_some_and(|ident| eval.scope.is_contested(ident));
    if let Some(binding) = path.path.get_ident().and_then(|ident| eval.scope.read(ident)) {
        // A raw pointer can change a variable behind the borrow checker's back.
        if is_unsafe && binding.is_mutable() {
            binding.forget(&mut eval.values);
        }
        let value = binding.value.clone();
        return if is_contested { eval.fresh() } else { value };
    } else if let Some((sort, bits)) = of_primitive(&path.path) {
        return Value::Scalar(eval.terms().number(sort, bits));
    }
    let names = names(&path.path);
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    match names[..] {
        ["None"] => return Value::none(),
        // Elsewhere, a constant of a generic type or of a trait may not be nameable on its own.
        [ref owners @ .., name]
            if is_constant_name(name)
                && !is_unsafe
                && path.qself.is_none()
                && owners.last().is_none_or(|owner| *owner == "Self" || owner.starts_with(char::is_lowercase)) =>
        {
            eval.scope.note_constant(path);
        }
        _ => {}
    }
    if let Some(value) = named::value(eval, path).filter(|own| !is_unsafe || !matches!(own, Value::Untyped(_))) {
        return value;
    } else if is_unsafe || names.len() == 1 && names[0].starts_with(char::is_lowercase) {
        // It may be a `static mut`, or a variable that a macro has declared.
        return eval.fresh();
    }
    Value::Untyped(eval.values.lasting(eval.scope.qualified(Key::Written(render(path.to_token_stream())))))
}
