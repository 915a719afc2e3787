//! Hill climbing towards one row.

use std::rc::Rc;

use logicov_core::logic::Model;

use super::aim::{Aim, Distance};
use super::explore::mutated;
use super::guided::guided;
use super::pull::pull;
use crate::exec::Sample;
use crate::input::{Kind, Tape};
use crate::search::{Survey, line};

/// The corpus entries that are looked at for a place to start; and the conditions in them, which is what that costs.
const STARTS: (usize, usize) = (32, 1024);

/// Where a climb stands: its sample, and that sample's nearest observation with its distance.
pub(super) struct Foothold {
    pub sample: Rc<Sample>,
    pub nearest: Option<(Distance, usize)>,
}

impl Foothold {
    fn new(aim: &Aim, model: &Model, sample: Rc<Sample>) -> Self {
        Self { nearest: aim.nearest(model, &sample), sample }
    }

    pub fn cost(&self) -> f64 {
        self.nearest.as_ref().map_or(f64::MAX, |(distance, _)| distance.cost)
    }
}

/// Runs `tape`, and moves there if it is no farther from `aim`.
pub(super) fn step(survey: &mut Survey, aim: &Aim, at: &mut Foothold, tape: Tape) -> Rc<Sample> {
    let model = survey.runner.model;
    let sample = survey.visit(tape, |observation| {
        observation.decision == aim.goal.decision && aim.distance(model, observation).cost < 0.5
    });
    let next = Foothold::new(aim, model, Rc::clone(&sample));
    // A walk on level ground must not make the input ever larger.
    let bloats =
        sample.tape.0.len() > at.sample.tape.0.len() && (sample.tape.0.len() > 160 || !survey.random.one_in(8));
    // Two clauses that can only be mended together take a step that trades one for the other.
    let both = next.nearest.as_ref().zip(at.nearest.as_ref()).map(|((new, _), (old, _))| (new, old));
    let trades = both.is_some_and(|(new, old)| new.wrong != old.wrong && old.cost > 0.0 && new.cost < old.cost + 0.1);
    if trades && survey.random.one_in(3)
        || next.cost() < at.cost()
        || next.cost() == at.cost() && at.cost() > 0.0 && !bloats && (sample.is_valid() || !at.sample.is_valid())
    {
        *at = next;
    }
    sample
}

/// The known sample that is nearest to `aim`, among a few.
fn foothold(survey: &mut Survey, aim: &Aim) -> Option<Foothold> {
    let width = survey.runner.model.decisions[aim.goal.decision].conditions.len();
    let starts = (STARTS.1 / width.max(1)).clamp(8, STARTS.0);
    // A start by chance is far from a given row of a wide decision.
    let thorough = !survey.random.one_in(3) || starts < STARTS.0 && !aim.like.is_empty();
    let known = survey.needs().pool(aim.goal.decision, aim.goal.view).map_or(&[][..], |pool| &pool.entries);
    let (rows, random, latest) = if thorough { (4 * starts, starts, starts) } else { (0, starts / 8, 0) };
    let mut candidates: Vec<_> = known.iter().rev().take(rows).map(|(_, sample)| Rc::clone(sample)).collect();
    candidates.extend((0..random).filter_map(|_| survey.pick()));
    candidates.extend(survey.corpus().samples().iter().rev().take(latest).cloned());
    let footholds = candidates.into_iter().map(|sample| Foothold::new(aim, survey.runner.model, sample));
    // A row that is pending in the corpus has been forced before, to no avail.
    let rank = |at: &Foothold| if at.cost() < 0.5 && at.cost() > 0.0 { 1.0 } else { at.cost() };
    footholds.min_by(|a, b| rank(a).total_cmp(&rank(b)))
}

/// Heads for `aim` until it is attained, or `effort` calls have brought it no nearer.
/// Returns the sample and the observation that attain it.
pub fn climb(survey: &mut Survey, aim: &Aim, start: Option<Rc<Sample>>, effort: usize) -> Option<(Rc<Sample>, usize)> {
    let start = start.map(|sample| Foothold::new(aim, survey.runner.model, sample));
    let mut at = start.or_else(|| foothold(survey, aim))?;
    pull(survey, aim, &mut at);
    let (mut deadline, limit) = (survey.runner.calls() + effort, survey.runner.calls() + 8 * effort);
    let mut untried: Vec<usize> = Vec::new();
    let goes_on = |survey: &Survey| !survey.is_spent() && !survey.needs().is_refuted();
    while at.cost() > 0.0 && survey.runner.calls() < deadline.min(limit) && goes_on(survey) {
        let (before, from) = (at.cost(), Rc::clone(&at.sample));
        let blamed =
            at.nearest.as_ref().and_then(|(distance, index)| Some((*index, survey.random.pick(&distance.wrong)?.0)));
        let comparison = blamed.map(|(index, condition)| (&from.observations[index], condition));
        let roll = survey.random.below(8);
        let guess = comparison.filter(|_| roll < 3).and_then(|(observation, condition)| {
            guided(survey, &from.tape, &observation.conditions[condition].operands)
        });
        let line = comparison.filter(|_| roll == 3 && survey.dictionary.bold);
        match (
            guess,
            line.and_then(|(observation, condition)| Some((observation, condition, observation.gap(condition)?))),
        ) {
            (Some(tape), _) => _ = step(survey, aim, &mut at, tape),
            (_, Some((observation, condition, gap))) => {
                untried.retain(|&index| from.tape.0.get(index).is_some_and(|choice| choice.kind != Kind::Variant));
                if untried.is_empty() {
                    untried = line::numbers(&from.tape);
                }
                if untried.is_empty() {
                    continue;
                }
                let index = untried.swap_remove(survey.random.below(untried.len()));
                line::close_gap(&from.tape, index, gap, &mut |tape| {
                    let sample = (at.cost() > 0.0 && !survey.is_spent()).then(|| step(survey, aim, &mut at, tape))?;
                    sample.of(observation.decision).nth(from.repeat(observation))?.1.gap(condition)
                });
            }
            _ => {
                // With nothing to climb on, a walk finds less than fresh starts do.
                let restart = survey.pick().filter(|_| at.nearest.is_none());
                let tape = mutated(survey, &restart.unwrap_or(from).tape);
                step(survey, aim, &mut at, tape);
            }
        }
        if at.cost() < before {
            deadline = survey.runner.calls() + effort;
        }
    }
    at.nearest.filter(|(distance, _)| distance.cost == 0.0).map(|(_, index)| (at.sample, index))
}
