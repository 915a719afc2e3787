//! Loops and labelled blocks.

use logicov_core::logic::{PointKind, Repeats};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Block, Expr, ExprForLoop, ExprWhile, Label};

use super::{Position, Walk, block, graph};
use crate::instrument::record::sites::{Host, Site, extent, inside};
use crate::instrument::{Code, flow};
use crate::lower::decision::decision;
use crate::solve::{LoopFacts, Term};
use crate::symbolic::amounts::{self, Amount, Excess};
use crate::symbolic::{Value, arithmetic, patterns};
use crate::tokens::render;

/// The head of a loop.
struct Head {
    /// Its tokens up to the body.
    tokens: TokenStream,
    fork: Option<usize>,
}

/// Lowers a loop, or a block with a label.
pub(super) fn repetition(walk: &mut Walk, expr: &mut Expr) -> Value {
    let (before, reached) = (walk.eval.path().jumps(), walk.eval.reached());
    let tokens = match &*expr {
        Expr::While(ExprWhile { while_token, cond, .. }) => quote!(#while_token #cond),
        Expr::ForLoop(ExprForLoop { for_token, pat, in_token, expr, .. }) => quote!(#for_token #pat #in_token #expr),
        Expr::Loop(inner) => inner.loop_token.to_token_stream(),
        _ => TokenStream::new(),
    };
    if !tokens.is_empty() {
        walk.loops = walk.eval.terms().or(walk.loops, reached);
    }
    let head = Head { fork: if tokens.is_empty() { None } else { graph::fork(walk, || tokens.clone()) }, tokens };
    let start = head.fork.map(|_| walk.point(PointKind::Flow, head.tokens.clone(), None, Term::TRUE));
    let (mut skipped, mut count, mut beyond, mut front) = (Term::FALSE, None, Vec::new(), Code::default());
    match expr {
        Expr::While(_) => skipped = while_loop(walk, expr, &head),
        Expr::ForLoop(inner) => {
            let mut excesses = Vec::new();
            count = head.fork.and_then(|_| amounts::length(&mut walk.eval, &inner.expr, &mut excesses));
            for Excess { code, number, holds } in excesses {
                let text = format!("{} is {number}", render(code.clone()));
                let point = walk.point(PointKind::Flow, code.clone(), Some(text), holds);
                front = front.then(flow::pass_if_equal(point, &code, number));
                beyond.push(point);
            }
            let terms = walk.eval.terms();
            skipped = count.map_or(terms.likely(), |count| terms.within(count.term(), 0, 0));
            for_loop(walk, inner, &head);
        }
        Expr::Loop(syn::ExprLoop { label, body, .. }) | Expr::Block(syn::ExprBlock { label, block: body, .. }) => {
            walk.model.graph().arrive(head.fork, None);
            walk.repeated(Term::FALSE, |walk| drop(iteration(walk, &head, "entered", label.as_ref(), body)));
        }
        _ => {}
    }
    let after = walk.eval.path().jumps();
    let never_ends = matches!(expr, Expr::Loop(_)) && after.breaks == before.breaks;
    if let (Some(fork), Some(start)) = (head.fork, start) {
        let (terms, may_leave) = (walk.eval.terms(), after.all != before.all);
        let bounds =
            count.and_then(Amount::bounds).map(|(least, most)| (if may_leave { least.min(1) } else { least }, most));
        let count = count.map(Amount::term);
        let once = count.map_or(Term::TRUE, |count| terms.within(count, 1, 1));
        let facts = LoopFacts { reached, skipped: terms.and(reached, skipped), once, count, may_leave };
        walk.model.add_loop(fork, Repeats { start, bounds, beyond }, facts);
        front.then(flow::pass(Some(start))).put_before(expr);
    }
    if never_ends {
        walk.eval.path().jump(false);
        return Value::Never;
    }
    walk.eval.fresh()
}

/// Lowers the `body` of a loop, into which leads the edge with this name.
fn iteration(walk: &mut Walk, head: &Head, edge: &str, label: Option<&Label>, body: &mut Block) -> Value {
    let edge = graph::edge(walk, head.fork, edge, &head.tokens, true);
    walk.model.graph().enter_breakable(label, head.fork);
    let value = block::block(walk, body, Position::Inner);
    walk.model.graph().exit_breakable();
    flow::iteration(body, walk.probe.tick(), edge);
    value
}

/// Returns the condition under which the body is skipped.
fn while_loop(walk: &mut Walk, expr: &mut Expr, head: &Head) -> Term {
    let Expr::While(ExprWhile { label, while_token, cond, body, .. }) = expr else { return Term::FALSE };
    let host = || Host::While { keyword: extent(while_token), body: inside(body) };
    walk.probe.note(walk.probe.ask(|| Site::Host { condition_end: extent(cond).end, host: host() }));
    let first = if head.fork.is_some() { walk.eval.terms().likely() } else { Term::FALSE };
    let (mut front, mut skipped) = (Code::default(), Term::FALSE);
    walk.repeated(first, |walk| {
        let decided = walk.aside(true, |walk| decision(walk, cond, "while"));
        walk.model.graph().arrive(head.fork, decided.index);
        let (_, fatal) = walk.outcome(decided.value, |walk| iteration(walk, head, "true", label.as_ref(), body));
        walk.model.mark_fatal(decided.index, fatal);
        (front, skipped) = (decided.front, walk.eval.terms().and_not(first, decided.value));
    });
    flow::while_loop(expr, front, graph::edge(walk, head.fork, "false", &head.tokens, false));
    skipped
}

fn for_loop(walk: &mut Walk, expr: &mut ExprForLoop, head: &Head) {
    let (items, borrows) = walk.scrutinee(&mut expr.expr);
    walk.model.graph().arrive(head.fork, None);
    walk.repeated(Term::FALSE, |walk| {
        let item = arithmetic::item_of(&mut walk.eval, &items);
        patterns::declare(&mut walk.eval, &expr.pat, &item, borrows);
        iteration(walk, head, "next", expr.label.as_ref(), &mut expr.body);
    });
    if let Some(end) = graph::edge(walk, head.fork, "done", &head.tokens, false) {
        flow::until(&mut expr.expr, end);
    }
}
