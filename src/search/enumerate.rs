//! Trying every input of a small domain, which turns "not found" into a proof.

use logicov_core::logic::{Goal, Row, View};

use super::{Observation, Survey};
use crate::input::Tape;
use crate::probe::{How, Stop};

/// The largest distance from its boundary at which an ordering is overruled by forcing.
const NEAR: f64 = 8.0;

/// A domain that has been tried in full.
pub(super) struct Enumerated {
    pub count: usize,
    /// Whether a run was given up, and may have hidden anything.
    gave_up: bool,
    /// The decision and the known values of each row whose other values could not be forced.
    withheld: std::collections::BTreeSet<(usize, Vec<Option<bool>>)>,
}

impl Enumerated {
    /// Whether no input meets `goal`, given that no row that was seen does.
    pub fn refutes(&self, survey: &Survey, goal: &Goal) -> bool {
        let Goal::Rows(goal) = goal else { return !self.gave_up };
        let formula = survey.runner.model.decisions[goal.decision].formula(goal.view);
        let may_hide = |side: usize| {
            let own =
                self.withheld.iter().filter(|(decision, _)| (*decision, View::Clauses) == (goal.decision, goal.view));
            own.map(|(_, values)| values.clone()).any(|mut values| {
                goal.rows[side].values.iter().for_each(|&(variable, value)| _ = values[variable].get_or_insert(value));
                goal.admits(formula, side, &Row::new(formula, values))
            })
        };
        let is_empty = |side: usize| {
            !may_hide(side) && survey.pools[&(goal.decision, goal.view)].admitted(formula, goal, side).is_empty()
        };
        !self.gave_up && ((0..goal.rows.len()).any(is_empty) || !(0..goal.rows.len()).any(may_hide))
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
        !self.has_enumerated && size <= left && size <= 1024 + 16 * spent
    }

    /// Tries inputs in order. Returns `None` if the needs are met, or the budget is spent, first.
    pub(super) fn enumerate(&mut self) -> Option<Enumerated> {
        self.has_enumerated = true;
        let mut all = Enumerated { count: 0, gave_up: false, withheld: Default::default() };
        let mut next = Some(Tape::default());
        while let Some(tape) = next {
            if self.is_spent() || self.needs.iter().all(|need| need.open == 0) {
                return None;
            }
            let (mut sample, calls) = (self.runner.run(tape), self.runner.calls);
            sample.tape.variations()?;
            all.count += usize::from(!matches!(sample.result, Err(Stop::NoArguments)));
            all.gave_up |=
                matches!(sample.result, Err(Stop::OutOfFuel)) || sample.observations.len() >= crate::probe::MAX_KEPT;
            for index in (0..sample.observations.len()).filter(|_| sample.is_valid()).collect::<Vec<_>>() {
                let observation = &sample.observations[index];
                let decision = &self.runner.model.decisions[observation.decision];
                if !observation.is_pending() {
                    continue;
                } else if self.is_guarded_from_afar(observation) && !self.runner.is_tame(&sample, index) {
                    all.withheld.extend(
                        observation.values(decision, View::Clauses).map(|values| (observation.decision, values)),
                    );
                } else {
                    self.runner.force(&mut sample, index);
                }
            }
            // The size of the domain was weighed as one call per input.
            self.runner.calls = calls;
            next = self.learn(sample).tape.successor();
        }
        Some(all)
    }

    /// Whether an ordering that is far from its boundary may be what keeps a call from running.
    fn is_guarded_from_afar(&self, observation: &Observation) -> bool {
        let model = self.runner.model;
        let conditions = &model.decisions[observation.decision].conditions;
        let last = observation.conditions.iter().rposition(|seen| seen.how == How::Pending).unwrap_or(0);
        (0..last).any(|index| {
            let relation = model.circuits[conditions[index].circuit].steps[conditions[index].step].relation;
            relation.is_some_and(|relation| relation.is_ordering())
                && observation.gap(index).is_some_and(|gap| gap.abs() > NEAR)
        })
    }
}
