//! The goals that are about one run, each as a condition on the arguments.

use logicov_core::logic::{Model, Op, RunGoal, Side, Sort, View};

use super::explain::{self, Reason};
use super::paths;
use crate::solve::facts::RowTerms;
use crate::solve::sat::Solver;
use crate::solve::{Facts, Term};

/// A term that holds for every input that meets `goal`; for no other, if it is exact.
pub(super) fn condition(model: &Model, facts: &mut Facts, goal: &RunGoal) -> Term {
    match *goal {
        RunGoal::Reach(point) => facts.points[point].reached,
        RunGoal::Boundary { decision, clause, side } => boundary(model, facts, decision, clause, side),
        RunGoal::Disagree => facts.disagrees,
        RunGoal::Kill(mutant) => kills(facts, mutant),
        RunGoal::Path(ref path) => {
            paths::conditions(model, facts, path).into_iter().fold(Term::TRUE, |all, term| facts.terms.and(all, term))
        }
        RunGoal::Iterations { fork, least, most } => paths::iterations(model, facts, fork, least, most),
        RunGoal::Combination(ref row) => facts
            .blocks
            .iter()
            .zip(row)
            .filter_map(|(blocks, &block)| blocks.get(block))
            .fold(Term::TRUE, |all, &term| facts.terms.and(all, term)),
        RunGoal::Independent | RunGoal::Leftovers(_) => Term::TRUE,
    }
}

/// Why no input meets `goal`. `solver` has refuted its `condition`.
pub(super) fn explain(solver: &mut Solver, model: &Model, goal: &RunGoal, condition: Term) -> Reason {
    Reason::values(match *goal {
        RunGoal::Reach(point) => return explain::unreachable(solver, &format!("`{}`", model.points[point].text), condition),
        RunGoal::Boundary { decision, clause, side } => {
            let text = &model.decisions[decision].condition(View::Clauses, clause).text;
            format!("`{text}` cannot be {} its boundary while it decides the result", side.phrase())
        }
        RunGoal::Path(_) => "no input takes this path: its branches exclude each other".to_owned(),
        RunGoal::Iterations { fork, least, most } => {
            format!(
                "the body of `{}` cannot run {} {least} times",
                model.graph.forks[fork].text,
                if most > least { "at least" } else { "exactly" }
            )
        }
        RunGoal::Combination(_) | RunGoal::Independent | RunGoal::Leftovers(_) => {
            "these blocks hold no arguments, or only ones that are forbidden by the preconditions or make the function panic".to_owned()
        }
        RunGoal::Disagree => "the function and its oracle are equal".to_owned(),
        RunGoal::Kill(mutant) => {
            format!("the mutant is equivalent: no result changes if {}", model.mutants[mutant].change)
        }
    })
}

fn boundary(model: &Model, facts: &mut Facts, index: usize, clause: usize, side: Side) -> Term {
    let row = RowTerms::new(model, facts, (index, View::Clauses));
    let (decision, terms) = (&model.decisions[index], &mut facts.terms);
    let mut values = Vec::new();
    for variable in &row.variables {
        let stand_in = if variable.present == Term::TRUE { variable.value } else { terms.unknown(Sort::BOOL) };
        values.push(terms.choose(variable.present, variable.value, stand_in));
    }
    let [with, without] = [Term::TRUE, Term::FALSE].map(|value| {
        values[clause] = value;
        decision.by_clause.fold(terms, &values)
    });
    let (first, own) =
        (decision.condition(View::Clauses, clause), facts.decisions[index].conditions[decision.clauses[clause].first]);
    let at = match own.operands {
        Some((left, right)) => {
            let (low, high) = if side == Side::Above { (right, left) } else { (left, right) };
            let step = terms.number(terms.sort(low), u128::from(side != Side::On));
            let (next, wraps) = (terms.binary(Op::Add, low, step), terms.binary(Op::AddOverflows, low, step));
            let adjacent = terms.binary(Op::Equal, next, high);
            terms.and_not(adjacent, wraps)
        }
        None => {
            let holds = model.step(first).relation.is_some_and(|relation| relation.holds(side.ordering()));
            let (value, near) = (if holds { own.value } else { terms.not(own.value) }, terms.likely());
            terms.and(value, near)
        }
    };
    let determines = terms.binary(Op::Xor, with, without);
    [own.present, at, determines].into_iter().fold(row.reached, |all, part| terms.and(all, part))
}

fn kills(facts: &mut Facts, mutant: usize) -> Term {
    let Facts { terms, behaviour, switches, .. } = facts;
    let [original, mutated] = [None, Some(switches[mutant])].map(|on| terms.with_switches(behaviour, switches, on));
    // An unknown may depend on what the mutant changes, so the two versions cannot share one.
    if !original.iter().chain(&mutated).all(|&term| terms.is_exact(term)) {
        return terms.likely();
    }
    terms.differ(&original, &mutated)
}
