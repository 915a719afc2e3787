//! Lowering a decision: its boolean expression becomes a circuit, whose steps the probe offers to the runtime.

mod circuit;
pub(super) mod connective;
mod pattern_test;
mod steps;
mod test;

use logicov_core::logic::{Construct, Next, Sort};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, Pat, UnOp};

use self::circuit::Circuit;
use self::connective::is_decision;
use self::pattern_test::PatternTest;
use super::model::Fold;
use super::walk::{Walk, graph, operators};
use crate::instrument::{Code, flow, tree};
use crate::solve::Term;
use crate::symbolic::{Binding, Origin, Scope, Value};
use crate::tokens::{Node, bare, forms, render};

/// A lowered condition.
#[derive(Default)]
pub(super) struct Decided {
    pub value: Term,
    /// Its decision, unless it has no clause.
    pub index: Option<usize>,
    /// What the probe has to run before the construct that it belongs to.
    pub front: Code,
}

/// Lowers a decision in place. The variables of its `let`s stay in scope.
pub(super) fn decision(walk: &mut Walk, expr: &mut Expr, construct: Construct) -> Decided {
    if initializes(walk.eval.scope(), expr) {
        return Decided { value: operand_decisions(walk, expr, construct), ..Decided::default() };
    }
    let tokens = bare(expr).to_token_stream();
    let ((fold, value), front) = match expr {
        Expr::Let(test) if construct != Construct::Guard => lone_let(walk, &test.pat, &mut test.expr, tokens),
        _ if construct.is_macro() => (whole(walk, expr, tokens, steps::ARGUMENT), Code::default()),
        _ => (whole(walk, expr, tokens, steps::WHOLE), Code::default()),
    };
    Decided { value, index: register(walk, fold, construct), front }
}

/// Lowers the value of a boolean `let`. Also returns its circuit, if the decisions that use it can fold that in.
pub(super) fn fold(walk: &mut Walk, expr: &mut Expr) -> (Option<usize>, Term) {
    if initializes(walk.eval.scope(), expr) {
        return (None, decision(walk, expr, Construct::Value).value);
    }
    let stands_alone = is_decision(&walk.eval, expr);
    let (fold, value) = whole(walk, expr, bare(expr).to_token_stream(), steps::WHOLE);
    (Some(walk.model.keep(fold, walk.around().role, stands_alone)), value)
}

