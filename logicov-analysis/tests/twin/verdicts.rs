//! What the plan says of a requirement that is not simply met, on functions made to show each case.

use logicov_analysis::solve::{Solution, plan};
use logicov_core::criteria::Criterion::{self, Cacc, Cc, Coc, Gacc, Gicc, Mcdc, Pc, Racc};
use logicov_core::suite::{Entry, Policy};

use crate::{Options, lowered, lowered_with, planned};

pub fn solved(criterion: Criterion, policy: Policy, body: &str) -> Solution {
    let mut lowered = lowered(&format!("fn f(a: bool, b: bool, x: u8) -> bool {{ {body} }}"));
    let requirements = criterion.requirements(&lowered.model).unwrap();
    plan(&lowered.model, &mut lowered.facts, criterion, policy, &requirements, &vec![false; requirements.len()])
}

/// One character per requirement: the rung if it is open, else `I`nfeasible, `D`oubtful, `P`anics, `W`aived or `U`nseen.
pub fn verdicts(solution: &Solution) -> String {
    let letter = |entry: &Entry| match entry {
        Entry::Open { rung, .. } => char::from(b'0' + *rung as u8),
        Entry::Infeasible(_) => 'I',
        Entry::Doubtful(_) => 'D',
        Entry::Panics => 'P',
        Entry::Waived => 'W',
        Entry::Unseen => 'U',
        Entry::Unforced => 'F',
    };
    solution.plan.entries.iter().map(letter).collect()
}

#[test]
fn a_reason_names_the_true_obstacle() {
    for (criterion, body, index, why) in [
        (Pc, "x > 9 && x < 2", 0, "`x > 9 && x < 2` is always false"),
        (Cc, "if x < 9 { return a; } x > 2", 5, "`x > 2` is always true where it is evaluated"),
        (Cc, "x + 200 > 100", 1, "`x + 200 > 100` is always true, unless the function panics or overflows"),
        (Coc, "x != 0 && 9 / x > 3", 2, "`9 / x > 3` has no value while `x != 0` is false"),
        (Coc, "x > 9 && a && x < 2", 0, "`x < 2` cannot be true while `x > 9` is true"),
        (Racc, "a || a && b", 1, "`b` is redundant: `a || a && b` has the same value whether it is true or false"),
        (
            Racc,
            "x > 9 && a && x > 2",
            2,
            "`x > 2` cannot be false while `x > 9` is true, so it never decides the result",
        ),
        (Gicc, "a && b", 1, "`a` is never false without deciding the result, where the result is true"),
        (
            Racc,
            "x < 5 && a || x == 5 && b || x > 5 && !a",
            0,
            "`x < 5` cannot change alone: where it decides the result, `x == 5` or `x > 5` changes with it",
        ),
        (
            Pc,
            "if x > 9 { if x < 2 { return a; } } false",
            4,
            "`a` is unreachable: the code before it leaves no input that gets there",
        ),
    ] {
        assert_eq!(solved(criterion, Policy::Skip, body).plan.entries[index], Entry::Infeasible(why.to_owned()));
    }
}

#[test]
fn a_precondition_is_blamed_for_what_it_alone_forbids() {
    let options = Options { assume: Some(syn::parse_quote!(|_, x| x > 9)), ..Options::default() };
    let mut lowered = lowered_with("fn f(a: bool, x: u8) -> bool { if x < 2 { return a; } false }", &options);
    let entries = planned(&mut lowered, Pc).entries;
    assert_eq!(entries[0], Entry::Infeasible("`x < 2` is always false under the preconditions".to_owned()));
    assert_eq!(entries[2], Entry::Infeasible("`a` is unreachable under the preconditions".to_owned()));
}

