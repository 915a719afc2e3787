//! Verdicts that depend on a choice between several true answers, or on the solver's budget.

use logicov_analysis::solve::plan;
use logicov_core::criteria::Criterion::{Gacc, Paths, Pc, Racc};
use logicov_core::logic::Goal;
use logicov_core::suite::{Entry, Hint, Policy};

use crate::verdicts::{solved, verdicts};
use crate::{Options, lowered, lowered_with, planned};

#[test]
fn a_masked_clause_is_blamed_on_values_that_would_let_it_decide() {
    for (body, index, why) in [
        ("x > 9 && x < 2 && a", 2, "`a` cannot be true while `x > 9` is true and `x < 2` is true"),
        ("x > 2 && (x > 200 && x < 100 || x == 7)", 0, "`x > 2` cannot be false while `x == 7` is true"),
        ("x > 2 && (x == 7 || x > 200 && x < 100)", 0, "`x > 2` cannot be false while `x == 7` is true"),
    ] {
        let why = format!("{why}, so it never decides the result");
        assert_eq!(solved(Racc, Policy::Skip, body).plan.entries[index], Entry::Infeasible(why));
    }
}

#[test]
fn a_pair_is_called_coupled_only_if_each_of_its_rows_exists() {
    let mut lowered = lowered("fn f(a: bool, b: bool) -> bool { a && b }");
    let mut requirements = Racc.requirements(&lowered.model).unwrap();
    let Goal::Rows(goal) = &mut requirements[0].rungs[0].goal else { panic!() };
    goal.rows.iter_mut().for_each(|row| row.outcome = Some(false));
    let solution = plan(&lowered.model, &mut lowered.facts, Racc, Policy::Skip, &requirements, &[false; 2]);
    let why = "no input gives `a && b` the clause values that this needs";
    assert_eq!(solution.plan.entries[0], Entry::Infeasible(why.to_owned()));
}

#[test]
fn the_configuration_with_the_best_verdict_gives_it() {
    for option in ["cfg!(unix)", "!cfg!(unix)"] {
        let verdicts = |criterion, policy, body: &str| verdicts(&solved(criterion, policy, &body.replace('#', option)));
        // Each clause has to be relaxed in one configuration only.
        assert_eq!(verdicts(Gacc, Policy::Relax, "let k = if # { 2 } else { 20 }; x > 9 && x > k"), "0000");
        assert_eq!(verdicts(Pc, Policy::Skip, "if x == 0 {} if # { let _n = 9 / x; } true"), "00");
        assert_eq!(verdicts(Pc, Policy::Skip, "if # && x == 0 { let _n = 9 / x; } true"), "P0");
    }
}

#[test]
fn an_arm_that_only_panics_need_not_be_reachable() {
    let body = "match x { 5 => true, 5 => unreachable!(), _ => false }";
    assert_eq!(verdicts(&solved(Pc, Policy::Error, body)), "0P0");
}

#[test]
fn a_path_may_take_another_branch_in_a_later_iteration() {
    let source = "fn f(x: u8) -> bool { let mut n = x; loop { if n > 3 { break; } n += 1; } true }";
    let entries = planned(&mut lowered_with(source, &Options { traces: true, ..Options::default() }), Paths).entries;
    assert!(matches!(entries[..], [Entry::Open { .. }, Entry::Open { .. }]), "{entries:?}");
}

#[test]
fn remainders_of_one_number_are_related() {
    for ty in ["i32", "u64", "i128"] {
        let body = "z % 4_000_000_007 > 0 && y % 400 == 0 && y % 100 != 0 && y % 1000 < 999 && y % 2000 < 1999";
        let entries = planned(&mut lowered(&format!("fn f(y: {ty}, z: u64) -> bool {{ {body} }}")), Pc).entries;
        assert!(matches!(entries[..], [Entry::Infeasible(_), Entry::Open { .. }]), "{ty}: {entries:?}");
    }
}

#[test]
fn a_negative_divisor_leaves_the_other_remainders_related() {
    let source = "fn f(y: i64) -> bool { y % 400 == 0 && y % 100 != 0 || y % -7 > 9 && false }";
    assert!(matches!(planned(&mut lowered(source), Pc).entries[0], Entry::Infeasible(_)));
}

#[test]
fn a_query_that_is_too_hard_is_left_to_the_search() {
    // The product of the primes 2,147,483,629 and 3,000,000,019.
    let source = "fn f(x: u32, y: u32) -> bool { x as u64 * y as u64 == 6_442_450_927_802_188_951 }";
    assert_eq!(planned(&mut lowered(source), Pc).entries[0], Entry::Open { rung: 0, seeds: Vec::new() });
}

#[test]
fn a_product_of_up_to_64_bits_is_solved_for() {
    let plan = planned(&mut lowered("fn f(x: u64, y: u64) -> bool { x.wrapping_mul(y) == 35 && x == 5 }"), Pc);
    let Entry::Open { seeds, .. } = &plan.entries[0] else { panic!("{plan:?}") };
    assert_eq!(plan.seeds[seeds[0]].arguments, [Hint::Scalar(5), Hint::Scalar(7)]);
}
