//! Whether rows meet a goal, against trying every value for what is missing.

use super::{WIDTH, assignments, goal, goals, random_formula, random_row, value};
use crate::fixtures::gate;
use crate::logic::Connective::{And, Or, Xor};
use crate::logic::{Formula, Link, Random, Row, RowGoal, RowSpec, Side, View};

fn completions(row: &Row) -> impl Iterator<Item = [bool; WIDTH]> {
    assignments().filter(|full| row.values.iter().zip(full).all(|(own, value)| own.is_none_or(|own| own == *value)))
}

fn determines(formula: &Formula, mut full: [bool; WIDTH], major: usize) -> bool {
    let before = value(formula, &full);
    full[major] = !full[major];
    before != value(formula, &full)
}

/// The completions of `row` that are as position `side` of `goal` asks.
fn fitting(formula: &Formula, goal: &RowGoal, side: usize, row: &Row) -> Vec<[bool; WIDTH]> {
    let spec = &goal.rows[side];
    completions(row)
        .filter(|_| spec.values.iter().all(|&(variable, value)| row.values[variable] == Some(value)))
        .filter(|full| spec.outcome.is_none_or(|outcome| outcome == value(formula, full)))
        .filter(|&full| spec.determines.is_none_or(|wanted| wanted == determines(formula, full, goal.major.unwrap())))
        .collect()
}

#[test]
fn a_row_knows_its_outcome_and_what_can_determine_it() {
    let mut random = Random::new(3);
    for _ in 0..600 {
        let formula = random_formula(&mut random, 2);
        let row = random_row(&mut random, &formula);
        assert!(completions(&row).all(|full| value(&formula, &full) == row.outcome), "{formula:?} {row:?}");
        let expected = (0..WIDTH).map(|major| completions(&row).any(|full| determines(&formula, full, major)));
        assert_eq!(row.determining, expected.collect::<Vec<_>>(), "{formula:?} {row:?}");
    }
}

#[test]
fn rows_meet_a_goal_exactly_if_some_completions_do() {
    let (mut random, mut met) = (Random::new(4), [0; 8]);
    for _ in 0..150 {
        let formula = random_formula(&mut random, 2);
        let rows: Vec<_> = (0..12).map(|_| random_row(&mut random, &formula)).collect();
        for (goal, met) in goals(random.below(WIDTH), random.one_in(2)).iter().zip(&mut met) {
            let side = |side| rows.iter().map(|row| (row, fitting(&formula, goal, side, row))).collect::<Vec<_>>();
            if goal.rows.len() == 1 {
                for (row, fits) in side(0) {
                    assert_eq!(goal.is_met_by(&formula, &[row]), !fits.is_empty(), "{formula:?} {goal:?} {row:?}");
                    *met += fits.len();
                }
                continue;
            }
            let linked = |a: &[bool; WIDTH], b: &[bool; WIDTH]| match goal.link {
                Link::Free => true,
                Link::Correlated => value(&formula, a) != value(&formula, b),
                Link::Restricted => (0..WIDTH).all(|v| Some(v) == goal.major || a[v] == b[v]),
            };
            let seconds = side(1);
            for (first, ours) in side(0) {
                assert!(!goal.is_met_by(&formula, &[first]), "one row is no pair");
                for (second, theirs) in &seconds {
                    let expected = ours.iter().any(|a| theirs.iter().any(|b| linked(a, b)));
                    let found = goal.is_met_by(&formula, &[first, second]);
                    assert_eq!(found, expected, "{formula:?} {goal:?} {first:?} {second:?}");
                    *met += usize::from(expected);
                }
            }
        }
    }
    assert!(met.iter().all(|&count| count > 100), "{met:?}");
}

#[test]
fn a_missing_minor_stands_for_the_same_value_in_both_rows() {
    // In `a || b` with `b` skipped, `a` does not determine only if `b` is true.
    let formula = gate(Or, [Formula::Var(0), Formula::Var(1)]);
    let (skipping, kinds) = (Row::new(&formula, vec![Some(true), None]), goals(0, true));
    let meets = |goal: &RowGoal, b| goal.is_met_by(&formula, &[&skipping, &Row::full(&formula, &[false, b])]);
    assert_eq!([meets(&kinds[5], false), meets(&kinds[5], true)], [true, false]);
    assert_eq!([meets(&kinds[7], false), meets(&kinds[7], true)], [false, true]);
}

