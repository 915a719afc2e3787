//! Trying every input of a small domain, which turns "not found" into a proof.

use logicov_core::logic::{Goal, Row, RunGoal, View};

use super::{Observation, Sample, Survey};
use crate::input::Tape;
use crate::probe::{How, Stop};

/// The largest distance from its boundary at which an ordering is overruled by forcing.
const NEAR: f64 = 8.0;

/// A domain that has been tried in full.
pub(super) struct Enumerated {
    pub count: usize,
    /// Whether a run was given up, and may have hidden anything.
    gave_up: bool,
    /// Each decision and clause that could not be forced on some input.
    withheld: Vec<(usize, usize)>,
}

impl Enumerated {
    /// Whether no input meets `goal`, given that none was seen to. A clause that was withheld has
    /// stood for either value, so it can hide a witness only where the goal names it.
    pub fn refutes(&self, survey: &Survey, goal: &Goal) -> bool {
        let hides = |decision: usize, clause: usize| self.withheld.contains(&(decision, clause));
        !self.gave_up
            && !survey.runner.subject.loaded().has_escaped.load(std::sync::atomic::Ordering::Relaxed)
            && match goal {
                Goal::Rows(goal) if goal.view == View::Clauses => {
                    let formula = survey.runner.model.decisions[goal.decision].formula(goal.view);
                    let rows = survey.pools[&(goal.decision, goal.view)].entries.iter().map(|(row, _)| row);
                    let may_hide = |row: &Row, side: usize| {
                        let mut values = row.values.clone();
                        let named = goal.rows[side].values.iter().filter(|&&(clause, _)| hides(goal.decision, clause));
                        for &(clause, value) in named {
                            values[clause].get_or_insert(value);
                        }
                        values != row.values && goal.admits(formula, side, &Row::new(formula, values))
                    };
                    !rows.into_iter().any(|row| (0..goal.rows.len()).any(|side| may_hide(row, side)))
                }
                Goal::Run(RunGoal::Boundary { decision, clause, .. }) => !hides(*decision, *clause),
                _ => true,
            }
    }
}

impl Survey {
    /// Whether the domain looks small beside the calls spent so far, or must be tried now or never.
    pub(super) fn is_worth_enumerating(&self) -> bool {
        let sizes = self.corpus.iter().map(|sample| sample.tape.variations());
        let Some(size) = sizes.collect::<Option<Vec<_>>>().and_then(|sizes| sizes.into_iter().max()) else {
            return false;
        };
        let (spent, left) = (self.runner.calls as u128, self.budget.saturating_sub(self.runner.calls) as u128);
        !self.has_enumerated
            && self.palette.ceiling.is_none_or(|ceiling| size as f64 <= ceiling)
            && size <= left
            && size <= 1024 + 16 * spent
    }

    /// Tries inputs in order. Returns `None` if the needs are met, or the budget is spent, first.
    pub(super) fn enumerate(&mut self) -> Option<Enumerated> {
        (self.has_enumerated, self.thorough) = (true, true);
        let mut all = Enumerated { count: 0, gave_up: false, withheld: Default::default() };
        let mut next = Some(Tape::default());
        while let Some(tape) = next {
            if self.is_spent()
                || self.needs.iter().all(|need| need.open == 0 || need.origin.is_none() || need.void.is_some())
            {
                return None;
            }
            let (mut sample, calls) = (self.runner.run(tape), self.runner.calls);
            sample.tape.variations()?;
            all.count += usize::from(!matches!(sample.result, Err(Stop::NoArguments)));
            all.gave_up |=
                matches!(sample.result, Err(Stop::OutOfFuel)) || sample.observations.len() >= crate::probe::MAX_KEPT;
            for clause in self.force_all(&mut sample) {
                if !all.withheld.contains(&clause) {
                    all.withheld.push(clause);
                }
            }
            // The size of the domain was weighed as one call per input.
            next = self.learn(sample).tape.successor();
            self.runner.calls = calls;
        }
        Some(all)
    }

    /// Forces the pending steps of `sample` where it may. Returns each decision and clause where not.
    pub(super) fn force_all(&mut self, sample: &mut Sample) -> Vec<(usize, usize)> {
        let mut withheld = Vec::new();
        for index in 0..sample.observations.len() {
            let observation = &sample.observations[index];
            if !sample.is_valid() || !observation.is_pending() {
                continue;
            } else if self.is_guarded_from_afar(observation) && !self.runner.is_tame(sample, index) {
                let conditions = &self.runner.model.decisions[observation.decision].conditions;
                let pending =
                    conditions.iter().zip(&observation.conditions).filter(|(_, seen)| seen.how == How::Pending);
                withheld.extend(pending.map(|(condition, _)| (observation.decision, condition.clause)));
                self.withhold(sample, index);
            } else {
                self.runner.force(sample, index);
            }
        }
        withheld
    }

    /// Keeps a row in reserve whose pending steps may not be forced, since the input lies far beyond
    /// their guard. It counts with those steps missing, but only where nothing better is found.
    pub(super) fn withhold(&mut self, sample: &Sample, observation: usize) {
        let own = &sample.observations[observation];
        if self.is_guarded_from_afar(own) && self.features.insert(!Self::signature(own, true)) {
            let mut sample = sample.clone();
            sample.observations[observation].withhold();
            self.reserve.push(sample);
        }
    }

    pub(super) fn use_reserve(&mut self) {
        if self.is_lacking() {
            for sample in std::mem::take(&mut self.reserve) {
                self.learn(sample);
            }
        }
    }

    /// Whether an ordering that is far from its boundary may be what keeps a call from running.
    fn is_guarded_from_afar(&self, observation: &Observation) -> bool {
        let model = self.runner.model;
        let conditions = &model.decisions[observation.decision].conditions;
        let last = observation.conditions.iter().rposition(|seen| seen.how == How::Pending).unwrap_or(0);
        (0..last).any(|index| {
            let relation = model.step(&conditions[index]).relation;
            relation.is_some_and(|relation| relation.is_ordering())
                && observation.gap(index).is_some_and(|gap| gap.abs() > NEAR)
        })
    }
}
