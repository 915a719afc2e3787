//! Telling connectives from other operators, with no more than the visible types to go by.

use logicov_core::logic::{Connective, Sort};
use syn::{BinOp, Expr, ExprBinary, Lit, UnOp};

use crate::source::Ty;
use crate::symbolic::methods::is_standard_test;
use crate::symbolic::records::field_type;
use crate::symbolic::{Binding, Evaluator, Value};
use crate::tokens::bare;
use crate::tokens::forms::{is_constant, relation};
use crate::tokens::macros::{self, Matches};

/// What a binary operator does with two `bool`s.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gate {
    pub connective: Connective,
    /// Whether it skips its right operand where the left one settles the result.
    pub lazy: bool,
    /// Whether it gives the negation of the connective's result.
    pub negated: bool,
    /// The index of the operand that it negates first, if it is an ordering: `a <= b` is `!a | b`.
    pub inverts: Option<usize>,
}

/// Whether `expr` is certainly a `bool`, or a reference to one.
pub(in crate::lower) fn is_bool(eval: &Evaluator, expr: &Expr) -> bool {
    let value = |expr| eval.scope().variable(expr).map(Binding::value);
    match bare(expr) {
        Expr::Lit(literal) => matches!(literal.lit, Lit::Bool(_)),
        Expr::Path(_) => value(expr).is_some_and(|value| eval.sort(value) == Some(Sort::BOOL)),
        Expr::Field(_) => matches!(field_type(eval, expr), Some(Ty::Scalar(name)) if name == "bool"),
        Expr::Unary(unary) => is_bool(eval, &unary.expr),
        Expr::Binary(ExprBinary { op: BinOp::BitAnd(_) | BinOp::BitOr(_) | BinOp::BitXor(_), left, right, .. }) => {
            is_bool(eval, right) || is_bool(eval, left)
        }
        Expr::Binary(binary) => matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) || relation(binary.op).is_some(),
        Expr::Macro(call) => macros::name(&call.mac) == "cfg" || Matches::parse(&call.mac).is_some(),
        Expr::MethodCall(call) => {
            let is_standard = value(&call.receiver).is_some_and(|value| value.is_standard() && *value != Value::Never);
            is_standard_test(&call.method.to_string())
                && (is_standard
                    || field_type(eval, &call.receiver).is_some_and(|ty| !matches!(ty, Ty::Declared(_)))
                    || matches!(bare(&call.receiver), Expr::Range(_)))
        }
        _ => false,
    }
}

/// Whether `expr` is visibly something else than a `bool`, such as a set of flags.
pub(super) fn is_foreign(eval: &Evaluator, expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(_) => eval.scope().variable(expr).is_none_or(|own| matches!(own.value(), Value::Foreign { .. })),
        Expr::Lit(literal) => !matches!(literal.lit, Lit::Bool(_)),
        Expr::Unary(syn::ExprUnary { expr, .. }) | Expr::Reference(syn::ExprReference { expr, .. }) => {
            is_foreign(eval, expr)
        }
        _ => false,
    }
}

/// The gate of a binary expression that is known to be a `bool`, unless its operands may be something else.
pub(super) fn gate(eval: &Evaluator, binary: &ExprBinary) -> Option<Gate> {
    let (connective, lazy, negated) = match binary.op {
        BinOp::And(_) => (Connective::And, true, false),
        BinOp::Or(_) => (Connective::Or, true, false),
        BinOp::BitAnd(_) => (Connective::And, false, false),
        BinOp::BitOr(_) => (Connective::Or, false, false),
        BinOp::BitXor(_) | BinOp::Ne(_) => (Connective::Xor, false, false),
        BinOp::Eq(_) => (Connective::Xor, false, true),
        BinOp::Lt(_) | BinOp::Gt(_) => (Connective::And, false, false),
        BinOp::Le(_) | BinOp::Ge(_) => (Connective::Or, false, false),
        _ => return None,
    };
    let inverts = match binary.op {
        BinOp::Lt(_) | BinOp::Le(_) => Some(0),
        BinOp::Gt(_) | BinOp::Ge(_) => Some(1),
        _ => None,
    };
    let joins = lazy || {
        let visible = is_bool(eval, &binary.right) || is_bool(eval, &binary.left);
        let foreign = |expr: &Expr| is_foreign(eval, expr) && (eval.scope().variable(expr).is_some() || !visible);
        (visible || relation(binary.op).is_none()) && !foreign(&binary.left) && !foreign(&binary.right)
    };
    joins.then_some(Gate { connective, lazy, negated, inverts })
}

/// Whether `expr` is a decision wherever its value is used. No input changes a comparison of two constants.
pub(in crate::lower) fn is_decision(eval: &Evaluator, expr: &Expr) -> bool {
    let compares = matches!(bare(expr), Expr::Binary(binary) if relation(binary.op).is_some());
    compares && !is_constant(expr) || has_connective(eval, expr)
}

/// Whether the outermost operator of `expr` is a connective.
pub(in crate::lower) fn has_connective(eval: &Evaluator, expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Binary(binary) => is_bool(eval, expr) && gate(eval, binary).is_some(),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Not(_)) && is_bool(eval, &unary.expr),
        Expr::Macro(call) => Matches::parse(&call.mac).is_some(),
        _ => false,
    }
}
