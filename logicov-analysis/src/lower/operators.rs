//! Arithmetic, comparisons and assignment.
//!
//! The probe checks its own integer arithmetic for overflow, so that a release build picks the
//! same witnesses as a debug build.

use logicov_core::logic::{Force, Op, Relation, Sort};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, ExprBinary, ExprUnary, UnOp};

use super::flow::index;
use super::tap::{self, Tap};
use super::value::{Recipe, Value};
use super::{Lowerer, bare};
use crate::solve::Term;

pub(super) fn relation(op: BinOp) -> Option<Relation> {
    Some(match op {
        BinOp::Lt(_) => Relation::Less,
        BinOp::Le(_) => Relation::AtMost,
        BinOp::Eq(_) => Relation::Equal,
        BinOp::Ne(_) => Relation::Unequal,
        BinOp::Ge(_) => Relation::AtLeast,
        BinOp::Gt(_) => Relation::Greater,
        _ => return None,
    })
}

/// The operation, and whether its result is assigned to the left operand.
fn arithmetic(op: BinOp) -> Option<(Op, bool)> {
    macro_rules! table {
        ($($op:ident: $plain:ident $assigning:ident,)*) => {
            match op { $(BinOp::$plain(_) => Some((Op::$op, false)), BinOp::$assigning(_) => Some((Op::$op, true)),)* _ => None }
        };
    }
    table! {
        Add: Add AddAssign, Sub: Sub SubAssign, Mul: Mul MulAssign, Div: Div DivAssign, Rem: Rem RemAssign,
        And: BitAnd BitAndAssign, Or: BitOr BitOrAssign, Xor: BitXor BitXorAssign, Shl: Shl ShlAssign, Shr: Shr ShrAssign,
    }
}

/// A text that is the same for a comparison and its complement, and whether this is the complement.
/// Where the order may be partial, as that of floats is, `a >= b` is not the complement of `a < b`.
pub(super) fn normal_form(relation: Relation, a: &str, b: &str, total: bool) -> (String, bool) {
    match relation {
        Relation::Equal | Relation::Unequal => (format!("{} == {}", a.min(b), a.max(b)), relation == Relation::Unequal),
        Relation::Less => (format!("{a} < {b}"), false),
        Relation::Greater => (format!("{b} < {a}"), false),
        Relation::AtLeast if total => (format!("{a} < {b}"), true),
        Relation::AtMost if total => (format!("{b} < {a}"), true),
        Relation::AtLeast => (format!("{b} <= {a}"), false),
        Relation::AtMost => (format!("{a} <= {b}"), false),
    }
}

/// Whether rustc evaluates `expr` itself. The probe must leave it so, since `&(1 + 2)` is `'static`.
pub(super) fn is_constant(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) => true,
        Expr::Path(path) => {
            path.path.segments.last().is_some_and(|last| super::expr::is_constant_name(&last.ident.to_string()))
        }
        Expr::Unary(ExprUnary { expr, .. }) | Expr::Cast(syn::ExprCast { expr, .. }) => is_constant(expr),
        Expr::Binary(binary) => is_constant(&binary.right) && is_constant(&binary.left),
        _ => false,
    }
}

