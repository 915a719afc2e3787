//! The search of a truth table, against trying every set of its rows.

use std::collections::BTreeSet;

use logicov_analysis::solve::rows::{Space, distinct_bound};
use logicov_core::criteria::Criterion;
use logicov_core::logic::{Decision, Goal, Link, Model, Random, Row, RowGoal, RowSpec, View};

use crate::fewest::suffice;
use crate::lowered;

/// A formula in which each of the first `clauses` letters occurs, and `repeats` of them again.
pub fn formula(random: &mut Random, clauses: usize, repeats: usize) -> String {
    let mut parts: Vec<String> = ('a'..).take(clauses).cycle().take(clauses + repeats).map(String::from).collect();
    while parts.len() > 1 {
        let [left, right] = [(); 2].map(|()| parts.swap_remove(random.below(parts.len())));
        let (negation, sign) = (["", "", "!"][random.below(3)], ["&&", "||", "&&", "||", "^"][random.below(5)]);
        parts.push(format!("({negation}{left} {sign} {right})"));
    }
    parts.remove(0)
}

fn model(random: &mut Random, clauses: usize, repeats: usize) -> Model {
    let parameters: String = ('a'..).take(clauses).map(|name| format!("{name}: bool, ")).collect();
    lowered(&format!("fn f({parameters}) -> bool {{ {} }}", formula(random, clauses, repeats))).model
}

pub fn goals(model: &Model, criterion: Criterion) -> Vec<RowGoal> {
    let goal = |goal: &Goal| if let Goal::Rows(goal) = goal { Some(goal.clone()) } else { None };
    criterion.requirements(model).unwrap().iter().filter_map(|requirement| goal(&requirement.rungs[0].goal)).collect()
}

/// The value of each clause in the row with this number.
fn values(decision: &Decision, number: usize) -> Vec<bool> {
    (0..decision.clauses.len()).map(|clause| number >> clause & 1 == 1).collect()
}

fn is_met(decision: &Decision, goal: &RowGoal, rows: &[Row]) -> bool {
    let meets = |first, second| goal.is_met_by(decision.formula(goal.view), &[first, second][..goal.rows.len()]);
    rows.iter().any(|first| rows.iter().any(|second| meets(first, second)))
}

fn as_rows(decision: &Decision, view: View, values: Vec<Vec<Option<bool>>>) -> Vec<Row> {
    values.into_iter().map(|values| Row::new(decision.formula(view), values)).collect()
}

#[test]
fn a_tiny_table_gets_the_minimum_for_any_mix_of_goals_and_no_bound_is_above_it() {
    let mut random = Random::new(11);
    for _ in 0..120 {
        let model = model(&mut random, 4, 3);
        let decision = &model.decisions[0];
        let (mut space, mut possible) = (Space::new(decision, View::Clauses), Vec::new());
        for row in (0..16).map(|number| values(decision, number)) {
            if random.one_in(4) {
                space.exclude(&row.into_iter().enumerate().collect::<Vec<_>>());
            } else {
                possible.push(Row::full(&decision.by_clause, &row));
            }
        }
        let mixed =
            [Criterion::Racc, Criterion::Cacc, Criterion::Gacc, Criterion::Ricc, Criterion::Gicc, Criterion::Cc];
        let all: Vec<_> = (0..2).flat_map(|_| goals(&model, mixed[random.below(mixed.len())])).collect();
        let asked: Vec<_> = all.iter().filter(|_| !random.one_in(3)).collect();
        let feasible: Vec<_> = asked.iter().copied().filter(|goal| is_met(decision, goal, &possible)).collect();
        let least = (0..).find(|&size| suffice(decision, &possible, &feasible, size)).unwrap();
        for mut fuel in [0, 300, 1_000_000] {
            let (is_ample, proposal) = (fuel > 300, space.propose(&asked, 0, &mut fuel));
            let (bound, rows) = (proposal.bound, as_rows(decision, View::Clauses, proposal.rows));
            let context = format!("{} {asked:?}", decision.text);
            assert!(rows.iter().all(|row| possible.iter().any(|other| other.values == row.values)), "{context}");
            assert!(feasible.iter().all(|goal| is_met(decision, goal, &rows)), "{context}");
            assert!(bound <= least && (!is_ample || (bound, rows.len()) == (least, least)), "{context}");
        }
    }
}

