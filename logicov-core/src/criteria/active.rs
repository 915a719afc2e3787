//! `gacc`, `cacc`, `racc` and `mcdc`: each clause true and false while it determines the decision.

use super::basic::one_row;
use super::{About, Criterion, Requirement, Rung, Test, slug};
use crate::logic::{Decision, Goal, Link, RowGoal, RowSpec, View};

fn spec(major: usize, value: bool, determines: Option<bool>) -> RowSpec {
    RowSpec { values: vec![(major, value)], outcome: None, determines }
}

/// The tests in which the clause with this `text` is true, and false.
fn tests(text: &str) -> [Test; 2] {
    let name = slug(text);
    [true, false].map(|value| Test::new(&name, value, format!("`{text}` is {value} and decides the result")))
}

/// The major true in the first row and false in the second; the other way round if `negated`.
fn pair(criterion: Criterion, decision: usize, view: View, major: usize, link: Link, negated: bool) -> Rung {
    let determines = (criterion != Criterion::Cc).then_some(true);
    let rows = [!negated, negated].map(|value| spec(major, value, determines)).into();
    Rung { criterion, goal: Goal::Rows(RowGoal { decision, view, major: Some(major), rows, link }) }
}

/// A unique-cause pair, or else a masking pair.
fn modified_rungs(decision: usize, condition: usize, negated: bool) -> [Rung; 2] {
    [Link::Restricted, Link::Correlated]
        .map(|link| pair(Criterion::Mcdc, decision, View::Conditions, condition, link, negated))
}

/// `gacc`: the two rows have nothing to do with each other, so each is a requirement.
pub(super) fn general(index: usize, decision: &Decision) -> Vec<Requirement> {
    let mut all = Vec::new();
    for clause in decision.variables(View::Clauses) {
        for (value, test) in [true, false].into_iter().zip(tests(&decision.condition(View::Clauses, clause).text)) {
            let rung = |criterion, determines| Rung {
                criterion,
                goal: one_row(index, Some(clause), spec(clause, value, determines)),
            };
            all.push(Requirement {
                about: About::Condition(index, decision.clauses[clause].first),
                tests: vec![test],
                rungs: vec![rung(Criterion::Gacc, Some(true)), rung(Criterion::Cc, None)],
            });
        }
    }
    all
}

/// `racc` or `cacc`, each with the ladder of weaker criteria below it.
pub(super) fn paired(criterion: Criterion, index: usize, decision: &Decision) -> impl Iterator<Item = Requirement> {
    decision.variables(View::Clauses).map(move |clause| {
        let rung = |criterion, link| pair(criterion, index, View::Clauses, clause, link, false);
        let mut rungs = Vec::new();
        if criterion == Criterion::Racc {
            rungs.push(rung(Criterion::Racc, Link::Restricted));
        }
        rungs.push(rung(Criterion::Cacc, Link::Correlated));
        for (position, condition) in decision.conditions.iter().enumerate().filter(|(_, c)| c.clause == clause) {
            rungs.extend(modified_rungs(index, position, condition.negated));
        }
        rungs.push(rung(Criterion::Cc, Link::Free));
        let text = &decision.condition(View::Clauses, clause).text;
        Requirement { about: About::Condition(index, decision.clauses[clause].first), tests: tests(text).into(), rungs }
    })
}

/// `mcdc`: a pair for each condition.
pub(super) fn modified(index: usize, decision: &Decision) -> impl Iterator<Item = Requirement> {
    decision.variables(View::Conditions).map(move |position| {
        let condition = &decision.conditions[position];
        let mut rungs = Vec::from(modified_rungs(index, position, false));
        // No skipped clause is evaluated for `mcdc`, so only what the function evaluates can meet this.
        rungs.push(pair(Criterion::Cc, index, View::Conditions, position, Link::Free, false));
        Requirement { about: About::Condition(index, position), tests: tests(&condition.text).into(), rungs }
    })
}
