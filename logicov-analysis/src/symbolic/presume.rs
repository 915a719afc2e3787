//! What the comparison with the oracle takes for granted about values of unknown type.
//!
//! A field has no visible type, so nothing could be proved of most methods. A presuming evaluator takes it that
//! what is compared with an integer literal is an integer, and that an operator or a call that is lent
//! nothing mutable does the same whenever it gets the same. No error and no verdict rests on that.
//! A proof only shortens the search of `agrees`.

use logicov_core::logic::{Op, Sort};
use quote::ToTokens;
use syn::{AngleBracketedGenericArguments, Expr, Pat};

use super::{Evaluator, Key, Recipe, Value};
use crate::solve::Term;
use crate::tokens::bare;
use crate::tokens::types::sort_of;

/// Any integer type compares with a literal of less than 63 bits as this one does.
const INTEGER: Sort = Sort { bits: 64, signed: true };

/// The standard methods whose result has the type that the code around them asks for, unless a turbofish names it.
const INFERRED: [&str; 10] =
    ["parse", "into", "try_into", "collect", "sum", "product", "unzip", "partition", "as_ref", "borrow"];

/// The size of `value`, if it is a literal or a negated one, and fits [`INTEGER`] with room to spare.
fn small_literal(eval: &Evaluator, value: &Value) -> Option<u128> {
    match eval.values.recipe_of(value)? {
        Recipe::Literal(size) => Some(*size).filter(|size| *size < 1 << 62),
        Recipe::Binary(Op::Sub, zero, size) if matches!(eval.values.recipe_of(zero)?, Recipe::Literal(0)) => {
            small_literal(eval, size)
        }
        _ => None,
    }
}

/// The two sides of a comparison as integers, if one is a literal and the other is unknown.
pub(super) fn pair(eval: &mut Evaluator, a: &Value, b: &Value) -> Option<(Term, Term)> {
    let is_pair = |unknown: &Value, literal: &Value| {
        matches!(eval.values.recipe_of(unknown), Some(Recipe::Unknown)) && small_literal(eval, literal).is_some()
    };
    (eval.premises.presumes && (is_pair(a, b) || is_pair(b, a)))
        .then(|| (eval.values.coerce(a, INTEGER), eval.values.coerce(b, INTEGER)))
}

/// Whether `op` is presumed never to panic with `b` on its right: it divides by a literal other than 0 and -1.
pub(super) fn is_total(eval: &Evaluator, op: Op, b: &Value) -> bool {
    eval.premises.presumes && matches!(op, Op::Div | Op::Rem) && small_literal(eval, b).is_some_and(|size| size > 1)
}

/// The condition that the operation `key` panics, which cannot be seen.
pub(super) fn fails(eval: &mut Evaluator, key: &Key) -> Term {
    if eval.premises.presumes {
        eval.values.keyed_test(Key::Fails(Box::new(key.clone())))
    } else {
        eval.terms().unknown(Sort::BOOL)
    }
}

/// The operation `key` may panic, for all that can be seen.
pub(super) fn may_fail(eval: &mut Evaluator, key: &Key) {
    let fails = fails(eval, key);
    eval.fail_if(fails);
}

/// The result of a call of `function` on `arguments`.
pub(crate) fn call(eval: &mut Evaluator, function: String, arguments: Vec<Value>) -> Value {
    // Elsewhere, other functions and traits may be in scope.
    let key = eval.scope.qualified(Key::Call(function, arguments));
    may_fail(eval, &key);
    eval.values.keyed(key, None)
}

/// The result of a call of `method` on `arguments`, of which the receiver is the first.
pub(crate) fn method(
    eval: &mut Evaluator,
    method: &str,
    turbofish: Option<&AngleBracketedGenericArguments>,
    arguments: Vec<Value>,
) -> Value {
    if matches!(method.split_once('_'), Some(("wrapping" | "checked" | "saturating", "add" | "sub" | "mul"))) {
        eval.values.keyed(Key::Call(method.to_owned(), arguments), None)
    } else if turbofish.is_none() && INFERRED.contains(&method) {
        // The same text may ask for another type each time.
        eval.may_fail();
        eval.fresh()
    } else {
        call(eval, format!(".{method}{}", turbofish.to_token_stream()), arguments)
    }
}

/// What `let pattern = init` binds, if `init` gives `value`. A type in it may decide what a generic callee does.
pub(crate) fn binding(eval: &mut Evaluator, pattern: &Pat, init: &Expr, value: Value) -> Value {
    let is_field = matches!(bare(init), Expr::Field(_));
    match (pattern, eval.values.recipe_of(&value)) {
        (Pat::Type(typed), Some(Recipe::Unknown | Recipe::Choose(..)))
            if eval.premises.presumes && !is_field && sort_of(&typed.ty, eval.premises.types).is_none() =>
        {
            Value::Untyped(eval.values.lasting(Key::Typed(value, typed.ty.to_token_stream().to_string())))
        }
        _ => value,
    }
}
