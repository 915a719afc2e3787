//! Branches, loops, closures and jumps.

use logicov_core::criteria::MAX_TESTS;
use logicov_core::logic::{Next, PointKind};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Arm, Expr, ExprClosure, ExprMatch, Pat};

use super::expr::Position;
use super::flow::index;
use super::pattern::{alternatives, without_bindings};
use super::value::Value;
use super::{Lowerer, bare, limits, macros, render, tap};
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
        let Expr::If(syn::ExprIf { if_token, cond, then_branch, else_branch, .. }) = expr else {
            return self.opaque_code();
        };
        let fork = self.fork(|| quote!(#if_token #cond));
        let (decided, (then, then_is_fatal)) = self.scoped(|this| {
            let decided = this.decision(cond, "if");
            this.arrive(fork, decided.index);
            let then = this.outcome(decided.value, |this| {
                let at = fork.map(|_| then_branch.to_token_stream());
                let (value, mark) = this.along(fork, "true", &at, true, |this| this.block(then_branch, position));
                tap::start_with(then_branch, mark);
                value
            });
            (decided, then)
        });
        let (skipped, has_code) = (self.values.terms.not(decided.value), else_branch.is_some());
        let at = fork.map(|_| {
            else_branch.as_ref().map_or(if_token.to_token_stream(), |(_, otherwise)| otherwise.to_token_stream())
        });
        let (otherwise, else_is_fatal) = self.outcome(skipped, |this| {
            let (value, mark) = this.along(fork, "false", &at, has_code, |this| {
                else_branch.as_mut().map(|(_, otherwise)| this.expr_at(otherwise, position))
            });
            match else_branch {
                Some((_, otherwise)) => tap::prepend(otherwise, mark),
                None => *else_branch = fork.map(|_| (Default::default(), Box::new(tap::block(mark)))),
            }
            value.unwrap_or_else(|| this.values.fresh())
        });
        self.mark_fatal(decided.index, then_is_fatal || else_is_fatal);
        tap::prepend(expr, decided.front);
        self.values.choose(decided.value, &then, &otherwise)
    }

    pub(super) fn mark_fatal(&mut self, decision: Option<usize>, fatal: bool) {
        if let Some(index) = decision {
            self.decisions[index].fatal |= fatal;
        }
    }

    pub(super) fn match_arms(&mut self, expr: &mut ExprMatch, position: Position) -> Value {
        self.arms += expr.arms.len();
        if self.arms > MAX_TESTS {
            self.error.get_or_insert_with(|| limits::too_many_arms(expr.match_token.span));
            return self.values.fresh();
        }
        let fork =
            self.fork(|| [expr.match_token.to_token_stream(), expr.expr.to_token_stream()].into_iter().collect());
        let (value, borrows) = self.scrutinee(&mut expr.expr);
        self.arrive(fork, None);
        let mut untaken = Term::TRUE;
        let mut results = Vec::new();
        let mut arms = std::mem::take(&mut expr.arms).into_iter().peekable();
        while let Some(mut arm) = arms.next() {
            let compiled = self.compiled_if(&arm.attrs);
            let constants = self.constants.len();
            let offered = compiled.map_or(untaken, |compiled| self.values.terms.and(untaken, compiled));
            let is_last = arms.peek().is_none() && compiled.is_none();
            let (taken, result) = self
                .scoped(|this| this.arm(&mut arm, &mut expr.arms, (&value, borrows, fork), offered, is_last, position));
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
        (value, borrows, fork): (&Value, bool, Option<usize>),
        offered: Term,
        is_last: bool,
        position: Position,
    ) -> (Term, Value) {
        let head = fork.map(|_| arm.pat.to_token_stream()).unwrap_or_default();
        let (pattern, guard) = match &mut arm.pat {
            Pat::Guard(guarded) => (&*guarded.pat, Some(&mut *guarded.guard)),
            pattern => (&*pattern, None),
        };
        let alternatives = alternatives(pattern);
        let tests = alternatives
            .iter()
            .map(|alternative| self.scoped(|this| this.matches(alternative, value, false)))
            .collect::<Vec<_>>();
        let matches = self.matches(pattern, value, borrows);
        // A `match` is exhaustive, which the solver cannot see for a type that it does not know.
        let mut taken = if is_last && guard.is_none() { offered } else { self.values.terms.and(offered, matches) };
        let (mut decision, is_guarded) = (None, guard.is_some());
        if let Some(guard) = guard {
            let (decided, _) = self.aside(true, |this| this.branch(taken, |this| this.decision(guard, "guard")));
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
            let (value, mark) =
                this.along(fork, &render(head.clone()), &head, true, |this| this.expr_at(&mut arm.body, position));
            tap::prepend(&mut arm.body, mark);
            value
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

    pub(super) fn closure(&mut self, closure: &mut ExprClosure) -> Value {
        if closure.asyncness.is_some() || closure.constness.is_some() {
            return self.opaque_code();
        }
        let borrows = self.scope.lends_mutably;
        let outer = (std::mem::replace(&mut self.flow.in_closure, true), self.flow.jumps);
        self.repeated(Term::FALSE, |this| {
            for pattern in &closure.inputs {
                let unknown = this.values.fresh();
                this.declare(pattern, &unknown, borrows);
            }
            let mark =
                if this.traces() { this.basic_block(closure.body.to_token_stream()) } else { TokenStream::new() };
            this.aside(true, |this| this.expr(&mut closure.body));
            tap::prepend(&mut closure.body, mark);
            (this.flow.in_closure, this.flow.jumps) = outer;
        });
        let (subject, watch) = (&self.function.subject, syn::Ident::new("__watch", proc_macro2::Span::mixed_site()));
        let start = if self.function.watches {
            quote!(let #watch = #subject.watch_closure();)
        } else {
            quote!(__logicov::tick();)
        };
        tap::prepend(&mut closure.body, start);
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
            Expr::Return(_) if !self.flow.in_closure => self.connect(Next::Exit),
            Expr::Try(_) => return self.question_mark(expr),
            _ => {}
        }
        match expr {
            Expr::Break(jump) => self.follow_jump(jump.label.as_ref(), false),
            Expr::Continue(jump) => self.follow_jump(jump.label.as_ref(), true),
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
        let (leaves, fork) = (self.values.terms.not(passes), self.fork(|| tokens.clone()));
        self.arrive(fork, None);
        let (goes_on, _) = self.branch(passes, |this| this.edge(fork, "goes on", &tokens, false));
        let others = std::mem::take(&mut self.routes.open);
        let ((point, returns), _) = self.branch(leaves, |this| {
            let point = (!this.flow.in_closure).then(|| index(this.exit_point(tokens.clone())));
            let returns = this.edge(fork, "returns", &tokens, false);
            this.leave(&residual);
            (point, returns)
        });
        self.routes.open = others;
        if let Some(point) = point {
            **operand = Expr::Verbatim(quote!(__logicov::may_exit(#point, #operand)));
        }
        if let Some(returns) = returns {
            **operand = Expr::Verbatim(quote!(__logicov::may_pass(#returns, #operand)));
        }
        if let Some(goes_on) = goes_on {
            *expr = Expr::Verbatim(quote!(__logicov::pass_instead(#goes_on, #expr)));
        }
        if !self.flow.in_closure {
            *expr = Expr::Verbatim(quote!(__logicov::stay(#expr)));
        }
        content
    }
}
