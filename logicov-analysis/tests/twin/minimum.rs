//! Sets of rows whose least size is known.

use logicov_analysis::solve::plan;
use logicov_core::criteria::Criterion::{self, Cacc, Mcdc, Racc};
use logicov_core::logic::Random;
use logicov_core::suite::Policy;

use crate::lowered;
use crate::space::formula;

/// The number of rows, and whether it is proved to be the minimum. `a` to `n` are `bool`; `x` and `y` are `u8`.
fn rows(criterion: Criterion, body: &str) -> (usize, bool) {
    let parameters: String = ('a'..='n').map(|name| format!("{name}: bool, ")).collect();
    let mut lowered = lowered(&format!("fn specification({parameters} x: u8, y: u8) -> bool {{ {body} }}"));
    let requirements = criterion.requirements(&lowered.model).unwrap();
    let waived = vec![false; requirements.len()];
    let sets = plan(&lowered.model, &mut lowered.facts, criterion, Policy::Skip, &requirements, &waived).row_sets;
    sets.first().map_or((0, true), |set| (set.rows, set.minimum))
}

#[test]
fn nearly_all_formulas_that_repeat_their_clauses_get_a_proof_of_their_minimum() {
    let mut random = Random::new(3);
    let bodies: Vec<String> = (0..30).map(|_| formula(&mut random, 8, 2)).collect();
    for criterion in [Racc, Cacc] {
        let unproved: Vec<_> = bodies.iter().filter(|body| !rows(criterion, body).1).collect();
        assert!(unproved.len() <= 3, "{criterion:?}: {unproved:#?}");
    }
}

#[test]
fn clauses_that_only_the_solver_can_make_true_take_no_more_rows() {
    let mut random = Random::new(15);
    for body in (0..40).map(|_| formula(&mut random, 4, 1)) {
        let disguised = body.replace('a', "(x.wrapping_mul(37) == 5)");
        for criterion in [Racc, Cacc] {
            assert_eq!(rows(criterion, &disguised), rows(criterion, &body), "{criterion:?} {body}");
        }
    }
}

#[test]
fn a_wide_decision_has_a_proved_minimum_for_the_clauses_that_can_decide() {
    let body: String = (0..8).map(|bit| format!("x >> {bit} & 1 == 0 && ")).collect();
    assert_eq!(rows(Racc, &format!("{body} a && b && c && d && e && f && g && h && y > 9 && y > 2")), (18, true));
}

#[test]
fn no_minimum_is_claimed_where_a_value_may_be_missing_or_equal_calls_may_differ() {
    assert_eq!(rows(Racc, "x > 0 && y / 2 > 3"), (3, true));
    assert_eq!(rows(Racc, "x > 0 && y / x > 3"), (3, false));
    assert!(rows(Mcdc, "b && a || b || a").1);
    assert!(!rows(Mcdc, "b && own(a) || b || own(a)").1);
}
