//! The plan for goals that are about one run, against running the same function on every byte.

use logicov_core::criteria::Criterion;
use logicov_core::logic::{Goal, Model, RunGoal, Side};
use logicov_core::suite::{Entry, Hint};

use crate::{Options, lowered_with, planned};

/// Checks that a goal has a seed that `meets` it if any argument does, and is infeasible otherwise.
/// Returns how many are feasible, and how many are not.
fn check(
    criterion: Criterion,
    body: &str,
    oracle: Option<syn::Expr>,
    meets: impl Fn(&Model, &RunGoal, u8) -> bool,
) -> (usize, usize) {
    let (traces, mutates) = (criterion.follows_flow(), criterion == Criterion::Mutants);
    let options = Options { traces, mutates, oracle, ..Options::default() };
    let mut lowered = lowered_with(&format!("fn f(x: u8) -> bool {{ {body} }}"), &options);
    if let Some(facts) = lowered.mutant_facts.take() {
        lowered.facts = facts;
    }
    let (plan, model, mut counts) = (planned(&mut lowered, criterion), &lowered.model, (0, 0));
    for (requirement, entry) in criterion.requirements(model).unwrap().iter().zip(&plan.entries) {
        let Goal::Run(goal) = &requirement.rungs[0].goal else { panic!() };
        match entry {
            Entry::Open { seeds, .. } if !seeds.is_empty() => {
                let [Hint::Scalar(x)] = plan.seeds[seeds[0]].arguments[..] else { panic!() };
                assert!(meets(model, goal, x as u8), "{body}: {goal:?} {x}");
                counts.0 += 1;
            }
            Entry::Infeasible(_) => {
                // Which paths are independent depends on the others, so only their number is checked.
                let is_possible = *goal != RunGoal::Independent && (0..=255).any(|x| meets(model, goal, x));
                assert!(!is_possible, "{body}: {goal:?}");
                counts.1 += 1;
            }
            _ => panic!("{body}: {goal:?} {entry:?}"),
        }
    }
    counts
}

#[test]
fn a_boundary_is_met_next_to_the_bound_while_the_clause_decides() {
    let meets = |_: &Model, goal: &RunGoal, x: u8| {
        let RunGoal::Boundary { clause, side, .. } = *goal else { panic!() };
        let (bound, decides) = [(10, x < 12 && x != 200), (12, x > 10), (200, x != 11)][clause];
        decides && x == bound - u8::from(side == Side::Below) + u8::from(side == Side::Above)
    };
    assert_eq!(check(Criterion::Boundary, "x > 10 && x < 12 || x == 200", None, meets), (9, 0));
    let meets = |_: &Model, goal: &RunGoal, x: u8| {
        let RunGoal::Boundary { clause, side, .. } = *goal else { panic!() };
        let (bound, decides) = [(10, x < 11), (11, x >= 10)][clause];
        decides && x == bound - u8::from(side == Side::Below) + u8::from(side == Side::Above)
    };
    assert_eq!(check(Criterion::Boundary, "x >= 10 && x < 11", None, meets), (5, 1));
    assert_eq!(check(Criterion::Boundary, "!(x >= 10 && x < 11)", None, meets), (5, 1));
}

#[test]
fn a_guard_decides_at_its_boundary_although_what_it_guards_is_missing() {
    let meets = |_: &Model, goal: &RunGoal, x: u8| {
        let RunGoal::Boundary { clause, side, .. } = *goal else { panic!() };
        let (left, bound) = if clause == 0 { (Some(x), 0) } else { (x.checked_sub(1), 3) };
        left.is_some_and(|left| left.abs_diff(bound) <= 1 && left.cmp(&bound) == side.ordering())
    };
    assert_eq!(check(Criterion::Boundary, "x > 0 && x - 1 < 3", None, meets), (5, 0));
}

