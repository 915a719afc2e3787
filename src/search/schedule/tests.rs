use logicov_core::criteria::Criterion;

use super::{among, search};
use crate::exec::Runner;
use crate::fixtures::{PANICS, arguments, driver, function, function_with, tape};
use crate::search::goals::{confirm, replay};
use crate::search::{Ending, Findings, Verdict, polish};

fn endings(findings: &Findings) -> Vec<Option<Ending>> {
    let ending = |verdict: &Verdict| if let Verdict::Unmet { ending, .. } = verdict { Some(*ending) } else { None };
    findings.verdicts.iter().flatten().map(ending).collect()
}

#[test]
fn witnesses_are_found_without_seeds_and_polished_to_the_boundary() {
    let function = function(Criterion::Racc);
    let Some(Verdict::Met { goal, inputs, .. }) = &search(function, 0).verdicts[0] else { panic!("not found") };
    let runner = &mut Runner::for_plan(function, 0);
    let polished = polish(runner, goal, inputs, &|_| Vec::new(), &Default::default());
    assert_eq!(polished.iter().map(|input| arguments(&input.tape)).collect::<Vec<_>>(), [(4001, true), (4000, true)]);
    let samples: Vec<_> = polished.iter().map(|input| replay(runner, goal, input)).collect();
    assert_eq!(confirm(runner, goal, &samples), Some(vec![0, 0]));
}

#[test]
fn the_sweep_finds_the_one_input_on_which_the_oracle_differs() {
    let verdict = search(function(Criterion::Agrees), 0).verdicts.remove(0).unwrap();
    assert_eq!(verdict.tapes().iter().map(arguments).collect::<Vec<_>>(), [(4000, true)]);
}

#[test]
fn a_small_domain_gives_a_proof_unless_the_budget_is_smaller() {
    let findings = |tries| search(function_with(Criterion::Racc, driver::<u8>, |suite| suite.tries = tries), 0);
    assert_eq!(endings(&findings(None)), [Some(Ending::Enumerated(512)); 2]);
    assert!(matches!(endings(&findings(Some(300)))[..], [Some(Ending::Spent(300..310)), Some(Ending::Spent(_))]));
}

#[test]
fn two_searches_keep_the_same_inputs() {
    let [first, second] = [(); 2].map(|()| search(function(Criterion::Boundary), 0).corpus);
    assert!(first.len() > 3 && first == second);
}

#[test]
fn given_inputs_meet_only_what_their_valid_runs_show() {
    let tapes = [tape(5000, true), tape(0, true), tape(PANICS, false)];
    let findings = among(function(Criterion::Racc), 0, &tapes.each_ref());
    // Each is run 32 times, in case it takes another way.
    assert_eq!(endings(&findings), [None, Some(Ending::Spent(3 * 32))]);
}
