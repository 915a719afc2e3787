//! `gicc` and `ricc`: each clause true and false while it does not determine, for each outcome.

use super::{About, Criterion, Requirement, Rung, Test, slug};
use crate::logic::{Decision, Goal, Link, RowGoal, RowSpec, View};

pub(super) fn clauses(criterion: Criterion, index: usize, decision: &Decision) -> Vec<Requirement> {
    // For `ricc` the two values are a pair; for `gicc` each is a requirement.
    let (groups, link): (&[&[bool]], _) = if criterion == Criterion::Ricc {
        (&[&[true, false]], Link::Restricted)
    } else {
        (&[&[true], &[false]], Link::Free)
    };
    let mut all = Vec::new();
    for clause in decision.variables(View::Clauses) {
        let text = &decision.condition(View::Clauses, clause).text;
        for outcome in [true, false] {
            for values in groups {
                let spec = |&value: &bool| RowSpec {
                    values: vec![(clause, value)],
                    outcome: Some(outcome),
                    determines: Some(false),
                };
                let test = |value: &bool| {
                    let claim = format!("`{text}` is {value} and does not decide the result, which is {outcome}");
                    Test::new(&slug(text), format!("{value}_while_{outcome}"), claim)
                };
                let goal = Goal::Rows(RowGoal {
                    decision: index,
                    view: View::Clauses,
                    major: Some(clause),
                    rows: values.iter().map(spec).collect(),
                    link,
                });
                all.push(Requirement {
                    about: About::Condition(index, decision.clauses[clause].first),
                    tests: values.iter().map(test).collect(),
                    rungs: vec![Rung { criterion, goal }],
                });
            }
        }
    }
    all
}