#[test]
fn a_path_is_feasible_unless_its_branches_exclude_each_other() {
    let body = "let mut n = false; if x > 100 { n = true; } if x > 50 { n = !n; } if x % 2 == 0 { n = !n; } n";
    let meets = |_: &Model, goal: &RunGoal, x: u8| {
        let taken = [x > 100, x > 50, x.is_multiple_of(2)].into_iter().map(|value| usize::from(!value));
        *goal == RunGoal::Path(taken.enumerate().collect())
    };
    assert_eq!(check(Criterion::Paths, body, None, meets), (6, 2));
    assert_eq!(check(Criterion::BasisPaths, body, None, |_, _, _| true), (4, 0));
    let correlated = "let mut n = false; if x > 9 { n = true; } if x > 9 { n = !n; } n";
    assert_eq!(check(Criterion::BasisPaths, correlated, None, |_, _, _| true), (2, 1));
}

#[test]
fn a_loop_runs_as_often_as_its_range_allows() {
    let body = "let mut n = false; if x != 2 { for _ in 0..x { n = !n; } } n";
    let meets = |_: &Model, goal: &RunGoal, x: u8| {
        let RunGoal::Iterations { least, most, .. } = *goal else { panic!() };
        x != 2 && (least..=most).contains(&x.into())
    };
    // Skipped, once, many times, 254 and 255 times; but not twice.
    assert_eq!(check(Criterion::Loops, body, None, meets), (5, 1));
}

#[test]
fn a_path_takes_a_loop_exactly_as_often_as_it_says() {
    let meets = |_: &Model, goal: &RunGoal, x: u8| {
        *goal == RunGoal::Path([vec![(0, 0); x.into()], vec![(0, 1), (1, usize::from(x <= 9))]].concat())
    };
    assert_eq!(check(Criterion::Paths, "for _ in 0..x {} if x > 9 { return true; } false", None, meets), (2, 2));
}

#[test]
fn a_loop_that_may_be_left_early_is_not_held_to_its_length() {
    let source = "fn f(x: u8) -> bool { for i in 0..5 { if i == x { return true; } } false }";
    for criterion in [Criterion::Loops, Criterion::Paths, Criterion::BasisPaths] {
        let mut lowered = lowered_with(source, &Options { traces: true, ..Options::default() });
        let plan = planned(&mut lowered, criterion);
        for (requirement, entry) in criterion.requirements(&lowered.model).unwrap().iter().zip(plan.entries) {
            let name = requirement.tests[0].name();
            let is_possible = !["skipped", "path_o_taken", "path_i_f_o_taken"].iter().any(|end| name.ends_with(end));
            assert!(!is_possible || matches!(entry, Entry::Open { .. }), "{name}: {entry:?}");
            assert!(!name.ends_with("skipped") || matches!(entry, Entry::Infeasible(_)), "{name}: {entry:?}");
        }
    }
}

#[test]
fn function_and_oracle_differ_only_where_they_do() {
    let oracle = || Some(syn::parse_quote!(|x| x >= 18));
    assert_eq!(check(Criterion::Agrees, "x > 18", oracle(), |_, _, x| x == 18), (1, 0));
    assert_eq!(check(Criterion::Agrees, "x > 17", oracle(), |_, _, _| false), (0, 1));
    assert_eq!(check(Criterion::Agrees, "x > 17 && x + 1 > 0", oracle(), |_, _, x| x == 255), (1, 0));
}

#[test]
fn a_mutant_is_equivalent_only_if_no_argument_shows_it() {
    let meets = |model: &Model, goal: &RunGoal, x: u8| {
        let RunGoal::Kill(mutant) = *goal else { panic!() };
        let mutated = match model.mutants[mutant].operator.as_str() {
            "constant" => x >= 1,
            "boundary" => x != 0,
            "negated" | "always_false" => false,
            "always_true" => true,
            other => panic!("{other}"),
        };
        !mutated
    };
    // Only the mutant that is always true cannot be told from this.
    assert_eq!(check(Criterion::Mutants, "x >= 0", None, meets), (4, 1));
}
