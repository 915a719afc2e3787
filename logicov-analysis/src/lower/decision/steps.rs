//! Taking a boolean expression apart into the steps of a circuit.

use logicov_core::logic::{Algebra, Connective, Force, Formula, Op, Step, StepKind};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Expr, Lit, UnOp};

use super::circuit::Circuit;
use super::connective::{Gate, gate, is_bool, is_foreign};
use super::pattern_test::{self, PatternTest};
use super::test::test;
use crate::instrument::Coercion;
use crate::lower::model::Leaf;
use crate::lower::walk::{Walk, mutate};
use crate::solve::Term;
use crate::symbolic::{Binding, Origin};
use crate::tokens::Node;
use crate::tokens::forms::{diverges, has_inner_call};
use crate::tokens::macros::Matches;
use crate::tokens::patterns::alternatives;

/// When a step runs, and how its neighbours read it.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// Rust evaluates the step.
    runs: Term,
    /// The connective that it is an operand of.
    connective: Connective,
    /// Whether its operator would accept a `&bool`.
    by_reference: bool,
    /// Whether it is a conjunct of a condition, where `let` may stand.
    chained: bool,
}

/// The context of a whole condition.
pub(super) const WHOLE: Context =
    Context { runs: Term::TRUE, connective: Connective::And, by_reference: false, chained: true };

/// The context of a condition that a macro tests, and that may be a `&bool`.
pub(super) const ARGUMENT: Context = Context { by_reference: true, chained: false, ..WHOLE };

/// `expr` without the parentheses and plain braces around it.
fn unwrap(mut expr: Expr) -> Expr {
    loop {
        expr = match expr {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => *expr,
            Expr::Block(syn::ExprBlock { label: None, mut block, attrs })
                if attrs.is_empty() && matches!(block.stmts[..], [syn::Stmt::Expr(_, None)]) =>
            {
                let Some(syn::Stmt::Expr(inner, _)) = block.stmts.pop() else { return Expr::PLACEHOLDER };
                inner
            }
            other => return other,
        };
    }
}

/// Adds the steps of `expr`. Returns its structure over them, and its value.
pub(super) fn steps(walk: &mut Walk, circuit: &mut Circuit, expr: Expr, context: Context) -> (Formula, Term) {
    let mut expr = unwrap(expr);
    if diverges(&expr) {
        return exit(walk, circuit, expr, context);
    }
    // In `let mut ok = true; ok = ok && ..`, the first `ok` is no clause.
    if let Some(&Origin::Literal(value)) = walk.eval.scope().variable(&expr).and_then(Binding::origin) {
        circuit.probe.mention(&expr);
        return (Formula::Const(value), walk.eval.terms().constant(value));
    }
    if let Expr::Binary(binary) = &expr
        && let Some(gate) = gate(&walk.eval, binary)
    {
        return joined(walk, circuit, expr, gate, context);
    }
    if let Expr::Macro(call) = &expr
        && let Some(call) = Matches::parse(&call.mac)
    {
        return walk.scoped(|walk| matches(walk, circuit, call, expr.to_token_stream(), context.runs));
    }
    match &mut expr {
        Expr::Lit(syn::ExprLit { lit: Lit::Bool(value), .. }) => {
            (Formula::Const(value.value), walk.eval.terms().constant(value.value))
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
            let operand = unwrap(std::mem::replace(&mut unary.expr, Expr::PLACEHOLDER));
            let is_compound = matches!(operand, Expr::Binary(_) | Expr::Unary(_) | Expr::Macro(_));
            let has_steps =
                is_compound && !is_foreign(&walk.eval, &operand) || is_bool(&walk.eval, &operand) || diverges(&operand);
            let (formula, value) = if has_steps {
                steps(walk, circuit, operand, Context { by_reference: true, chained: false, ..context })
            } else {
                test(walk, circuit, operand, context.runs, Coercion::Negation)
            };
            (formula.negated_if(true), walk.eval.terms().not(value))
        }
        Expr::Let(own) if context.chained => pattern_test::chained_let(walk, circuit, own, context.runs),
        _ => test(
            walk,
            circuit,
            expr,
            context.runs,
            if context.by_reference { Coercion::Reference } else { Coercion::None },
        ),
    }
}

