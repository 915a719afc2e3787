use logicov_core::criteria::Criterion;

use super::{Budget, Priority};
use crate::fixtures::MODEL;

fn budget(criterion: Criterion, tries: Option<usize>) -> Budget {
    Budget::new(&MODEL, criterion.strategy(), tries)
}

/// The least number of calls at which `holds`.
fn first(holds: impl Fn(usize) -> bool) -> usize {
    (0..).find(|&spent| holds(spent)).unwrap()
}

#[test]
fn the_users_tries_replace_the_usual_limits() {
    let limit = |criterion, tries| {
        let budget = budget(criterion, tries);
        first(|spent| budget.is_spent(spent))
    };
    assert_eq!([limit(Criterion::Racc, None), limit(Criterion::Agrees, None)], [200_000, 1200]);
    assert_eq!([limit(Criterion::Racc, Some(0)), limit(Criterion::Agrees, Some(7))], [0, 7]);
}

#[test]
fn agrees_gets_more_calls_for_more_conditions_until_runs_are_slow() {
    let limit = |decisions| {
        let mut model = MODEL.clone();
        model.decisions = vec![model.decisions[0].clone(); decisions];
        let budget = Budget::new(&model, Criterion::Agrees.strategy(), None);
        first(|spent| budget.is_spent(spent))
    };
    assert_eq!([0, 8, 32, 128].map(limit), [800, 4000, 13_600, 4000]);
}

#[test]
fn each_priority_has_its_share() {
    let shares = |criterion, has_returned| {
        let budget = budget(criterion, Some(600));
        let share = |priority| first(|spent| !budget.allows(priority, has_returned, spent));
        [Priority::Full, Priority::Guide, Priority::Side].map(share)
    };
    assert_eq!(shares(Criterion::Racc, true), [600, 300, 30]);
    assert_eq!(shares(Criterion::Racc, false), [600, 300, 30]);
    assert_eq!(shares(Criterion::Agrees, true), [600, 300, 10]);
    // Until one input is valid, `agrees` has compared nothing.
    assert_eq!(shares(Criterion::Agrees, false), [600, 300, 600]);
}

#[test]
fn a_domain_is_enumerated_if_it_fits_and_the_search_has_paid_for_it() {
    let budget = budget(Criterion::Racc, Some(5000));
    let largest = |spent| first(|size| !budget.allows_enumerating(size as u128, spent)) - 1;
    assert_eq!([0, 100, 1000, 5000, 6000].map(largest), [1024, 2624, 4000, 0, 0]);
}

#[test]
fn a_small_budget_still_gets_to_the_later_stages() {
    let stages = |tries| {
        let budget = budget(Criterion::Racc, tries);
        [Budget::allows_large_values, Budget::allows_nearby_constants]
            .map(|allows| first(|spent| allows(budget, spent)))
    };
    assert_eq!(stages(None), [150, 1500]);
    assert_eq!(stages(Some(600)), [150, 200]);
}

#[test]
fn near_misses_keep_pace_with_the_search_and_only_agrees_has_calls_beside_its_budget() {
    let agrees = budget(Criterion::Agrees, None);
    assert_eq!([0, 600, 5000].map(|spent| agrees.for_near_misses(spent)), [(0, 0), (150, 1800), (300, 3600)]);
    assert_eq!(budget(Criterion::Agrees, Some(0)).for_near_misses(9), (0, 0));
    assert_eq!(budget(Criterion::Mutants, None).for_near_misses(600), (150, 0));
}