impl Lowerer<'_> {
    pub(super) fn binary(&mut self, expr: &mut Expr) -> Value {
        let (constant, site) = (is_constant(expr), self.site(expr));
        let Expr::Binary(ExprBinary { left, op, right, .. }) = expr else { return self.opaque_code() };
        if let Some(relation) = relation(*op) {
            let (a, b) = (self.expr(left), self.expr(right));
            let value = self.mutate_boundary(site.as_ref(), expr, relation, &a, &b);
            let Some(site) = site else { return Value::Scalar(value) };
            let mut lowered = expr.to_token_stream();
            let value = self.mutate_test(&site, &mut lowered, value);
            *expr = Expr::Verbatim(lowered);
            return Value::Scalar(value);
        }
        let Some((op, assigns)) = arithmetic(*op) else { return self.opaque_code() };
        let tap = assigns.then(|| Tap::new(left, self));
        let (a, b) = if assigns {
            let b = self.expr(right);
            (self.expr(left), b)
        } else {
            (self.expr(left), self.expr(right))
        };
        if let Some(value) = site.and_then(|site| self.mutate_arithmetic(&site, expr, (op, assigns), &a, &b)) {
            return value;
        }
        let Expr::Binary(ExprBinary { left, right, .. }) = expr else { return self.opaque_code() };
        let value = self.calculate(op, &a, &b, constant);
        if assigns {
            self.store(left, value.clone());
        }
        let may_be_integers = [&a, &b]
            .iter()
            .all(|value| matches!(value, Value::Scalar(_) | Value::Untyped(_) | Value::Foreign { float: false, .. }));
        if !constant
            && may_be_integers
            && let Some(check) = self.overflow_check(op)
        {
            let front = match tap {
                None => {
                    **left = Expr::Verbatim(quote!(#check.left(#left)));
                    TokenStream::new()
                }
                // A `static mut` must not be borrowed.
                Some(tap)
                    if tap.keeps_place() && !(self.is_unsafe && self.scope.variable(tap::root(left)).is_none()) =>
                {
                    let reference = tap.reference();
                    tap.apply(left, quote!(#check.left(#reference);))
                }
                Some(_) => TokenStream::new(),
            };
            **right = Expr::Verbatim(quote!(#check.right(#right)));
            tap::prepend(expr, front);
        }
        if assigns { self.values.fresh() } else { value }
    }

    /// The probe's check of one operation, if that can overflow in silence.
    pub(super) fn overflow_check(&mut self, op: Op) -> Option<TokenStream> {
        let (kind, slot) = (Ident::new(&format!("{op:?}"), Span::call_site()), index(self.checks));
        self.checks += 1;
        matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Shr).then(|| quote!(__logicov::Check::#kind(#slot)))
    }

    /// `a op b`, which panics where Rust's does in a debug build.
    pub(super) fn calculate(&mut self, op: Op, a: &Value, b: &Value, constant: bool) -> Value {
        let shifts = matches!(op, Op::Shl | Op::Shr);
        let operands = match (shifts, self.values.sort(a)) {
            (false, _) => self.values.pair(a, b),
            (true, Some(sort)) if self.values.is_integer(b) => {
                let amount = self.values.coerce(b, self.values.sort(b).unwrap_or(Sort::USIZE));
                let in_range = self.values.terms.within(amount, 0, u128::from(sort.bits - 1));
                let beyond = self.values.terms.not(in_range);
                self.fail_if(beyond);
                Some((self.values.coerce(a, sort), self.values.terms.cast(amount, sort)))
            }
            (true, _) => None,
        };
        let Some((x, y)) = operands else {
            let is_float = |value: &Value| matches!(value, Value::Foreign { float: true, .. });
            let key = format!("{op:?}({a:?}, {b:?})");
            let is_total = matches!(op, Op::And | Op::Or | Op::Xor) || self.is_presumed_total(op, b);
            if !(constant || is_float(a) || is_float(b) || is_total) {
                self.may_fail_as(&key);
            }
            if self.values.is_integer(a) && self.values.is_integer(b) {
                return self.values.recipe(Recipe::Binary(op, a.clone(), b.clone()));
            }
            return match self.derived(key, None) {
                Value::Untyped(id) if is_float(a) && is_float(b) => Value::Foreign { id, float: true },
                other => other,
            };
        };
        let panics = self.panics(op, x, y);
        self.fail_if(panics);
        Value::Scalar(self.values.terms.binary(op, x, y))
    }

    /// The condition under which `x op y` overflows or divides by zero.
    pub(super) fn panics(&mut self, op: Op, x: Term, y: Term) -> Term {
        let terms = &mut self.values.terms;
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

    pub(super) fn compare(&mut self, relation: Relation, a: &Value, b: &Value) -> Term {
        let (test, negated) = if let Some((a, b)) = self.values.pair(a, b).or_else(|| self.presumed_pair(a, b)) {
            return self.values.terms.compare(relation, a, b);
        } else if relation.is_ordering() {
            let total = self.values.is_integer(a) || self.values.is_integer(b);
            let (key, negated) = normal_form(relation, &format!("{a:?}"), &format!("{b:?}"), total);
            (self.values.keyed_test(key), negated)
        } else {
            (self.values.equal(a, b), relation == Relation::Unequal)
        };
        if negated { self.values.terms.not(test) } else { test }
    }

    pub(super) fn unary(&mut self, expr: &mut Expr) -> Value {
        let site = self.site(expr);
        let Expr::Unary(unary) = expr else { return self.opaque_code() };
        let negates = matches!(unary.op, UnOp::Neg(_));
        let (constant, is_literal) = (is_constant(&unary.expr), matches!(bare(&unary.expr), Expr::Lit(_)));
        let value = self.unmutated(is_literal, |this| this.expr(&mut unary.expr));
        let result = match (unary.op, &value) {
            (UnOp::Deref(_), Value::Scalar(_) | Value::List { .. } | Value::Optional(..) | Value::Tuple(_)) => {
                value.clone()
            }
            (UnOp::Deref(_), _) if self.is_unsafe => self.values.fresh(),
            (UnOp::Not(_), Value::Scalar(term)) => Value::Scalar(self.values.terms.not(*term)),
            (UnOp::Not(_), _) if self.values.is_integer(&value) => self.values.recipe(Recipe::Not(value.clone())),
            (UnOp::Neg(_), Value::Scalar(term)) if is_literal => {
                let zero = self.values.terms.number(self.values.terms.sort(*term), 0);
                Value::Scalar(self.values.terms.binary(Op::Sub, zero, *term))
            }
            (UnOp::Neg(_), Value::Scalar(_) | Value::Untyped(_)) => {
                if !constant {
                    let operand = &unary.expr;
                    *unary.expr = Expr::Verbatim(quote!(__logicov::negatable(#operand).0));
                }
                let zero = self.values.recipe(Recipe::Literal(0));
                self.calculate(Op::Sub, &zero, &value, constant)
            }
            (op, _) => self.derived(format!("{}{value:?}", op.to_token_stream()), None),
        };
        match site {
            Some(site) if negates && !is_literal => self.mutate_negation(&site, expr, &value, result),
            _ => result,
        }
    }

    /// Lowers the left side of `place = value`.
    pub(super) fn assign(&mut self, place: &mut Expr, value: Value) -> Value {
        if matches!(bare(place), Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_) | Expr::Call(_)) {
            self.has_effect(Force::Never);
            self.forget_all_mutable();
        } else if !matches!(place, Expr::Infer(_)) {
            self.expr(place);
            self.store(place, value);
        }
        self.values.fresh()
    }

    pub(super) fn store(&mut self, place: &mut Expr, value: Value) {
        self.has_effect(Force::Never);
        let Some(binding) = self.scope.variable(place) else { return self.forget_root(place) };
        let reached = self.reached();
        let binding = &mut self.scope.bindings[binding];
        (binding.value, binding.literal) = (self.values.choose(reached, &value, &binding.value), None);
    }
}
