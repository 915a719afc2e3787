//! The names and the rungs that a plan gives its tests.

use super::{Entry, Plan, Policy, closure_head};
use crate::criteria::Criterion;
use crate::fixtures::{model, plan};

#[test]
fn a_second_attribute_with_the_same_criterion_gets_a_numbered_module() {
    let module = |criterion, earlier| Plan { earlier, ..plan(criterion, Policy::Skip, Vec::new()) }.module();
    assert_eq!(module(Criterion::Racc, 0).as_deref(), Some("racc"));
    assert_eq!(module(Criterion::Racc, 2).as_deref(), Some("racc_3"));
    assert_eq!(module(Criterion::Agrees, 0), None);
    assert_eq!(module(Criterion::Agrees, 1).as_deref(), Some("agrees_2"));
}

#[test]
fn a_relaxed_test_is_named_after_the_criterion_that_it_meets() {
    let requirement = &Criterion::Racc.requirements(&model()).unwrap()[1];
    let open = |rung| Entry::Open { rung, seeds: Vec::new() };
    let plan = plan(Criterion::Racc, Policy::Relax, vec![Entry::Waived, open(0), open(1), open(2), open(4)]);
    let names = [0, 1, 2, 3, 4].map(|index| plan.test_name(index, requirement, 1));
    assert_eq!(names, ["b_false", "b_false", "b_false_as_cacc", "b_false_as_mcdc", "b_false_as_cc"]);
}

#[test]
fn only_relaxing_may_use_a_weaker_criterion() {
    let requirement = &Criterion::Mcdc.requirements(&model()).unwrap()[0];
    let usable = |policy| plan(Criterion::Mcdc, policy, Vec::new()).usable(requirement).len();
    assert_eq!([Policy::Error, Policy::Skip, Policy::Relax].map(usable), [2, 2, 3]);
}

#[test]
fn a_closure_cannot_call_its_parameter_self() {
    assert_eq!(closure_head(&["self".to_owned(), "limit".to_owned()]), "|this, limit|");
}
