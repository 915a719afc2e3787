//! `pc`, `cc`, `cdc` and `coc`: outcomes and clause values, with no regard to what determines what.

use super::{About, Criterion, Requirement, Rung, Test, TooManyTests, slug};
use crate::logic::{Construct, Decision, Goal, Link, RowGoal, RowSpec, View};

/// The goal of one row in the view of clauses.
pub(super) fn one_row(decision: usize, major: Option<usize>, spec: RowSpec) -> Goal {
    Goal::Rows(RowGoal { decision, view: View::Clauses, major, rows: vec![spec], link: Link::Free })
}

/// A name for the decision that survives adding a clause to its end.
fn stem(decision: &Decision) -> String {
    match decision.construct {
        Construct::Result => decision.construct.word().to_owned(),
        other => slug(&format!("{} {}", other.word(), decision.conditions[0].text)),
    }
}

/// The decision true and false.
pub(super) fn outcomes(criterion: Criterion, index: usize, decision: &Decision) -> impl Iterator<Item = Requirement> {
    [true, false].into_iter().map(move |outcome| {
        let goal = one_row(index, None, RowSpec { outcome: Some(outcome), ..RowSpec::default() });
        Requirement {
            about: About::Decision(index),
            tests: vec![Test::new(&stem(decision), outcome, format!("`{}` is {outcome}", decision.text))],
            rungs: vec![Rung { criterion, goal }],
        }
    })
}

/// Each clause true and false.
pub(super) fn clauses(criterion: Criterion, index: usize, decision: &Decision) -> Vec<Requirement> {
    let mut all = Vec::new();
    for clause in decision.variables(View::Clauses) {
        let text = &decision.condition(View::Clauses, clause).text;
        for value in [true, false] {
            let goal = one_row(index, Some(clause), RowSpec { values: vec![(clause, value)], ..RowSpec::default() });
            all.push(Requirement {
                about: About::Condition(index, decision.clauses[clause].first),
                tests: vec![Test::new(&slug(text), value, format!("`{text}` is {value}"))],
                rungs: vec![Rung { criterion, goal }],
            });
        }
    }
    all
}

/// Every row, if there are at most `limit`.
pub(super) fn combinations(index: usize, decision: &Decision, limit: usize) -> Result<Vec<Requirement>, TooManyTests> {
    let clauses = decision.variables(View::Clauses).collect::<Vec<_>>();
    if limit.checked_ilog2().is_none_or(|most| clauses.len() > most as usize) {
        return Err(TooManyTests);
    }
    let row = |number: usize| {
        let value = |position: usize| number >> (clauses.len() - 1 - position) & 1 == 0;
        let values =
            clauses.iter().enumerate().map(|(position, &clause)| (clause, value(position))).collect::<Vec<_>>();
        let letters: String = values.iter().map(|&(_, value)| if value { 't' } else { 'f' }).collect();
        let said = |&(clause, value): &(usize, bool)| {
            format!("`{}` is {value}", decision.condition(View::Clauses, clause).text)
        };
        let claim = values.iter().map(said).collect::<Vec<_>>().join(", ");
        let goal = one_row(index, None, RowSpec { values, ..RowSpec::default() });
        Requirement {
            about: About::Decision(index),
            tests: vec![Test::new(&stem(decision), letters, claim)],
            rungs: vec![Rung { criterion: Criterion::Coc, goal }],
        }
    };
    Ok((0..1 << clauses.len()).map(row).collect())
}
