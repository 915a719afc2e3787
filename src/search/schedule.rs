//! The order in which the strategies take turns, in rounds of growing effort, and what a survey comes to.

#[cfg(test)]
mod tests;

use logicov_core::logic::{Goal, Role, RowGoal, RowSpec, RunGoal};
use logicov_core::suite::Plan;

use super::limit::Limit;
use super::reruns::{Reruns, varies};
use super::strategies::aim::{Aim, aims};
use super::strategies::climb::climb;
use super::strategies::enumerate::{Enumerated, Enumerator};
use super::strategies::explore::explore;
use super::strategies::near_miss::NearMisser;
use super::strategies::pursue::pursue;
use super::strategies::splice::Splicer;
use super::strategies::sweep::Sweeper;
use super::strategies::widen::Widener;
use super::{Ending, Findings, Survey, Verdict};
use crate::exec::Function;
use crate::input::Tape;

/// Searches for all that the plan with this index needs.
pub(crate) fn search(function: &'static Function, index: usize) -> Findings {
    let (mut bounds, mut passed_over) = Default::default();
    loop {
        let mut survey = Survey::new(function, index);
        survey.start_within(bounds);
        survey.passed_over = passed_over;
        let enumerated = rounds(&mut survey, &function.suite.plans[index]);
        if !survey.is_outdated() {
            return findings(survey, enumerated.as_ref());
        }
        (bounds, passed_over) = (survey.runner.bounds, survey.passed_over);
    }
}

/// Lets the strategies take turns. Returns the domain, if all of that was tried.
fn rounds(survey: &mut Survey, plan: &Plan) -> Option<Enumerated> {
    let (mut enumerator, mut sweeper, mut widener) = (Enumerator::default(), Sweeper::default(), Widener::default());
    let (mut near_misser, mut splicer) = (NearMisser::default(), Splicer::default());
    for tape in plan.seeds.iter().map(|seed| Tape::from_hints(&seed.arguments)).chain([Tape::default()]) {
        survey.sow(tape);
    }
    for round in 0.. {
        let mut aims = if round < 2 { planned_aims(survey, plan) } else { Vec::new() };
        if !survey.is_busy() && aims.is_empty() || survey.is_spent() {
            break;
        } else if round > 0
            && let Some(all) = enumerator.enumerate(survey)
            && (survey.budget.hunts_disagreement() || !varies(survey))
        {
            return Some(all);
        }
        widener.widen(survey);
        splicer.splice(survey);
        if round > 0 && survey.is_busy() {
            aims.extend(opening_aims(survey));
        }
        let effort = 40 << round.min(4);
        for aim in &aims {
            climb(survey, aim, None, effort);
        }
        for need in 0..survey.needs().count() {
            if survey.is_wanting(need) && survey.is_busy() {
                widener.widen(survey);
                pursue(survey, &mut sweeper, need, effort);
                splicer.splice(survey);
            }
        }
        if survey.needs().has_guides() {
            sweeper.sweep(survey, 16 * effort);
        }
        near_misser.try_some(survey, false);
        explore(survey, effort);
    }
    near_misser.try_some(survey, true);
    None
}

/// What `tapes` alone meet of the plan with this index.
pub(crate) fn among(function: &'static Function, index: usize, tapes: &[&Tape]) -> Findings {
    let mut survey = Survey::new(function, index);
    survey.thorough = true;
    let mut reruns = Reruns::default();
    loop {
        for (index, &tape) in tapes.iter().enumerate() {
            let mut sample = survey.runner.unbounded(|runner| runner.run(tape.clone()));
            reruns.note(index, &sample);
            survey.runner.force_all(&mut sample);
            survey.learn(sample);
        }
        if survey.needs().wanted().next().is_none() || !reruns.are_promising() || survey.runner.is_exhausted() {
            return findings(survey, None);
        }
    }
}