/// Lowers `let pattern = scrutinee else otherwise`. Returns the probe's statements before and after it.
pub(super) fn let_else(walk: &mut Walk, pattern: &Pat, scrutinee: &mut Expr, otherwise: &mut Expr) -> [Code; 2] {
    let (tokens, mark) = (quote!(#pattern = #scrutinee), walk.eval.scope().mark());
    let fork = graph::fork(walk, || quote!(let #tokens));
    // A tap would cut short the life of the temporaries in `(&a(), &b())`.
    let keeps_temporaries = forms::extends_temporaries(forms::root(scrutinee));
    let (((fold, matches), front), [on_match, on_mismatch]) = if keeps_temporaries {
        let mut circuit = Circuit::begin(walk);
        let test = PatternTest { alternatives: vec![pattern.clone()], ..PatternTest::of_let(pattern, scrutinee) };
        let tried = pattern_test::add(walk, &mut circuit, test, scrutinee, Term::TRUE);
        let settled = [true, false].map(|matches| circuit.probe.settle(matches));
        (((circuit.end(walk, tried.formula, tokens.clone()), tried.matches), Code::default()), settled)
    } else {
        (lone_let(walk, pattern, scrutinee, tokens.clone()), Default::default())
    };
    let index = register(walk, fold, Construct::LetElse);
    let (bound, fails) = (walk.eval.scope_mut().close(mark), walk.eval.terms().not(matches));
    walk.model.graph().arrive(fork, index);
    let (goes_on, _) = walk.branch(matches, |walk| graph::edge(walk, fork, "true", &tokens, false));
    let (_, fatal) = walk.outcome(fails, |walk| {
        let (_, edge) = graph::along(walk, fork, ("false", &tokens), true, |walk| {
            walk.expr(otherwise);
            walk.model.graph().connect(Next::Nowhere);
        });
        flow::pass(edge).put_before(otherwise);
        Value::Never
    });
    walk.eval.narrow(matches);
    walk.eval.scope_mut().reopen(bound);
    walk.model.mark_fatal(index, fatal);
    on_mismatch.put_before(otherwise);
    [front, on_match.then(flow::pass(goes_on))]
}

fn register(walk: &mut Walk, fold: Fold, construct: Construct) -> Option<usize> {
    walk.model.add_decision(fold, walk.around().role, construct, walk.eval.terms())
}

/// Lowers all of `expr` as one circuit.
fn whole(walk: &mut Walk, expr: &mut Expr, tokens: TokenStream, context: steps::Context) -> (Fold, Term) {
    let mut circuit = Circuit::begin(walk);
    let (shape, value) = steps::steps(walk, &mut circuit, std::mem::replace(expr, Expr::PLACEHOLDER), context);
    *expr = circuit.probe.expression();
    (circuit.end(walk, shape, tokens), value)
}

/// Lowers a condition that is one `let`. Also returns what has to go in front of it.
fn lone_let(walk: &mut Walk, pattern: &Pat, scrutinee: &mut Expr, tokens: TokenStream) -> ((Fold, Term), Code) {
    let (mut circuit, tap) = (Circuit::begin(walk), walk.tap(scrutinee));
    let tried = pattern_test::add(walk, &mut circuit, PatternTest::of_let(pattern, scrutinee), scrutinee, Term::TRUE);
    let front = circuit.probe.lone_let(&tried.unbound, scrutinee, &tap);
    ((circuit.end(walk, tried.formula, tokens), tried.matches), front)
}

/// Whether `expr` gives a variable its first value. Rust then needs to see the connectives.
fn initializes(scope: &Scope, expr: &mut Expr) -> bool {
    fn assigns(scope: &Scope, mut node: Node) -> bool {
        let mut found = match &node {
            Node::Expr(Expr::Assign(assign)) => scope.variable(&assign.left).is_some_and(Binding::is_deferred),
            _ => false,
        };
        node.children(&mut |child| found |= assigns(scope, child));
        found
    }
    scope.bindings().any(Binding::is_deferred) && assigns(scope, Node::Expr(expr))
}

/// Keeps the connectives of `expr`, and makes each operand a decision of its own.
fn operand_decisions(walk: &mut Walk, expr: &mut Expr, construct: Construct) -> Term {
    let assigns = initializes(walk.eval.scope(), expr);
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            operand_decisions(walk, expr, construct)
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
            let value = operand_decisions(walk, &mut unary.expr, construct);
            walk.eval.terms().not(value)
        }
        Expr::Binary(syn::ExprBinary { left, op: op @ (BinOp::And(_) | BinOp::Or(_)), right, .. }) => {
            let left = operand_decisions(walk, left, construct);
            let runs = if matches!(op, BinOp::And(_)) { left } else { walk.eval.terms().not(left) };
            let (right, _) = walk.branch(runs, |walk| operand_decisions(walk, right, construct));
            walk.eval.terms().choose(runs, right, left)
        }
        Expr::Let(_) => walk.eval.terms().likely(),
        // Even a step that always runs would hide the assignment behind an `if`, so the step is a variable.
        _ if assigns => {
            let (tokens, result) = (expr.to_token_stream(), tree::local("__result"));
            // With `&`, `==` or `<` outermost, it would be this same decision again.
            let value = if is_decision(&walk.eval, expr) { operators::binary(walk, expr) } else { walk.expr(expr) };
            let value = Value::Scalar(walk.eval.values().coerce(&value, Sort::BOOL));
            walk.scoped(|walk| {
                let (mark, scope) = (walk.eval.scope().mark(), walk.eval.scope_mut());
                scope.bind(&result, value, false, false);
                scope.note_origin(mark, Origin::Text(render(tokens.clone())));
                let mut test = syn::parse_quote!(#result);
                let (fold, value) = whole(walk, &mut test, tokens, steps::WHOLE);
                register(walk, fold, construct);
                tree::bind(expr, &result, &test);
                value
            })
        }
        _ => decision(walk, expr, construct).value,
    }
}
