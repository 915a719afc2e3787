//! Branches, closures, results and jumps.

use logicov_core::criteria::MAX_TESTS;
use logicov_core::logic::{Construct, Next, PointKind, RangeSite};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Arm, Expr, ExprClosure, ExprMatch, Pat};

use super::{Position, Surroundings, Walk, block, graph, knowledge, mutate};
use crate::instrument::flow;
use crate::instrument::order::{self, PatternEnd};
use crate::instrument::record::sites::{self, Extent, Site, extent};
use crate::lower::decision::{connective, decision};
use crate::lower::ranges;
use crate::solve::Term;
use crate::symbolic::{Value, patterns};
use crate::tokens::patterns::{alternatives, without_bindings};
use crate::tokens::{forms, leaves, render, too_many_arms};

/// Lowers a result that is no branch: a decision if it is `bool`, and an exit of the function.
pub(super) fn returned(walk: &mut Walk, expr: &mut Expr) -> Value {
    let tokens = expr.to_token_stream();
    let diverges = forms::diverges(expr) || matches!(expr, Expr::Loop(_));
    let is_decision = walk.around.returns_bool && !diverges && !matches!(expr, Expr::Lit(_));
    if walk.around.in_closure {
        // The result of a nested function is no exit of the routine.
        return if is_decision { Value::Scalar(decision(walk, expr, Construct::Value).value) } else { walk.expr(expr) };
    }
    // For a lone clause, negating the result is a mutant that the clause has already.
    let site = mutate::site(walk, expr).filter(|_| !is_decision || connective::has_connective(&walk.eval, expr));
    let mut value = if is_decision {
        let decided = decision(walk, expr, Construct::Result);
        walk.model.mark_returned(decided.index);
        Value::Scalar(decided.value)
    } else {
        walk.expr(expr)
    };
    if value != Value::Never {
        if let Some(site) = site {
            value = mutate::result(walk, &site, expr, value);
        }
        exit(walk, tokens, expr);
        walk.leave(&value);
    }
    Value::Never
}

/// Adds the exit that the lowered `expr` is, which had these `tokens`.
fn exit(walk: &mut Walk, tokens: TokenStream, expr: &mut Expr) {
    let own = walk.probe.ask(|| {
        let mut inner = leaves(tokens.clone()).skip(1).map(|token| token.to_string());
        (extent(&tokens), inner.any(|word| word == "?" || word == "return"))
    });
    let point = walk.point(PointKind::Exit, tokens, None, Term::TRUE);
    walk.probe.note(own.map(|(extent, may_leave)| Site::Exit { point, extent, may_leave }));
    flow::exit(point).put_before(expr);
}

