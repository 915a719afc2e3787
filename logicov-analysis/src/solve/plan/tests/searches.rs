//! When the search for fewer rows runs again, and when it gives up.

use logicov_core::criteria::Criterion::{Cacc, Cc, Gicc, Racc, Ricc};

use super::{HIDDEN, planned};

#[test]
fn a_search_whose_rows_are_all_feasible_is_not_repeated() {
    let outcome = planned(Ricc, "a && b || c && d || e && f || g && h");
    assert_eq!((outcome.rows, outcome.searches), ((18, false), vec![60_000]));
}

#[test]
fn no_search_follows_a_set_that_meets_its_bound() {
    // The three are the draft's, which lacks the hidden value.
    let outcome = planned(Cc, &format!("{HIDDEN} && (a || b)"));
    assert_eq!((outcome.rows, outcome.searches.len()), ((2, true), 3));
}

#[test]
fn the_search_ends_once_it_proves_that_the_rows_at_hand_are_the_fewest() {
    let outcome = planned(Gicc, &format!("{HIDDEN} && (a || b)"));
    assert_eq!((outcome.rows, outcome.searches.len()), ((6, true), 3));
    for (criterion, rows) in [(Cc, 3), (Cacc, 6)] {
        let outcome = planned(criterion, "x > 9 && a || x < 5 && b || x == 7 && c");
        assert_eq!((outcome.rows, outcome.queries), ((rows, true), [0, 3]), "{criterion:?}");
    }
}

#[test]
fn rows_that_a_proof_shows_to_be_no_fewer_are_not_realised() {
    let outcome = planned(Cacc, "(y < 4 && y > 6 || c) && d");
    assert_eq!((outcome.rows, outcome.searches.len()), ((3, true), 3));
}

#[test]
fn as_many_rows_as_are_at_hand_are_still_tried_while_a_refusal_may_prove_the_minimum() {
    assert_eq!(planned(Ricc, "(a || d) && x > 3 && x == 4 || b").rows, (11, true));
}

#[test]
fn each_search_after_a_refusal_has_half_the_steps_down_to_a_floor() {
    let ranges = "(x > 10 || a) && (x > 20 || y < 9) && (x < 30 || y > 50) && (y > 100 || x > y)";
    let outcome = planned(Ricc, &format!("{ranges} || x == 77 && y == 3 || x == y && b"));
    let (draft, exact) = outcome.searches.split_at(3);
    assert_eq!(draft, [60_000, 30_000, 15_000]);
    assert_eq!(exact[..6], [60_000, 30_000, 15_000, 7_500, 3_750, 3_750]);
}

#[test]
fn a_decision_with_few_feasible_rows_is_given_up_without_a_claim() {
    // One byte gives at most 256 of the 4,096 rows, and a refusal rules out few others.
    let clauses: Vec<_> = (1..=12).map(|index| format!("(x.wrapping_mul({}) > 99)", 2 * index + 1)).collect();
    let outcome = planned(Racc, &clauses.join(" ^ "));
    assert_eq!((outcome.rows.1, outcome.searches.len()), (false, 3 + 24));
}
