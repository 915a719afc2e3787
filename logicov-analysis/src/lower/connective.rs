//! Telling connectives from other operators, with no more than the visible types to go by.

use logicov_core::logic::{Connective, Sort};
use syn::{BinOp, Expr, ExprBinary, Lit, UnOp};

use super::calls::is_standard_test;
use super::macros::{self, Matches};
use super::operators::relation;
use super::value::Value;
use super::{Lowerer, bare};

impl Lowerer<'_> {
    /// Whether `expr` is certainly a `bool`, or a reference to one.
    pub(super) fn is_bool(&self, expr: &Expr) -> bool {
        let value = |expr| self.scope.variable(expr).map(|binding| &self.scope.bindings[binding].value);
        match bare(expr) {
            Expr::Lit(literal) => matches!(literal.lit, Lit::Bool(_)),
            Expr::Path(_) => value(expr).is_some_and(|value| self.values.sort(value) == Some(Sort::BOOL)),
            Expr::Unary(unary) => self.is_bool(&unary.expr),
            Expr::Binary(ExprBinary {
                op: BinOp::BitAnd(_) | BinOp::BitOr(_) | BinOp::BitXor(_), left, right, ..
            }) => self.is_bool(right) || self.is_bool(left),
            Expr::Binary(binary) => matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) || relation(binary.op).is_some(),
            Expr::Macro(call) => macros::name(&call.mac) == "cfg" || Matches::parse(&call.mac).is_some(),
            Expr::MethodCall(call) => {
                let is_standard = |value: &Value| {
                    !matches!(value, Value::Untyped(_) | Value::Foreign { float: false, .. } | Value::Never)
                };
                is_standard_test(&call.method.to_string())
                    && (value(&call.receiver).is_some_and(is_standard)
                        || matches!(bare(&call.receiver), Expr::Range(_)))
            }
            _ => false,
        }
    }

    /// Whether `expr` is visibly something else than a `bool`, such as a set of flags.
    pub(super) fn is_foreign(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Path(_) => self
                .scope
                .variable(expr)
                .is_none_or(|binding| matches!(self.scope.bindings[binding].value, Value::Foreign { .. })),
            Expr::Lit(literal) => !matches!(literal.lit, Lit::Bool(_)),
            Expr::Unary(syn::ExprUnary { expr, .. }) | Expr::Reference(syn::ExprReference { expr, .. }) => {
                self.is_foreign(expr)
            }
            _ => false,
        }
    }

    /// The gate of a binary expression that is known to be a `bool`, and whether it is negated.
    pub(super) fn gate(&self, binary: &ExprBinary) -> Option<(Connective, bool, bool)> {
        let (connective, negated) = match binary.op {
            BinOp::And(_) => return Some((Connective::And, true, false)),
            BinOp::Or(_) => return Some((Connective::Or, true, false)),
            BinOp::BitAnd(_) => (Connective::And, false),
            BinOp::BitOr(_) => (Connective::Or, false),
            BinOp::BitXor(_) | BinOp::Ne(_) => (Connective::Xor, false),
            BinOp::Eq(_) => (Connective::Xor, true),
            _ => return None,
        };
        let (left, right) = (&*binary.left, &*binary.right);
        let visible = self.is_bool(right) || self.is_bool(left);
        let foreign = |expr: &Expr| self.is_foreign(expr) && (self.scope.variable(expr).is_some() || !visible);
        let joins = (visible || relation(binary.op).is_none()) && !foreign(left) && !foreign(right);
        joins.then_some((connective, false, negated))
    }

    /// Whether `expr` is a decision wherever it stands.
    pub(super) fn has_connective(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Binary(binary) => self.is_bool(expr) && self.gate(binary).is_some(),
            Expr::Unary(unary) => matches!(unary.op, UnOp::Not(_)) && self.is_bool(&unary.expr),
            Expr::Macro(call) => Matches::parse(&call.mac).is_some(),
            _ => false,
        }
    }
}