#[test]
fn goals_that_name_a_few_values_share_the_fewest_rows() {
    let model = model(&mut Random::new(14), 10, 0);
    let space = Space::new(&model.decisions[0], View::Clauses);
    // With the last seed, the search has to go back on the rows that it opens first.
    for seed in (0..40).chain([2434]) {
        let mut random = Random::new(seed);
        // Each goal takes three values from one of four rows, so four rows meet them all.
        let hidden = [(); 4].map(|()| values(&model.decisions[0], random.below(1024)));
        let goal = |index: usize| {
            let clauses = BTreeSet::from([(); 3].map(|()| random.below(10)));
            let values = clauses.into_iter().map(|clause| (clause, hidden[index % 4][clause])).collect();
            let rows = vec![RowSpec { values, outcome: None, determines: None }];
            RowGoal { decision: 0, view: View::Clauses, major: None, rows, link: Link::Free }
        };
        let goals: Vec<_> = (0..64).map(goal).collect();
        let proposal = space.propose(&Vec::from_iter(&goals), 0, &mut 1_000_000);
        let (bound, rows) = (proposal.bound, as_rows(&model.decisions[0], View::Clauses, proposal.rows));
        assert!(goals.iter().all(|goal| is_met(&model.decisions[0], goal, &rows)), "{goals:?}");
        assert!(rows.len() <= 4 && bound == rows.len(), "{goals:?}");
    }
}

#[test]
fn a_table_of_several_words_has_rows_for_every_clause_that_can_decide() {
    let mut random = Random::new(12);
    for clauses in [7, 8, 9, 10] {
        let model = model(&mut random, clauses, 3);
        let decision = &model.decisions[0];
        let decides = |major: usize| {
            let outcome = |number| decision.by_clause.evaluate(&values(decision, number));
            (0..1 << clauses).any(|number| outcome(number) != outcome(number ^ 1 << major))
        };
        for criterion in [Criterion::Racc, Criterion::Cacc] {
            let goals = goals(&model, criterion);
            let proposal = Space::new(decision, View::Clauses).propose(&Vec::from_iter(&goals), 0, &mut 10_000);
            let rows = as_rows(decision, View::Clauses, proposal.rows);
            for goal in &goals {
                assert_eq!(is_met(decision, goal, &rows), decides(goal.major.unwrap()), "{} {goal:?}", decision.text);
            }
        }
    }
}

#[test]
fn a_row_of_conditions_lacks_what_is_skipped() {
    let model = lowered("fn f(a: bool, b: bool) -> bool { a && b }").model;
    let goals = goals(&model, Criterion::Mcdc);
    let mut rows = Space::new(&model.decisions[0], View::Conditions).propose(&Vec::from_iter(&goals), 0, &mut 999).rows;
    rows.sort();
    assert_eq!(rows, [[Some(false), None], [Some(true), Some(false)], [Some(true), Some(true)]]);
}

#[test]
fn a_value_that_turns_out_to_be_missing_is_not_asked_for_again() {
    let model = lowered("fn f(a: bool, b: bool) -> bool { a && b }").model;
    let (decision, goals) = (&model.decisions[0], goals(&model, Criterion::Cc));
    let mut space = Space::new(decision, View::Clauses);
    let rows = as_rows(decision, View::Clauses, vec![vec![Some(true); 2], vec![Some(false), None]]);
    assert_eq!([&rows[0], &rows[1], &rows[1]].map(|row| space.confirm(row)), [false, true, false]);
    assert_eq!(space.propose(&Vec::from_iter(&goals), 0, &mut 999).rows.len(), 3);
}

#[test]
fn goals_that_ask_different_values_of_the_same_clauses_need_a_row_each() {
    let model = model(&mut Random::new(16), 3, 0);
    let bound = |criterion| distinct_bound(&Vec::from_iter(&goals(&model, criterion)));
    assert_eq!([Criterion::Pc, Criterion::Cdc, Criterion::Coc].map(bound), [2, 2, 8]);
}

#[test]
fn more_goals_than_the_search_can_hold_prove_no_bound() {
    let model = model(&mut Random::new(13), 8, 0);
    let (space, goals) = (Space::new(&model.decisions[0], View::Clauses), goals(&model, Criterion::Coc));
    let bound = |count: usize| space.propose(&Vec::from_iter(&goals[..count]), 0, &mut 1_000_000).bound;
    assert_eq!([bound(128), bound(129)], [128, 0]);
}
