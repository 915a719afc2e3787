//! The size of the planned set of rows, against every smaller set.

use logicov_analysis::lower::Lowered;
use logicov_analysis::solve::{Solution, plan};
use logicov_core::criteria::{Criterion, Requirement};
use logicov_core::logic::{Decision, Goal, Link, Random, Row, RowGoal, RowSpec, View};
use logicov_core::suite::{Entry, Policy};

use crate::lowered;
use crate::predicate::Predicate;

fn solved(lowered: &mut Lowered, criterion: Criterion, requirements: &[Requirement]) -> Solution {
    plan(&lowered.model, &mut lowered.facts, criterion, Policy::Skip, requirements, &vec![false; requirements.len()])
}

/// Each clause true and false while it does not determine, for each outcome.
fn inactive(template: &Requirement, clauses: usize, link: Link) -> Vec<Requirement> {
    let requirement = |index: usize| {
        let (major, outcome) = (index / 2, Some(index % 2 == 1));
        let rows =
            [true, false].map(|value| RowSpec { values: vec![(major, value)], outcome, determines: Some(false) });
        let mut requirement = template.clone();
        requirement.rungs.truncate(1);
        requirement.rungs[0].goal =
            Goal::Rows(RowGoal { decision: 0, view: View::Clauses, major: Some(major), rows: rows.into(), link });
        requirement
    };
    (0..2 * clauses).map(requirement).collect()
}

/// Whether `size` of the `rows` meet all of `goals`.
pub fn suffice(decision: &Decision, rows: &[Row], goals: &[&RowGoal], size: usize) -> bool {
    let witnesses = |goal: &&RowGoal| {
        let pairs = (0..rows.len()).flat_map(|first| (0..rows.len()).map(move |second| (first, second)));
        let meets = |&(first, second): &(usize, usize)| {
            goal.is_met_by(decision.formula(goal.view), &[&rows[first], &rows[second]][..goal.rows.len()])
        };
        pairs.filter(meets).map(|(first, second)| 1 << first | u32::from(goal.rows.len() == 2) << second).collect()
    };
    let lists: Vec<Vec<u32>> = goals.iter().map(witnesses).collect();
    let mut sets = (0..1u32 << rows.len()).filter(|set| set.count_ones() as usize == size);
    sets.any(|set| lists.iter().all(|list| list.iter().any(|witness| witness & !set == 0)))
}

#[test]
fn small_decisions_get_the_minimum_and_a_proof_of_it() {
    let (mut random, mut checked, mut proved) = (Random::new(10), 0, 0);
    for _ in 0..150 {
        let predicate = Predicate::random(&mut random);
        let everything = predicate.distinct_arguments();
        if everything.len() > 16 {
            continue;
        }
        let mut lowered = lowered(&format!("fn f(a: bool, b: bool, c: bool, x: i8) -> bool {{ {predicate} }}"));
        let decision = lowered.model.decisions[0].clone();
        let criteria = [
            Criterion::Racc,
            Criterion::Cacc,
            Criterion::Gacc,
            Criterion::Mcdc,
            Criterion::Cdc,
            Criterion::Cc,
            Criterion::Pc,
        ];
        let mut cases =
            Vec::from(criteria.map(|criterion| (criterion, criterion.requirements(&lowered.model).unwrap())));
        for link in [Link::Free, Link::Restricted] {
            cases.push((Criterion::Racc, inactive(&cases[0].1[0], decision.clauses.len(), link)));
        }
        for (criterion, requirements) in cases {
            let solution = solved(&mut lowered, criterion, &requirements);
            let mut goals = Vec::new();
            for (requirement, entry) in requirements.iter().zip(&solution.plan.entries) {
                if let Entry::Open { rung, .. } = entry
                    && let Goal::Rows(goal) = &requirement.rungs[*rung].goal
                {
                    goals.push(goal);
                }
            }
            let Some(set) = solution.row_sets.first() else { continue };
            let values = everything.iter().map(|&arguments| {
                let conditions = predicate.conditions(arguments);
                decision.values(set.view, &|index| conditions[index])
            });
            let rows: Vec<_> = values.map(|values| Row::new(decision.formula(set.view), values.unwrap())).collect();
            assert_eq!(solution.plan.seeds.iter().filter(|seed| seed.row.is_some()).count(), set.rows);
            assert!(!suffice(&decision, &rows, &goals, set.rows - 1), "{criterion:?} {predicate}: {set:?} {goals:?}");
            (checked, proved) = (checked + 1, proved + usize::from(set.minimum));
        }
    }
    assert!(checked > 800 && proved * 100 > checked * 99, "{proved} of {checked}");
}

#[test]
fn wide_decisions_share_rows_too() {
    let names = |letter: char| (0..20).map(|index| format!("{letter}{index}: bool, ")).collect::<String>();
    let rows = |term: fn(usize) -> String, criterion: Criterion| {
        let body = (0..20).map(term).collect::<Vec<_>>().join(" || ");
        let mut lowered = lowered(&format!("fn f({}{}) -> bool {{ {body} }}", names('a'), names('b')));
        let requirements = criterion.requirements(&lowered.model).unwrap();
        let set = solved(&mut lowered, criterion, &requirements).row_sets[0];
        (set.rows, set.minimum)
    };
    let once = |index| format!("a{index} && !b{index}");
    let repeated = |index| format!("a{index} && b{index} && !a{}", (index + 1) % 20);
    assert_eq!(rows(once, Criterion::Cdc), (2, true));
    assert_eq!(rows(once, Criterion::Cacc), (22, true));
    assert_eq!(rows(once, Criterion::Mcdc), (41, true));
    assert_eq!(rows(repeated, Criterion::Racc), (41, true));
}