pub(super) fn if_else(walk: &mut Walk, expr: &mut Expr, position: Position) -> Value {
    let Expr::If(inner) = expr else { return walk.opaque_code() };
    walk.probe.note(walk.probe.ask(|| Site::of_if(inner)));
    let syn::ExprIf { if_token, cond, then_branch, else_branch, .. } = inner;
    let fork = graph::fork(walk, || quote!(#if_token #cond));
    let (decided, (then, then_is_fatal)) = walk.scoped(|walk| {
        let decided = decision(walk, cond, Construct::If);
        walk.model.graph().arrive(fork, decided.index);
        let then = walk.outcome(decided.value, |walk| {
            let at = fork.map(|_| then_branch.to_token_stream());
            let (value, edge) =
                graph::along(walk, fork, ("true", &at), true, |walk| block::block(walk, then_branch, position));
            flow::pass(edge).put_first(then_branch);
            value
        });
        (decided, then)
    });
    let (skipped, has_code) = (walk.eval.terms().not(decided.value), else_branch.is_some());
    let at = fork
        .map(|_| else_branch.as_ref().map_or(if_token.to_token_stream(), |(_, otherwise)| otherwise.to_token_stream()));
    let (otherwise, else_is_fatal) = walk.outcome(skipped, |walk| {
        let (value, edge) = graph::along(walk, fork, ("false", &at), has_code, |walk| {
            else_branch.as_mut().map(|(_, otherwise)| walk.expr_at(otherwise, position))
        });
        flow::otherwise(else_branch, edge);
        value.unwrap_or_else(|| walk.eval.fresh())
    });
    walk.model.mark_fatal(decided.index, then_is_fatal || else_is_fatal);
    decided.front.put_before(expr);
    walk.eval.values().choose(decided.value, &then, &otherwise)
}

/// What the arms of one `match` share.
struct Scrutinee {
    value: Value,
    /// Whether its parts may be `&mut`.
    borrows: bool,
    fork: Option<usize>,
    position: Position,
    /// Where the `match` stands, if it is to be recorded.
    within: Option<Extent>,
    /// Control gets to the first arm.
    reached: Term,
    /// The ends of the ranges in the arms so far, each with the attributes of its arm.
    ends: Vec<(Vec<syn::Attribute>, PatternEnd)>,
}

pub(super) fn match_arms(walk: &mut Walk, expr: &mut Expr, position: Position) -> Value {
    let Expr::Match(ExprMatch { match_token, expr: tested, brace_token, arms: lowered, .. }) = expr else {
        return walk.opaque_code();
    };
    walk.arms += lowered.len();
    if walk.arms > MAX_TESTS {
        walk.model.refuse(too_many_arms(match_token.span));
        return walk.eval.fresh();
    }
    let fork = graph::fork(walk, || quote!(#match_token #tested));
    let tap = walk.tap(tested);
    let within = walk.probe.ask(|| extent(match_token).start..brace_token.span.join().byte_range().end);
    walk.probe.note(
        within
            .clone()
            .map(|extent| Site::Match { extent, scrutinee: tap.scrutinee(tested, lowered.iter().map(|arm| &arm.pat)) }),
    );
    let (value, borrows) = walk.scrutinee(tested);
    walk.model.graph().arrive(fork, None);
    let reached = walk.eval.reached();
    let mut scrutinee = Scrutinee { value, borrows, fork, position, within, reached, ends: Vec::new() };
    let (mut untaken, mut results) = (Term::TRUE, Vec::new());
    let mut arms = std::mem::take(lowered).into_iter().peekable();
    while let Some(mut own) = arms.next() {
        let (compiled, mark) = (walk.eval.compiled_if(&own.attrs), walk.eval.scope().mark());
        let offered = compiled.map_or(untaken, |compiled| walk.eval.terms().and(untaken, compiled));
        let is_last = arms.peek().is_none() && compiled.is_none();
        let (taken, result) = walk.scoped(|walk| arm(walk, &mut own, lowered, &mut scrutinee, offered, is_last));
        if compiled.is_some() {
            walk.eval.scope_mut().take_constants(mark);
        }
        untaken = walk.eval.terms().and_not(untaken, taken);
        results.push((taken, result));
        lowered.push(Arm { comma: Some(Default::default()), ..own });
    }
    order::arms(&scrutinee.ends, tested, &tap).put_before(expr);
    results
        .into_iter()
        .rev()
        .fold(Value::Never, |rest, (taken, result)| walk.eval.values().choose(taken, &result, &rest))
}

/// Lowers an arm that is tried where `offered` holds, after the `lowered` ones. Returns when it is taken, and its value.
fn arm(
    walk: &mut Walk,
    arm: &mut Arm,
    lowered: &mut Vec<Arm>,
    &mut Scrutinee { ref value, borrows, fork, position, ref within, reached, ref mut ends }: &mut Scrutinee,
    offered: Term,
    is_last: bool,
) -> (Term, Value) {
    let head = fork.map(|_| arm.pat.to_token_stream()).unwrap_or_default();
    let site = within.clone().map(|within| {
        walk.probe.note(Site::of_guard(arm, &within));
        let (body, guard) = (extent(&arm.body), if let Pat::Guard(own) = &arm.pat { Some(&own.guard) } else { None });
        let has_let = |guard: &&Expr| guard.to_token_stream().into_iter().any(|token| token.to_string() == "let");
        (within, guard.map(|own| &**own).filter(|own| !has_let(own)).map(|guard| extent(guard)), body)
    });
    let (pattern, guard) = match &mut arm.pat {
        Pat::Guard(guarded) => (&*guarded.pat, Some(&mut *guarded.guard)),
        pattern => (&*pattern, None),
    };
    let alternatives = alternatives(pattern);
    let tests: Vec<_> = alternatives.iter().map(|own| patterns::test(&mut walk.eval, own, value)).collect();
    let matches = patterns::matches(&mut walk.eval, pattern, value, borrows);
    // A `match` is exhaustive, which the solver cannot see for a type that it does not know.
    let mut taken = if is_last && guard.is_none() { offered } else { walk.eval.terms().and(offered, matches) };
    let (mut index, is_guarded) = (None, guard.is_some());
    if let Some(guard) = guard {
        let (decided, _) = walk.aside(true, |walk| walk.branch(taken, |walk| decision(walk, guard, Construct::Guard)));
        (taken, index) = (walk.eval.terms().and(taken, decided.value), decided.index);
    }
    let mut points = Vec::new();
    let (result, fatal) = walk.outcome(taken, |walk| {
        let mut unmatched = Term::TRUE;
        for (alternative, &test) in alternatives.iter().zip(&tests) {
            let chosen = if tests.len() == 1 { Term::TRUE } else { walk.eval.terms().and(unmatched, test) };
            points.push(walk.point(PointKind::Arm, alternative.to_token_stream(), None, chosen));
            let own = ranges::in_pattern(walk, RangeSite::Arm(points[points.len() - 1]), alternative, value, reached);
            ends.extend(own.into_iter().map(|end| (arm.attrs.clone(), end)));
            // Where the guard fails, the next alternative is tried.
            unmatched = if is_guarded { unmatched } else { walk.eval.terms().and_not(unmatched, test) };
        }
        let (label, derefs) = (render(head.clone()), knowledge::derefs(walk, &arm.body));
        let (value, edge) =
            graph::along(walk, fork, (&label, &head), true, |walk| walk.expr_at(&mut arm.body, position));
        flow::pass(edge).then(derefs).put_before(&mut arm.body);
        value
    });
    walk.model.mark_fatal(index, fatal);
    let unbound: Vec<_> = alternatives.iter().map(|own| without_bindings(own, walk.eval.lone_names())).collect();
    walk.probe.note(site.map(|(within, guard, body)| Site::Arm {
        within,
        first: points[0],
        alternatives: sites::patterns(&arm.attrs, &unbound),
        guard,
        body,
    }));
    flow::arm(arm, lowered, points[0], &unbound);
    (taken, result)
}

/// Walks `code` that something else runs, at any time and any number of times, and that `return` and `?` leave.
pub(super) fn deferred(walk: &mut Walk, returns_bool: bool, code: impl FnOnce(&mut Walk)) {
    let (jumps, closure) = (walk.eval.path().jumps(), Some(walk.eval.scope().mark()));
    let inside = Surroundings { in_closure: true, closure, returns_bool, ..walk.around };
    walk.repeated(Term::FALSE, |walk| {
        walk.within(inside, |walk| walk.aside(true, code));
        walk.eval.path().contain_jumps(jumps);
    });
}

pub(super) fn closure(walk: &mut Walk, closure: &mut ExprClosure) -> Value {
    if closure.constness.is_some() {
        return walk.opaque_code();
    }
    let borrows = walk.eval.scope().lends();
    deferred(walk, false, |walk| {
        for pattern in &closure.inputs {
            let unknown = walk.eval.fresh();
            patterns::declare(&mut walk.eval, pattern, &unknown, borrows);
        }
        let (start, derefs) = (graph::basic_block(walk, &closure.body), knowledge::derefs(walk, &closure.body));
        walk.expr(&mut closure.body);
        flow::pass(start).then(derefs).put_before(&mut closure.body);
    });
    if closure.asyncness.is_none() {
        walk.probe.tick().put_before(&mut closure.body);
    }
    walk.eval.fresh()
}

pub(super) fn async_block(walk: &mut Walk, expr: &mut Expr) -> Value {
    let Expr::Async(syn::ExprAsync { block: body, .. }) = expr else { return walk.opaque_code() };
    deferred(walk, false, |walk| {
        let start = graph::basic_block(walk, body);
        block::block(walk, body, Position::Inner);
        flow::pass(start).put_first(body);
    });
    walk.eval.fresh()
}

/// Lowers `return`, `break` or `continue`.
pub(super) fn jump(walk: &mut Walk, expr: &mut Expr) -> Value {
    let leaves = !walk.around.in_closure;
    match expr {
        Expr::Return(syn::ExprReturn { expr: Some(value), .. }) if leaves || walk.around.returns_bool => {
            drop(walk.expr_at(value, Position::Result))
        }
        Expr::Return(syn::ExprReturn { expr: Some(value), .. })
        | Expr::Break(syn::ExprBreak { expr: Some(value), .. }) => drop(walk.expr(value)),
        Expr::Return(_) if leaves => {
            exit(walk, expr.to_token_stream(), expr);
            walk.model.graph().connect(Next::Exit);
        }
        _ => {}
    }
    match expr {
        Expr::Break(jump) => {
            walk.breaks.push(jump.label.as_ref().map(|label| label.ident.to_string()));
            walk.model.graph().follow_jump(jump.label.as_ref(), false);
        }
        Expr::Continue(jump) => walk.model.graph().follow_jump(jump.label.as_ref(), true),
        _ => {}
    }
    walk.eval.path().jump();
    Value::Never
}

pub(super) fn question_mark(walk: &mut Walk, expr: &mut Expr) -> Value {
    let tokens = expr.to_token_stream();
    let Expr::Try(syn::ExprTry { expr: operand, .. }) = expr else { return walk.opaque_code() };
    let own = walk.probe.ask(|| extent(operand));
    let (passes, content, residual) = match walk.expr(operand) {
        Value::Optional(is_some, content) => (is_some, (*content).clone(), Value::none()),
        _ => (walk.eval.terms().likely(), walk.eval.fresh(), walk.eval.fresh()),
    };
    let (leaves, fork) = (walk.eval.terms().not(passes), graph::fork(walk, || tokens.clone()));
    walk.model.graph().arrive(fork, None);
    let (goes_on, _) = walk.branch(passes, |walk| graph::edge(walk, fork, "goes on", &tokens, false));
    let others = walk.model.graph().take_open();
    let ((exit, returns), _) = walk.branch(leaves, |walk| {
        let exit = (!walk.around.in_closure).then(|| walk.point(PointKind::Exit, tokens.clone(), None, Term::TRUE));
        let returns = graph::edge(walk, fork, "returns", &tokens, false);
        walk.leave(&residual);
        (exit, returns)
    });
    walk.model.graph().take_open();
    walk.model.graph().join(others);
    walk.probe.note(exit.zip(own).map(|(point, operand)| Site::Question { point, operand }));
    flow::question_mark(expr, exit, goes_on.zip(returns).map(Into::into));
    content
}
