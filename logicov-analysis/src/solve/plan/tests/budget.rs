//! What a plan loses as the solver's budget runs out: first few rows, then reasons, then verdicts.

use logicov_core::criteria::Criterion::{Cacc, Coc, Mcdc, Pc, Racc};
use logicov_core::suite::Entry;

use super::{HIDDEN, WIDE, planned, planned_within};

fn has_rows(entry: &Entry) -> bool {
    matches!(entry, Entry::Open { seeds, .. } if !seeds.is_empty())
}

#[test]
fn fewer_rows_are_given_up_first() {
    let body = WIDE.replace('a', HIDDEN);
    assert_eq!(planned_within(2, 9_999, Cacc, &body).rows, (11, true));
    let outcome = planned_within(2, 0, Cacc, &body);
    assert!(outcome.rows.0 > 11 && !outcome.rows.1 && outcome.entries.iter().all(has_rows), "{outcome:?}");
}

#[test]
fn reasons_are_given_up_before_verdicts() {
    let (row, arm) = ("x > 9 && x < 2", "match x { 0..=9 => true, 5 => false, _ => a }");
    for (thirds, body, index, why) in [
        (2, row, 0, "`x > 9 && x < 2` is always false"),
        (1, row, 0, "no input gives the clause values that this needs"),
        (2, arm, 3, "`5` is unreachable: the code before it leaves no input that gets there"),
        (1, arm, 3, "`5` is unreachable"),
    ] {
        assert_eq!(planned_within(thirds, 0, Pc, body).entries[index], Entry::Infeasible(why.to_owned()));
    }
}

#[test]
fn with_no_budget_nothing_is_encoded_and_boundary_values_still_serve() {
    let outcome = planned_within(0, 0, Pc, "x > 9 && x < 2");
    assert_eq!(outcome.entries[0], Entry::Open { rung: 0, seeds: Vec::new() });
    assert!(has_rows(&outcome.entries[1]) && !outcome.rows.1, "{outcome:?}");
    assert_eq!((outcome.queries, outcome.sizes), ([0, 0], [1, 1]));
}

#[test]
fn wherever_the_budget_ends_no_verdict_is_wrong_and_no_minimum_is_false() {
    for (criterion, body) in [
        (Racc, "x < 5 && a || x == 5 && b || x > 5 && !a"),
        (Coc, "x != 0 && 9 / x > 3"),
        (Cacc, "x > 9 && a || x < 5 && b || x == 7 && x > 2"),
        (Mcdc, &format!("{HIDDEN} && a || b && a || b && x < 9")),
    ] {
        let ample = planned(criterion, body);
        for (thirds, assignments) in (0..3).flat_map(|thirds| [1, 60, 200, 600, 2_000].map(|more| (thirds, more))) {
            let outcome = planned_within(thirds, assignments, criterion, body);
            let context = format!("{body} with {thirds}/3 and {assignments}: {outcome:?}");
            for (entry, known) in outcome.entries.iter().zip(&ample.entries) {
                let is_undecided = thirds == 0 && *entry == Entry::Open { rung: 0, seeds: Vec::new() };
                let is_infeasible = |entry: &Entry| matches!(entry, Entry::Infeasible(_));
                let agrees = has_rows(entry) && has_rows(known) || is_infeasible(entry) && is_infeasible(known);
                assert!(is_undecided || agrees, "{context}");
            }
            assert!(!outcome.rows.1 || outcome.rows == ample.rows, "{context}");
        }
    }
}