#[test]
fn what_only_panics_or_rests_on_equal_calls_is_not_called_infeasible() {
    for (criterion, body, expected) in [
        (Pc, "if a { unreachable!() } b", "P000"),
        (Pc, "if a && !a { unreachable!() } b", "P000"),
        (Pc, "a && !a", "I0"),
        (Pc, "match x { 0 => true, _ => unreachable!() }", "0P"),
        (Pc, "match x { 0..=9 => true, 5 => false, _ => a }", "000I0"),
        (Pc, "match x { 0 => { let _n = 9 / x; true } _ => a }", "00P0"),
        (Racc, "if x > 0 { return b; } let _n = 9 / x; true", "P0"),
        (Racc, "g(x) || g(x) && b", "0D"),
        (Mcdc, "g(x) || g(x) && b", "000"),
        (Racc, "g(x) && h(x)", "00"),
    ] {
        assert_eq!(verdicts(&solved(criterion, Policy::Skip, body)), expected, "{criterion:?} {body}");
    }
}

#[test]
fn a_skipped_condition_stands_for_either_value() {
    // With `x > 2` false, `x > 9` is false too. It is skipped there, so the pair has a unique cause.
    assert_eq!(verdicts(&solved(Mcdc, Policy::Skip, "x > 2 && x > 9")), "00");
    assert_eq!(verdicts(&solved(Mcdc, Policy::Skip, "!(x <= 2) && x > 9")), "00");
}

#[test]
fn the_reason_for_a_dead_arm_names_it() {
    let entries = solved(Pc, Policy::Skip, "match x { 0..=9 => true, 5 => false, _ => a }").plan.entries;
    assert!(matches!(&entries[3], Entry::Infeasible(why) if why.contains("`5`")), "{entries:?}");
}

#[test]
fn relaxing_stops_at_the_first_rung_that_can_be_met() {
    let coupled = "x < 5 && a || x == 5 && b || x > 5";
    assert!(verdicts(&solved(Racc, Policy::Relax, coupled)).starts_with("10"));
    let refused = solved(Racc, Policy::Error, coupled);
    assert_eq!((refused.remarks[0].weaker, refused.remarks[1].weaker), (Some(Cacc), None));
    // `x > 2` decides when it is true, but the two tests of a clause fall together.
    assert_eq!(verdicts(&solved(Gacc, Policy::Skip, "x > 9 && x > 2")), "000I");
    assert_eq!(verdicts(&solved(Gacc, Policy::Relax, "x > 9 && x > 2")), "0011");
}

#[test]
fn a_waiver_leaves_the_other_requirements_their_rows() {
    let mut lowered = lowered("fn f(a: bool, b: bool) -> bool { a && b }");
    let requirements = Racc.requirements(&lowered.model).unwrap();
    let solution = plan(&lowered.model, &mut lowered.facts, Racc, Policy::Error, &requirements, &[true, false]);
    assert_eq!((verdicts(&solution).as_str(), solution.plan.seeds.len()), ("W0", 2));
}

#[test]
fn a_configuration_cuts_off_only_what_it_makes_infeasible() {
    let solution = solved(Pc, Policy::Error, "cfg!(unix) && a");
    assert_eq!(verdicts(&solution), "00");
    assert_eq!((&solution.remarks[0].cut_off, &solution.remarks[1].cut_off), (&vec![vec![false]], &vec![]));
    assert!(!solution.row_sets[0].minimum);
}

#[test]
fn a_seed_is_exact_only_if_nothing_unknown_can_spoil_it() {
    for (body, exact) in
        [("a && x > 3", true), ("a && g(x)", false), ("a & (x > LIMIT)", false), ("assert!(g(x)); a && b", false)]
    {
        let seeds = solved(Racc, Policy::Error, body).plan.seeds;
        assert!(!seeds.is_empty() && seeds.iter().all(|seed| seed.exact == exact), "{body}: {seeds:?}");
    }
}

#[test]
fn what_only_an_ungainly_witness_meets_is_still_feasible() {
    let mut lowered = lowered("fn f(v: &[u8]) -> bool { v.len() > 5_000_000 }");
    let entries = planned(&mut lowered, Pc).entries;
    assert!(entries.iter().all(|entry| matches!(entry, Entry::Open { .. })), "{entries:?}");
}
