//! Expressions in general: the dispatch on their kind, and those that only read a value.

use std::rc::Rc;

use logicov_core::logic::{Force, Op, Relation, Sort};
use quote::ToTokens;
use syn::{Expr, ExprPath, Lit, Member, RangeLimits};

use super::operators::is_constant;
use super::types::{sort_named, sort_of};
use super::value::{Recipe, Value};
use super::{Lowerer, bare, render, tap, text};
use crate::solve::Term;

/// Whether an expression's value is the function's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    Inner,
    Result,
}

/// Whether `name` is written as a constant's is.
pub(super) fn is_constant_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_uppercase()) && !name.contains(|c: char| c.is_lowercase())
}

/// The attributes of an expression of any kind that the probe rewrites.
pub(super) fn attributes(expr: &mut Expr) -> Option<&mut Vec<syn::Attribute>> {
    macro_rules! kinds {
        ($($kind:ident)*) => { match expr { $(Expr::$kind(inner) => Some(&mut inner.attrs),)* _ => None } };
    }
    kinds!(Array Assign Binary Block Break Call Cast Closure Continue Field ForLoop Group If Index Lit Loop Macro Match
        MethodCall Paren Path Range Reference Repeat Return Struct Try Tuple Unary Unsafe While)
}

impl Lowerer<'_> {
    /// Lowers `expr` in place, and returns its value.
    pub(super) fn expr(&mut self, expr: &mut Expr) -> Value {
        self.expr_at(expr, Position::Inner)
    }

    pub(super) fn expr_at(&mut self, expr: &mut Expr, position: Position) -> Value {
        if self.error.is_some() {
            return self.values.fresh();
        } else if attributes(expr).is_some_and(|all| all.iter().any(|attribute| attribute.path().is_ident("cfg"))) {
            return self.opaque_code();
        }
        match expr {
            // rustc ignores a rebuilt `macro_rules!` group, and lints on the user's parentheses
            // once the probe has made them needless. The macro's own have neither fault.
            Expr::Paren(syn::ExprParen { expr: inner, .. }) | Expr::Group(syn::ExprGroup { expr: inner, .. }) => {
                let value = self.expr_at(inner, position);
                let inner = std::mem::replace(inner, Box::new(Expr::PLACEHOLDER));
                *expr = Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token: Default::default(), expr: inner });
                value
            }
            Expr::Block(syn::ExprBlock { label: None, block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.block(block, position)
            }
            Expr::If(_) => self.if_else(expr, position),
            Expr::Match(inner) => self.match_arms(inner, position),
            _ if position == Position::Result => self.returned(expr),
            _ if self.has_connective(expr) => Value::Scalar(self.decision(expr, "decision").value),
            _ => self.operand(expr),
        }
    }

    /// Lowers an expression that is neither a branch nor a decision.
    fn operand(&mut self, expr: &mut Expr) -> Value {
        if let Some(value) = self.mutate_literal(expr) {
            return value;
        }
        match expr {
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Path(path) => self.path(path),
            Expr::Binary(_) => self.binary(expr),
            Expr::Unary(_) => self.unary(expr),
            Expr::Assign(assign) => {
                let value = self.expr(&mut assign.right);
                self.assign(&mut assign.left, value)
            }
            Expr::Reference(syn::ExprReference { mutability: None, expr, .. }) if self.is_promotable(expr) => {
                self.values.fresh()
            }
            Expr::Reference(syn::ExprReference { mutability: None, expr, .. }) => {
                let may_be_static = !matches!(bare(expr), Expr::Field(_) | Expr::Index(_) | Expr::MethodCall(_));
                self.unmutated(may_be_static, |this| this.expr(expr))
            }
            Expr::Reference(syn::ExprReference { expr, .. }) | Expr::RawAddr(syn::ExprRawAddr { expr, .. }) => {
                let value = self.expr(expr);
                self.forget_root(expr);
                self.scope.lends_mutably = true;
                value
            }
            Expr::Cast(cast) => {
                let value = self.unmutated(is_constant(&cast.expr), |this| this.expr(&mut cast.expr));
                match (&value, sort_of(&cast.ty, self.function.types)) {
                    (Value::Scalar(_), Some(sort)) => Value::Scalar(self.values.coerce(&value, sort)),
                    (_, Some(sort)) if matches!(bare(&cast.expr), Expr::Lit(syn::ExprLit { lit: Lit::Int(_), .. })) => {
                        Value::Scalar(self.values.coerce(&value, sort))
                    }
                    (_, sort) => {
                        let key = format!("{value:?} as {}", cast.ty.to_token_stream());
                        self.derived(if sort.is_some() { key } else { self.scope.qualified(key) }, sort)
                    }
                }
            }
            Expr::Field(field) => match (&self.expr(&mut field.base), &field.member) {
                (Value::Tuple(parts), Member::Unnamed(n)) if let Some(part) = parts.get(n.index as usize) => {
                    part.clone()
                }
                (base, member) => self.derived(format!("{base:?}.{}", member.to_token_stream()), None),
            },
            Expr::Index(element) => {
                let (list, index) = (self.expr(&mut element.expr), self.expr(&mut element.index));
                self.element(&list, &index)
            }
            Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
                let conditional = elems.iter_mut().any(|part| attributes(part).is_some_and(|all| !all.is_empty()));
                let parts = elems.iter_mut().map(|part| self.expr(part)).collect();
                if conditional { self.values.fresh() } else { Value::Tuple(parts) }
            }
            Expr::Range(range) => {
                let bounds =
                    [&mut range.start, &mut range.end].map(|bound| bound.as_mut().map(|bound| self.expr(bound)));
                Value::Range(Rc::new(bounds), matches!(range.limits, RangeLimits::Closed(_)))
            }
            Expr::Repeat(repeat) => {
                // An element that is not `Copy` has to stay a constant.
                if !matches!(bare(&repeat.expr), Expr::Path(_)) {
                    self.expr(&mut repeat.expr);
                }
                self.values.fresh()
            }
            Expr::Call(_) | Expr::MethodCall(_) => {
                let site = self.site(expr);
                let value = match expr {
                    Expr::Call(call) => self.call(call),
                    Expr::MethodCall(call) => self.method_call(call),
                    _ => Value::Never,
                };
                match site {
                    Some(site) if self.gives_integer(expr, &value) => self.mutate_call(&site, expr, value),
                    _ => value,
                }
            }
            Expr::Macro(_) => self.macro_call(expr),
            Expr::Closure(closure) => self.closure(closure),
            Expr::While(_) | Expr::ForLoop(_) | Expr::Loop(_) | Expr::Block(_) => self.repetition(expr),
            Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Try(_) => self.transfer(expr),
            Expr::Struct(literal) => {
                let mark = self.scope.reads.len();
                for field in &mut literal.fields {
                    _ = if field.attrs.is_empty() { self.expr(&mut field.expr) } else { self.opaque_code() };
                }
                if let Some(rest) = &mut literal.rest {
                    self.expr(rest);
                }
                self.forget_lent(mark);
                self.values.fresh()
            }
            Expr::Const(_) | Expr::Infer(_) => self.values.fresh(),
            _ => self.opaque_code(),
        }
    }

    /// Whether `&expr` may be `'static` only for as long as the probe leaves `expr` alone.
    fn is_promotable(&self, expr: &Expr) -> bool {
        let is_local = |token| matches!(token, proc_macro2::TokenTree::Ident(name) if self.scope.find(&name).is_some());
        let is_compound =
            matches!(bare(expr), Expr::Array(_) | Expr::Tuple(_) | Expr::Struct(_) | Expr::Binary(_) | Expr::Call(_))
                || self.has_connective(expr);
        let calls = matches!(bare(expr), Expr::Call(call) if render(call.func.to_token_stream()).rsplit("::").next().is_some_and(|name| name.starts_with(char::is_lowercase)));
        is_compound && !calls && !super::text::leaves(expr.to_token_stream()).any(is_local)
    }

    /// Code that is left as it is, and may do anything.
    pub(super) fn opaque_code(&mut self) -> Value {
        self.has_effect(Force::Carefully);
        self.forget_all_mutable();
        self.may_leave();
        self.may_fail();
        let (value, unknown) = (self.values.fresh(), self.values.terms.unknown(Sort::BOOL));
        if !self.flow.in_closure {
            self.flow.result = self.values.choose(unknown, &value, &self.flow.result);
        }
        self.values.fresh()
    }

    /// An unknown that is the same wherever `key` is.
    pub(super) fn derived(&mut self, key: String, sort: Option<Sort>) -> Value {
        let value = self.values.keyed(key);
        sort.map_or(value.clone(), |sort| Value::Scalar(self.values.coerce(&value, sort)))
    }

    pub(super) fn forget_root(&mut self, place: &mut Expr) {
        self.values.epoch += 1;
        if let Some(binding) = self.scope.variable(tap::root(place)) {
            self.forget(binding);
        }
    }

    pub(super) fn literal(&mut self, literal: &Lit) -> Value {
        let (value, sort) = match literal {
            Lit::Bool(value) => (value.value.into(), Some(Sort::BOOL)),
            Lit::Byte(byte) => (byte.value().into(), sort_named("u8")),
            Lit::Char(char) => (char.value().into(), sort_named("char")),
            Lit::Int(int)
                if !int.suffix().starts_with('f')
                    && let Ok(value) =
                        int.base10_parse().or_else(|_| int.base10_parse::<i128>().map(|value| value as u128)) =>
            {
                (value, sort_named(int.suffix()))
            }
            other => {
                let Value::Untyped(id) = self.values.lasting(other.to_token_stream().to_string()) else {
                    return Value::Never;
                };
                return Value::Foreign { id, float: matches!(other, Lit::Float(_) | Lit::Int(_)) };
            }
        };
        match sort {
            Some(sort) => Value::Scalar(self.values.terms.number(sort, value)),
            // In a pattern, the sign is part of the literal.
            None if matches!(literal, Lit::Int(int) if int.base10_digits().starts_with('-')) => {
                let [zero, size] = [0, value.wrapping_neg()].map(|part| self.values.recipe(Recipe::Literal(part)));
                self.values.recipe(Recipe::Binary(Op::Sub, zero, size))
            }
            None => self.values.recipe(Recipe::Literal(value)),
        }
    }

    pub(super) fn path(&mut self, path: &ExprPath) -> Value {
        if let Some(index) = path.path.get_ident().and_then(|ident| self.scope.find(ident)) {
            self.scope.reads.push(index);
            // A raw pointer can change a variable behind the borrow checker's back.
            if self.is_unsafe && self.scope.bindings[index].is_mutable() {
                self.forget(index);
            }
            return self.scope.bindings[index].value.clone();
        }
        let names = text::names(&path.path);
        let names = names.iter().map(String::as_str).collect::<Vec<_>>();
        match names[..] {
            ["None"] => return Value::Optional(Term::FALSE, Rc::new(Value::Never)),
            [.., ty, bound @ ("MIN" | "MAX")]
                if ty != "char"
                    && let Some(sort) = sort_named(ty) =>
            {
                return Value::Scalar(
                    self.values.terms.number(sort, if bound == "MIN" { sort.min() } else { sort.max() }),
                );
            }
            // Elsewhere, a constant of a generic type or of a trait may not be nameable on its own.
            [ref owners @ .., name]
                if is_constant_name(name)
                    && !self.is_unsafe
                    && path.qself.is_none()
                    && owners.last().is_none_or(|owner| *owner == "Self" || owner.starts_with(char::is_lowercase)) =>
            {
                self.constants.push(path.clone());
            }
            _ => {}
        }
        if self.is_unsafe || names.len() == 1 && names[0].starts_with(char::is_lowercase) {
            // It may be a `static mut`, or a variable that a macro has declared.
            return self.values.fresh();
        }
        self.values.lasting(self.scope.qualified(render(path.to_token_stream())))
    }

    fn element(&mut self, list: &Value, index: &Value) -> Value {
        let key = format!("{list:?}[{index:?}]");
        let (length, sort) = match list {
            Value::List { length, element, .. } if self.values.is_integer(index) => (*length, *element),
            Value::Tuple(parts) if self.values.is_integer(index) => (
                self.values.terms.number(Sort::USIZE, parts.len() as u128),
                parts.first().and_then(|part| self.values.sort(part)),
            ),
            _ => {
                self.may_fail_as(&key);
                return self.derived(key, None);
            }
        };
        let index = self.values.coerce(index, Sort::USIZE);
        let beyond = self.values.terms.compare(Relation::AtLeast, index, length);
        self.fail_if(beyond);
        match (list, self.values.terms.as_number(index)) {
            (Value::Tuple(parts), Some(index)) if index < parts.len() as u128 => parts[index as usize].clone(),
            _ => self.derived(key, sort),
        }
    }

    /// For each block that a parameter's `inputs` list, the condition that its `value` is in it.
    pub(super) fn blocks(&mut self, value: &Value, source: Option<&Expr>) -> Vec<Term> {
        let blocks = match (value, source.map(bare)) {
            (Value::Scalar(term), None) if self.values.terms.sort(*term) == Sort::BOOL => {
                return vec![*term, self.values.terms.not(*term)];
            }
            (Value::Scalar(_), Some(Expr::Array(list))) => list.elems.iter().collect(),
            (Value::Scalar(_), Some(range @ Expr::Range(_))) => vec![range],
            _ => Vec::new(),
        };
        let inside = |block| match self.constant(block) {
            Value::Range(bounds, inclusive) => self.in_range(value, &bounds, inclusive),
            single => self.values.equal(value, &single),
        };
        blocks.into_iter().map(inside).collect()
    }

    /// The value of a literal, a negated literal, a path, or a range of these. Nothing is lowered.
    pub(super) fn constant(&mut self, expr: &Expr) -> Value {
        match bare(expr) {
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Path(path) => self.path(path),
            Expr::Unary(unary) if matches!((unary.op, bare(&unary.expr)), (syn::UnOp::Neg(_), Expr::Lit(_))) => {
                self.unary(&mut bare(expr).clone())
            }
            Expr::Range(range) => {
                let bounds = [&range.start, &range.end].map(|bound| bound.as_ref().map(|bound| self.constant(bound)));
                Value::Range(Rc::new(bounds), matches!(range.limits, RangeLimits::Closed(_)))
            }
            _ => self.values.fresh(),
        }
    }

    /// The condition that `value` lies between `bounds`.
    pub(super) fn in_range(&mut self, value: &Value, bounds: &[Option<Value>; 2], inclusive: bool) -> Term {
        let relations = [Relation::AtLeast, if inclusive { Relation::AtMost } else { Relation::Less }];
        bounds.iter().zip(relations).fold(Term::TRUE, |all, (bound, relation)| {
            let holds = bound.as_ref().map_or(Term::TRUE, |bound| self.compare(relation, value, bound));
            self.values.terms.and(all, holds)
        })
    }
}