/// Where only skipped variables are missing, the two outcomes alone settle this.
#[test]
fn rows_that_lack_what_the_outcome_rests_on_pair_only_if_one_completion_serves_both() {
    let (mut random, mut refused) = (Random::new(9), 0);
    for _ in 0..400 {
        let formula = random_formula(&mut random, 2);
        for [_, b, c, d] in assignments().step_by(2) {
            let first = Row::new(&formula, vec![Some(true), Some(b), None, Some(d)]);
            let second = Row::new(&formula, vec![Some(false), None, Some(c), Some(d)]);
            let goal = &goals(0, true)[5];
            if first.determining[0] && second.determining[0] && first.outcome != second.outcome {
                let expected = determines(&formula, [true, b, c, d], 0);
                assert_eq!(goal.is_met_by(&formula, &[&first, &second]), expected, "{formula:?} {first:?} {second:?}");
                refused += usize::from(!expected);
            }
        }
    }
    assert!(refused > 3, "{refused}");
}

#[test]
fn a_missing_variable_has_one_value_in_all_its_occurrences_and_an_observed_one_keeps_its_own() {
    // `a && (b || c ^ c)`
    let [a, b, c] = [0, 1, 2].map(Formula::Var);
    let formula = gate(And, [a, gate(Or, [b, gate(Xor, [c.clone(), c])])]);
    for b in [true, false] {
        assert_eq!(Row::new(&formula, vec![Some(false), Some(b), None]).determining[0], b);
    }
}

#[test]
fn a_search_for_completions_that_runs_out_claims_nothing() {
    // `a && (b ^ b ^ c ^ c ^ ..)` is always false, which shows only once all 40 have a value.
    let pairs: Vec<_> = (1..=40).flat_map(|variable| [Formula::Var(variable), Formula::Var(variable)]).collect();
    let formula = gate(And, [Formula::Var(0), gate(Xor, pairs)]);
    let values: Vec<_> = (0..=40).map(|variable| (variable == 0).then_some(false)).collect();
    assert!(!crate::logic::row::completes(&formula, &values, 0, true, None));
}

#[test]
fn variables_that_occur_once_do_not_use_up_the_search_for_completions() {
    // `a && (c || d || ..) && (!b || z ^ z || !b)` needs `b` false, which shows only once `z` has a value.
    let [a, b, z] = [0, 1, 40].map(Formula::Var);
    let last = gate(Or, [b.clone().negated_if(true), gate(Xor, [z.clone(), z]), b.negated_if(true)]);
    let formula = gate(And, [a, gate(Or, (2..40).map(Formula::Var).collect::<Vec<_>>()), last]);
    let values: Vec<_> = (0..=40).map(|variable| (variable == 0).then_some(false)).collect();
    assert!(crate::logic::row::completes(&formula, &values, 0, true, None));
}

#[test]
fn a_partner_has_the_other_outcome_only_if_the_pair_needs_it() {
    let row = Row::full(&Formula::Var(0), &[true]);
    let kinds = goals(0, true);
    for (kind, outcome) in [(1, None), (3, None), (4, Some(false)), (5, Some(false)), (7, Some(true))] {
        assert_eq!(kinds[kind].partner_of(&row, 1), RowSpec { outcome, ..kinds[kind].rows[1].clone() });
    }
}

#[test]
fn the_goal_of_determining_asks_for_nothing_else() {
    assert_eq!(RowGoal::determining(0, 2, Some(true)), goals(2, true)[2]);
    let any_value = RowSpec { determines: Some(true), ..RowSpec::default() };
    assert_eq!(RowGoal::determining(0, 2, None), goal(Some(2), vec![any_value], Link::Free));
}

#[test]
fn a_side_compares_as_its_words_say() {
    for (side, left, words) in [(Side::Below, 4, "just below"), (Side::On, 5, "on"), (Side::Above, 6, "just above")] {
        assert_eq!((side.ordering(), side.phrase()), (left.cmp(&5), words));
    }
}

#[test]
fn an_active_pair_has_two_rows_in_which_the_major_determines() {
    let is_active_pair = |(count, determines)| {
        let rows = vec![RowSpec { values: Vec::new(), outcome: None, determines }; count];
        RowGoal { decision: 0, view: View::Clauses, major: Some(0), rows, link: Link::Free }.is_active_pair()
    };
    let goals = [(2, Some(true)), (1, Some(true)), (2, Some(false)), (2, None)];
    assert_eq!(goals.map(is_active_pair), [true, false, false, false]);
}
