//! Working on one need: choosing where to head, for each kind of goal.

use crate::probe::Compared;
use std::rc::Rc;

use logicov_core::logic::{Goal, RowGoal, RunGoal, Turn};

use super::aim::{Aim, aims};
use super::climb::climb;
use super::explore::{explore, mutated};
use super::straddle::straddle;
use super::sweep::Sweeper;
use crate::exec::Sample;
use crate::search::limit::Limit;
use crate::search::{Survey, line};

/// Works on one need for about `effort` calls per row.
pub fn pursue(survey: &mut Survey, sweeper: &mut Sweeper, need: usize, effort: usize) {
    let open = survey.needs().open_rungs(need).len();
    let rung = if survey.random.one_in(2) { 0 } else { survey.random.below(open) };
    let goal = &match survey.needs().open_rungs(need)[rung].goal.clone() {
        Goal::Rows(goal) => goal,
        Goal::Run(goal) => return pursue_run(survey, sweeper, &goal, effort),
    };
    let formula = survey.runner.model.decisions[goal.decision].formula(goal.view);
    for _ in 0..goal.rows.len() {
        let pool = survey.needs().rows(goal);
        let lacking =
            (0..goal.rows.len()).filter(|&side| pool.admitted(formula, goal, side).is_empty()).collect::<Vec<_>>();
        let side = survey.random.pick(&lacking).copied().unwrap_or_else(|| survey.random.below(goal.rows.len()));
        let mut aims = aims(survey, goal, side);
        let partners = aims.len() - 1;
        let choice = if partners == 0 || !lacking.is_empty() && survey.random.one_in(3) {
            partners
        } else {
            survey.random.below(partners)
        };
        let (mut aim, start) = aims.swap_remove(choice);
        aim.insists = survey.random.one_in(2);
        let start = start.filter(|_| !survey.random.one_in(4));
        climb(survey, &aim, start, effort);
        if survey.needs().open_rungs(need).len() <= rung {
            return;
        }
    }
}

fn pursue_run(survey: &mut Survey, sweeper: &mut Sweeper, goal: &RunGoal, effort: usize) {
    let (decision, clause, limit) = match (goal, Limit::of(survey.runner.model, goal)) {
        (&RunGoal::Boundary { decision, clause, .. }, Some(limit)) => (decision, clause, limit),
        (_, Some(limit)) => {
            straddle(survey, limit, None, effort);
            return explore(survey, effort);
        }
        (RunGoal::Path(path), _) => return pursue_path(survey, path, effort),
        (&RunGoal::Iterations { fork, least, .. }, _) => return pursue_count(survey, fork, least, effort),
        _ => return explore(survey, effort),
    };
    let value = survey.random.one_in(2);
    let aim = Aim { goal: RowGoal::determining(decision, clause, Some(value)), like: Vec::new(), insists: false };
    // A walk from the corpus gives another input with such a row each time.
    let start = survey.pick().map(|sample| mutated(survey, &sample.tape)).map(|tape| survey.visit(tape, |_| false));
    let start = start.filter(|_| survey.random.one_in(2));
    let (found, condition) =
        (climb(survey, &aim, start, effort), survey.runner.model.decisions[decision].clauses[clause].first);
    let is_measured = |sample: &Sample| {
        matches!(goal, RunGoal::Boundary { end: None, .. })
            && limit.readings(sample).iter().all(|(_, own)| own.is_none_or(Compared::is_measured))
    };
    match found {
        Some((sample, index)) if is_measured(&sample) => sweeper.approach_boundary(survey, &sample, index, condition),
        None if survey.corpus().samples().iter().rev().take(4).all(|sample| is_measured(sample)) => {}
        found => straddle(survey, limit, found.map(|(sample, _)| sample), effort),
    }
}

/// Starts from the input that follows `path` the longest, and turns the decision where it leaves.
fn pursue_path(survey: &mut Survey, path: &[Turn], effort: usize) {
    let graph = &survey.runner.model.graph;
    let shared = |sample: &Sample| {
        graph.route(&sample.path).map(|route| route.iter().zip(path).take_while(|(a, b)| a == b).count())
    };
    let luck: Vec<_> = (0..survey.corpus().samples().len()).map(|_| survey.random.bits()).collect();
    let ranked = survey.corpus().samples().iter().zip(luck).map(|(sample, luck)| (shared(sample), luck, sample));
    let Some((Some(length), _, sample)) = ranked.max_by_key(|&(length, luck, _)| (length, luck)) else {
        return explore(survey, effort);
    };
    let (sample, turn) =
        (Rc::clone(sample), path.get(length).and_then(|&(fork, edge)| Some((graph.forks[fork].decision?, edge == 0))));
    if let Some((decision, outcome)) = turn {
        climb(survey, &Aim::outcome(decision, outcome), Some(Rc::clone(&sample)), effort);
    }
    for _ in 0..effort / 2 {
        let tape = mutated(survey, &sample.tape);
        survey.visit(tape, |_| false);
    }
}

/// Steers each number of an input that comes to a loop, so that the loop runs `wanted` times.
fn pursue_count(survey: &mut Survey, fork: usize, wanted: usize, effort: usize) {
    let graph = &survey.runner.model.graph;
    let gap = |sample: &Sample| Some(*graph.iterations(fork, &sample.path).first()? as f64 - wanted as f64);
    if let Some((start, sample)) = survey.pick().and_then(|sample| Some((gap(&sample)?, sample))) {
        for index in line::numbers(&sample.tape).into_iter().take(8) {
            line::close_gap(&sample.tape, index, start, &mut |tape| {
                gap(&*survey.is_busy().then(|| survey.visit(tape, |_| false))?)
            });
        }
    }
    explore(survey, effort);
}
