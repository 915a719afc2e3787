//! The meaning of Rust's operators: their values, and where they panic in a debug build.

use logicov_core::logic::{Op, Relation, Sort};
use quote::ToTokens;
use syn::{Type, UnOp};

use super::{Comparison, Evaluator, Key, Recipe, Value, presume, records};
use crate::solve::{Term, Terms};
use crate::tokens::types::sort_of;

/// `a op b`. It cannot panic if it is `constant`, since rustc then evaluates it.
pub(crate) fn calculate(eval: &mut Evaluator, op: Op, a: &Value, b: &Value, constant: bool) -> Value {
    let operands = match (op, eval.sort(a)) {
        (Op::Shl | Op::Shr, Some(sort)) if eval.is_integer(b) => {
            let amount = eval.values.coerce(b, eval.sort(b).unwrap_or(Sort::USIZE));
            let in_range = eval.terms().within(amount, 0, u128::from(sort.bits - 1));
            let beyond = eval.terms().not(in_range);
            eval.overflow_if(beyond, Term::TRUE);
            Some((eval.values.coerce(a, sort), eval.terms().cast(amount, sort)))
        }
        (Op::Shl | Op::Shr, _) => None,
        _ => eval.values.operands(a, b, eval.premises.presumes),
    };
    if let Some((x, y)) = operands {
        let panics = panics(eval.terms(), op, x, y);
        let by_zero = if matches!(op, Op::Div | Op::Rem) { eval.terms().within(y, 0, 0) } else { Term::FALSE };
        let is_overflow = eval.terms().not(by_zero);
        eval.overflow_if(panics, is_overflow);
        return Value::Scalar(eval.terms().binary(op, x, y));
    }
    let key = Key::Arithmetic(op, a.clone(), b.clone());
    let is_total = matches!(op, Op::And | Op::Or | Op::Xor) || presume::is_total(eval, op, b);
    if !(constant || a.is_float() || b.is_float() || is_total) {
        let fails = presume::fails(eval, &key);
        eval.overflow_if(fails, if matches!(op, Op::Div | Op::Rem) { Term::FALSE } else { Term::TRUE });
    }
    if eval.is_integer(a) && eval.is_integer(b) {
        return eval.values.recipe(Recipe::Binary(op, a.clone(), b.clone()));
    }
    match eval.values.keyed(key, None) {
        Value::Untyped(id) if a.is_float() && b.is_float() => Value::Foreign { id, float: true },
        other => other,
    }
}

/// The condition under which `x op y` overflows or divides by zero.
pub(super) fn panics(terms: &mut Terms, op: Op, x: Term, y: Term) -> Term {
    let sort = terms.sort(x);
    match op {
        Op::Add => terms.binary(Op::AddOverflows, x, y),
        Op::Sub => terms.binary(Op::SubOverflows, x, y),
        Op::Mul => terms.binary(Op::MulOverflows, x, y),
        Op::Div | Op::Rem => {
            let [by_zero, least, by_minus_one] = [(y, 0), (x, sort.min()), (y, u128::MAX)].map(|(term, value)| {
                let value = terms.number(sort, value);
                terms.binary(Op::Equal, term, value)
            });
            let overflows = if sort.signed { terms.and(least, by_minus_one) } else { Term::FALSE };
            terms.or(by_zero, overflows)
        }
        _ => Term::FALSE,
    }
}

/// `a relation b`.
pub(crate) fn compare(eval: &mut Evaluator, relation: Relation, a: &Value, b: &Value) -> Term {
    let pair = eval.values.operands(a, b, eval.premises.presumes).or_else(|| presume::pair(eval, a, b));
    let (test, negated) = if let Some((a, b)) = pair {
        return eval.terms().compare(relation, a, b);
    } else if let Some(holds) = eval.values.compare_variants(relation, a, b) {
        return holds;
    } else if relation.is_ordering() || eval.sort(a).or(eval.sort(b)).is_some() {
        let total = eval.is_integer(a) || eval.is_integer(b);
        let (comparison, negated) = Comparison::new(relation, a.clone(), b.clone(), total);
        (eval.values.keyed_test(Key::Comparison(comparison)), negated)
    } else {
        (eval.values.equal(a, b), relation == Relation::Unequal)
    };
    if negated { eval.terms().not(test) } else { test }
}

/// Two integers that are equal, or next to each other, wherever `a` and `b` are, if the types of those are visible.
pub(crate) fn stand_ins(eval: &mut Evaluator, a: &Value, b: &Value) -> Option<(Term, Term)> {
    let (Value::Tuple(a), Value::Tuple(b)) = (a, b) else { return eval.values.operands(a, b, eval.premises.presumes) };
    let parts: Vec<_> = a.iter().zip(b.iter()).map(|(a, b)| stand_ins(eval, a, b)).collect::<Option<_>>()?;
    let terms = eval.terms();
    let ([far_below, below, on, above, far_above], is_near) =
        ([0, 1, 2, 3, 4].map(|rank| terms.number(Sort::unsigned(8), rank)), terms.likely());
    let (below, above) = (terms.choose(is_near, below, far_below), terms.choose(is_near, above, far_above));
    let rank = parts.into_iter().rev().fold(on, |rest, (a, b)| {
        let (is_equal, is_less) = (terms.compare(Relation::Equal, a, b), terms.compare(Relation::Less, a, b));
        let unequal = terms.choose(is_less, below, above);
        terms.choose(is_equal, rest, unequal)
    });
    (a.len() == b.len()).then_some((rank, on))
}

