//! The steps of a circuit that are one boolean operand: a comparison, a call, a variable.

use logicov_core::logic::{Force, Formula, RangeSite, Relation, Sort, Step, StepKind};
use quote::ToTokens;
use syn::{Expr, ExprBinary};

use super::circuit::{Circuit, Walked};
use crate::instrument::record::sites::{Site, extent};
use crate::instrument::{Checked, CircuitProbe, Code, Coercion, Look, calls, order};
use crate::lower::model::{Form, Leaf, Occurrence, Spelling};
use crate::lower::ranges;
use crate::lower::source_map::Source;
use crate::lower::walk::{Walk, knowledge, mutate};
use crate::solve::{ConditionFacts, Term};
use crate::symbolic::{Binding, Comparison, Origin, Value, arithmetic};
use crate::tokens::forms::{is_constant, is_pure, is_variant, relation};
use crate::tokens::{bare, macros, render};

/// What an operand has been found to be.
struct Tested {
    step: Step,
    value: Term,
    /// Its two sides, if it compares integers.
    operands: Option<(Term, Term)>,
    /// Its text in a normal form, and whether it is the negation of that.
    form: (Form, bool),
    /// The statements that look at its sides. In a block with them, it would lose its temporaries early.
    looks: Code,
}

/// Adds a clause, or a variable that holds a boolean `let`. Rust evaluates it where `runs` holds.
pub(super) fn test(
    walk: &mut Walk,
    circuit: &mut Circuit,
    mut expr: Expr,
    runs: Term,
    coercion: Coercion,
) -> (Formula, Term) {
    let (tokens, mark) = (expr.to_token_stream(), walk.eval.scope().mark());
    let origin = walk.eval.scope().variable(&expr).and_then(Binding::origin).cloned();
    let constant = match &expr {
        Expr::Macro(call) => macros::name(&call.mac) == "cfg",
        // In `unsafe` code it may be a `static mut`.
        Expr::Path(_) => {
            is_constant(&expr) && walk.eval.scope().variable(&expr).is_none() && !walk.eval.premises().is_unsafe
        }
        _ => false,
    };
    let (written, site) = (render(tokens.clone()), RangeSite::Step(circuit.id, circuit.next()));
    let (id, step) = (circuit.id, circuit.next());
    walk.probe.note(walk.probe.ask(|| Site::Operand { circuit: id, step, extent: extent(&tokens), coercion }));
    let is_coerced = !matches!(coercion, Coercion::None);
    let (least, checked) = circuit.check(walk, runs, || Checked::clause(walk, &expr, is_coerced));
    let front = if knowledge::stops_mutants(walk) { calls::clause(walk, &expr) } else { Code::default() };
    let is_configured = constant || mutate::reads_setting(walk, &tokens);
    let Walked { result: Tested { mut step, mut value, operands, form: (form, negated), looks }, force, mut present } =
        circuit.guarded(walk, runs, least, |walk, probe| {
            let compared = if let Expr::Binary(binary) = &expr { relation(binary.op) } else { None };
            walk.unmutated(is_configured, |walk| match compared {
                Some(relation) => comparison(walk, probe, &mut expr, relation),
                None => {
                    let is_contains = ranges::is_contains(walk, &expr);
                    let value =
                        if is_contains { ranges::contains(walk, probe, site, &mut expr) } else { walk.expr(&mut expr) };
                    let step = Step::plain(StepKind::Test, Force::Freely);
                    let value = walk.eval.values().coerce(&value, Sort::BOOL);
                    Tested {
                        step,
                        value,
                        operands: None,
                        form: (Form::Whole(written.clone()), false),
                        looks: Code::default(),
                    }
                }
            })
        });
    coercion.apply(&mut expr);
    let leaf = if let Some(Origin::Circuit(folded)) = origin {
        step.kind = StepKind::Folded(folded);
        Leaf::Folded(folded)
    } else {
        if constant {
            present = circuit.open;
        } else {
            step.force = force;
            value = mutate::site(walk, &tokens)
                .filter(|_| !is_configured)
                .map_or(value, |site| mutate::test(walk, &site, &mut expr, value));
        }
        Leaf::Test(Box::new(Occurrence {
            circuit: circuit.id,
            step: circuit.next(),
            facts: ConditionFacts { value, present, operands },
            text: if let Some(Origin::Text(text)) = origin { text } else { written.clone() },
            source: Source { tokens, aliases: vec![written] },
            constant,
            spelling: walk.eval.scope().immutable_reads(mark).map(|reads| (Spelling { form, reads }, negated)),
        }))
    };
    circuit.probe.test(circuit.next(), front.then(looks), &expr, checked.map(|checked| (checked, coercion)));
    (circuit.push(step, leaf), value)
}

/// Lowers a comparison so that the probe logs its two sides.
fn comparison(walk: &mut Walk, probe: &CircuitProbe, expr: &mut Expr, relation: Relation) -> Tested {
    let site = mutate::site(walk, expr);
    let Expr::Binary(ExprBinary { left, right, .. }) = expr else { unreachable!("only a binary has a relation") };
    let (constant, names_variant) = ([is_constant(left), is_constant(right)], is_variant(left) || is_variant(right));
    let may_mutate = !is_pure(right) && walk.eval.scope().bindings().any(Binding::is_mutable);
    let taps =
        (ranges::are_wanted(walk) && ranges::may_look(walk, left, right)).then(|| [walk.tap(left), walk.tap(right)]);
    let [(a, left_text, first), (b, right_text, second)] =
        [(0, &mut *left), (1, &mut *right)].map(|(side, operand)| {
            let (tap, text) = (walk.tap(operand), render(bare(operand).to_token_stream()));
            let is_item = matches!(bare(operand), Expr::Path(_)) && walk.eval.scope().variable(operand).is_none();
            let look = Look { is_item, may_mutate, is_unsafe: walk.eval.premises().is_unsafe };
            (walk.expr(operand), text, probe.side(side, operand, &tap, look))
        });
    let has_neighbours = |value: &Value| matches!(value, Value::Scalar(_) | Value::Untyped(_)) || value.is_float();
    let has_boundary = relation.is_ordering() || has_neighbours(&a) && has_neighbours(&b) && !names_variant;
    let is_number = [&a, &b].iter().any(|value| walk.eval.is_integer(value) || value.is_float());
    let pairing = taps
        .filter(|_| has_boundary && !is_number)
        .map(|taps| order::pair([left, right], &taps, |pair| probe.order(&pair)));
    let value = mutate::boundary(walk, site.as_ref(), expr, relation, &a, &b);
    if let Some(pairing) = pairing {
        pairing.put_around(expr);
    }
    let operands = arithmetic::stand_ins(&mut walk.eval, &a, &b);
    let sides = if has_boundary { arithmetic::sides(walk.eval.terms(), operands) } else { [false; 3] };
    let (form, negated) =
        Comparison::new(relation, left_text, right_text, walk.eval.is_integer(&a) || walk.eval.is_integer(&b));
    let step = Step { relation: Some(relation), sides, constant, ..Step::plain(StepKind::Test, Force::Freely) };
    Tested { step, value, operands, form: (Form::Comparison(form), negated), looks: first.then(second) }
}
