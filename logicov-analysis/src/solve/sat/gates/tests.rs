//! The budget of one query, and of all together.

use batsat::{Lit, SolverInterface};

use super::{Answer, Gates, Purpose, QUERY_WORK, TOTAL_ASSIGNMENTS, TOTAL_WORK};

impl Gates {
    /// Spends the budget, except for these `thirds` and some more `assignments`.
    pub fn spend_all_but(&mut self, thirds: u64, assignments: u64) {
        self.assignments_left = TOTAL_ASSIGNMENTS / 3 * thirds + assignments;
    }
}

/// A literal that says that each of `holes + 1` pigeons has a hole to itself. Refuting it takes many conflicts.
fn pigeons(gates: &mut Gates, holes: usize) -> Lit {
    let (all_fit, mut earlier) = (gates.fresh(), Vec::<Vec<Lit>>::new());
    for _ in 0..=holes {
        let own: Vec<_> = (0..holes).map(|_| gates.fresh()).collect();
        gates.require(&[&own[..], &[!all_fit]].concat());
        earlier.iter().flat_map(|other| other.iter().zip(&own)).for_each(|(&a, &b)| gates.require(&[!a, !b]));
        earlier.push(own);
    }
    all_fit
}

#[test]
fn hard_queries_share_a_budget_of_conflicts_and_easy_ones_outlast_it() {
    let mut gates = Gates::new();
    let (hard, modest, easy) = (pigeons(&mut gates, 12), pigeons(&mut gates, 4), pigeons(&mut gates, 1));
    while gates.size() < 20_000 {
        gates.fresh();
    }
    let mut conflicts = || {
        let before = gates.solver.num_conflicts();
        assert_eq!(gates.solve(&[hard]), Answer::Unknown);
        gates.solver.num_conflicts() - before
    };
    // The solver asks whether to stop only between conflicts that do not follow from each other.
    let (share, slack) = (QUERY_WORK / 20_000, 10);
    for _ in 0..TOTAL_WORK / QUERY_WORK {
        assert!((share..share + slack).contains(&conflicts()));
    }
    assert!(conflicts() < slack);
    assert_eq!([gates.solve(&[modest]), gates.solve(&[easy])], [Answer::Unknown, Answer::No]);
    assert_eq!(gates.solve(&[!hard, !modest]), Answer::Yes);
}

#[test]
fn easy_queries_use_up_the_budget_of_each_purpose_in_turn() {
    let mut gates = Gates::new();
    let assumptions: Vec<_> = (0..999).map(|_| gates.fresh()).collect();
    // Each query costs one for each assumption, and about as much for the variables that it assigns.
    let third = TOTAL_ASSIGNMENTS as usize / 3 / (500 + 1000);
    for (thirds, purpose) in [(1, Purpose::Economy), (2, Purpose::Reason), (3, Purpose::Verdict)] {
        while gates.affords(purpose) && gates.queries < 4 * third {
            assert_eq!(gates.solve(&assumptions[..500]), Answer::Yes);
        }
        assert!(gates.queries.abs_diff(thirds * third) <= thirds, "{} queries", gates.queries);
    }
    assert_eq!(gates.solve(&[]), Answer::Unknown);
}

#[test]
fn a_query_is_charged_for_each_variable_once_however_often_it_backtracks() {
    let mut gates = Gates::new();
    let all_fit = pigeons(&mut gates, 5);
    assert_eq!(gates.solve(&[all_fit]), Answer::No);
    assert_eq!(TOTAL_ASSIGNMENTS - gates.assignments_left, gates.size() as u64 + 1);
}

#[test]
fn a_refutation_rests_only_on_the_assumptions_that_it_needs() {
    let mut gates = Gates::new();
    let [a, b, c] = [(); 3].map(|()| gates.fresh());
    gates.require(&[!a, !c]);
    assert_eq!(gates.solve(&[a, b, c]), Answer::No);
    assert_eq!([a, b, c].map(|literal| gates.rests_on(literal)), [true, false, true]);
}

#[test]
fn a_gate_with_a_plain_result_adds_no_variable() {
    let mut gates = Gates::new();
    let (a, yes) = (gates.fresh(), gates.bit(true));
    assert_eq!([(a, a), (a, yes), (a, !a), (a, !yes)].map(|(a, b)| gates.and(a, b)), [a, a, !yes, !yes]);
    assert_eq!([(a, a), (a, yes), (a, !a), (a, !yes)].map(|(a, b)| gates.xor(a, b)), [!yes, !a, yes, a]);
    assert_eq!(gates.size(), 2);
}

#[test]
fn a_query_that_is_refuted_at_once_costs_little_however_many_came_before() {
    let mut gates = Gates::new();
    let literals: Vec<_> = (0..999).map(|_| gates.fresh()).collect();
    assert_eq!(gates.solve(&[]), Answer::Yes);
    let before = gates.assignments_left;
    assert_eq!(gates.solve(&[literals[0], !literals[0]]), Answer::No);
    assert!(before - gates.assignments_left < 9);
}
