use std::rc::Rc;

use logicov_core::criteria::Criterion;
use logicov_core::logic::{Goal, Pool, Random, View};
use logicov_core::suite::Entry;

use super::{Needs, Priority};
use crate::exec::{Function, Runner, Sample};
use crate::fixtures::{MODEL, arguments, driver, function, function_with, tape};
use crate::probe::Operand;
use crate::search::{Ending, Verdict};

fn needs(function: &'static Function) -> Needs {
    Needs::new(&function.suite.model, &function.suite.plans[0], &function.requirements[0])
}

fn sample(x: u32, b: bool) -> Sample {
    Runner::for_plan(function(Criterion::Racc), 0).run(tape(x, b))
}

fn offer(needs: &mut Needs, sample: Sample) {
    let sample = Rc::new(sample);
    for view in [View::Clauses, View::Conditions] {
        needs.offer_row(&sample, &sample.observations[0], view);
    }
}

/// Per requirement with a verdict, its arguments or why it was given up.
fn verdicts(needs: &Needs) -> Vec<Result<Vec<(u32, bool)>, Ending>> {
    let unmet =
        |_: &Goal, void: Option<_>| Verdict::Unmet { ending: void.unwrap_or(Ending::Spent(0)), nearest: vec![] };
    let told = |verdict: Verdict| match verdict {
        Verdict::Unmet { ending, .. } => Err(ending),
        met => Ok(met.tapes().iter().map(arguments).collect()),
    };
    needs.verdicts(unmet).into_iter().flatten().map(told).collect()
}

#[test]
fn a_pair_is_met_only_when_both_of_its_rows_are_found() {
    let needs = &mut needs(function(Criterion::Racc));
    offer(needs, sample(5000, true));
    offer(needs, sample(0, false));
    assert_eq!(needs.wanted().count(), 2);
    offer(needs, sample(0, true));
    assert_eq!(verdicts(needs), [Ok(vec![(5000, true), (0, true)]), Err(Ending::Spent(0))]);
    assert!(needs.wanted().count() == 1 && needs.priority(0).is_none() && needs.open_rungs(0).is_empty());
    offer(needs, sample(6000, false));
    assert_eq!(verdicts(needs)[1], Ok(vec![(5000, true), (6000, false)]));
    assert_eq!(needs.wanted().count(), 0);
}

/// The needs close row by row; the twin looks at all rows afresh each time.
#[test]
fn a_need_is_open_exactly_while_no_rows_meet_it() {
    let (mut random, decision) = (Random::new(1), &MODEL.decisions[0]);
    for criterion in [Criterion::Cc, Criterion::Coc, Criterion::Cacc, Criterion::Racc, Criterion::Mcdc, Criterion::Ricc]
    {
        for _ in 0..10 {
            let (function, mut samples) = (function(criterion), Vec::new());
            let needs = &mut needs(function);
            for _ in 0..5 {
                samples.push(sample(random.below(8000) as u32, random.one_in(2)));
                offer(needs, samples[samples.len() - 1].clone());
                let is_met = |goal: &Goal| {
                    let (Goal::Rows(goal), mut pool) = (goal, Pool::default()) else { return false };
                    for sample in &samples {
                        pool.insert(sample.observations[0].row(goal.view).unwrap(), ());
                    }
                    pool.witness(decision.formula(goal.view), goal, |_| Some(0)).is_some()
                };
                for (need, requirement) in function.requirements[0].iter().enumerate() {
                    let open =
                        function.suite.plans[0].usable(requirement).iter().take_while(|rung| !is_met(&rung.goal));
                    assert_eq!(needs.open_rungs(need).len(), open.count(), "{criterion:?} {need}");
                }
            }
        }
    }
}

#[test]
fn the_plan_says_what_is_needed_and_how_much() {
    let entries = vec![Entry::Waived, Entry::Doubtful(String::new())];
    let needs = needs(function_with(Criterion::Racc, driver::<u32>, |suite| suite.plans[0].entries = entries));
    assert_eq!(needs.wanted().collect::<Vec<_>>(), [Priority::Side]);
    assert_eq!(verdicts(&needs).len(), 1);
    assert!(!needs.has_guides());
}

#[test]
fn guides_come_first_and_no_test_waits_for_them() {
    let needs = &mut needs(function(Criterion::Agrees));
    assert_eq!((needs.count(), needs.priority(0)), (5, Some(Priority::Guide)));
    needs.offer_run(&Rc::new(sample(1, true)), true, |_| false);
    assert!(needs.wanted().count() == 1 && !needs.is_refuted());
    for x in [2, 3] {
        needs.offer_run(&Rc::new(sample(x, true)), true, |_| true);
    }
    assert!(needs.wanted().count() == 0 && needs.is_refuted());
    assert_eq!(verdicts(needs), [Ok(vec![(2, true)])]);
}

#[test]
fn a_need_that_asks_a_constant_comparison_to_change_is_given_up() {
    let (needs, mut constant) = (&mut needs(function(Criterion::Racc)), sample(0, true));
    constant.observations[0].conditions[0].operands = [Operand::Only, Operand::Only];
    offer(needs, constant);
    assert_eq!(verdicts(needs)[0], Err(Ending::Constant));
    assert!(needs.priority(0).is_none() && !needs.open_rungs(0).is_empty());
}
