//! The goals that are about one run, each as a condition on the arguments.

use logicov_core::logic::{Model, Op, Relation, RunGoal, Side, Sort, View};

use super::explain::{self, Reason};
use super::paths;
use crate::solve::facts::RowTerms;
use crate::solve::sat::Solver;
use crate::solve::{ConditionFacts, Facts, Term, Terms};

/// A term that holds for every input that meets `goal`; for no other, if it is exact.
pub(super) fn condition(model: &Model, facts: &mut Facts, goal: &RunGoal) -> Term {
    match *goal {
        RunGoal::Reach(point) => facts.points[point].reached,
        RunGoal::Boundary { decision, clause, end, side } => boundary(model, facts, decision, clause, end, side),
        RunGoal::ArmBoundary { arm, end, side } => {
            let relation = model.ends[end].relation;
            let there = is_at(&mut facts.terms, facts.ends[end], Some(relation), side);
            if relation.holds(side.ordering()) { facts.terms.and(there, facts.points[arm].reached) } else { there }
        }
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
        RunGoal::ArmBoundary { arm, end, side } => {
            let (end, arm) = (&model.ends[end], &model.points[arm].text);
            let taken = if end.relation.holds(side.ordering()) { format!(" and take the arm `{arm}`") } else { String::new() };
            format!("no value can be {} the {} of `{}`{taken}", side.phrase(), end.word(), end.text)
        }
        RunGoal::Boundary { decision, clause, end, side } => {
            let text = &model.decisions[decision].condition(View::Clauses, clause).text;
            let end = end.map(|end| format!("the {} of `{}`", model.ends[end].word(), model.ends[end].text));
            format!("`{text}` cannot be {} {} while it decides the result", side.phrase(), end.as_deref().unwrap_or("its boundary"))
        }
        RunGoal::Path(_) => "no input takes this path: its branches exclude each other".to_owned(),
        RunGoal::Iterations { fork, least, most } => {
            format!(
                "the body of `{}` cannot run {} {}",
                model.graph.forks[fork].text,
                if most > least { "at least" } else { "exactly" },
                if least == 1 { "once".to_owned() } else { format!("{least} times") }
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

fn boundary(model: &Model, facts: &mut Facts, index: usize, clause: usize, end: Option<usize>, side: Side) -> Term {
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
    let at = match end {
        Some(end) => is_at(terms, facts.ends[end], Some(model.ends[end].relation), side),
        None => is_at(terms, own, model.step(first).relation, side),
    };
    let determines = terms.binary(Op::Xor, with, without);
    [own.present, at, determines].into_iter().fold(row.reached, |all, part| terms.and(all, part))
}

/// The condition that a comparison by `relation` is made, with its left side at this `side` of its right.
fn is_at(terms: &mut Terms, own: ConditionFacts, relation: Option<Relation>, side: Side) -> Term {
    let holds = relation.is_some_and(|relation| relation.holds(side.ordering()));
    let value = if holds { own.value } else { terms.not(own.value) };
    let near = match own.operands {
        Some((left, right)) => {
            let (low, high) = if side == Side::Above { (right, left) } else { (left, right) };
            let step = terms.number(terms.sort(low), u128::from(side != Side::On));
            let (next, wraps) = (terms.binary(Op::Add, low, step), terms.binary(Op::AddOverflows, low, step));
            let adjacent = terms.binary(Op::Equal, next, high);
            terms.and_not(adjacent, wraps)
        }
        None => terms.likely(),
    };
    [value, near].into_iter().fold(own.present, |all, part| terms.and(all, part))
}

fn kills(facts: &mut Facts, mutant: usize) -> Term {
    let Facts { terms, behaviour, switches, sites, .. } = facts;
    let [original, mutated] = [None, Some(switches[mutant])].map(|on| terms.with_switches(behaviour, switches, on));
    // An unknown may depend on what the mutant changes, so the two versions cannot share one.
    if !original.iter().chain(&mutated).all(|&term| terms.is_exact(term)) {
        let (reached, likely) = (terms.with_switches(&[sites[mutant]], switches, None)[0], terms.likely());
        return terms.and(reached, likely);
    }
    terms.differ(&original, &mutated)
}
