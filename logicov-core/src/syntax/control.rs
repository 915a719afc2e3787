//! Branches, loops, closures and jumps.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Arm, Expr, ExprClosure, ExprMatch, Pat};

use super::expr::Position;
use super::flow::index;
use super::pattern::{alternatives, without_bindings};
use super::value::Value;
use super::{Lowerer, bare, macros, render, tap};
use crate::logic::{Force, PointKind};
use crate::solve::Term;

impl Lowerer<'_> {
    /// Whether `expr` visibly never gives a value.
    pub(super) fn diverges(expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => true,
            Expr::Macro(call) => macros::is_panic(&call.mac),
            Expr::Block(syn::ExprBlock { label: None, block, .. }) => {
                block.stmts.iter().any(|statement| match statement {
                    syn::Stmt::Expr(expr, _) => Self::diverges(expr),
                    syn::Stmt::Macro(call) => macros::is_panic(&call.mac),
                    _ => false,
                })
            }
            _ => false,
        }
    }

    pub(super) fn exit_point(&mut self, tokens: TokenStream) -> usize {
        self.point(PointKind::Exit, tokens.clone(), render(tokens), Term::TRUE)
    }

    pub(super) fn if_else(&mut self, expr: &mut Expr, position: Position) -> Value {
        let Expr::If(branch) = expr else { return self.opaque_code() };
        let (decided, (then, then_is_fatal)) = self.scoped(|this| {
            let decided = this.decision(&mut branch.cond, "if");
            let then = this.outcome(decided.value, |this| this.block(&mut branch.then_branch, position));
            (decided, then)
        });
        let skipped = self.values.terms.not(decided.value);
        let (otherwise, else_is_fatal) = match &mut branch.else_branch {
            Some((_, otherwise)) => self.outcome(skipped, |this| this.expr_at(otherwise, position)),
            None => (self.values.fresh(), false),
        };
        self.mark_fatal(decided.index, then_is_fatal || else_is_fatal);
        tap::prepend(expr, decided.front);
        self.values.choose(decided.value, &then, &otherwise)
    }

    pub(super) fn mark_fatal(&mut self, decision: Option<usize>, fatal: bool) {
        decision.into_iter().for_each(|index| self.decisions[index].fatal |= fatal);
    }

    pub(super) fn match_arms(&mut self, expr: &mut ExprMatch, position: Position) -> Value {
        let (value, borrows) = self.scrutinee(&mut expr.expr);
        let mut untaken = Term::TRUE;
        let mut results = Vec::new();
        let mut arms = std::mem::take(&mut expr.arms).into_iter().peekable();
        while let Some(mut arm) = arms.next() {
            let compiled = self.compiled_if(&arm.attrs);
            let constants = self.constants.len();
            let offered = compiled.map_or(untaken, |compiled| self.values.terms.and(untaken, compiled));
            let is_last = arms.peek().is_none() && compiled.is_none();
            let (taken, result) =
                self.scoped(|this| this.arm(&mut arm, &mut expr.arms, (&value, borrows), offered, is_last, position));
            if compiled.is_some() {
                self.constants.truncate(constants);
            }
            untaken = self.values.terms.and_not(untaken, taken);
            results.push((taken, result));
            arm.comma = Some(Default::default());
            expr.arms.push(arm);
        }
        results.into_iter().rev().fold(Value::Never, |rest, (taken, result)| self.values.choose(taken, &result, &rest))
    }

    /// Lowers an arm that is tried where `offered` holds. Returns when it is taken, and its value.
    /// Arms that only tell the probe which alternative matches are added to `lowered`.
    fn arm(
        &mut self,
        arm: &mut Arm,
        lowered: &mut Vec<Arm>,
        (value, borrows): (&Value, bool),
        offered: Term,
        is_last: bool,
        position: Position,
    ) -> (Term, Value) {
        let (pattern, guard) = match &mut arm.pat {
            Pat::Guard(guarded) => (&*guarded.pat, Some(&mut *guarded.guard)),
            pattern => (&*pattern, None),
        };
        let alternatives = alternatives(pattern);
        let tests: Vec<Term> = alternatives
            .iter()
            .map(|alternative| self.scoped(|this| this.matches(alternative, value, false)))
            .collect();
        let matches = self.matches(pattern, value, borrows);
        // A `match` is exhaustive, which the solver cannot see for a type that it does not know.
        let mut taken = if is_last && guard.is_none() { offered } else { self.values.terms.and(offered, matches) };
        let (mut decision, is_guarded) = (None, guard.is_some());
        if let Some(guard) = guard {
            let (decided, _) = self.branch(taken, |this| this.decision(guard, "guard"));
            (taken, decision) = (self.values.terms.and(taken, decided.value), decided.index);
        }
        let first = index(self.points.len());
        let (result, fatal) = self.outcome(taken, |this| {
            let mut unmatched = Term::TRUE;
            for (alternative, &test) in alternatives.iter().zip(&tests) {
                let chosen = if tests.len() == 1 { Term::TRUE } else { this.values.terms.and(unmatched, test) };
                this.point(
                    PointKind::Arm,
                    alternative.to_token_stream(),
                    render(alternative.to_token_stream()),
                    chosen,
                );
                // Where the guard fails, the next alternative is tried.
                unmatched = if is_guarded { unmatched } else { this.values.terms.and_not(unmatched, test) };
            }
            this.expr_at(&mut arm.body, position)
        });
        self.mark_fatal(decision, fatal);
        if alternatives.len() == 1 {
            tap::prepend(&mut arm.body, quote!(__logicov::reach(#first);));
            return (taken, result);
        }
        // In reverse, so that the first alternative that matches is the first to be picked.
        for (offset, alternative) in alternatives.iter().enumerate().rev() {
            let (attrs, pattern, offset) = (&arm.attrs, without_bindings(alternative, &self.lone_names), index(offset));
            lowered.push(
                syn::parse_quote!(#(#attrs)* #pattern if __logicov::offer(#first, #offset) => __logicov::never(),),
            );
        }
        tap::prepend(&mut arm.body, quote!(__logicov::take(#first);));
        match &mut arm.pat {
            Pat::Guard(syn::PatGuard { guard, .. }) => {
                **guard = Expr::Verbatim(quote!(__logicov::pick(#first) && #guard))
            }
            _ => tap::prepend(&mut arm.body, quote!(__logicov::pick(#first);)),
        }
        (taken, result)
    }

    /// Walks code that may run any number of times, as one run from a state that is not known.
    fn repeated(&mut self, walk: impl FnOnce(&mut Self)) {
        self.has_effect(Force::Carefully);
        self.forget_all_mutable();
        let (runs, here, jumps) = (self.values.terms.likely(), self.flow.here, self.flow.jumps);
        self.branch(runs, |this| this.scoped(walk));
        self.flow.here = here;
        self.forget_all_mutable();
        if self.flow.jumps != jumps {
            self.opaque_code();
        }
    }

    /// Lowers a loop, or a block with a label.
    pub(super) fn repetition(&mut self, expr: &mut Expr) -> Value {
        let (breaks, mut front) = (self.flow.breaks, TokenStream::new());
        let tick = quote!(__logicov::tick(););
        match expr {
            Expr::While(inner) => self.repeated(|this| {
                let decided = this.decision(&mut inner.cond, "while");
                let (_, fatal) = this.outcome(decided.value, |this| this.block(&mut inner.body, Position::Inner));
                this.mark_fatal(decided.index, fatal);
                tap::start_with(&mut inner.body, tick);
                front = decided.front;
            }),
            Expr::ForLoop(inner) => {
                let (items, borrows) = self.scrutinee(&mut inner.expr);
                self.repeated(|this| {
                    let item = this.item_of(&items);
                    this.declare(&inner.pat, &item, borrows);
                    this.block(&mut inner.body, Position::Inner);
                    tap::start_with(&mut inner.body, tick);
                });
            }
            Expr::Loop(syn::ExprLoop { body, .. }) | Expr::Block(syn::ExprBlock { block: body, .. }) => {
                self.repeated(|this| {
                    this.block(body, Position::Inner);
                    tap::start_with(body, tick);
                })
            }
            _ => {}
        }
        match expr {
            Expr::Loop(_) if self.flow.breaks == breaks => return self.jump(),
            Expr::While(syn::ExprWhile { label, cond, body, .. }) if !front.is_empty() => {
                *expr = tap::block(quote!(#label loop { #front if #cond #body else { break } }));
            }
            _ => {}
        }
        self.values.fresh()
    }

    /// One of the items that a `for` loop gets from `items`.
    fn item_of(&mut self, items: &Value) -> Value {
        match items {
            Value::Range(bounds, inclusive)
                if let Some(sort) = bounds.iter().flatten().find_map(|bound| self.values.sort(bound)) =>
            {
                let item = Value::Scalar(self.values.terms.unknown(sort));
                let inside = self.in_range(&item, bounds, *inclusive);
                self.narrow(inside);
                item
            }
            Value::List { element: Some(sort), .. } => Value::Scalar(self.values.terms.unknown(*sort)),
            _ => self.values.fresh(),
        }
    }

    pub(super) fn closure(&mut self, closure: &mut ExprClosure) -> Value {
        if closure.asyncness.is_some() || closure.constness.is_some() {
            return self.opaque_code();
        }
        let borrows = self.scope.lends_mutably;
        let outer = (std::mem::replace(&mut self.flow.in_closure, true), self.flow.jumps);
        self.repeated(|this| {
            for pattern in &closure.inputs {
                let unknown = this.values.fresh();
                this.declare(pattern, &unknown, borrows);
            }
            this.expr(&mut closure.body);
            (this.flow.in_closure, this.flow.jumps) = outer;
        });
        tap::prepend(&mut closure.body, quote!(__logicov::tick();));
        self.values.fresh()
    }

    /// Lowers `return`, `break`, `continue` or `?`.
    pub(super) fn transfer(&mut self, expr: &mut Expr) -> Value {
        match expr {
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) if !self.flow.in_closure => {
                self.expr_at(value, Position::Result);
            }
            Expr::Return(syn::ExprReturn { expr: Some(value), .. })
            | Expr::Break(syn::ExprBreak { expr: Some(value), .. }) => {
                self.expr(value);
            }
            Expr::Try(_) => return self.question_mark(expr),
            _ => {}
        }
        self.flow.breaks += usize::from(matches!(expr, Expr::Break(_)));
        self.jump()
    }

    fn question_mark(&mut self, expr: &mut Expr) -> Value {
        let tokens = expr.to_token_stream();
        let Expr::Try(syn::ExprTry { expr: operand, .. }) = expr else { return self.opaque_code() };
        let (passes, content, residual) = match self.expr(operand) {
            Value::Optional(is_some, content) => {
                (is_some, (*content).clone(), Value::Optional(Term::FALSE, Value::Never.into()))
            }
            _ => (self.values.terms.likely(), self.values.fresh(), self.values.fresh()),
        };
        let leaves = self.values.terms.not(passes);
        let (point, _) = self.branch(leaves, |this| {
            let point = (!this.flow.in_closure).then(|| index(this.exit_point(tokens)));
            this.leave(&residual);
            point
        });
        if let Some(point) = point {
            **operand = Expr::Verbatim(quote!(__logicov::may_exit(#point, #operand)));
            *expr = Expr::Verbatim(quote!(__logicov::stay(#expr)));
        }
        content
    }
}
