//! The code that reports points: arms, exits, and the edges of the control-flow graph.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Arm, Block, Expr, ExprWhile, Pat};

use super::tree::{self, Code, number};

/// The statement that reports a point of the graph, if there is one.
pub(crate) fn pass(point: Option<usize>) -> Code {
    let point = point.map(number).into_iter();
    Code(quote!(#(__logicov::pass(#point);)*))
}

/// The statement that reports `point` if the integer `code` is `amount`.
pub(crate) fn pass_if_equal(point: usize, code: &TokenStream, amount: usize) -> Code {
    let (pass, amount) = (pass(Some(point)), number(amount));
    Code(quote!(if __logicov::amounts_to(&(#code), #amount) { #pass }))
}

/// The statement that reports that the exit `point` is begun.
pub(crate) fn exit(point: usize) -> Code {
    let point = number(point);
    Code(quote!(__logicov::exit(#point);))
}

/// Reports the edge into the `else` branch, which is added if there is none.
pub(crate) fn otherwise(branch: &mut Option<(syn::Token![else], Box<Expr>)>, edge: Option<usize>) {
    match branch {
        Some((_, otherwise)) => pass(edge).put_before(otherwise),
        None => *branch = edge.map(|_| (Default::default(), Box::new(tree::block(pass(edge).0)))),
    }
}

/// Makes the `body` of a loop `tick`, and report the edge into it.
pub(crate) fn iteration(body: &mut Block, tick: Code, edge: Option<usize>) {
    tick.then(pass(edge)).put_first(body);
}

/// Makes the loop `expr` run `front` before each test of its condition, and report the edge that ends it.
pub(crate) fn while_loop(expr: &mut Expr, front: Code, end: Option<usize>) {
    if let Expr::While(ExprWhile { label, cond, body, .. }) = expr
        && (!front.is_empty() || end.is_some())
    {
        let end = pass(end);
        *expr = tree::block(quote!(#label loop { #front if #cond #body else { #end break } }));
    }
}

/// Makes the `items` of a `for` loop report the edge `end` when they run out.
pub(crate) fn until(items: &mut Expr, end: usize) {
    let end = number(end);
    *items = Expr::Verbatim(quote!(__logicov::until(#end, #items)));
}

/// Reports by which of its `alternatives` `arm` is entered. They bind nothing, and are the points from `first` on. Arms
/// that only find out which one matches are added to those `before` it.
pub(crate) fn arm(arm: &mut Arm, before: &mut Vec<Arm>, first: usize, alternatives: &[Pat]) {
    let first = number(first);
    if alternatives.len() == 1 {
        return Code(quote!(__logicov::reach(#first);)).put_before(&mut arm.body);
    }
    // In reverse, so that the first alternative that matches is the first to be picked.
    for (offset, pattern) in alternatives.iter().enumerate().rev() {
        let (attrs, offset) = (&arm.attrs, number(offset));
        before.push(syn::parse_quote!(#(#attrs)* #pattern if __logicov::offer(#first, #offset) => __logicov::never(),));
    }
    Code(quote!(__logicov::take(#first);)).put_before(&mut arm.body);
    match &mut arm.pat {
        Pat::Guard(syn::PatGuard { guard, .. }) => **guard = Expr::Verbatim(quote!(__logicov::pick(#first) && #guard)),
        _ => Code(quote!(__logicov::pick(#first);)).put_before(&mut arm.body),
    }
}

/// Reports what `expr`, a `?`, does: the function's `exit`, and the edges on which it goes on and returns.
pub(crate) fn question_mark(expr: &mut Expr, exit: Option<usize>, edges: Option<[usize; 2]>) {
    let Expr::Try(syn::ExprTry { expr: operand, .. }) = expr else { return };
    if let Some(point) = exit.map(number) {
        **operand = Expr::Verbatim(quote!(__logicov::may_exit(#point, #operand)));
    }
    if let Some([goes_on, returns]) = edges.map(|edges| edges.map(number)) {
        **operand = Expr::Verbatim(quote!(__logicov::may_pass(#returns, #operand)));
        *expr = Expr::Verbatim(quote!(__logicov::pass_instead(#goes_on, #expr)));
    }
    if exit.is_some() {
        *expr = Expr::Verbatim(quote!(__logicov::stay(#expr)));
    }
}
