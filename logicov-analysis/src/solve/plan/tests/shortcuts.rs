//! What is settled without SAT, or with few queries.

use logicov_core::criteria::Criterion::{Cacc, Cc, Coc, Gicc, Mcdc, Pc, Racc, Ricc};
use logicov_core::logic::Sort;

use super::{HIDDEN, WIDE, lowered, planned};
use crate::solve::sat::Answer;
use crate::solve::sat::Solver;
use crate::solve::{Shape, Term};

#[test]
fn clauses_that_occur_once_and_have_a_boundary_take_no_query_and_no_search() {
    for body in ["a", "a && (b || !c) && d", "x > 9 && (y == 7 || z % 4 == 1)", WIDE] {
        for criterion in [Pc, Cc, Racc, Cacc, Mcdc] {
            let outcome = planned(criterion, body);
            assert!(outcome.rows.1 && outcome.queries == [0, 0], "{criterion:?} {body}: {outcome:?}");
            assert_eq!(outcome.searches, [], "{criterion:?} {body}");
        }
    }
}

#[test]
fn repeated_clauses_take_one_search_and_no_query() {
    for criterion in [Racc, Cacc, Gicc, Ricc] {
        let outcome = planned(criterion, "a && b || a && x > 9 || b && x > 9");
        assert_eq!((outcome.queries, outcome.searches.len()), ([0, 0], 1), "{criterion:?}");
    }
}

#[test]
fn goals_that_name_their_rows_take_no_search() {
    let outcome = planned(Coc, "x > 9 && (y == 7 || z % 4 == 1)");
    assert_eq!((outcome.rows, outcome.queries, outcome.searches), ((8, true), [0, 0], vec![]));
    // Only the rows in which the hidden clause is true need the solver.
    assert_eq!(planned(Coc, &format!("{HIDDEN} && (a || b)")).queries, [0, 4]);
}

#[test]
fn what_the_structure_refutes_is_never_encoded_in_bits() {
    let outcome = planned(Racc, "x > 9 || x > 9 && y > 9");
    assert!(outcome.queries[0] > 0 && outcome.sizes[1] == 1, "{outcome:?}");
}

#[test]
fn a_row_that_is_known_lends_itself_to_the_next_pair() {
    // Pairs with no row in common would take 72 rows.
    let outcome = planned(Ricc, WIDE);
    assert!(outcome.rows.0 <= 38 && outcome.queries == [0, 0], "{outcome:?}");
    let outcome = planned(Ricc, &WIDE.replace('a', HIDDEN));
    assert!(outcome.rows.0 <= 38 && outcome.queries[0] == 0, "{outcome:?}");
}

#[test]
fn the_solver_is_asked_for_a_hidden_value_once_and_not_for_each_row() {
    for (criterion, rows) in [(Racc, 19), (Cacc, 11), (Mcdc, 19)] {
        let outcome = planned(criterion, &WIDE.replace('a', HIDDEN));
        assert_eq!((outcome.rows, outcome.queries), ((rows, true), [0, 2]), "{criterion:?}");
    }
}

#[test]
fn the_solver_is_not_asked_to_change_one_occurrence_of_a_clause() {
    assert_eq!(planned(Mcdc, "a && b || a && c || b && c").queries, [1, 0]);
    let outcome = planned(Mcdc, &format!("{WIDE} || a && !c && s"));
    assert!(outcome.rows.0 <= 21 && outcome.queries[0] <= 3 && outcome.queries[1] <= 8, "{outcome:?}");
}

#[test]
fn a_witness_keeps_each_integer_small_that_can_be() {
    let mut facts = lowered("a").facts;
    let [x, y, z] = [3, 2, 1].map(|back| match facts.parameters[facts.parameters.len() - back] {
        Shape::Scalar(term) => term,
        _ => panic!(),
    });
    facts.restraints = [x, y, z].map(|term| facts.terms.within(term, 0, 20)).into();
    let demands = [(x, 20), (y, 200), (z, 19)].map(|(term, least)| facts.terms.within(term, least, 255));
    let mut solver = Solver::new(&facts, Term::TRUE, Term::TRUE, false);
    let demands = [0, 1].map(|side| demands.map(|term| solver.literal(side, term))).concat();
    for values in solver.witness(&demands, 2).unwrap() {
        assert!(values[x.0] == 20 && values[y.0] >= 200 && values[z.0] <= 20, "{:?}", [x, y, z].map(|t| values[t.0]));
    }
}

#[test]
fn a_query_is_asked_again_only_if_a_wish_was_in_its_way() {
    let mut facts = lowered("a").facts;
    let [wish, other] = [(); 2].map(|()| facts.terms.argument(Sort::BOOL));
    facts.wishes = vec![wish];
    let mut solver = Solver::new(&facts, Term::TRUE, Term::TRUE, false);
    let [wish, other] = [wish, other].map(|term| solver.literal(0, term));
    assert_eq!((solver.witness(&[other, !other], 1), solver.gates.queries), (Err(Answer::No), 1));
    assert_eq!((solver.witness(&[!wish], 1).is_ok(), solver.gates.queries), (true, 3));
}
