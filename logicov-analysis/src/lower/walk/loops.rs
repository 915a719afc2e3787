//! Loops and labelled blocks.

use logicov_core::logic::{Construct, PointKind, Repeats};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Block, Expr, ExprForLoop, ExprWhile, Label};

use super::{Position, Walk, block, graph, knowledge};
use crate::instrument::record::sites::Site;
use crate::instrument::{Code, calls, flow};
use crate::lower::decision::decision;
use crate::solve::{LoopFacts, Term};
use crate::symbolic::amounts::{self, Amount, Excess};
use crate::symbolic::{Value, arithmetic, patterns};
use crate::tokens::{leaves, render};

/// The head of a loop.
struct Head {
    /// Its tokens up to the body.
    tokens: TokenStream,
    fork: Option<usize>,
}

/// Lowers a loop, or a block with a label.
pub(super) fn repetition(walk: &mut Walk, expr: &mut Expr) -> Value {
    let (before, reached) = (walk.eval.path().jumps(), walk.eval.reached());
    let outer_breaks = std::mem::take(&mut walk.breaks);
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
    let (own, onward): (Vec<_>, Vec<_>) = walk.breaks.drain(..).partition(|target| is_target(expr, target.as_deref()));
    walk.breaks = [outer_breaks, onward].concat();
    let never_ends = matches!(expr, Expr::Loop(_)) && own.is_empty();
    if let (Some(fork), Some(start)) = (head.fork, start) {
        let (terms, may_leave) = (walk.eval.terms(), after != before);
        let bounds =
            count.and_then(Amount::bounds).map(|(least, most)| (if may_leave { least.min(1) } else { least }, most));
        let count = count.map(Amount::term);
        let once = count.map_or(Term::TRUE, |count| terms.within(count, 1, 1));
        let facts = LoopFacts { reached, skipped: terms.and(reached, skipped), once, count, may_leave };
        walk.model.add_loop(fork, Repeats { start, bounds, beyond }, facts);
        front.then(flow::pass(Some(start))).put_before(expr);
    }
    if never_ends {
        walk.eval.path().jump();
        return Value::Never;
    }
    walk.eval.fresh()
}

/// Whether a `break` within `expr`, with this `label`, leaves just that.
fn is_target(expr: &Expr, label: Option<&str>) -> bool {
    let own = match expr {
        Expr::While(ExprWhile { label, .. })
        | Expr::ForLoop(ExprForLoop { label, .. })
        | Expr::Loop(syn::ExprLoop { label, .. })
        | Expr::Block(syn::ExprBlock { label, .. }) => label.as_ref(),
        _ => None,
    };
    label.map_or(!matches!(expr, Expr::Block(_)), |label| own.is_some_and(|own| own.name.ident == label))
}

/// Notes the `break`s that may be in `code`, which is not walked. A macro there may be one that `breaks` by its own rules.
pub(super) fn hidden_breaks(walk: &mut Walk, code: TokenStream, breaks: bool) {
    let words: Vec<_> = leaves(code).map(|token| token.to_string()).collect();
    if breaks || words.iter().any(|word| word == "break") {
        let labels = words.windows(2).filter(|pair| pair[0] == "'").map(|pair| Some(pair[1].clone()));
        walk.breaks.extend(labels.chain([None]));
    }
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
    let Expr::While(inner) = expr else { return Term::FALSE };
    walk.probe.note(walk.probe.ask(|| Site::of_while(inner)));
    let ExprWhile { label, cond, body, .. } = inner;
    let first = if head.fork.is_some() { walk.eval.terms().likely() } else { Term::FALSE };
    let (mut front, mut skipped) = (Code::default(), Term::FALSE);
    walk.repeated(first, |walk| {
        let decided = walk.aside(true, |walk| decision(walk, cond, Construct::While));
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
    if knowledge::stops_mutants(walk) {
        calls::items(&head.tokens, &mut expr.expr);
    }
    if let Some(end) = graph::edge(walk, head.fork, "done", &head.tokens, false) {
        flow::until(&mut expr.expr, end);
    }
}