/// Adds the steps of `expr`, whose operator is the gate `own`.
fn joined(walk: &mut Walk, circuit: &mut Circuit, mut expr: Expr, own: Gate, context: Context) -> (Formula, Term) {
    let Gate { connective, lazy, negated, inverts } = own;
    let (mark, first) = (circuit.probe.mark(), circuit.next());
    // A long chain leans left, and is taken apart without recursion.
    let mut operands = Vec::new();
    while let Expr::Binary(binary) = &mut expr
        && (operands.is_empty() || !negated && inverts.is_none() && gate(&walk.eval, binary) == Some(own))
    {
        operands.push((Some(binary.op), std::mem::replace(&mut *binary.right, Expr::PLACEHOLDER)));
        expr = std::mem::replace(&mut *binary.left, Expr::PLACEHOLDER);
    }
    operands.push((None, expr));
    let is_fixed =
        |operand: &Expr| matches!(operand, Expr::Let(_) | Expr::Lit(_)) || mutate::reads_setting(walk, operand);
    let may_swap = !operands.iter().any(|(_, operand)| is_fixed(operand));

    // The last operand comes first here, and nothing is evaluated after it.
    let has_temporaries = !lazy && operands[1..].iter_mut().any(|(_, operand)| has_inner_call(Node::Expr(operand)));

    let chained = context.chained && lazy && connective == Connective::And;
    let mut inner = Context { connective, by_reference: !lazy, chained, ..context };
    let (mut result, mut formulas) = (walk.eval.terms().constant(connective.neutral()), Vec::new());
    for (operator, operand) in operands.into_iter().rev() {
        let at = (circuit.id, circuit.next());
        let swap = operator.filter(|_| may_swap).map_or(Term::FALSE, |own| mutate::connective(walk, own, &operand, at));
        if lazy {
            let terms = walk.eval.terms();
            let settled = if connective == Connective::And { terms.not(result) } else { result };
            let skips = terms.binary(Op::Xor, settled, swap);
            inner.runs = terms.and_not(context.runs, skips);
        }
        let (formula, value) = steps(walk, circuit, operand, inner);
        let (is_inverted, terms) = (inverts == Some(formulas.len()), walk.eval.terms());
        let value = if is_inverted { terms.not(value) } else { value };
        formulas.push(formula.negated_if(is_inverted));
        let swapped = if swap == Term::FALSE { result } else { terms.join(connective.opposite(), result, value) };
        let joined = terms.join(connective, result, value);
        result = terms.choose(swap, swapped, joined);
    }
    if lazy {
        circuit.probe.lazy(mark);
    } else if has_temporaries {
        circuit.probe.keep_temporaries(mark, first);
    }
    let formula = Formula::Gate { connective, lazy, operands: formulas };
    (formula.negated_if(negated), if negated { walk.eval.terms().not(result) } else { result })
}

/// Adds the steps of a `matches!`, which has the tokens `whole`.
fn matches(walk: &mut Walk, circuit: &mut Circuit, call: Matches, whole: TokenStream, runs: Term) -> (Formula, Term) {
    let (Matches { mut scrutinee, pattern, guard }, first) = (call, circuit.next());
    let alternatives = alternatives(&pattern);
    let test =
        PatternTest { pattern: &pattern, alternatives, whole, is_let: false, keyword: None, guard: guard.as_ref() };
    let tried = pattern_test::add(walk, circuit, test, &mut scrutinee, runs);
    let Some(guard) = guard else {
        circuit.probe.matches(first, (&scrutinee, tried.checked), &tried.unbound, None);
        return (tried.formula, tried.matches);
    };
    let (before, open, terms) = (circuit.probe.take_code(), circuit.open, walk.eval.terms());
    let matched = terms.and(tried.present, tried.matches);
    circuit.open = terms.and(open, matched);
    let (guard, holds) = steps(walk, circuit, guard, Context { runs, chained: false, ..WHOLE });
    circuit.open = open;
    circuit.probe.matches(first, (&scrutinee, tried.checked), &tried.unbound, Some((&pattern, before)));
    let formula = Formula::Gate { connective: Connective::And, lazy: true, operands: vec![tried.formula, guard] };
    (formula, walk.eval.terms().and(tried.matches, holds))
}

/// Adds a step that diverges.
fn exit(walk: &mut Walk, circuit: &mut Circuit, mut expr: Expr, context: Context) -> (Formula, Term) {
    let (value, runs) = (context.connective.neutral(), walk.eval.terms().and(context.runs, circuit.open));
    walk.aside(true, |walk| walk.branch(runs, |walk| walk.expr(&mut expr)));
    circuit.open = walk.eval.terms().and_not(circuit.open, runs);
    circuit.probe.exit(circuit.next(), &expr);
    (
        circuit.push(Step::plain(StepKind::Exit(value), Force::Never), Leaf::Constant(value)),
        walk.eval.terms().constant(value),
    )
}