/// Whether the types allow the first of `operands` to be just below, on and just above the second.
pub(crate) fn sides(terms: &Terms, operands: Option<(Term, Term)>) -> [bool; 3] {
    let is_at = |term: Term, end: fn(Sort) -> u128| terms.value_of(term) == Some(end(terms.sort(term)));
    let [below, above] = operands.map_or([true; 2], |(a, b)| {
        [(a, b), (b, a)].map(|(low, high)| !is_at(low, Sort::max) && !is_at(high, Sort::min))
    });
    [below, true, above]
}

/// The condition that `value` lies between `bounds`.
pub(crate) fn in_range(eval: &mut Evaluator, value: &Value, bounds: &[Option<Value>; 2], inclusive: bool) -> Term {
    let relations = [Relation::AtLeast, if inclusive { Relation::AtMost } else { Relation::Less }];
    bounds.iter().zip(relations).fold(Term::TRUE, |all, (bound, relation)| {
        let holds = bound.as_ref().map_or(Term::TRUE, |bound| compare(eval, relation, value, bound));
        eval.terms().and(all, holds)
    })
}

/// `op value`. A negation cannot panic if it is `constant`.
pub(crate) fn unary(eval: &mut Evaluator, op: UnOp, value: Value, constant: bool) -> Value {
    match (op, &value) {
        (UnOp::Deref(_), Value::Scalar(_) | Value::List { .. } | Value::Optional(..) | Value::Tuple(_)) => value,
        (UnOp::Deref(_), _) if eval.premises.is_unsafe => eval.fresh(),
        (UnOp::Deref(_), _) if records::is_final(eval, &value) => value,
        (UnOp::Deref(_), _) => eval.values.keyed(Key::Dereferenced(value), None),
        (UnOp::Not(_), &Value::Scalar(term)) => Value::Scalar(eval.terms().not(term)),
        (UnOp::Not(_), _) if eval.is_integer(&value) => eval.values.recipe(Recipe::Not(value)),
        (UnOp::Not(_), _) => eval.values.keyed(Key::Inverted(value), None),
        (_, Value::Scalar(_) | Value::Untyped(_)) => {
            let zero = eval.values.recipe(Recipe::Literal(0));
            calculate(eval, Op::Sub, &zero, &value, constant)
        }
        _ => eval.values.keyed(Key::Negated(value), None),
    }
}

/// `value as ty`. An integer literal takes the type that it is cast to.
pub(crate) fn cast(eval: &mut Evaluator, value: Value, ty: &Type, is_literal: bool) -> Value {
    let key = |value| Key::Typed(value, ty.to_token_stream().to_string());
    match sort_of(ty, eval.premises.types) {
        Some(sort) if is_literal || eval.sort(&value).is_some() => Value::Scalar(eval.values.coerce(&value, sort)),
        Some(sort) => eval.values.keyed(key(value), Some(sort)),
        None => eval.values.keyed(eval.scope.qualified(key(value)), None),
    }
}

/// `list[index]`.
pub(crate) fn element(eval: &mut Evaluator, list: &Value, index: &Value) -> Value {
    let key = Key::Element(list.clone(), index.clone());
    let (length, sort) = match list {
        Value::List { length, element, .. } if eval.is_integer(index) => (*length, *element),
        Value::Tuple(parts) if eval.is_integer(index) => {
            (eval.terms().number(Sort::USIZE, parts.len() as u128), parts.first().and_then(|part| eval.sort(part)))
        }
        _ => {
            presume::may_fail(eval, &key);
            return eval.values.keyed(key, None);
        }
    };
    let index = eval.values.coerce(index, Sort::USIZE);
    let beyond = eval.terms().compare(Relation::AtLeast, index, length);
    eval.fail_if(beyond);
    match (list, eval.terms().value_of(index)) {
        (Value::Tuple(parts), Some(index)) if index < parts.len() as u128 => parts[index as usize].clone(),
        _ => eval.values.keyed(key, sort),
    }
}

/// One of the items that a `for` loop gets from `items`.
pub(crate) fn item_of(eval: &mut Evaluator, items: &Value) -> Value {
    match items {
        Value::Range(bounds, inclusive) => {
            let Some(sort) = bounds.iter().flatten().find_map(|bound| eval.sort(bound)) else {
                return eval.values.fresh();
            };
            let item = Value::Scalar(eval.terms().unknown(sort));
            let inside = in_range(eval, &item, bounds, *inclusive);
            eval.narrow(inside);
            item
        }
        Value::List { element: Some(sort), .. } => Value::Scalar(eval.terms().unknown(*sort)),
        _ => eval.values.fresh(),
    }
}