/// The planned rows that have not been found. With all of them, the set of rows is smallest.
fn planned_aims(survey: &Survey, plan: &Plan) -> Vec<Aim> {
    let missing = plan.rows().filter(|row| {
        survey.needs().pool(row.decision, row.view).is_some_and(|pool| pool.position(&row.values).is_none())
    });
    missing.map(|row| Aim::new(row.decision, row.view, None, RowSpec::default(), row.values.clone())).collect()
}

/// The outcomes not yet seen, since they may lead to a decision or a point not yet reached.
fn opening_aims(survey: &Survey) -> Vec<Aim> {
    let (corpus, needs, decisions) = (survey.corpus(), survey.needs(), &survey.runner.model.decisions);
    let is_reached = |decision| corpus.has_outcome(decision, true) || corpus.has_outcome(decision, false);
    let is_unreached = |need: usize| match &needs.open_rungs(need)[0].goal {
        Goal::Rows(goal) => needs.rows(goal).entries.len() < 2,
        Goal::Run(goal) => *goal != RunGoal::Disagree || !(0..decisions.len()).any(is_reached),
    };
    if !(0..needs.count()).any(|need| survey.is_wanting(need) && is_unreached(need)) {
        return Vec::new();
    }
    let mut aims = Vec::new();
    for (index, decision) in decisions.iter().enumerate() {
        let wanted: &[bool] = match decision.role {
            Role::Body => &[true, false],
            Role::Precondition => &[true],
            Role::Oracle | Role::LeftOut => &[],
        };
        let unseen = wanted.iter().filter(|&&outcome| !corpus.has_outcome(index, outcome));
        aims.extend(unseen.map(|&outcome| Aim::outcome(index, outcome)));
    }
    aims
}

/// Ends a survey. `enumerated` is its domain, if all of that was tried.
fn findings(survey: Survey, enumerated: Option<&Enumerated>) -> Findings {
    let verdicts = survey.needs().verdicts(|goal, void| {
        let ending = void.unwrap_or_else(|| match enumerated {
            _ if survey.needs().is_inconsistent(goal) => Ending::Inconsistent(survey.runner.calls()),
            _ if lacks_neighbour(&survey, goal) => Ending::NoNeighbour(survey.runner.calls()),
            Some(all) if survey.runner.is_partial() => Ending::RanOut(all.count),
            Some(all) if all.is_proof(&survey) => Ending::Enumerated(all.count),
            _ => Ending::Spent(survey.runner.calls()),
        });
        Verdict::Unmet { ending, nearest: nearest_misses(&survey, goal) }
    });
    let corpus = survey.corpus().valid().map(|sample| sample.tape.clone()).collect();
    Findings {
        verdicts,
        corpus,
        levers: survey.levers,
        passed_over: survey.passed_over.by_obstacle,
        bounds: survey.runner.bounds,
    }
}

/// Whether `goal` asks for a neighbour in a type that is no number, and values on that side have been seen.
fn lacks_neighbour(survey: &Survey, goal: &Goal) -> bool {
    let Goal::Run(goal) = goal else { return false };
    Limit::of(survey.runner.model, goal)
        .is_some_and(|limit| survey.corpus().valid().any(|sample| limit.takes_steps(sample)))
}

/// For each test of `goal`, the input of the corpus that came nearest.
fn nearest_misses(survey: &Survey, goal: &Goal) -> Vec<Option<Tape>> {
    let nearest = |goal: &RowGoal, side: usize| {
        let (aim, model) = (&aims(survey, goal, side)[0].0, survey.runner.model);
        let costs = survey.corpus().valid().filter_map(|sample| Some((aim.nearest(model, sample)?.0.cost, sample)));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sample)| sample.tape.clone())
    };
    match goal {
        Goal::Rows(goal) => (0..goal.rows.len()).map(|side| nearest(goal, side)).collect(),
        Goal::Run(RunGoal::Boundary { decision, clause, .. }) => {
            vec![nearest(&RowGoal::determining(*decision, *clause, Some(true)), 0)]
        }
        Goal::Run(_) => vec![None],
    }
}
