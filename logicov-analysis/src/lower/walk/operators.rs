//! Arithmetic, comparisons and assignment.

use quote::ToTokens;
use syn::{Expr, ExprAssign, ExprBinary, UnOp};

use super::{Walk, knowledge, mutate};
use crate::instrument;
use crate::symbolic::{Value, arithmetic, constants};
use crate::tokens::bare;
use crate::tokens::forms::{self, is_constant};

pub(in crate::lower) fn binary(walk: &mut Walk, expr: &mut Expr) -> Value {
    let (constant, site) = (is_constant(expr), mutate::site(walk, expr));
    let announced = (knowledge::stops_mutants(walk) && !constant).then(|| expr.to_token_stream());
    let Expr::Binary(ExprBinary { left, op, right, .. }) = expr else { return walk.opaque_code() };
    if let Some(relation) = forms::relation(*op) {
        let (a, b) = (walk.expr(left), walk.expr(right));
        let value = mutate::boundary(walk, site.as_ref(), expr, relation, &a, &b);
        return Value::Scalar(site.map_or(value, |site| mutate::test(walk, &site, expr, value)));
    }
    let Some((op, assigns)) = forms::arithmetic(*op) else { return walk.opaque_code() };
    // A `static mut` must not be borrowed.
    let may_borrow = !walk.eval.premises().is_unsafe || walk.eval.scope().variable(forms::root(left)).is_some();
    let tap = (assigns && may_borrow).then(|| walk.tap(left));
    let (a, b) = if assigns {
        let b = walk.expr(right);
        (walk.expr(left), b)
    } else {
        (walk.expr(left), walk.expr(right))
    };
    if let Some(value) = site.and_then(|site| mutate::operation(walk, &site, expr, (op, assigns), &a, &b)) {
        return value;
    }
    let value = arithmetic::calculate(&mut walk.eval, op, &a, &b, constant);
    if let Expr::Binary(ExprBinary { left, right, .. }) = &mut *expr {
        if assigns {
            walk.eval.store(left, &value);
        }
        let operands = [(left, !assigns && !a.is_standard()), (right, !b.is_standard())];
        for (operand, is_unknown) in operands {
            if let Some(whole) = announced.as_ref().filter(|_| is_unknown) {
                instrument::calls::operand(whole, operand);
            }
        }
    }
    let may_be_integer =
        |value| matches!(value, Value::Scalar(_) | Value::Untyped(_) | Value::Foreign { float: false, .. });
    if !constant
        && may_be_integer(a)
        && may_be_integer(b)
        && let Some(check) = walk.probe.overflow_check(op)
    {
        if assigns { check.assignment(expr, tap.as_ref()) } else { check.operation(expr) }
    }
    if assigns { walk.eval.fresh() } else { value }
}

pub(super) fn unary(walk: &mut Walk, expr: &mut Expr) -> Value {
    let site = mutate::site(walk, expr);
    let Expr::Unary(syn::ExprUnary { op, expr: operand, .. }) = expr else { return walk.opaque_code() };
    let (negates, constant) = (matches!(op, UnOp::Neg(_)), is_constant(operand));
    let is_literal = matches!(bare(operand), Expr::Lit(_));
    let value = walk.unmutated(is_literal, |walk| walk.expr(operand));
    if negates && is_literal {
        return constants::negated(&mut walk.eval, value);
    } else if negates && !constant && matches!(value, Value::Scalar(_) | Value::Untyped(_)) {
        instrument::arithmetic::negation(operand);
    }
    let result = arithmetic::unary(&mut walk.eval, *op, value.clone(), constant);
    match site {
        Some(site) if negates => mutate::negation(walk, &site, expr, &value, result),
        _ => result,
    }
}

pub(super) fn assign(walk: &mut Walk, ExprAssign { left: place, right, .. }: &mut ExprAssign) -> Value {
    let value = walk.expr(right);
    if matches!(bare(place), Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_) | Expr::Call(_)) {
        walk.eval.path().forbid_forcing();
        walk.eval.forget_mutable();
    } else if !matches!(**place, Expr::Infer(_)) {
        walk.expr(place);
        walk.eval.store(place, &value);
    }
    walk.eval.fresh()
}
